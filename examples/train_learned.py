"""The run that made the built-in driver `learned`: it copies `ace`, and then learns to race by PPO.

Needs what train_ppo.py does. It writes learned.npz and learned-dynamic.npz, one network for each
physics, which racesim has in assets/brains. The network sees what that driver does, and not an
environment's observations. So, unlike the other examples, this one reaches into racesim's insides.
"""

import subprocess
import sys
from copy import deepcopy
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from train_ppo import Agent, Driving, Schedule, imitation_loss, train

import racesim.envs
from racesim.drivers.built_in.ace.driver import Ace, approach_for
from racesim.drivers.built_in.learned.inputs import INPUTS, observe
from racesim.drivers.built_in.memory import LEARNED_LAYER
from racesim.drivers.built_in.skills import pace
from racesim.drivers.built_in.skills.lanes import Node
from racesim.drivers.readings import read_race
from racesim.jit.compiled import entry_point, specialized
from racesim.jit.records import rows, table
from racesim.race.state import scene_of
from racesim.rules.obstacles import obstacles_at

STARTER = Path("starter.py")
LESSON = {"start": "random", "off_road": "terminate", "action_repeat": 5, "aids": True}
LESSON |= {"rays": 1, "proximity": False, "threads": 1}  # its observations go unused
DUEL = {"time_limit": 25}  # s: a short race keeps the cars together
CHASE = DUEL | {"grid": "back"}
STRAYING = {"off_road": "continue", "time_limit": 50}  # so that it learns the way back
ANYONE = ["sensor", "ars", "neural", "torcs", "ace"]
FIELD = {"opponents": [ANYONE] * 3, "pace": (0.85, 1), "grid": "back", "time_limit": 40}
SPARRING = {"opponents": [["sensor", "torcs"]], "grid": "back", "time_limit": 40}
CROWD = {"opponents": [ANYONE] * 4, "start": "grid", "grid": "shuffled", "time_limit": 40}
BLOCKED_ROAD = STRAYING | {"length": 1000, "width": 8, "obstacles": 3, "time_limit": 25}
# m: the side of that lesson's boxes, and their offsets.
ROADBLOCKS = [(1.9, (-2.6, 0.0, 2.6)), (4.4, (-2.3, 2.3)), (3.0, (-2.0, 2.0))]
# Races, agents in each, and options. A small car decides more often, since its time runs faster.
LESSONS = [
    (20, 2, DUEL),  # against its past self
    (40, 1, {"time_limit": 80}),
    (32, 1, {"opponents": ["ace"], "start": "duel", "time_limit": 20}),
    (48, 1, DUEL | {"opponents": [["ace", "ace", "torcs"]], "pace": (0.92, 1)}),
    (24, 1, CHASE | {"opponents": ["torcs"]}),
    (40, 1, FIELD),
    (40, 1, FIELD | {"opponents": ["sensor", "sensor", "ars", "torcs"], "start": "grid"}),
    (1, 1, CHASE | {"opponents": [STARTER], "time_limit": 8}),
    (8, 3, DUEL | STRAYING),
    (72, 1, {"length": 1500, "obstacles": 5}),
    (16, 1, BLOCKED_ROAD),
    (16, 1, STRAYING | {"car": "formula", "width": 15}),
    (16, 1, STRAYING | {"car": "touring", "width": 10, "grip": (0.55, 1.0), "start": "grid"}),
    (24, 1, STRAYING | SPARRING | {"style": "street", "obstacles": 1}),
    (32, 1, {"style": "rally", "opponents": ["sensor"]}),
    (24, 1, SPARRING | {"style": "kart", "action_repeat": 4}),
    (20, 1, {"style": "cones", "action_repeat": 4}),
    (28, 1, {"style": "indoor", "opponents": ["sensor"], "action_repeat": 2}),
    (12, 5, CROWD | {"length": 1000, "grip": (0.6, 1.0)}),
    (8, 4, CROWD | {"car": "touring"}),
]
FIRST_SEED, TRACKS_PER_RACE = 10**6, 2
COPYING = Schedule(steps=1.5e6, noise=(0.2, 0.08), gamma=0.99, epochs=2)
# A long trace shows it that a corner is won on the way out.
PPO = Schedule(gamma=0.99, trace=0.95, horizon=48, minibatch=4096, adapting=0)
ROUNDS = {
    "kinematic": [
        replace(PPO, steps=12e6, rate=1e-3, noise=(0.16, 0.12)),
        replace(PPO, steps=20e6, rate=8e-4, noise=(0.13, 0.1)),
        replace(PPO, steps=30e6, rate=5e-4, noise=(0.11, 0.07)),
    ],
    "dynamic": [replace(PPO, steps=22e6, rate=7e-4, noise=(0.14, 0.08))],
}
# PPO does not find that it should stop for a blocked road, so it is shown that at the end.
STOPPING = Schedule(steps=1.5e6, rate=1e-3, noise=(0.3, 0.15), epochs=2, adapting=0)
STOPPING_CLASSES = 12  # of that lesson
STOPPING_GAP, BRAKING, PEDAL_GAIN = 13.0, 5.0, 0.3  # m from its center; m/s²; for each m/s
PLACES = 2000  # round a lap, at which `ace` is timed
PAR = 0.85  # share of `ace`'s pace that earns nothing
CRASH_COST, CONTACT_COST, PENALTY_SHARE = 18.0, 5.0, 1.2  # s, s, and the share of one that counts
DAMAGE_COST, WHEEL_COST = 0.003, 0.4  # s for each point; and for each second with a wheel off
LEAD_WORTH = 0.15  # s for each second ahead of all the others
REWARD_SCALE = 0.25  # for a second


class TimeGained:
    """A reward: the time that `ace` needs for the road just driven, less the time taken.

    Plain progress makes a learner rush into corners, unless it looks far ahead; and then each
    corner that comes into sight drowns the effect of its actions. Here a corner costs nothing.
    """

    def __init__(self, seeds: range, agents: int, options: dict) -> None:
        self.others = agents - 1 + len(options.get("opponents", ()))
        shape = {name: options[name] for name in ("style", "length", "width") if name in options}
        self.tracks = tracks = [racesim.generate_track(seed, **shape) for seed in seeds]
        self.first_seed, self.size, self.damage = seeds[0], tracks[0].size, 0.0
        self.lengths = np.array([each.length for each in tracks])
        self.paces = np.array([self.pace_of_ace(each, options.get("car")) for each in tracks])

    @staticmethod
    def pace_of_ace(track, car: str | None):
        """Seconds for a meter, at full size."""
        race, marks = racesim.Race(track, ["ace"], laps=1, car=car, flying_start=True), []
        while not race.finished:
            race.step(10)
            marks.append((race.views[0].progress, race.time))
        times = np.interp(np.linspace(0, track.length, PLACES + 1), *np.transpose(marks))
        return np.diff(times) * PLACES / track.length * track.size**0.5

    def __call__(self, info):
        meters, seconds = 10 * info["progress_reward"], -10 * info["time_reward"]
        tracks = info["track_seed"] - self.first_seed
        laps = (info["progress_m"] - self.size * meters / 2) / self.lengths[tracks]
        gained = meters * self.paces[tracks, (laps * PLACES).astype(int) % PLACES] - PAR * seconds
        costs = CRASH_COST * (info["terminated"] & ~info["finished"])
        costs += CONTACT_COST * info["new_contacts"] - PENALTY_SHARE * info["penalty_reward"] / 2
        costs += DAMAGE_COST * (info["damage"] - self.damage).clip(0)
        costs += WHEEL_COST * info["wheels_off"] * seconds
        self.damage = info["damage"]
        lead = (self.others + 1 - info["position"]) / max(1, self.others)
        return REWARD_SCALE * (gained + LEAD_WORTH * lead * seconds - costs)


@entry_point
def observe_agents(model, state, plans, tracks, paces, inputs):
    """The last three have a row for each agent. `tracks` says which of the `plans` is its own."""
    view, agents = state.workspace[0].readings, len(tracks) // len(state.clocks)
    for race in range(len(state.clocks)):
        scene = scene_of(model, state, race)
        for place in range(len(scene.lap_order)):
            agent = scene.lap_order[place] - (len(scene.cars) - agents)
            if 0 <= agent < agents:
                row = race * agents + agent
                lines = plans[tracks[row]][: len(scene.road)]
                if not scene.clock.step:
                    paces[row].grip = 0.0  # so that it forgets the speeds of its last track
                read_race(view, scene, place)
                pace.look_ahead(view, lines, paces[row], 0.0)
                observe(view, lines, paces[row], 1.0, inputs[row])


class Lesson:
    """A vector environment, with the inputs of `learned` in place of its observations."""

    def __init__(self, options: dict, physics: str, **more) -> None:
        self.envs = racesim.envs.self_play(**options, physics=physics, **more)
        self.num_envs, self.batch = self.envs.num_envs, self.envs._batch
        self.options, self.is_blocked = options, BLOCKED_ROAD.items() <= options.items()
        reward, setup = options["reward"], self.batch.setup_of(0)
        self.first_seed, car = reward.first_seed, setup.field[-1].car.enlarged(reward.size)
        plans = [Ace.plan(each.enlarged(each.size), car, physics) for each in reward.tracks]
        self.plans = table(Node, len(plans), max(map(len, plans)))
        for row, plan in zip(self.plans, plans, strict=True):
            row[: len(plan)] = plan
        self.paces, approach = rows(pace.Pace, self.num_envs), approach_for(car, physics)
        for each in self.paces:
            pace.prepare(each, car, approach.grip_use, approach.side_grip_use)
        self.observe_agents = None

    def inputs(self, info: dict):
        if self.is_blocked:
            self.block_roads()
        inputs, tracks = np.empty((self.num_envs, INPUTS)), info["track_seed"] - self.first_seed
        arguments = self.batch._tracks.model, self.batch._state, self.plans, tracks, self.paces
        self.observe_agents = self.observe_agents or specialized(observe_agents, *arguments, inputs)
        self.observe_agents(*arguments, inputs)
        return inputs

    def most_pedals(self):
        """With which each car stops short of the boxes."""
        if not self.is_blocked:
            return np.ones(self.num_envs)
        car, box = self.batch._state.cars[:, :2].T
        gaps = (box["distance"] - car["distance"]) % car["lap_length"]
        speeds = np.sqrt(2 * BRAKING * (gaps - STOPPING_GAP).clip(0))
        return (PEDAL_GAIN * (speeds - car["speed"] - 1)).clip(-1, 1)

    def block_roads(self) -> None:
        """As a race begins, its boxes line up beside the first of them."""
        for race in np.flatnonzero(self.batch._state.clocks["step"] == 0):
            scene = self.batch.scene(race)
            side, offsets = ROADBLOCKS[race % len(ROADBLOCKS)]
            places = [(scene.bodies[1].distance, offset) for offset in offsets]
            boxes = obstacles_at(scene.road, scene.track.length, places, side)
            scene.bodies[-1].solid = False  # if it is left over
            scene.bodies[1 : 1 + len(boxes)] = boxes


class School:
    """All the lessons as one environment, so that the network answers all their cars at once."""

    def __init__(self, lessons: list[Lesson], past_self: Agent) -> None:
        self.lessons, self.ends = lessons, list(accumulate(each.num_envs for each in lessons))
        self.num_envs, self.past_self = self.ends[-1], past_self
        self.past_rows = slice(1, self.ends[0], 2)

    def reset(self, seed: int):
        firsts = (seed + end for end in [0, *self.ends])
        return self._joined([each.envs.reset(seed=next(firsts))[1] for each in self.lessons])

    def step(self, actions):
        actions = actions.copy()
        actions[self.past_rows] = self.past_self(torch.from_numpy(self.seen[self.past_rows]))
        shares = zip(self.lessons, np.split(actions, self.ends[:-1]), strict=True)
        _, *columns, infos = zip(*(each.envs.step(share) for each, share in shares), strict=True)
        seen, info = self._joined(infos)
        return seen, *map(np.concatenate, columns), info

    def _joined(self, infos):
        inputs = [each.inputs(info) for each, info in zip(self.lessons, infos, strict=True)]
        self.seen = np.concatenate(inputs, dtype=np.float32)
        for info in infos:
            info.setdefault("racing", info["_finished"])  # only self-play has cars that wait
        names = infos[0].keys() & {"finished", "racing", "expert_action"}
        joined = {name: np.concatenate([info[name] for info in infos]) for name in names}
        joined["racing"][self.past_rows] = False  # nothing is learned from them
        return self.seen, joined


class StoppingSchool(School):
    """Its expert is the past self, which now stops where the road is blocked."""

    def _joined(self, infos):
        seen, joined = super()._joined(infos)
        advice = self.past_self(torch.from_numpy(seen)).detach().numpy()
        most = np.concatenate([each.most_pedals() for each in self.lessons])
        advice[:, 1] = np.minimum(advice[:, 1], most)
        return seen, joined | {"expert_action": advice}


def make_syllabus() -> list[dict]:
    """The options of each lesson, with tracks of its own."""
    syllabus = []
    for number, (races, agents, own) in enumerate(LESSONS):
        first = FIRST_SEED + 1000 * number
        seeds = range(first, first + round(TRACKS_PER_RACE * races))
        more = {"races": races, "agents": agents, "track_seeds": seeds}
        syllabus.append(LESSON | own | more | {"reward": TimeGained(seeds, agents, own)})
    return syllabus


def teach(agent: Agent, lessons: list[Lesson], plan: Schedule, *loss, kind=School) -> None:
    school, seed = kind(lessons, deepcopy(agent)), int(torch.randint(10**9, ()))
    train(agent, [Driving(school, seed)], plan, *loss)


def taught_to_stop(agent: Agent, lessons: list[Lesson], physics: str) -> Agent:
    """A copy."""
    (blocked,) = (each.options for each in lessons if each.is_blocked)
    pupil, classes = deepcopy(agent), [Lesson(blocked, physics) for _ in range(STOPPING_CLASSES)]
    teach(pupil, lessons + classes, STOPPING, imitation_loss, kind=StoppingSchool)
    return pupil


def save_weights(agent: Agent, path: str) -> None:
    """Plain arrays, which need no library to run."""
    arrays = {"mean": agent.mean, "scale": 1 / agent.spread}
    for name, layer in zip(("first", "second", "last"), agent.actor[::2], strict=True):
        arrays |= {name: layer.weight.T, f"{name}_bias": layer.bias}
    np.savez_compressed(path, **{name: each.detach().numpy() for name, each in arrays.items()})


if __name__ == "__main__":
    torch.manual_seed(0)
    torch.set_num_threads(1)
    if not STARTER.exists():
        subprocess.run([sys.executable, "-m", "racesim", "new-driver", STARTER], check=True)
    syllabus, agent = make_syllabus(), Agent(INPUTS, LEARNED_LAYER)
    copying = [Lesson(options, "kinematic", expert="ace") for options in syllabus]
    teach(agent, copying, COPYING, imitation_loss)
    del copying
    for physics, path in (("kinematic", "learned.npz"), ("dynamic", "learned-dynamic.npz")):
        lessons = [Lesson(options, physics) for options in syllabus]
        for plan in ROUNDS[physics]:
            teach(agent, lessons, plan)
        save_weights(taught_to_stop(agent, lessons, physics), path)

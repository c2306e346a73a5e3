"""The run that made the built-in driver `learned`: it copies `ace`, and then learns to race by PPO.

Needs what train_ppo.py does. It writes learned.npz and learned-dynamic.npz, one network for each
physics, which racesim has in assets/brains. Beside them go its past selves, and a starter bot.
"""

import subprocess
import sys
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from train_ppo import Agent, Driving, Schedule, export, imitation_loss, train

import racesim.envs

SENSES = {"lookahead": 14, "rivals": 3, "proximity": False, "traction": True, "aids": True}
WIDTH = 192
STARTER, PAST_SELF = Path("starter.py"), Path("past-self.onnx")
LESSON = {"start": "random", "off_road": "terminate", "action_repeat": 5, "threads": 1}
DUEL = {"time_limit": 25}  # s: a short race keeps the cars together
CHASE = DUEL | {"grid": "back"}
STRAYING = {"off_road": "continue", "time_limit": 50}  # so that it learns the way back
# Races, agents in each, and options. A small car decides more often, since its time runs faster.
LESSONS = [
    (112, 1, {}),
    (64, 1, DUEL | {"opponents": ["ace"]}),
    (48, 1, CHASE | {"opponents": ["torcs"]}),
    (24, 1, CHASE | {"opponents": ["sensor", "ars", "neural"], "start": "grid", "time_limit": 40}),
    (32, 1, DUEL | {"opponents": [PAST_SELF]}),
    (1, 1, CHASE | {"opponents": [STARTER], "time_limit": 8}),
    (8, 3, DUEL | STRAYING),
    (56, 1, {"length": 1500, "obstacles": 5}),
    (20, 1, STRAYING | {"car": "formula", "width": 15}),
    (20, 1, STRAYING | {"car": "touring", "width": 10, "grip": (0.55, 1.0), "start": "grid"}),
    (24, 1, STRAYING | {"style": "street", "opponents": ["sensor"], "obstacles": 1}),
    (32, 1, {"style": "rally", "opponents": ["sensor"]}),
    (24, 1, {"style": "kart", "opponents": ["sensor"], "action_repeat": 4}),
    (24, 1, {"style": "cones", "action_repeat": 4}),
    (32, 1, {"style": "indoor", "opponents": ["sensor"], "action_repeat": 2}),
]
FIRST_SEED, TRACKS_PER_RACE = 10**6, 2
COPYING = Schedule(steps=2.5e6, noise=(0.2, 0.08), gamma=0.99, epochs=2)
# A long trace shows it that a corner is won on the way out.
PPO = Schedule(gamma=0.99, trace=0.96, horizon=64, minibatch=2048, adapting=0)
ROUNDS = [
    replace(PPO, steps=14e6, rate=1e-3, noise=(0.2, 0.13)),
    replace(PPO, steps=20e6, rate=8e-4, noise=(0.14, 0.09)),
    replace(PPO, steps=26e6, rate=6e-4, noise=(0.1, 0.05), gamma=0.993, trace=0.97),
]
SLIDING = replace(PPO, steps=12e6, rate=1e-3, noise=(0.18, 0.08), trace=0.95, horizon=32)
PLACES = 2000  # round a lap, at which `ace` is timed
PAR = 0.85  # share of `ace`'s pace that earns nothing
CRASH_COST, CONTACT_COST, PENALTY_SHARE = 4.0, 1.0, 0.7  # s, s, and the share of one that counts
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
        tracks = [racesim.generate_track(seed, **shape) for seed in seeds]
        self.first_seed, self.size = seeds[0], tracks[0].size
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
        lead = (self.others + 1 - info["position"]) / max(1, self.others)
        return REWARD_SCALE * (gained + LEAD_WORTH * lead * seconds - costs)


class Together:
    """Several vector environments as one, so that the network answers all their cars at once."""

    def __init__(self, parts: list) -> None:
        self.parts, self.ends = parts, list(accumulate(each.num_envs for each in parts))
        self.num_envs = self.ends[-1]

    def reset(self, seed: int):
        firsts = (seed + end for end in [0, *self.ends])
        seen, infos = zip(*(each.reset(seed=next(firsts)) for each in self.parts), strict=True)
        return np.concatenate(seen), self._joined(infos)

    def step(self, actions):
        shares = zip(self.parts, np.split(actions, self.ends[:-1]), strict=True)
        *columns, infos = zip(*(part.step(share) for part, share in shares), strict=True)
        return *map(np.concatenate, columns), self._joined(infos)

    @staticmethod
    def _joined(infos) -> dict:
        for info in infos:
            info.setdefault("racing", info["_finished"])  # only self-play has cars that wait
        names = infos[0].keys() & {"finished", "racing", "expert_action"}
        return {name: np.concatenate([info[name] for info in infos]) for name in names}


def make_lessons() -> list[dict]:
    """Each has tracks of its own."""
    lessons = []
    for number, (races, agents, own) in enumerate(LESSONS):
        first = FIRST_SEED + 1000 * number
        seeds = range(first, first + round(TRACKS_PER_RACE * races))
        more = {"races": races, "agents": agents, "track_seeds": seeds}
        lessons.append(SENSES | LESSON | own | more | {"reward": TimeGained(seeds, agents, own)})
    return lessons


def school(lessons: list[dict], seed: int, **more) -> list[Driving]:
    envs = Together([racesim.envs.self_play(**lesson, **more) for lesson in lessons])
    return [Driving(envs, seed * envs.num_envs)]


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
    lessons, alone = make_lessons(), racesim.envs.self_play(1, 1, **SENSES | LESSON)
    agent = Agent(*alone.single_observation_space.shape, WIDTH)
    export(agent, alone, PAST_SELF)
    train(agent, school(lessons, 0, expert="ace"), COPYING, imitation_loss)
    for number, plan in enumerate(ROUNDS, start=1):
        export(agent, alone, PAST_SELF)
        train(agent, school(lessons, number), plan)
        save_weights(agent, "learned.npz")
    train(agent, school(lessons, len(ROUNDS) + 1, physics="dynamic"), SLIDING)
    save_weights(agent, "learned-dynamic.npz")

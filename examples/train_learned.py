"""The run that made the built-in driver `learned`: it copies `ace`, and then improves by PPO.

Needs what train_ppo.py does. It writes learned.npz and learned-dynamic.npz, one network for each
physics, which racesim has in assets/brains.
"""

from dataclasses import replace

import numpy as np
import torch
from train_ppo import Agent, Driving, Schedule, imitation_loss, train

import racesim.envs

SENSES = {"lookahead": 14, "rivals": 2, "proximity": False, "traction": True, "aids": True}
WIDTH = 192
LESSON = {"start": "random", "off_road": "terminate", "action_repeat": 5, "threads": 1}
# Races, agents in each, and options. A small car decides more often, since its time runs faster.
LESSONS = [
    (288, 1, {}),
    (32, 1, {"car": "formula", "width": 15, "start": "grid"}),
    (24, 1, {"car": "touring", "width": 10}),
    (24, 1, {"style": "street"}),
    (32, 1, {"style": "rally"}),
    (24, 1, {"style": "kart", "action_repeat": 4}),
    (24, 1, {"style": "cones", "action_repeat": 4}),
    (24, 1, {"style": "indoor", "action_repeat": 2}),
    (20, 2, {"opponents": ["torcs", "ars"], "time_limit": 40}),
]
FIRST_SEED, TRACKS_PER_RACE = 10**6, 1.4
COPYING = Schedule(steps=2e6, noise=(0.2, 0.08), gamma=0.99, epochs=2)
# A long trace shows it that a corner is won on the way out.
PPO = Schedule(gamma=0.99, trace=0.98, horizon=96, minibatch=2048, adapting=0)
ON_CIRCUITS = replace(PPO, steps=7e6, rate=6e-4, noise=(0.15, 0.06))
EVERYWHERE = replace(PPO, steps=32e6, rate=7e-4, noise=(0.14, 0.06), gamma=0.993)
SLIDING = replace(PPO, steps=6e6, rate=1e-3, noise=(0.2, 0.1), trace=0.95, horizon=32)
PLACES = 2000  # round a lap, at which `ace` is timed
PAR = 0.9  # share of `ace`'s pace that earns nothing
CRASH_COST, CONTACT_COST, REWARD_SCALE = 3.0, 1.5, 0.25  # s, s, and the reward for a second


class TimeGained:
    """A reward: the time that `ace` needs for the road just driven, less the time taken.

    Plain progress makes a learner rush into corners, unless it looks far ahead; and then each
    corner that comes into sight drowns the effect of its actions. Here a corner costs nothing.
    """

    def __init__(self, seeds: range, options: dict) -> None:
        shape = {name: options[name] for name in ("style", "width") if name in options}
        tracks = [racesim.generate_track(seed, **shape) for seed in seeds]
        self.size, self.lengths = tracks[0].size, np.array([each.length for each in tracks])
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
        tracks = info["track_seed"] - FIRST_SEED
        laps = (info["progress_m"] - self.size * meters / 2) / self.lengths[tracks]
        gained = meters * self.paces[tracks, (laps * PLACES).astype(int) % PLACES] - PAR * seconds
        costs = CRASH_COST * (info["terminated"] & ~info["finished"])
        costs += CONTACT_COST * info["new_contacts"]
        racing = (info["position_reward"] + info["penalty_reward"]) / 5
        return REWARD_SCALE * (gained + racing - costs)


def make_lesson(races: int, agents: int, own: dict) -> dict:
    seeds = range(FIRST_SEED, FIRST_SEED + round(TRACKS_PER_RACE * races))
    more = {"races": races, "agents": agents, "track_seeds": seeds}
    return SENSES | LESSON | own | more | {"reward": TimeGained(seeds, own)}


def classes(lessons: list[dict], **more) -> list[Driving]:
    return [
        Driving(racesim.envs.self_play(**lesson, **more), seed=1000 * number)
        for number, lesson in enumerate(lessons)
    ]


def save_weights(agent: Agent, path: str) -> None:
    """Plain arrays, which need no library to run."""
    arrays = {"mean": agent.mean, "scale": 1 / agent.spread}
    for name, layer in zip(("first", "second", "last"), agent.actor[::2], strict=True):
        arrays |= {name: layer.weight.T, f"{name}_bias": layer.bias}
    np.savez_compressed(path, **{name: each.detach().numpy() for name, each in arrays.items()})


if __name__ == "__main__":
    torch.manual_seed(0)
    torch.set_num_threads(1)
    lessons = [make_lesson(*each) for each in LESSONS]
    groups = classes(lessons, expert="ace")
    agent = Agent(*groups[0].envs.single_observation_space.shape, WIDTH)
    train(agent, groups, COPYING, imitation_loss)
    train(agent, classes(lessons[:1]), ON_CIRCUITS)
    train(agent, classes(lessons), EVERYWHERE)
    save_weights(agent, "learned.npz")
    train(agent, classes(lessons, physics="dynamic"), SLIDING)
    save_weights(agent, "learned-dynamic.npz")

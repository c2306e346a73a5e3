"""The last stage of `learned`: more PPO, most of it alone or among boxes, with little noise.

Run it where train_learned.py has run. It writes learned.npz again.
"""

from dataclasses import replace

import numpy as np
import torch
import train_learned as first
from train_ppo import Agent, train

import racesim.envs

ALONE, AMONG_BOXES = 190, 130  # races; every other lesson keeps half of its own
JUDGING = replace(first.PPO, steps=1e6, rate=2e-3, noise=(0.08, 0.08), gamma=0.993, horizon=32)
POLISHING = replace(JUDGING, steps=28e6, rate=5e-4, noise=(0.08, 0.04), trace=0.98, horizon=96)


def load_weights(agent: Agent, path: str) -> None:
    with np.load(path) as stored:
        arrays = {name: torch.from_numpy(each) for name, each in stored.items()}
    agent.mean, agent.spread = arrays["mean"], 1 / arrays["scale"]
    for name, layer in zip(("first", "second", "last"), agent.actor[::2], strict=True):
        layer.weight.data, layer.bias.data = arrays[name].T.contiguous(), arrays[f"{name}_bias"]


def races_of(races: int, options: dict) -> int:
    if not options:
        return ALONE
    return AMONG_BOXES if "length" in options else max(1, races // 2)


torch.manual_seed(0)
torch.set_num_threads(1)
first.LESSONS = [(races_of(races, own), agents, own) for races, agents, own in first.LESSONS]
first.PAR, first.TRACKS_PER_RACE = 0.92, 1.5
alone = racesim.envs.self_play(1, 1, **first.SENSES | first.LESSON)
agent = Agent(*alone.single_observation_space.shape, first.WIDTH)
load_weights(agent, "learned.npz")
school = first.school(first.make_lessons(), seed=9)
train(agent, school, JUDGING, lambda means, *_: 0 * means.sum())  # the file holds no critic
train(agent, school, POLISHING)
first.save_weights(agent, "learned.npz")

"""The run that made the built-in driver `learned`: it copies `ace`, and then improves by PPO.

Needs what train_ppo.py does. It writes learned.onnx, which is a driver, and learned.npz, which is
what racesim has in assets/brains.
"""

from pathlib import Path

import numpy as np
import torch
from train_ppo import Agent, Driving, Schedule, draw, export, imitation_loss, train

import racesim.envs

SENSES = {"lookahead": 14, "rivals": 2, "proximity": False, "traction": True, "aids": True}
WIDTH = 192
LESSON = {"start": "random", "off_road": "terminate", "action_repeat": 5, "threads": 1}
LESSON |= {"track_seeds": range(10**6, 2 * 10**6), "episodes_per_track": 60}
# Races, agents in each, and options. A small car decides more often, since its time runs faster.
LESSONS = [
    (256, 1, {"width": (10, 14)}),
    (48, 1, {"car": ["gt", "touring", "formula"], "grip": (0.55, 1.0), "start": "grid"}),
    (80, 1, {"style": ["street", "rally"]}),
    (56, 1, {"style": ["kart", "cones"], "action_repeat": 4}),
    (24, 1, {"style": "indoor", "action_repeat": 2}),
    (32, 2, {"opponents": ["torcs", "ars"], "time_limit": 40}),
]
COPYING = Schedule(steps=3e6, noise=(0.25, 0.12), gamma=0.98, epochs=2)
IMPROVING = Schedule(
    steps=40e6, rate=2.5e-3, noise=(0.4, 0.08), gamma=0.975, horizon=24, minibatch=2048, adapting=0
)
CONTACT_COST, REWARD_SCALE = 4.0, 0.05


def reward(info):
    """Ending an episode costs only what the car would have gone on to earn."""
    racing = info["position_reward"] / 2 + info["penalty_reward"]
    return REWARD_SCALE * (info["progress_reward"] + racing - CONTACT_COST * info["new_contacts"])


def lessons(**more) -> list[Driving]:
    shared = SENSES | LESSON | {"reward": reward} | more
    return [
        Driving(racesim.envs.self_play(races, agents, **shared | own), seed=1000 * number)
        for number, (races, agents, own) in enumerate(LESSONS)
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
    groups = lessons(expert="ace")
    agent = Agent(*groups[0].envs.single_observation_space.shape, WIDTH)
    train(agent, groups, COPYING, imitation_loss)
    torch.manual_seed(1)
    groups = lessons()
    draw(train(agent, groups, IMPROVING), Path("learned.png"))
    export(agent, groups[0].envs, Path("learned.onnx"))
    save_weights(agent, "learned.npz")

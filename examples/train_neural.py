"""The run that made the built-in driver `neural`: PPO on the small network that evolution breeds.

Needs what train_ppo.py does. It writes neural.json, which is a brain file like a champion's.
"""

import json
import math
from copy import deepcopy
from pathlib import Path

import torch
from torch import nn
from train_ppo import Agent, Driving, Schedule, draw, network, train

import racesim
import racesim.envs

DEGREES = (-90, -69, -52, -37, -25, -15, -8, -3, -1, 0, 1, 3, 8, 15, 25, 37, 52, 69, 90)
HIDDEN = 64
# There is a ray for each degree. The lookahead is for the critic alone, which no race needs.
SENSES = {"rays": 181, "lookahead": 10, "traction": True, "aids": True, "action_repeat": 4}
SPEED, YAW_RATE, GRIP, FRICTION = 181, 183, 208, 209  # their places in an observation
LESSON = {"start": "random", "off_road": "terminate", "threads": 1}
LESSON |= {"track_seeds": range(10**6, 2 * 10**6), "episodes_per_track": 60}
LESSONS = [
    (384, {"width": (10, 14)}),
    (80, {"width": (8, 18), "car": ["gt", "touring", "formula"], "start": "grid"}),
    (48, {"style": ["street", "rally", "kart"]}),
]
PLAN = Schedule(steps=30e6, rate=7e-3, noise=(0.5, 0.1), gamma=0.98, horizon=24, minibatch=2048)
# Then it learns care, on short laps too and ever new ones, where leaving the road costs more.
CARE = Schedule(
    steps=6e6,
    rate=1.2e-3,
    noise=(0.14, 0.1),
    gamma=0.985,
    trace=0.95,
    horizon=48,
    minibatch=2048,
    adapting=0,
)
CARE_LESSONS = [
    (320, {"width": (10, 14)}),
    (96, {"width": (10, 14), "length": (1000, 2000)}),
    *LESSONS[1:],
]
CRASH_COST = 60.0
WHEEL_COST, CONTACT_COST, REWARD_SCALE = 0.2, 4.0, 0.05


class Brain(Agent):
    """It thinks as racesim/drivers/brains/neural.py does."""

    def __init__(self, inputs: int) -> None:
        super().__init__(inputs)
        self.kept = [*(90 + angle for angle in DEGREES), *range(SPEED, inputs)]
        self.critic = network(len(self.kept), 128, 128, 1)
        self.actor = nn.Linear(len(DEGREES) + 3, HIDDEN, bias=False)
        self.outputs = nn.Parameter(0.01 * torch.randn(HIDDEN, 2))

    def forward(self, observations):
        rays = math.sqrt(200) * observations[..., self.kept[: len(DEGREES)]]
        speed, yaw_rate = (
            100 * observations[..., SPEED, None],
            3 * observations[..., YAW_RATE, None],
        )
        grip = 40 * observations[..., GRIP, None]
        trusted = torch.minimum(grip, 3 * observations[..., FRICTION, None] * 1.4 * 9.81)
        radius, turning = speed**2 / trusted, (speed * yaw_rate / trusted).clamp(-1, 1)

        def activities(rays, turning):
            roots = (torch.cat([rays, radius.sqrt()], -1) - 4) / 3
            inputs = torch.cat([roots, turning, torch.ones_like(turning)], -1)
            return nn.functional.softsign(self.actor(inputs))

        seen, mirrored = activities(rays, turning), activities(rays.flip(-1), -turning)
        steer = (seen - mirrored) @ self.outputs[:, :1] * 1.1 * trusted / grip
        return torch.cat([steer, 0.3 + (seen + mirrored) @ self.outputs[:, 1:]], -1)

    def value(self, observations):
        return self.critic(((observations - self.mean) / self.spread)[..., self.kept]).squeeze(-1)

    def save(self, path: Path) -> None:
        genes = torch.cat([self.actor.weight, self.outputs], 1).flatten().tolist()
        brain = {"format": "racesim-brain", "version": 1, "kind": "neural"}
        brain["ray_angles"] = [round(math.radians(each), 6) for each in DEGREES]
        brain["genes"] = [round(each, 6) for each in genes]
        brain["origin"] = {"racesim_version": racesim.__version__, "script": "train_neural.py"}
        path.write_text(json.dumps(brain), encoding="utf-8")


def reward(info):
    """It must leave itself some road, for other cars, other classes and slipping tires."""
    costs = WHEEL_COST * info["wheels_off"] + CONTACT_COST * info["new_contacts"]
    return REWARD_SCALE * (info["progress_reward"] - costs)


def careful_reward(info):
    return reward(info) - REWARD_SCALE * CRASH_COST * (info["terminated"] & ~info["finished"])


def classes(lessons: list, **more) -> list[Driving]:
    return [
        Driving(racesim.envs.self_play(cars, 1, **SENSES | LESSON | own | more), seed=1000 * number)
        for number, (cars, own) in enumerate(lessons)
    ]


if __name__ == "__main__":
    torch.manual_seed(0)
    torch.set_num_threads(1)
    groups = classes(LESSONS, reward=reward)
    bold = Brain(*groups[0].envs.single_observation_space.shape)
    draw(train(bold, groups, PLAN), Path("neural.png"))
    careful = deepcopy(bold)
    train(careful, classes(CARE_LESSONS, reward=careful_reward, episodes_per_track=4), CARE)
    for quick, safe in zip(bold.parameters(), careful.parameters(), strict=True):
        quick.data.lerp_(safe.data, 0.5)  # halfway, it has most of the merits of both
    bold.save(Path("neural.json"))

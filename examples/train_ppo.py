"""Train a policy with Stable-Baselines3's PPO, and then race it on tracks that it has not seen.

Needs `pip install stable-baselines3`. Run it as `python train_ppo.py [MINUTES]`.
"""

import statistics
import sys
import time

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecEnv, VecMonitor, VecNormalize

import racesim
from racesim.envs import PolicyDriver

SENSES = {"lookahead": 12, "rivals": 2, "proximity": False, "action_repeat": 5}
LESSONS = {"track_seeds": range(400), "start": "random", "off_road": "terminate"}
UNSEEN_SEEDS = range(1000, 1100)
SPEED = 19  # its place in an observation, in units of 100 m/s
USEFUL_STEERING = (0.009, 0.012)  # of full lock: over that speed squared, and at any speed


def as_controls(observations, actions):
    """At speed, a hundredth of full lock is a lot, so the policy steers by what is of use."""
    speeds = np.maximum(observations[..., SPEED], 0.01)
    most = np.minimum(1.0, USEFUL_STEERING[0] / speeds**2 + USEFUL_STEERING[1])
    return np.stack([most * actions[..., 0], actions[..., 1]], axis=-1)


class Adapter(VecEnv):
    """Stable-Baselines3 wants a finished episode reset in the same step, and a list of infos."""

    def __init__(self, envs: gymnasium.vector.VectorEnv) -> None:
        self.envs = envs
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self):
        self.observations, _ = self.envs.reset(seed=0)
        return self.observations

    def step_async(self, actions) -> None:
        self.actions = as_controls(self.observations, actions)

    def step_wait(self):
        last, rewards, terminated, truncated, info = self.envs.step(self.actions)
        ended, infos, self.observations = terminated | truncated, [{}] * self.num_envs, last
        for row in np.flatnonzero(ended):
            # The road goes on beyond the flag, and the policy cannot see where that is.
            goes_on = truncated[row] or (info["finished"][row] and last[row].any())
            infos[row] = {"terminal_observation": last[row], "TimeLimit.truncated": goes_on}
        if ended.any():
            self.observations, _ = self.envs.reset(options={"reset_mask": ended})
        return self.observations, rewards, ended, infos

    def close(self) -> None:
        self.envs.close()

    def get_attr(self, name, indices=None):
        return [getattr(self.envs, name)] * self.num_envs

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False] * self.num_envs

    set_attr = env_method = None  # PPO does not call them


class Clock(BaseCallback):
    """Lets the learning rate and the exploration die down over some minutes, and then stops."""

    def __init__(self, minutes: float, rate: float, spreads: tuple[float, float]) -> None:
        super().__init__()
        self.began, self.seconds = time.monotonic(), 60 * minutes
        self.rate, self.spreads = rate, spreads

    @property
    def share(self) -> float:
        return (time.monotonic() - self.began) / self.seconds

    def _on_rollout_start(self) -> None:
        rate = self.rate * max(0.0, 1 - self.share)
        self.model.lr_schedule = lambda _: rate
        self.model.policy.log_std.data.fill_(np.interp(self.share, (0, 1), np.log(self.spreads)))

    def _on_step(self) -> bool:
        return self.share < 1


def train(minutes: float) -> PPO:
    envs = gymnasium.make_vec("racesim/Race-v1", 512, threads=1, **SENSES, **LESSONS)
    model = PPO(
        "MlpPolicy",
        VecNormalize(VecMonitor(Adapter(envs)), gamma=0.985),
        n_steps=64,
        batch_size=2048,
        n_epochs=3,
        gamma=0.985,
        policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
        seed=0,
        device="cpu",
        verbose=1,
    )
    return model.learn(10**12, Clock(minutes, 1.5e-3, (0.5, 0.15)), log_interval=25)


def save(model: PPO, name: str) -> None:
    model.save(f"{name}.zip")
    model.get_vec_normalize_env().save(f"{name}-normalization.pkl")


def as_driver(model: PPO) -> PolicyDriver:
    def policy(observation):
        normalized = model.get_vec_normalize_env().normalize_obs(observation)
        return as_controls(observation, model.predict(normalized, deterministic=True)[0])

    return PolicyDriver(policy, **SENSES)


def examine(model: PPO) -> None:
    ratios, clean = [], 0
    for track in map(racesim.generate_track, UNSEEN_SEEDS):
        ours, ace = (
            racesim.Race(track, [each], laps=1).run().cars[0] for each in (as_driver(model), "ace")
        )
        if ours.status == "finished":
            ratios.append(ours.time_s / ace.time_s)
            clean += ours.off_track_s == 0
    print(f"{len(ratios)} of {len(UNSEEN_SEEDS)} unseen tracks lapped, {clean} never off the road")
    if ratios:
        print(f"{statistics.median(ratios) - 1:+.1%} on ace's time at the median")


if __name__ == "__main__":
    trained = train(float(sys.argv[1]) if len(sys.argv) > 1 else 14)
    save(trained, "ppo")
    examine(trained)

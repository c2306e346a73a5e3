"""Train a policy with Stable-Baselines3's PPO, and then race it on tracks that it has not seen.

Needs `pip install stable-baselines3`. Run it as `python train_ppo.py [STEPS]`.
"""

import statistics
import sys

import gymnasium
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

import racesim
from racesim.envs import PolicyDriver

ACTION_REPEAT = 5
GRASS_PENALTY = 20.0  # as much as 200 m of progress
TRAINING_SEEDS, UNSEEN_SEEDS = range(100), range(1000, 1020)


class KeepToTheRoad(gymnasium.Wrapper):
    """Ends an episode on the grass, where the rays read 0 and there is little to learn."""

    def step(self, action):
        observation, reward, terminated, truncated, info = self.env.step(action)
        if observation[0] == 0:
            reward, terminated = reward - GRASS_PENALTY, True
        return observation, reward, terminated, truncated, info


def make_env() -> gymnasium.Env:
    options = {"track_seeds": TRAINING_SEEDS, "action_repeat": ACTION_REPEAT}
    return KeepToTheRoad(gymnasium.make("racesim/Race-v0", **options))


def train(steps: int) -> tuple[PPO, VecNormalize]:
    envs = VecNormalize(make_vec_env(make_env, n_envs=32, seed=0))
    model = PPO(
        "MlpPolicy",
        envs,
        n_steps=256,
        batch_size=512,
        learning_rate=lambda left: 1e-3 * left,
        policy_kwargs={"log_std_init": -1.0},
        seed=0,
        device="cpu",
        verbose=1,
    )
    model.learn(steps, log_interval=10)
    model.save("ppo.zip")
    envs.save("ppo-normalization.pkl")
    return model, envs


def examine(model: PPO, envs: VecNormalize) -> None:
    def policy(observation):
        return model.predict(envs.normalize_obs(observation), deterministic=True)[0]

    ratios, clean = [], 0
    for seed in UNSEEN_SEEDS:
        track = racesim.generate_track(seed)
        ours, ace = (
            racesim.Race(track, [driver], laps=1).run().cars[0]
            for driver in (PolicyDriver(policy, action_repeat=ACTION_REPEAT), "ace")
        )
        if ours.status == "finished":
            ratios.append(ours.time_s / ace.time_s)
            clean += ours.off_track_s == 0
    print(f"{len(ratios)} of {len(UNSEEN_SEEDS)} unseen tracks lapped, {clean} never off the road")
    if ratios:
        print(f"{statistics.median(ratios) - 1:+.0%} on ace's time at the median")


if __name__ == "__main__":
    torch.set_num_threads(1)  # the network is too small to gain from more
    examine(*train(int(sys.argv[1]) if len(sys.argv) > 1 else 4_000_000))

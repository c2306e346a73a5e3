"""Teach the policy that train_ppo.py saved to race: against itself, and against built-in drivers.

Run it in the same folder, as `python train_self_play.py [MINUTES]`. It writes learned.npz, which
is what the built-in driver `learned` has in racesim's assets/brains.
"""

import sys

import gymnasium
import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecMonitor, VecNormalize
from train_ppo import LESSONS, SENSES, UNSEEN_SEEDS, Adapter, Clock, as_driver, save

import racesim
from racesim.envs import self_play

RACES, AGENTS, OPPONENTS = 96, 2, ["torcs", "ars"]
LONE_CARS = 320  # that go on lapping alone, or it would lose its pace in a clear road
RIVAL_INPUTS, RIVAL_VARIANCE = slice(-5 * SENSES["rivals"], None), 0.1
TIME_LIMIT = 40  # s: a short race keeps the cars together, and a crashed one from waiting long


class SideBySide(VecEnv):
    """Two vector environments as one."""

    def __init__(self, first: VecEnv, second: VecEnv) -> None:
        self.parts = first, second
        count = first.num_envs + second.num_envs
        super().__init__(count, first.observation_space, first.action_space)

    def reset(self):
        return np.concatenate([part.reset() for part in self.parts])

    def step_async(self, actions) -> None:
        self.actions = np.split(actions, [self.parts[0].num_envs])

    def step_wait(self):
        *arrays, infos = zip(*map(VecEnv.step, self.parts, self.actions), strict=True)
        return *map(np.concatenate, arrays), infos[0] + infos[1]

    def get_attr(self, name, indices=None):
        return [each for part in self.parts for each in part.get_attr(name)]

    close = set_attr = env_method = env_is_wrapped = None  # PPO does not call them


def train(minutes: float) -> PPO:
    races = self_play(
        RACES, AGENTS, opponents=OPPONENTS, time_limit=TIME_LIMIT, threads=1, **SENSES, **LESSONS
    )
    laps = gymnasium.make_vec("racesim/Race-v1", LONE_CARS, threads=1, **SENSES, **LESSONS)
    both = SideBySide(VecMonitor(Adapter(races)), VecMonitor(Adapter(laps)))
    envs = VecNormalize.load("ppo-normalization.pkl", both)
    model = PPO.load("ppo.zip", envs, device="cpu")
    # It has never seen a rival, so those inputs begin with no say.
    envs.obs_rms.var[RIVAL_INPUTS] = RIVAL_VARIANCE
    for network in model.policy.mlp_extractor.children():
        network[0].weight.data[:, RIVAL_INPUTS] = 0
    return model.learn(10**12, Clock(minutes, 4e-4, (0.18, 0.08)), log_interval=25)


def export(model: PPO, path: str) -> None:
    """Plain arrays, which need no learning library to run."""
    seen = model.get_vec_normalize_env()
    arrays = {"mean": seen.obs_rms.mean, "scale": (seen.obs_rms.var + seen.epsilon) ** -0.5}
    layers = (*model.policy.mlp_extractor.policy_net[::2], model.policy.action_net)
    for name, layer in zip(("first", "second", "last"), layers, strict=True):
        arrays |= {
            name: layer.weight.detach().numpy().T,
            f"{name}_bias": layer.bias.detach().numpy(),
        }
    np.savez_compressed(path, **{name: each.astype(np.float32) for name, each in arrays.items()})


def examine(model: PPO) -> None:
    tracks = list(map(racesim.generate_track, UNSEEN_SEEDS[:20]))
    duels = [racesim.Race(track, ["torcs", as_driver(model)]).run() for track in tracks]
    wins = sum(duel.cars[0].driver != "torcs" for duel in duels)
    print(f"From behind, it beats torcs in {wins} of {len(duels)} duels")


if __name__ == "__main__":
    trained = train(float(sys.argv[1]) if len(sys.argv) > 1 else 25)
    save(trained, "self-play")
    export(trained, "learned.npz")
    examine(trained)

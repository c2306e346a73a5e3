"""Teach the policy that train_ppo.py saved to race: against itself, and against built-in drivers.

Run it in the same folder, as `python train_self_play.py [MINUTES]`. It writes learned.npz, which
is what the built-in driver `learned` has in racesim's assets/brains.
"""

import sys

import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize
from train_ppo import LESSONS, SENSES, UNSEEN_SEEDS, Adapter, Clock, as_driver, save

import racesim
from racesim.envs import self_play

RACES, AGENTS, OPPONENTS = 256, 2, ["torcs", "ars"]
RIVAL_INPUTS, RIVAL_VARIANCE = slice(-5 * SENSES["rivals"], None), 0.1
TIME_LIMIT = 40  # s: a short race keeps the cars together, and a crashed one from waiting long


def train(minutes: float) -> PPO:
    races = self_play(
        RACES, AGENTS, opponents=OPPONENTS, time_limit=TIME_LIMIT, threads=1, **SENSES, **LESSONS
    )
    envs = VecNormalize.load("ppo-normalization.pkl", VecMonitor(Adapter(races)))
    model = PPO.load("ppo.zip", envs, device="cpu")
    # It has never seen a rival, so those inputs begin with no say.
    envs.obs_rms.var[RIVAL_INPUTS] = RIVAL_VARIANCE
    for network in model.policy.mlp_extractor.children():
        network[0].weight.data[:, RIVAL_INPUTS] = 0
    return model.learn(10**12, Clock(minutes, 6e-4, (0.25, 0.1)), log_interval=25)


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
    trained = train(float(sys.argv[1]) if len(sys.argv) > 1 else 35)
    save(trained, "self-play")
    export(trained, "learned.npz")
    examine(trained)

"""Collect episodes on Ray's workers. Each has its own seed, so any number of workers agree.

Needs `pip install ray`. With RAY_ADDRESS set, it uses that cluster, which needs racesim too.
Run `python collect_with_ray.py --help` for the options.
"""

import argparse

import gymnasium
import numpy as np
import ray
from ray.util import ActorPool

import racesim.envs

BATCH = 16  # episodes that a worker drives at once


@ray.remote
class Collector:
    def __init__(self, task: str) -> None:
        # The module's name in front has Gymnasium import it, in the worker's own process.
        name = f"racesim.envs:racesim/{task}-v0"
        self.envs = gymnasium.make_vec(name, BATCH, expert="ace", threads=1)

    def collect(self, first_seed: int) -> list[dict]:
        """Put your policy in place of the expert, and pass its weights in with the seed."""
        seen, info = self.envs.reset(seed=first_seed)
        steps, running = [], np.ones(BATCH, bool)
        while running.any():
            before, actions = seen, info["expert_action"]
            seen, rewards, terminated, truncated, info = self.envs.step(actions)
            steps.append((before, actions, rewards, running))
            running = running & ~(terminated | truncated)
        *columns, counts = map(np.stack, zip(*steps, strict=True))
        names = "observations", "actions", "rewards"
        return [
            {name: each[counts[:, row], row] for name, each in zip(names, columns, strict=True)}
            for row in range(BATCH)
        ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", default="TimeTrial", choices=racesim.envs.TASKS)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--batches", type=int, default=4, help=f"of {BATCH} episodes each")
    args = parser.parse_args()

    ray.init(include_dashboard=False)
    pool = ActorPool([Collector.remote(args.task) for _ in range(args.workers)])
    seeds = range(0, args.batches * BATCH, BATCH)
    batches = pool.map(lambda worker, seed: worker.collect.remote(seed), seeds)
    for seed, episode in enumerate(episode for batch in batches for episode in batch):
        print(
            f"seed {seed}: {len(episode['rewards'])} steps, return {episode['rewards'].sum():.6f}"
        )

"""The tasks: their baselines and experts, and what policies and rewards cost."""

import json
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np

from benchmarks import peers
from benchmarks.sweep import main, sweep
from racesim.envs import TASKS, evaluate
from racesim.envs.evaluation import TEST_SEEDS, TaskTest
from racesim.envs.tasks import id_of
from tests.support.policies import FOLLOWER, write_policy

ENVS = 256


def _score(driver, task):
    began = time.perf_counter()
    result = evaluate(driver, task)
    shares = f"{100 * result['finished']:.0f} %, {100 * result['clean']:.0f} % clean"
    margin = result["interval"][1] - result["score"]
    seconds = time.perf_counter() - began
    return f"{task} {result['score']:.3f} ± {margin:.3f} ({shares}; {seconds:.0f} s)"


def baselines(_):
    """each built-in driver's score on each task"""
    for driver in ("random", "sensor", "torcs", "ace", "learned"):
        print(f"{driver}:", "; ".join(sweep(partial(_score, driver), TASKS)), flush=True)


def _follow_expert(task):
    env, finished = gymnasium.make(id_of(task), expert="ace", start="grid"), 0
    for seed in TEST_SEEDS:
        (_, info), is_over = env.reset(seed=seed, options={"track_seed": seed}), False
        while not is_over:
            *_, terminated, truncated, info = env.step(info["expert_action"])
            is_over = terminated or truncated
        finished += info["finished"]
    return f"{task} {finished} of {len(TEST_SEEDS)}"


def experts(_):
    """how many of each test's episodes are finished by following expert_action"""
    print("; ".join(sweep(_follow_expert, TASKS)))


def _rate(**options):
    envs = gymnasium.make_vec("racesim/Race-v1", ENVS, threads=1, track_seeds=range(16), **options)
    actions = np.tile([0, 0.3], (ENVS, 1))
    envs.reset(seed=0)
    return lambda: peers.rate(lambda: envs.step(actions), 0.3) * ENVS


def costs(_):
    """256 environments: an ONNX opponent of two layers of 64 against ace, and a reward function"""
    with tempfile.TemporaryDirectory() as folder:
        env = gymnasium.make("racesim/Race-v1", opponents=["ace"])
        policy = write_policy(Path(folder, "rival.onnx"), env, FOLLOWER, hidden=(64, 64))
        onnx, ace, own, plain = peers.take_turns(
            _rate(opponents=[policy]),
            _rate(opponents=["ace"]),
            _rate(reward=lambda info: info["progress_reward"] - 0.1 * abs(info["offset"])),
            _rate(),
            rounds=15,
        )
    print(f"ONNX: {onnx:,.0f} steps a second, {onnx / ace:.2f} times those with ace")
    print(f"a reward function: {own:,.0f}, {own / plain:.2f} times those without")


def references(_):
    """what assets/tasks.json would hold for a new task: ace's times, even if it leaves the road"""
    times = {}
    for task in TASKS:
        test = TaskTest("ace", task)
        test.options = replace(test.options, off_road="continue")
        times[id_of(task)] = [each.time_s for each in test.outcomes()]
    print(json.dumps(times))


if __name__ == "__main__":
    main(baselines, experts, costs, references)

"""The tasks: their baselines and experts, and what policies and rewards cost."""

import json
import tempfile
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np

from benchmarks import peers
from benchmarks.sweep import main, sweep
from racesim.envs import TASKS, evaluate
from racesim.envs.examinee import Examinee
from racesim.envs.exams import TEST_SEEDS
from racesim.envs.tasks import id_of
from tests.support import scripts
from tests.support.policies import FOLLOWER, write_policy

ENVS = 256
DRIVERS = "sensor", "torcs", "ace", "learned"
LAP_TASKS = [task for task in TASKS if task != "Duel"]


def _cell(driver, task):
    """As in the tables of docs/tasks.md."""
    if callable(driver) and not scripts.applies(driver, task):
        return ""
    result = evaluate(driver, task)
    finished = round(result["finished"] * result["episodes"])
    return f"{result['score']:.2f}" + (f" ({finished})" if finished < result["episodes"] else "")


def _print_rows(drivers, tasks=TASKS):
    print("| Driver |", " | ".join(tasks), "|")
    for driver in drivers:
        cells = " | ".join(sweep(partial(_cell, driver), tasks))
        print(f"| `{getattr(driver, '__name__', driver)}` | {cells} |", flush=True)


def baselines(_):
    """each built-in driver's score on each task, and how many episodes it finished if not all"""
    _print_rows(DRIVERS)


def racing(_):
    """the same, on the tasks with opponents alone"""
    _print_rows(DRIVERS, ("Overtake", "Duel"))


def laws(_):
    """the same for policies without racecraft, on the tasks to which each applies"""
    _print_rows(("random", *scripts.ALL))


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
    print("; ".join(sweep(_follow_expert, LAP_TASKS)))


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
    for task in LAP_TASKS:
        ace = Examinee("ace", TASKS[task] | {"start": "grid", "off_road": "continue"})
        laps = [ace.drive(seed).episode for seed in TEST_SEEDS]
        times[id_of(task)] = [round(float(lap.lap_time + lap.penalty), 3) for lap in laps]
    print(json.dumps(times))


if __name__ == "__main__":
    main(baselines, racing, laws, experts, costs, references)

"""How well and how fast brains evolve. `throughput` needs envpool, and `defaults` psutil."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from benchmarks import peers
from benchmarks.sweep import main, resident, solo, sweep, tally
from racesim.evolve import train
from racesim.evolve.config import Config
from racesim.evolve.run import Evolution, make_pool
from racesim.sim.state import STEP

WARM_GENERATIONS, TIMED_GENERATIONS = 40, 8


def _laps(driver, seed, **rules):
    return sweep(partial(solo, driver, **rules), range(seed, seed + 100))


def _times(cars):
    return np.array([car.time_s if car.status == "finished" else np.inf for car in cars])


def _behind(cars, aces):
    return f"{np.median(_times(cars) / _times(aces)) - 1:.1%} behind ace at the median"


def defaults(seed):
    """the default run on five training seeds, each champion on 100 unseen tracks"""
    aces = _laps("ace", seed)
    for training_seed in range(seed, seed + 5):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            champion = train(folder, seed=training_seed)
            cost = f"{time.perf_counter() - start:.0f} s, {resident()} MB"
            cars = _laps(champion, seed)
        print(f"{cost}: {tally(cars)}, {_behind(cars, aces)}", flush=True)


def shipped(seed):
    """the built-in neural on 100 unseen tracks"""
    for physics in ("kinematic", "dynamic"):
        cars, aces = (_laps(driver, seed, physics=physics) for driver in ("neural", "ace"))
        print(f"{physics}: {tally(cars)}, {_behind(cars, aces)}")


def sensor(seed):
    """a default run of the sensor brain against its built-in genes, on 100 unseen tracks"""
    with tempfile.TemporaryDirectory() as folder:
        evolved = _laps(train(folder, brain="sensor", seed=seed), seed)
    ratios = _times(evolved) / _times(_laps("sensor", seed))
    print(f"{tally(evolved)}; quicker on {(ratios < 1).sum()}, by {1 - np.median(ratios):.1%}")


def throughput(seed):
    """live car-steps in whole generations of a default run: breeding and checkpoints too"""
    with tempfile.TemporaryDirectory() as folder:
        config = Config(seed=seed, generations=WARM_GENERATIONS)
        evolution = Evolution.begin(Path(folder), config)
        list(evolution.generations(make_pool()))
        later = {"generations": WARM_GENERATIONS + TIMED_GENERATIONS}
        warm = replace(evolution.state, config=config.changed(later))

        def measure(threads):
            evolution.state, start = warm, time.perf_counter()
            steps = sum(each.steps for each in evolution.generations(make_pool(threads)))
            return steps * STEP / (time.perf_counter() - start)

        one, two, theirs = peers.take_turns(
            partial(measure, 1), partial(measure, 2), peers.racetrack()
        )
    print(
        f"one thread: {one / STEP:,.0f} car-steps a second, {one / theirs:.1f} times Racetrack-v0;",
        f"two threads: {two / one:.2f} times one",
    )


if __name__ == "__main__":
    main(defaults, shipped, sensor, throughput)

"""What the benchmarks share: a pool of workers, some measures, and choosing parts to run."""

import argparse
import logging
import multiprocessing
import os
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor

import racesim
from tests.support import oracles


def sweep(function, *arguments):
    """`map`, on all cores."""
    racesim.Race("oval", ["sensor"]).step()  # compile once, not in every worker
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(None, context, _hush) as pool:
        return list(pool.map(function, *arguments))


def _hush():
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)


def solo(driver, seed, **rules):
    """`driver` may be a function that makes one."""
    driver = driver() if callable(driver) else driver
    return oracles.solo(racesim.generate_track(seed), driver, **rules)


def tally(cars):
    finished = sum(car.status == "finished" for car in cars)
    clean = sum(car.status == "finished" and car.off_track_s == 0 for car in cars)
    return f"{finished} of {len(cars)} finish, {clean} never off the road"


def resident():
    """This process's memory in MB. Needs psutil."""
    import psutil

    return round(psutil.Process().memory_info().rss / 1e6)


def main(*parts):
    """Run the parts named on the command line, or all. Each takes the first seed to use."""
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", help=", ".join(by_name))
    parser.add_argument("--seed", type=int, default=10_000, help="the first one")
    arguments = parser.parse_args()
    for name in arguments.parts or by_name:
        print(f"# {name}: {by_name[name].__doc__}", flush=True)
        # A scripted player's races would otherwise change the level of whoever runs this.
        with tempfile.TemporaryDirectory() as os.environ["RACESIM_HOME"]:
            by_name[name](arguments.seed)

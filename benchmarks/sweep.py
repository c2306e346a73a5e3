"""What the benchmarks share: a pool of workers, and choosing parts from the command line."""

import argparse
import multiprocessing
import warnings
from concurrent.futures import ProcessPoolExecutor

import racesim


def sweep(function, *arguments):
    """`map`, on all cores."""
    racesim.Race("oval", ["sensor"]).step()  # compile once, not in every worker
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(None, context, warnings.simplefilter, ("ignore",)) as pool:
        return list(pool.map(function, *arguments))


def main(*parts):
    """Run the parts named on the command line, or all. Each takes the first seed to use."""
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", help=", ".join(by_name))
    parser.add_argument("--seed", type=int, default=10_000, help="the first one")
    arguments = parser.parse_args()
    for name in arguments.parts or by_name:
        print(f"# {name}: {by_name[name].__doc__}", flush=True)
        by_name[name](arguments.seed)

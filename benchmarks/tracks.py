"""The generator's validity and speed. `export` writes laps for an outside measure of shape."""

import tempfile
import time
import warnings
from pathlib import Path

import numpy as np

import racesim
from benchmarks.sweep import main, sweep
from tests.support import oracles


def _timed_track(**recipe):
    start = time.perf_counter()
    track = racesim.generate_track(**recipe)
    _ = track.barriers, track.left_border, track.right_border
    return track, time.perf_counter() - start


def _check(seed):
    recipe = oracles.track_recipe(seed)
    track, seconds = _timed_track(**recipe)
    return oracles.track_faults(track, recipe["length"], recipe["width"]), seconds


def validity(seed):
    """10,000 seeds over both hulls and all lengths and widths, judged by shapely"""
    seeds = range(seed, seed + 10_000)
    faults, seconds = zip(*sweep(_check, seeds), strict=True)
    broken = {seed: each for seed, each in zip(seeds, faults, strict=True) if each}
    print(f"{len(seeds) - len(broken)} valid, the slowest in {max(seconds):.2f} s", broken or "")


def speed(seed):
    """a default track against a reset of CarRacing-v3, taking turns; needs gymnasium[box2d]"""
    import gymnasium

    with warnings.catch_warnings(action="ignore"):
        peer = gymnasium.make("CarRacing-v3")
    ours, theirs = [], []
    for each in range(seed, seed + 200):
        ours.append(_timed_track(seed=each)[1])
        start = time.perf_counter()
        peer.reset(seed=each)
        theirs.append(time.perf_counter() - start)
    print(
        f"medians: racesim {np.median(ours) * 1e3:.1f} ms,",
        f"CarRacing {np.median(theirs) * 1e3:.1f} ms",
    )


def export(seed):
    """500 laps of 5,000 m as CSV files"""
    folder = Path(tempfile.mkdtemp(prefix="racesim-laps-"))
    for each in range(seed, seed + 500):
        racesim.generate_track(each, length=5000).save(folder / f"{each}.csv")
    print(folder)


if __name__ == "__main__":
    main(validity, speed, export)

"""People's own tracks: lap timers' logs, occupancy maps, cones and traced borders."""

import os
import subprocess
import sys
import tempfile
import time
import timeit
import warnings
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

import racesim
from benchmarks.sweep import main, sweep
from tests.support import halls, logs, surveys
from tests.support.map_picture import BEAMS

NOISES, RATES = (0.1, 0.5, 1.0, 2.0), (1, 5, 10, 25, 25)  # m, and fixes a second
LOG_ROWS = 500_000
LOAD = """
import sys, time
began = time.perf_counter()
import racesim
try:
    outcome = f"{racesim.load_track(sys.argv[1]).length:,.0f} m"
except racesim.InputError:
    outcome = "refused"
peak = next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1]
print(f"{outcome} in {time.perf_counter() - began:.1f} s and {int(peak) / 1000:.0f} MB")
"""


def _made_up(kind, seed, folder):
    rng = np.random.default_rng(seed)
    style = "indoor" if kind.endswith(".yaml") else "cones" if kind == "cones.csv" else "circuit"
    track = racesim.generate_track(seed, style=style)
    if kind in logs.LOGGERS:
        day = logs.track_day(track, rng, rng.choice(NOISES), rng.choice(RATES), rng.integers(4, 21))
        return track, logs.LOGGERS[kind](*day)
    if style == "indoor":
        return track, surveys.occupancy_map(track, rng, folder, kind == "ragged.yaml", ".pgm")
    return track, (surveys.cones if style == "cones" else surveys.open_borders)(track, rng)


def _load(kind, seed):
    """The error in the length, whether the direction is right, and how ace's lap goes."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        track, content = _made_up(kind, seed, Path(folder))
        Path(folder, kind).write_text(content, "utf-8")
        try:
            loaded = racesim.load_track(Path(folder, kind))
        except racesim.InputError as error:
            print(seed, error)
            return 1, False, False, False, 99
    (car,) = racesim.Race(loaded, ["ace"], laps=1).run().cars
    is_same_way = loaded.curvature.sum() * track.curvature.sum() > 0
    is_clean = not car.off_track_s + car.contacts
    error, corners = abs(loaded.length / track.length - 1), abs(loaded.corners - track.corners)
    return error, is_same_way, car.status == "finished", is_clean, corners


def made_up(seed):
    """50 noisy inputs of each kind"""
    for kind in (*logs.LOGGERS, "clean.yaml", "ragged.yaml", "cones.csv", "borders.geojson"):
        found = np.array(sweep(partial(_load, kind), range(seed, seed + 50)), float)
        errors, same_way, finished, clean, corners = found.T
        print(
            f"{kind}: {(errors <= 0.01).sum()} within 1 %, the worst {errors.max():.2%} off; "
            f"{same_way.sum():.0f} the right way; {(corners <= 2).sum()} within two corners; "
            f"ace finishes {finished.sum():.0f}, {clean.sum():.0f} cleanly"
        )


def _judge_hall(seed):
    with tempfile.TemporaryDirectory() as folder:
        hall = halls.made_up_hall(seed, Path(folder))
        try:
            track = racesim.load_track(hall.path)
        except racesim.InputError:
            return 0, ["loading"]
        true_beams, broken = halls.judged(track, hall.path, Path(folder), tries=10)
    return true_beams, broken if halls.follows_its_lanes(track, hall) else [*broken, "a whole lap"]


def made_up_halls(seed):
    """100 maps with S-bends, folded hairpins, boxes, doorways, speckle and tight crops"""
    seeds = np.arange(seed, seed + 100)
    shares, broken = zip(*sweep(_judge_hall, seeds), strict=True)
    print(
        f"{np.mean(shares):.1%} of beams are within two pixels; 95 % or more in "
        f"{sum(share >= 0.95 for share in shares)} halls, and {min(shares):.1%} in the worst"
    )
    print(f"{broken.count([])} keep every other promise")
    for promise in sorted(set(chain(*broken))):
        print(f"without {promise}:", *seeds[[promise in each for each in broken]])


def real_halls(_):
    """the maps in the folder halls/ of RACESIM_CIRCUITS"""
    for path in sorted(Path(os.environ["RACESIM_CIRCUITS"], "halls").glob("*.yaml")):
        track = racesim.load_track(path)
        with tempfile.TemporaryDirectory() as folder:
            true_beams, broken = halls.judged(track, path, Path(folder), tries=20)
        print(f"{path.stem}: {track.length:.1f} m, {true_beams:.1%} of beams; broken: {broken}")


def hall_scans(_):
    """the time of 1,080 beams out to 200 m, from eight places on each of those maps"""
    for path in sorted(Path(os.environ["RACESIM_CIRCUITS"], "halls").glob("*.yaml")):
        track, times = racesim.load_track(path), []
        for progress in np.linspace(0, track.length, 8, endpoint=False):
            view = racesim.Race(track, ["torcs"], starts=[{"progress": progress}]).views[0]
            scans = timeit.Timer(partial(view.scan, BEAMS), timer=time.process_time)
            times.append(min(scans.repeat(5, 40)) / 40)
        print(f"{path.stem}: {1e6 * np.mean(times):.0f} µs")


def largest(seed):
    """a log of 500,000 rows in a new process, imports included; and one past the limit"""
    track, rng = racesim.generate_track(seed), np.random.default_rng(seed)
    points, laps = (each[:LOG_ROWS] for each in logs.track_day(track, rng, 1, 25, 300, 12))
    print(f"the lap is {track.length:,.0f} m")
    files = {name: partial(write, points, laps) for name, write in logs.LOGGERS.items()}
    files["trackaddict.csv"] = partial(logs.trackaddict, points[::2], laps[::2])
    files["too-long.csv"] = lambda: "lat,lon\n" + "45.0000001,3.0000001\n" * 2_000_001
    with tempfile.TemporaryDirectory() as folder:
        for name, write in files.items():
            size = Path(folder, name).write_text(write(), "utf-8")
            print(f"{name}, {size / 1e6:.0f} MB: ", end="", flush=True)
            subprocess.run([sys.executable, "-Wignore", "-c", LOAD, Path(folder, name)], check=True)


if __name__ == "__main__":
    main(made_up, made_up_halls, real_halls, hall_scans, largest)

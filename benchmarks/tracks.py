"""Generated tracks, real ones and racing lines."""

import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from scipy.interpolate import CubicSpline

import racesim
from benchmarks.shape import LENGTH, describe
from benchmarks.sweep import main, sweep
from racesim.sim.car import load_car
from racesim.track import geometry
from tests.support import oracles

LINE_MARGIN = 0.7  # m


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


def _survives_saving(seed):
    track = racesim.generate_track(**oracles.track_recipe(seed), reverse=seed % 4 > 1)
    with tempfile.TemporaryDirectory() as folder:
        track.save(path := Path(folder) / "track.json")
        again = racesim.load_track(path)
    same_road = np.array_equal([again.centerline, again.widths], [track.centerline, track.widths])
    return same_road and (again.name, again.pit_lane) == (track.name, track.pit_lane)


def saving(seed):
    """10,000 seeds over both hulls, both directions and all lengths and widths, saved and loaded"""
    print(f"{sum(sweep(_survives_saving, range(seed, seed + 10_000)))} load back the same")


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


def _describe_seed(seed):
    return describe(racesim.generate_track(seed, length=LENGTH))


def shapes(seed):
    """500 laps of 5,000 m"""
    laps = sweep(_describe_seed, range(seed, seed + 500))
    print(f"star-shaped: {np.mean([lap.pop('star-shaped') for lap in laps]):.1%}")
    for name in laps[0]:
        print(f"median {name}: {np.median([lap[name] for lap in laps]):.3g}")


def _real_tracks():
    with warnings.catch_warnings(action="ignore", category=racesim.TrackWarning):
        return [
            (path, scale, racesim.load_track(path, scale=scale))
            for path, scale in oracles.real_circuits()
        ]


def lengths(_):
    """each file under RACESIM_CIRCUITS against its source's length"""
    errors = [
        abs(track.length / scale / oracles.source_length(path) - 1)
        for path, scale, track in _real_tracks()
    ]
    print(f"{len(errors)} load, within {max(errors):.2%}")


def _lap_time(line):
    """Through evenly spaced points, so that the spacing of a file's favors neither line."""
    closed = np.r_[line, line[:1]]
    along = geometry.distances_along(geometry.from_xy(line))
    places = np.linspace(0, along[-1], geometry.sample_count(along[-1]), endpoint=False)
    points = CubicSpline(along, closed, bc_type="periodic")(places)
    return oracles.quasi_steady_lap(points, load_car(), fuel=50)


def lines(_):
    """racing_line against the lines that TUM publishes beside its tracks, as a gt's lap"""
    rows = []
    for path, _, track in _real_tracks():
        published = path.parent.parent / "racelines" / path.name
        if published.exists():
            start = time.perf_counter()
            line = racesim.racing_line(track, LINE_MARGIN)
            seconds = time.perf_counter() - start
            lap = _lap_time(line) / _lap_time(np.loadtxt(published, delimiter=",")) - 1
            rows.append((lap, seconds, oracles.border_clearance(track, line)))
    laps, seconds, clearances = np.transpose(rows)
    print(
        f"{len(rows)} circuits: mean {laps.mean():+.2%}, worst {laps.max():+.2%};",
        f"at most {seconds.max():.2f} s each; {clearances.min():.3f} m from a border at least",
    )


if __name__ == "__main__":
    main(validity, saving, speed, shapes, lengths, lines)

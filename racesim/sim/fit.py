"""How cars and a track go together: which car suits it, and how large the race is."""

from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np

from racesim.sim.car import GT_LENGTH, GT_WIDTH, Car, load_car
from racesim.sim.swept_path import SweptPath, least_radius
from racesim.support.errors import InputError, warn_of_track
from racesim.track.model import Track
from racesim.track.repair.survey import FULL_SIZE_ROAD, in_meters
from racesim.track.styles import CIRCUIT, STYLES

SMALL_CLASSES = ("student", "kart", "tenth")  # the largest first
SCR_CLASS = "trb1"
LEAST_ROAD = 2  # car widths
SLACK = 1e-3  # m
NEAR_MISS = 0.1  # m at full size, by which a search for a line may fail where there is one

shipped_car = cache(load_car)


def race_size(track: Track, cars: Iterable[Car]) -> float:
    """On a small track, how large the largest car is beside a GT; on any other, 1."""
    if track.size == 1:
        return 1.0
    largest = max(max(car.length / GT_LENGTH, car.width / GT_WIDTH) for car in cars)
    return min(1.0, max(largest, track.size / 2))


def own_car(track: Track, has_scr_client: bool = False) -> str:
    """The class that SCR clients are tuned for, or its style's; or else the largest that fits."""
    usual = [SCR_CLASS] if has_scr_client else []
    if track.style:
        usual.append(STYLES[track.style].car)
    if _narrowest(track) >= FULL_SIZE_ROAD:
        usual.append(CIRCUIT.car)
    fitting = (name for name in (*usual, *SMALL_CLASSES) if fits(shipped_car(name), track))
    return next(fitting, SMALL_CLASSES[-1])


def fits(car: Car, track: Track) -> bool:
    return not _misfit(car, track)


def require_fit(car: Car, track: Track) -> None:
    if reason := _misfit(car, track):
        other = own_car(track)
        advice = f"{other} fits" if fits(shipped_car(other), track) else "bring a smaller car"
        raise InputError(f"the car {car.name} does not fit {track.name}: {reason}; {advice}")
    if track.size == 1 and (reason := _corner_too_tight(car, track)):  # it has room to back up
        warn_of_track(f"the car {car.name} will have to back up on {track.name}: {reason}")


def _narrowest(track: Track) -> float:
    return float(track.widths.sum(axis=1).min()) + SLACK


def _misfit(car: Car, track: Track) -> str:
    if track.size == 1:
        return ""
    road, needed = _narrowest(track), min(FULL_SIZE_ROAD, max(LEAST_ROAD * car.width, car.length))
    if road < needed:
        return f"it needs a road {needed:.2g} m wide, and this has {road:.2g} m"
    return _corner_too_tight(car, track)


@lru_cache(maxsize=8)
def _corner_too_tight(car: Car, track: Track) -> str:
    """Where no line within its steering lock keeps it on the road and off barriers and cones."""
    radius = least_radius(car)
    if radius <= track.tightest_radius:
        return ""
    size = race_size(track, [car])
    path = SweptPath(track.enlarged(size), car.enlarged(size))
    misses = path.misses(path.cleared(np.zeros(len(track.widths))))
    if misses.max() < NEAR_MISS:
        return ""
    x, y = track.centerline[misses.argmax()]
    return (
        f"it turns on a radius of {radius:.2g} m, and cannot steer round the corner "
        f"{track.distances[misses.argmax()]:,.0f} m into the lap, at {in_meters(complex(x, y))}"
    )

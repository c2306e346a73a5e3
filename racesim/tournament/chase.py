"""The test of passing: one lap behind cars that drive a driver's own lap, but slower.

So it is as hard for a slow driver as for a quick one, and no line gets by without a move.
"""

import math
from typing import NamedTuple

import numpy as np

from racesim.drivers.built_in.pace_car import PaceCar
from racesim.rules.result import CarResult
from racesim.sim.car import Car
from racesim.track.geometry import Floats
from racesim.track.model import Track

PACE = 0.75  # share of the driver's own speed
HEAD_STARTS = (0.13, 0.08, 0.03)  # shares of the lap
LEAST_SPEED = 2.0  # m/s at full size, as where the driver had spun
EDGE_ROOM = 0.8  # car widths from a pace car's center to the border
LEAST_ROAD, LEAST_LAP = 3.5, 60  # car widths and car lengths that a chase needs


class Trace(NamedTuple):
    """Of a car, from moment to moment. Its progress never falls."""

    time: Floats
    progress: Floats
    offset: Floats
    speed: Floats

    def time_at(self, progress: Floats) -> Floats:
        return np.interp(progress, self.progress, self.time)


class Chase(NamedTuple):
    pace_cars: list[PaceCar]
    starts: list[dict[str, float]]
    """Theirs, and last the driver's."""
    free_time: float
    """Of the driver's first lap alone, less any time that it stood."""
    queued_time: float
    """Of a lap that ends behind them all."""


def has_room_to_chase(track: Track, car: Car) -> bool:
    is_wide = np.median(track.widths.sum(axis=1)) >= LEAST_ROAD * car.width
    return bool(is_wide and track.length >= LEAST_LAP * car.length)


def plan_chase(trace: Trace, track: Track, car: Car, size: float) -> Chase:
    """From the trace of a first lap alone."""
    tempo = math.sqrt(size)
    left, right = (track.widths - EDGE_ROOM * car.width).T
    offsets = np.interp(track.distances, trace.progress, trace.offset).clip(-right, left)
    speeds = PACE * np.interp(track.distances, trace.progress, trace.speed)
    speeds = speeds.clip(LEAST_SPEED * tempo)
    pace_car = PaceCar(offsets=tuple(offsets / size), speeds=tuple(speeds / tempo))
    samples = [track.sample_at(share * track.length) for share in HEAD_STARTS]
    starts = [
        {"progress": track.distances[at], "offset": (left[at] - right[at]) / 2, "speed": speeds[at]}
        for at in samples
    ]
    own = {"progress": trace.progress[0], "offset": trace.offset[0]}
    moving = np.minimum(np.diff(trace.time), np.diff(trace.progress) / (LEAST_SPEED * tempo))
    head_start, free_time = np.interp(
        [HEAD_STARTS[-1] * track.length, track.length], trace.progress[1:], moving.cumsum()
    ).tolist()
    # The second is for a driver that was very slow off the line.
    queued_time = max((free_time - head_start) / PACE, free_time / math.sqrt(PACE))
    return Chase([pace_car] * len(starts), [*starts, own], free_time, queued_time)


def time_saved(chase: Chase, result: CarResult) -> float:
    """From 0, if it stayed behind, to 1, if it passed them all as if they were not there."""
    saved = (chase.queued_time - result.time_s) / (chase.queued_time - chase.free_time)
    passed = 1 - (result.position - 1) / len(chase.pace_cars)
    return max(0.0, min(saved, passed))

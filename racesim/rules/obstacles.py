"""Boxes on the road: spread round the lap, clear of the grid, and each with a way past it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from racesim.jit.records import Rows, rows
from racesim.rules.grid import SLOT_SPACING
from racesim.sim.road import road_of
from racesim.sim.state import CarState
from racesim.support.errors import InputError
from racesim.track.geometry import Indices, shorter_way
from racesim.track.model import Track

WAY_PAST = 2.1  # widths of the widest car that are left free on one side
LEAST_ON_ROAD = 0.4  # share of a box, where the road is too narrow for all of it and that way
# In m at full size
SPACING, LEAST_SPACING = 40.0, 20.0  # from one to the next, if the lap allows; and if not
RUN_UP, BEHIND_GRID = 50.0, 12.0  # that are kept free before each car, and behind it
RUN_UP_TIME, RUN_UP_SHARE = (
    3.0,
    0.08,
)  # s more for a car that starts at speed, up to a share of a lap
PIT_REACH = 60.0  # m either side of the pit lane's ends


def scatter_obstacles(
    track: Track, cars: Rows[CarState], count: int, rng: np.random.Generator
) -> Rows[CarState]:
    """Among cars that are ready to start. A box is a square, as wide as the widest of them."""
    size, side = cars["size"][0], cars["car_width"].max()
    # The same for any start, so that one which leaves less room never fails in the midst of a run.
    taken = (
        size * (RUN_UP + BEHIND_GRID + 2 * SLOT_SPACING * len(cars)) + track.length * RUN_UP_SHARE
    )
    taken += 4 * PIT_REACH * bool(track.pit_lane)
    if count > (most := max(0, int((track.length - taken) / (LEAST_SPACING * size)))):
        raise InputError(f"{count} obstacles do not fit on this lap, which has room for {most}")
    free = _free_samples(track, cars)
    gap = min(round(SPACING * size / track.spacing), len(free) // count)
    draws = np.sort(rng.integers(len(free) - (count - 1) * gap, size=count))
    samples = free[draws + gap * np.arange(count)]

    left, right = track.widths[samples].T
    spare = left + right - WAY_PAST * side - side / 2  # for its middle, from a border
    inset = np.minimum(spare, side / 2) + rng.random(count) * np.maximum(0, spare - side / 2)
    inset = np.maximum(np.minimum(inset, (left + right) / 2), (LEAST_ON_ROAD - 0.5) * side)
    offsets = np.where(rng.random(count) < 0.5, left - inset, inset - right)
    return obstacles_at(track, size, np.column_stack([track.distances[samples], offsets]), side)


def _free_samples(track: Track, cars: Rows[CarState]) -> Indices:
    """In driving order from the first car."""
    size, lap = cars["size"][0], track.length
    ahead = (track.distances - cars["distance"][:, None]) % lap
    run_ups = RUN_UP * size + np.minimum(RUN_UP_TIME * cars["speed"][:, None], RUN_UP_SHARE * lap)
    is_free = np.logical_and.reduce((ahead > run_ups) & (ahead < lap - BEHIND_GRID * size))
    for end in (track.pit_lane.entry, track.pit_lane.exit) if track.pit_lane else ():
        is_free &= abs(shorter_way(track.distances - end, lap)) > PIT_REACH
    order = ahead[0].argsort()
    return order[is_free[order]]


def obstacles_at(track: Track, size: float, places: ArrayLike, side: float) -> Rows[CarState]:
    """Each place is a distance along the lap and an offset."""
    distances, offsets = np.reshape(places, (-1, 2)).T
    boxes = rows(CarState, len(distances))
    boxes["cell"] = np.round(distances / track.spacing) % len(track.centerline)
    road: Any = road_of(track)
    samples = road[boxes["cell"]]
    middles = samples["center"] + 1j * samples["tangent"] * offsets
    boxes["x"], boxes["y"], boxes["heading"] = middles.real, middles.imag, samples["tangent"]
    boxes["yaw"], boxes["offset"] = np.angle(samples["tangent"]), offsets
    boxes["distance"] = boxes["progress"] = distances
    boxes["solid"] = boxes["is_obstacle"] = boxes["on_road"] = True
    boxes["car_length"] = boxes["car_width"] = side
    boxes["size"], boxes["lap_length"], boxes["grip"] = size, track.length, 1.0
    return boxes

"""Boxes on the road: spread round the lap, clear of the grid, and each with a way past it."""

import numpy as np
from numpy.typing import ArrayLike

from racesim.jit.records import Array, Rows, rows
from racesim.rules.grid import SLOT_SPACING
from racesim.rules.scene import Scene
from racesim.sim.road import TrackFacts
from racesim.sim.state import CarState
from racesim.support.errors import InputError
from racesim.track.geometry import Indices, shorter_way

WAY_PAST = 2.1  # widths of the widest car that are left free on one side
LEAST_ON_ROAD = 0.4  # share of a box, where the road is too narrow for all of it and that way
SPACING, LEAST_SPACING = 40.0, 20.0  # m from one to the next, if the lap allows; and if not
RUN_UP, BEHIND_GRID = 50.0, 12.0  # m that are kept free before each car, and behind it
RUN_UP_STEPS, RUN_UP_SHARE = 150, 0.08  # more for a car that starts at speed, up to a lap's share
PIT_REACH = 60.0  # m either side of the pit lane's ends


def scatter_obstacles(scene: Scene, rng: np.random.Generator) -> None:
    """Among cars that are ready to start. A box is a square, as wide as the widest of them."""
    track, count, side = scene.track, scene.rules.obstacles, scene.specs["width"].max()
    # The same for any start, so that one which leaves less room never fails in the midst of a run.
    taken = RUN_UP + BEHIND_GRID + 2 * SLOT_SPACING * len(scene.cars) + track.length * RUN_UP_SHARE
    if track.pit_sign:
        taken += 4 * PIT_REACH
    if count > (most := max(0, int((track.length - taken) / LEAST_SPACING))):
        raise InputError(f"{count} obstacles do not fit on this lap, which has room for {most}")
    free = _free_samples(track, scene.cars)
    gap = min(round(SPACING / track.spacing), len(free) // count)
    draws = np.sort(rng.integers(len(free) - (count - 1) * gap, size=count))
    samples = free[draws + gap * np.arange(count)]

    left, right = scene.road["left_width"][samples], scene.road["right_width"][samples]
    spare = left + right - WAY_PAST * side - side / 2  # for its middle, from a border
    inset = np.minimum(spare, side / 2) + rng.random(count) * np.maximum(0, spare - side / 2)
    inset = np.maximum(np.minimum(inset, (left + right) / 2), (LEAST_ON_ROAD - 0.5) * side)
    offsets = np.where(rng.random(count) < 0.5, left - inset, inset - right)
    places = np.column_stack([samples * track.spacing, offsets])
    scene.bodies[len(scene.cars) :] = obstacles_at(scene.road, track.length, places, side)


def _free_samples(track: TrackFacts, cars: Rows[CarState]) -> Indices:
    """In driving order from the first car."""
    distances, lap = np.arange(track.samples) * track.spacing, track.length
    ahead = (distances - cars["distance"][:, None]) % lap
    travels = RUN_UP_STEPS * track.step * cars["speed"][:, None]
    run_ups = RUN_UP + np.minimum(travels, RUN_UP_SHARE * lap)
    is_free = np.logical_and.reduce((ahead > run_ups) & (ahead < lap - BEHIND_GRID))
    for end in (track.pit_entry, track.pit_exit) if track.pit_sign else ():
        is_free &= abs(shorter_way(distances - end, lap)) > PIT_REACH
    order = ahead[0].argsort()
    return order[is_free[order]]


def obstacles_at(road: Array, lap: float, places: ArrayLike, side: float) -> Rows[CarState]:
    """Each place is a distance along the lap and an offset."""
    distances, offsets = np.reshape(places, (-1, 2)).T
    boxes = rows(CarState, len(distances))
    boxes["cell"] = np.round(distances / lap * len(road)) % len(road)
    samples = road[boxes["cell"]]
    middles = samples["center"] + 1j * samples["tangent"] * offsets
    boxes["x"], boxes["y"], boxes["heading"] = middles.real, middles.imag, samples["tangent"]
    boxes["yaw"], boxes["offset"] = np.angle(samples["tangent"]), offsets
    boxes["distance"] = boxes["progress"] = distances
    boxes["solid"] = boxes["is_obstacle"] = boxes["on_road"] = True
    boxes["car_length"] = boxes["car_width"] = side
    boxes["lap_length"], boxes["grip"] = lap, 1.0
    return boxes

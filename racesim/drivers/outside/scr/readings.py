"""A view in the terms of the SCR protocol: km/h, degrees, and bearings that run clockwise."""

import math
from collections.abc import Sequence

import numpy as np

from racesim.drivers.view import View
from racesim.sim.state import KMH

FOCUS_SPREAD = np.arange(-2, 3)  # degrees
NO_READING = -1.0
LIMITER_READING = 9584.0  # the `rpm` at which the competition's car is limited; clients count on it


def ranges(view: View, degrees: Sequence[float]) -> list[float]:
    if not view.on_road:
        return [NO_READING] * len(degrees)
    return view.rays_at(-np.radians(degrees)).tolist()


def readings(
    view: View, degrees: Sequence[float], focus: int | None, grid_slot: float
) -> dict[str, Sequence[float]]:
    """In the order that TORCS sends them. `grid_slot` is the progress that the car began with."""
    car, track = view.car, view.track
    left, right = track.widths[track.sample_at(view.distance)].tolist()
    front = view.front_wheel_speed / car.wheel_radius
    rear = view.rear_wheel_speed / car.wheel_radius
    focused = [NO_READING] * len(FOCUS_SPREAD)
    if focus is not None:
        focused = ranges(view, (focus + FOCUS_SPREAD).tolist())
    return {
        "angle": [view.angle],
        "curLapTime": [view.lap_time],
        "damage": [math.floor(view.damage)],
        "distFromStart": [view.distance],
        "distRaced": [view.progress - grid_slot],
        "fuel": [view.fuel],
        "gear": [view.gear],
        "lastLapTime": [view.last_lap or 0.0],
        "opponents": view.proximity[::-1].tolist(),
        "racePos": [view.position],
        "rpm": [LIMITER_READING * view.rpm / car.redline_rpm],
        "speedX": [KMH * view.speed],
        "speedY": [KMH * view.side_speed],
        "speedZ": [0.0],
        "track": ranges(view, degrees),
        "trackPos": [(2 * view.offset - left + right) / view.width],
        "wheelSpinVel": [front, front, rear, rear],
        "z": [car.mass_height],
        "focus": focused,
    }

"""Where a lap is driven: all that has to be the same for two laps to compare."""

import hashlib
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import msgspec
import numpy as np

from racesim.options import Physics
from racesim.sim.car import Car, is_shipped, load_car
from racesim.support.errors import InputError
from racesim.support.files import SHIPPED_TRACKS, shipped_files
from racesim.track.geometry import Floats
from racesim.track.model import Track
from racesim.track.options import TrackOptions
from racesim.track.styles import CIRCUIT, StyleName

OFF_ROUND = 0.3777  # m, so that no typed figure lies where rounding could go either way
WIDTH_DETAIL = 10  # times as fine as the center line
GRID = 10_000  # parts of a meter at full size. A key changes only on such a line.
# What tells cars apart in a key. A change to this list would orphan every stored record.
CAR_FIGURES = (
    "mass", "length", "width", "wheelbase", "front_weight_share", "mass_height",
    "steer_lock_degrees", "grip", "wheel_radius", "brake_force", "front_brake_share",
    "drag", "downforce", "idle_rpm", "redline_rpm", "torque", "gears", "reverse_gear",
    "final_drive", "fuel_per_joule",
)  # fmt: skip
# These count only where they are not the default, so that they leave other cars' keys alone.
OPTIONAL_FIGURES = (
    "drive", "yaw_inertia", "steering_rate_degrees", "front_stiffness", "rear_stiffness",
    "linear_grip", "gradual_steering",
)  # fmt: skip
PHYSICS_NAMES: dict[Physics, str] = {"kinematic": "Grip", "dynamic": "Drift"}  # to a player


@dataclass(frozen=True, eq=False)
class Venue:
    track: Track
    car: Car
    physics: Physics = "kinematic"

    @cached_property
    def key(self) -> str:
        """A hash of the road and the car's figures, without names or the tank; then the physics."""
        track, car = self.track, self.car
        shape = np.hstack([track.centerline, WIDTH_DETAIL * track.widths]) / track.size
        road = np.floor(shape + OFF_ROUND).astype("<i8")
        named = {name: getattr(car, name) for name in CAR_FIGURES} | {"name": "", "tank": 1.0}
        for figure in msgspec.structs.fields(car):
            if figure.name in OPTIONAL_FIGURES and getattr(car, figure.name) != figure.default:
                named[figure.name] = getattr(car, figure.name)
        if track.size != 1 or not track.is_plain:
            named["ground"] = round(track.size, 4), track.surfaces.tolist(), track.edges.tolist()
        if track.walls:
            corners = np.concatenate(track.walls) / track.size
            named["walls"] = np.floor(corners + OFF_ROUND).tolist()
        figures = msgspec.json.encode(named, order="sorted")
        return f"{hashlib.sha256(road.tobytes() + figures).hexdigest()[:16]}-{self.physics}"

    def snapped_road(self) -> dict[str, list[list[float]]]:
        """The center line and the widths with few digits, which still give the same key."""
        track = self.track
        return {
            "centerline": _snapped(track.centerline, GRID / track.size),
            "widths": _snapped(track.widths, WIDTH_DETAIL * GRID / track.size),
        }


def _snapped(figures: Floats, parts: float) -> list[list[float]]:
    """To the middle of a cell of the grid."""
    middles = (np.floor(figures * parts) + 0.5) / parts
    return middles.round(math.ceil(math.log10(parts)) + 1).tolist()


def find_venue(
    key: str, track_name: str, car_name: str, physics: Physics, length: float
) -> Venue | None:
    """That with this key, if its track comes from a seed or ships with racesim, as its car does."""
    generated = re.fullmatch(r"(?:(\w+) )?seed (\d+)", track_name)
    if generated:
        style, seed = cast(StyleName | None, generated[1]), int(generated[2])
        places = [TrackOptions(seed=seed, style=style, length=round(length, -1))]
    else:
        places = [TrackOptions(track=name) for name in shipped_files(SHIPPED_TRACKS)]
    car = load_car(car_name if is_shipped(car_name) else CIRCUIT.car)
    for where in places:
        with suppress(InputError):
            if (venue := Venue(where.build(), car, physics)).key == key:
                return venue
    return None

"""A person's best laps: a file for each track, car and physics."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from racesim.options import Physics
from racesim.sim.car import Car
from racesim.support.documents import load_document, save_document
from racesim.support.errors import InputError, NewerFormatError
from racesim.support.files import is_file
from racesim.support.home import data_folder, newest_first
from racesim.support.writing import make_folder, new_file
from racesim.track.model import Track

FORMAT, VERSION = "racesim-record", 1
OFF_ROUND = 0.3777  # m, so that no typed figure lies where rounding could go either way

# What tells cars apart in a record's name. A change to this list would orphan every stored record.
CAR_FIGURES = (
    "mass", "length", "width", "wheelbase", "front_weight_share", "mass_height",
    "steer_lock_degrees", "grip", "wheel_radius", "brake_force", "front_brake_share",
    "drag", "downforce", "idle_rpm", "redline_rpm", "torque", "gears", "reverse_gear",
    "final_drive", "fuel_per_joule",
)  # fmt: skip

log = logging.getLogger(__name__)


class Lap(msgspec.Struct, frozen=True):
    track: str
    time: Annotated[float, Meta(gt=0)]
    trace: Annotated[list[tuple[float, float, float, float, float]], Meta(min_length=2)]
    """Seconds into the lap, meters along it, x, y and yaw."""
    car: str = ""


class LapRecord:
    """The best lap for one combination. No trouble with its file stops anyone from driving."""

    def __init__(self, track: Track, car: Car, physics: Physics) -> None:
        self.path = data_folder("records") / f"{_digest(track, car)}-{physics}.json"
        self.lap: Lap | None = None
        self._is_writable = True
        self._load()

    def offer(self, lap: Lap) -> bool:
        """Keep a lap if it is the best, and say whether it was."""
        self._load()  # another window may have set a better one
        if self.lap and self.lap.time <= lap.time:
            return False
        self.lap = lap
        try:
            if self._is_writable:
                make_folder(self.path.parent)
                save_document(self.path, FORMAT, VERSION, lap)
        except InputError as error:
            log.warning("Your best lap was not saved: %s", error)
        return True

    def _load(self) -> None:
        try:
            if self._is_writable and is_file(self.path):
                self.lap = load_document(self.path, FORMAT, VERSION, Lap)
        except NewerFormatError as error:
            self._leave_alone(error)
        except InputError as error:
            self._set_aside(error)

    def _set_aside(self, cause: InputError) -> None:
        try:
            with new_file(self.path.parent, f"{self.path.name}.damaged") as spare:
                self.path.replace(spare)
            log.warning("%s. It has been set aside as %s.", cause, spare.name)
        except (OSError, InputError):
            self._leave_alone(cause)

    def _leave_alone(self, cause: InputError) -> None:
        self._is_writable = False
        log.warning("%s. It is left as it is, and new laps are not saved.", cause)


def all_records() -> Iterator[tuple[Lap, str]]:
    """Each with its physics, the latest first. One that cannot be read is left out."""
    for path in newest_first("records", ".json"):
        with suppress(InputError):
            yield load_document(path, FORMAT, VERSION, Lap), path.stem.partition("-")[2]


def _digest(track: Track, car: Car) -> str:
    """A hash of the road and the car's figures, but not their names or the tank."""
    shape = np.hstack([track.centerline, 10 * track.widths]) / track.size
    road = np.floor(shape + OFF_ROUND).astype("<i8")
    named = {name: getattr(car, name) for name in CAR_FIGURES} | {"name": "", "tank": 1.0}
    named |= {"drive": car.drive} if car.drive != "rear" else {}
    if track.size != 1 or not track.is_plain:
        named["ground"] = round(track.size, 4), track.surfaces.tolist(), track.edges.tolist()
    figures = msgspec.json.encode(named, order="sorted")
    return hashlib.sha256(road.tobytes() + figures).hexdigest()[:16]

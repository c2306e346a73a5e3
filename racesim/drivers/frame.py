"""A frozen copy of a race at one step, in true units. Views read it, and never the race."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import msgspec

from racesim.drivers.readings import MOST_RIVALS, RivalReading, find_rivals
from racesim.jit.compiled import entry_point
from racesim.jit.records import Rows, rows, rows_over
from racesim.options import Physics
from racesim.rules.laps import find_positions
from racesim.rules.pits import is_box_free
from racesim.rules.records import Timing
from racesim.sim.car import Car
from racesim.sim.scale import enlarged, shrunk_bytes, unit
from racesim.sim.sensors import SENSOR_RANGE
from racesim.sim.state import CarState, Conditions
from racesim.track.geometry import Floats
from racesim.track.model import Track

_is_box_free, _find_rivals = entry_point(is_box_free), entry_point(find_rivals)
_shrunk_timings = lru_cache(maxsize=1)(shrunk_bytes)  # they seldom change


class Scan(NamedTuple):
    angles: Floats
    max_range: float
    mount: tuple[float, float] = (0.0, 0.0)


@dataclass(frozen=True, eq=False)
class RaceInfo:
    """What stays the same through a race. Tuples have an entry for each car, traffic included."""

    track: Track
    physics: Physics
    laps: int
    contact: bool
    competitors: int
    names: tuple[str, ...]
    cars: tuple[Car, ...]
    ray_angles: tuple[tuple[float, ...], ...]
    delay: float = 0.0
    condition_bytes: bytes = bytes(Conditions.dtype.itemsize)
    """A `Conditions`, for those who simulate. A replay's cars are only watched."""
    size: float = 1.0

    @property
    def reach(self) -> float:
        """How far along the lap other cars are sensed."""
        return SENSOR_RANGE * self.size


class Frame(msgspec.Struct, frozen=True, eq=False, dict=True):
    info: RaceInfo
    time: float
    car_bytes: bytes
    timing_bytes: bytes
    obstacle_bytes: bytes = b""
    scans: dict[int, Scan] = {}
    """What each car's lidar was asked at this step, for the window to draw."""

    @cached_property
    def cars(self) -> Rows[CarState]:
        return rows_over(CarState, self.car_bytes)

    @cached_property
    def obstacles(self) -> Rows[CarState]:
        return rows_over(CarState, self.obstacle_bytes)

    @cached_property
    def bodies(self) -> Rows[CarState]:
        """The cars, and after them the obstacles."""
        return rows_over(CarState, self.car_bytes + self.obstacle_bytes)

    @cached_property
    def timings(self) -> Rows[Timing]:
        return rows_over(Timing, self.timing_bytes)

    @cached_property
    def positions(self) -> tuple[int, ...]:
        """Of the competitors, in grid order."""
        return tuple(find_positions(self.cars, self.timings, self.info.competitors))

    def is_box_free(self, index: int) -> bool:
        return _is_box_free(self.cars, self.timings, index)

    def rivals_of(self, index: int) -> list[tuple[Any, ...]]:
        """The fields of a `RivalReading` for each."""
        info, found = self.info, rows(RivalReading, MOST_RIVALS)
        return found[: _find_rivals(self.bodies, index, info.contact, info.reach, found)].tolist()

    @cached_property
    def full_size(self) -> "Frame":
        """As the rules and the built-in drivers see it."""
        size = self.info.size
        info, time = _full_size_info(self.info), self.time / unit("step", size)
        bodies, timings = enlarged(self.bodies, size), enlarged(self.timings, size)
        return frame_of(info, time, bodies, timings)


def frame_of(info: RaceInfo, time: float, bodies: Rows[CarState], timings: Rows[Timing]) -> Frame:
    """From the rows of a race, which are at full size."""
    content = shrunk_bytes(bodies.tobytes(), CarState.dtype, info.size)
    timing_bytes = _shrunk_timings(timings.tobytes(), Timing.dtype, info.size)
    end = len(timings) * CarState.dtype.itemsize
    return Frame(info, time, content[:end], timing_bytes, content[end:])


@lru_cache(maxsize=4)
def _full_size_info(info: RaceInfo) -> RaceInfo:
    cars = tuple(car.enlarged(info.size) for car in info.cars)
    return replace(info, track=info.track.enlarged(info.size), cars=cars, size=1.0)

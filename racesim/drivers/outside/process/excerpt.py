"""The part of a race that one car's `View` offers, to send to a Python bot's own process."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from racesim.drivers.frame import Frame, RaceInfo
from racesim.drivers.readings import MOST_RIVALS, RivalReading, gap_in_view
from racesim.drivers.unpacking import unpacker
from racesim.drivers.view import View
from racesim.jit.compiled import copy_fields, entry_point, specialized
from racesim.jit.records import Rows, field_names, rows, rows_over
from racesim.rules.laps import position_of
from racesim.rules.pits import is_box_free
from racesim.rules.records import Timing
from racesim.sim.progress import lap_gap
from racesim.sim.sensors import SENSOR_RANGE, can_touch
from racesim.sim.state import CarState
from racesim.track.model import Track

IN_SIGHT = 1.5 * SENSOR_RANGE  # m along the lap: a lidar's beam cuts the corners
CAR_SIZE, TIMING_SIZE = CarState.dtype.itemsize, Timing.dtype.itemsize


class Sighting(RivalReading):
    """A car or an obstacle. Of one that is no rival, only what a lidar could tell, and no gap."""

    heading: complex
    distance: float
    cell: int


class Excerpt(Frame, frozen=True):
    """A frame whose only car is the bot's own. In place of obstacles, it has `Sighting`s."""

    position: int = 1
    has_free_box: bool = True

    @cached_property
    def bodies(self) -> Rows[CarState]:
        seen = rows_over(Sighting, self.obstacle_bytes)
        others = rows(CarState, len(seen))
        for name in SHARED_FIELDS:
            others[name] = seen[name]
        others["solid"] = True
        return rows_over(CarState, self.car_bytes + others.tobytes())

    @cached_property
    def positions(self) -> tuple[int, ...]:
        return (self.position,)

    def is_box_free(self, index: int) -> bool:
        return self.has_free_box

    def rivals_of(self, index: int) -> list[tuple[Any, ...]]:
        """Without a kernel, so that most bots need none."""
        seen = AS_RIVAL.iter_unpack(self.obstacle_bytes)
        return [fields for fields in seen if not math.isnan(fields[GAP])]


AS_RIVAL = unpacker(Sighting, RivalReading)
GAP = field_names(RivalReading).index("gap")
SHARED_FIELDS = tuple(set(field_names(Sighting)) & set(field_names(CarState)))


def nameless(track: Track) -> Track:
    """Without its seed, from which those of a tournament's later races follow."""
    is_generated = "track_seed" in dict(track.recipe)
    return replace(track, name=str(track.style) if is_generated else track.name, recipe=())


def info_for(view: View) -> dict[str, Any]:
    """The fields of a `RaceInfo` that has only this car, but for its track and its rays."""
    info = view._frame.info
    own = {"names": (view.name,), "cars": (view.car,), "competitors": 1}
    return {
        name: value for name, value in vars(info).items() if name not in ("track", "ray_angles")
    } | own


def cut_out(view: View) -> tuple[Any, ...]:
    """What `paste` makes an `Excerpt` of."""
    frame, index, info = view._frame, view._index, view._frame.info
    look, room = _looker()
    count, position, is_free = look(
        frame.bodies, frame.timings, index, info.competitors, info.contact, info.reach, room
    )
    car = frame.car_bytes[index * CAR_SIZE : (index + 1) * CAR_SIZE]
    timing = frame.timing_bytes[index * TIMING_SIZE : (index + 1) * TIMING_SIZE]
    return frame.time, car, timing, room[:count].tobytes(), position, is_free


def paste(info: RaceInfo, cutting: tuple[Any, ...]) -> Excerpt:
    time, car, timing, sightings, position, is_free = cutting
    return Excerpt(info, time, car, timing, sightings, {}, position, is_free)


@cache
def _looker() -> tuple[Callable[..., tuple[int, int, bool]], Rows[Sighting]]:
    room = rows(Sighting, MOST_RIVALS)
    examples = rows_over(CarState, b""), rows_over(Timing, b""), 0, 0, True, 0.0, room
    return specialized(_look_round, *examples), room


@entry_point
def _look_round(
    bodies: Rows[CarState],
    timings: Rows[Timing],
    index: int,
    competitors: int,
    contact: bool,
    reach: float,
    seen: Rows[Sighting],
) -> tuple[int, int, bool]:
    """Returns how many it has seen, the car's position, and whether its box is free."""
    own, cars, count = bodies[index], bodies[: len(timings)], 0
    for other_index in range(len(bodies)):
        other = bodies[other_index]
        if (
            other_index != index
            and can_touch(other, contact)
            and abs(lap_gap(own, other)) < IN_SIGHT
        ):
            each = seen[count]
            copy_fields(each, other)
            each.gap = gap_in_view(own, other, reach)
            if math.isnan(each.gap):
                each.speed = each.progress = each.offset = each.angle = 0.0
                each.in_pit_lane = False
            count += 1
    return count, position_of(cars, timings, competitors, index), is_box_free(cars, timings, index)

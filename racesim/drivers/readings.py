"""What a compiled driver is handed in place of a `View`: a copy, with nothing that a view lacks."""

import math
from typing import Annotated

from racesim.jit.compiled import copy_fields, kernel
from racesim.jit.records import Ints, Record, Rows
from racesim.options import MOST_OBSTACLES, MOST_TRAFFIC
from racesim.rules.grid import MOST_CARS
from racesim.rules.pits import is_box_free
from racesim.rules.records import Timing
from racesim.rules.scene import Scene
from racesim.sim.lap_order import next_along
from racesim.sim.road import TrackFacts
from racesim.sim.sensors import SENSOR_RANGE, can_touch
from racesim.sim.state import STEP, CarState, Instruments, Spec
from racesim.track.geometry import Floats

REAR_VIEW = 70 / SENSOR_RANGE  # how far behind rivals are seen, beside how far ahead
MOST_RIVALS = MOST_CARS + MOST_TRAFFIC + MOST_OBSTACLES
MOST_BRAIN_RAYS = 181


class RivalReading(Record):
    """Another car nearby, or an obstacle. The fields that `View` has mean what they do there."""

    gap: float
    """Meters along the lap from your center to its center; negative behind you."""
    offset: float
    speed: float
    angle: float
    x: float
    y: float
    progress: float
    in_pit_lane: bool
    is_obstacle: bool
    car_length: float
    car_width: float


class Readings(Instruments):
    """They are at full size, as the race is: so one set of a driver's figures serves all."""

    time: float  # s of motion since the start
    step: float  # s until it next decides
    laps: int
    pit_box: float  # NO_BOX in place of None
    pit_box_free: bool
    service_time_left: float
    dynamic: bool  # in place of `physics`
    car: Spec
    track: TrackFacts
    rival_count: int
    ahead_count: int  # those come first, from the nearest on; and then those behind, likewise
    rivals: Annotated[Rows[RivalReading], MOST_RIVALS]
    # Only for a driver that has rays
    rays: Annotated[Floats, MOST_BRAIN_RAYS]


@kernel
def read_race(view: Readings, scene: Scene, place: int) -> None:
    """All but the rays, for the car at a place in the lap's order."""
    index = scene.lap_order[place]
    car, timing, rules = scene.cars[index], scene.timings[index], scene.rules
    copy_fields(view, car)
    view.car, view.track, view.time = scene.specs[index], scene.track, scene.clock.step * car.step
    view.laps, view.dynamic = rules.laps, rules.conditions.dynamic
    view.pit_box, view.pit_box_free = timing.pit_box, is_box_free(scene.cars, scene.timings, index)
    view.service_time_left = service_time_left(timing, scene.clock.step * STEP)
    _read_neighbors(view, scene.bodies, scene.lap_order, place, rules.contact)


@kernel
def _read_neighbors(
    view: Readings, cars: Rows[CarState], order: Ints, place: int, contact: bool
) -> None:
    """The same cars as `find_rivals` gives, without a look at any farther off."""
    own, count, unseen = cars[order[place]], 0, len(order) - 1
    for way in (1, -1):
        view.ahead_count = count
        for steps in range(1, unseen + 1):
            other = cars[next_along(order, place, way * steps)]
            gap = gap_in_view(own, other, SENSOR_RANGE)
            if not way * gap >= 0:  # on the other side, or out of view
                break
            unseen -= 1
            if can_touch(other, contact):
                copy_fields(view.rivals[count], other)
                view.rivals[count].gap = gap
                count += 1
    view.rival_count = count


@kernel
def service_time_left(timing: Timing, time: float) -> float:
    return max(0.0, timing.held_until - time) if timing.in_service else 0.0


@kernel
def find_rivals(
    cars: Rows[CarState], index: int, contact: bool, reach: float, rivals: Rows[RivalReading]
) -> int:
    """Fill in the cars nearby that one could touch, and return how many they are."""
    own, count = cars[index], 0
    for other_index in range(len(cars)):
        other = cars[other_index]
        gap = gap_in_view(own, other, reach)
        if not math.isnan(gap) and can_touch(other, contact) and other_index != index:
            copy_fields(rivals[count], other)
            rivals[count].gap = gap
            count += 1
    return count


@kernel
def gap_in_view(own: CarState, other: CarState, reach: float) -> float:
    """How far ahead along the lap another is; NaN if it is too far off to be a rival."""
    lap, behind = own.lap_length, min(REAR_VIEW * reach, own.lap_length / 2)
    gap = other.distance - own.distance
    if gap < -behind:
        gap += lap
    elif gap >= lap - behind:
        gap -= lap
    return gap if gap < reach else math.nan

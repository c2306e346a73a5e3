"""What a compiled driver is handed in place of a `View`: a copy, with nothing that a view lacks."""

import math
from typing import Annotated

from racesim.jit.compiled import copy_fields, entry_point, kernel
from racesim.jit.records import Record, Rows
from racesim.options import MOST_OBSTACLES, MOST_TRAFFIC
from racesim.rules.grid import MOST_CARS
from racesim.rules.pits import is_box_free
from racesim.rules.records import Rules, Timing
from racesim.sim.road import TrackFacts
from racesim.sim.sensors import SENSOR_RANGE, can_touch
from racesim.sim.state import STEP, CarState, Instruments, Spec
from racesim.track.geometry import Floats

REAR_VIEW = 70.0  # m behind that rivals are seen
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
    """They are at full size, whatever the race's: so one set of a driver's figures serves all."""

    time: float
    step: float  # s until it next decides
    laps: int
    position: int
    pit_box: float  # NO_BOX in place of None
    pit_box_free: bool
    service_time_left: float
    dynamic: bool  # in place of `physics`
    car: Spec
    track: TrackFacts
    rival_count: int
    rivals: Annotated[Rows[RivalReading], MOST_RIVALS]
    # Only for a driver that has rays
    rays: Annotated[Floats, MOST_BRAIN_RAYS]


@kernel
def read_race(
    view: Readings,
    rules: Rules,
    cars: Rows[CarState],
    timings: Rows[Timing],
    index: int,
    time: float,
) -> None:
    """All but the car's figures, the track's, and its rays."""
    copy_fields(view, cars[index])
    timing = timings[index]
    view.time, view.laps, view.dynamic = time, rules.laps, rules.conditions.dynamic
    view.step = STEP
    view.pit_box, view.pit_box_free = timing.pit_box, is_box_free(cars, timings, index)
    view.service_time_left = service_time_left(timing, time)
    view.rival_count = find_rivals(cars, index, rules.contact, view.rivals)


@kernel
def enlarge_readings(view: Readings, rays: int) -> None:
    size = view.size
    view.time, view.step = view.time / math.sqrt(size), STEP / math.sqrt(size)
    for ray in range(rays):
        view.rays[ray] = min(SENSOR_RANGE, view.rays[ray] / size)
    for index in range(view.rival_count):
        rival = view.rivals[index]
        rival.gap /= size
        enlarge_box(rival, size)
        _enlarge_place(rival, size)
    enlarge(view, size)


@kernel
def enlarge(car: Instruments, size: float) -> None:
    """Under the same gravity, speeds and times go with the root of lengths."""
    tempo = math.sqrt(size)
    _enlarge_place(car, size)
    car.distance, car.width, car.fuel = car.distance / size, car.width / size, car.fuel / size**3
    car.side_speed, car.impact = car.side_speed / tempo, car.impact / tempo
    car.front_wheel_speed = car.front_wheel_speed / tempo
    car.rear_wheel_speed = car.rear_wheel_speed / tempo
    car.yaw_rate, car.rpm, car.size = car.yaw_rate * tempo, car.rpm * tempo, 1.0


@kernel
def enlarge_box(car: CarState | RivalReading, size: float) -> None:
    car.car_length, car.car_width = car.car_length / size, car.car_width / size


@kernel
def _enlarge_place(car: Instruments | RivalReading, size: float) -> None:
    car.x, car.y, car.speed = car.x / size, car.y / size, car.speed / math.sqrt(size)
    car.offset, car.progress = car.offset / size, car.progress / size


@kernel
def service_time_left(timing: Timing, time: float) -> float:
    return max(0.0, timing.held_until - time) if timing.in_service else 0.0


@kernel
def find_rivals(cars: Rows[CarState], index: int, contact: bool, rivals: Rows[RivalReading]) -> int:
    """Fill in the cars nearby that one could touch, and return how many they are."""
    own, count = cars[index], 0
    for other_index in range(len(cars)):
        other = cars[other_index]
        gap = gap_in_view(own, other)
        if not math.isnan(gap) and can_touch(other, contact) and other_index != index:
            copy_fields(rivals[count], other)
            rivals[count].gap = gap
            count += 1
    return count


@kernel
def gap_in_view(own: CarState, other: CarState) -> float:
    """How far ahead along the lap another is; NaN if it is too far off to be a rival."""
    lap, behind = own.lap_length, min(REAR_VIEW * own.size, own.lap_length / 2)
    gap = other.distance - own.distance
    if gap < -behind:
        gap += lap
    elif gap >= lap - behind:
        gap -= lap
    return gap if gap < SENSOR_RANGE * own.size else math.nan


@entry_point
def list_rivals(cars: Rows[CarState], index: int, contact: bool, rivals: Rows[RivalReading]) -> int:
    return find_rivals(cars, index, contact, rivals)


@entry_point
def check_box(cars: Rows[CarState], timings: Rows[Timing], index: int) -> bool:
    return is_box_free(cars, timings, index)


@entry_point
def enlarge_bodies(bodies: Rows[CarState], size: float) -> None:
    for body in bodies:
        enlarge(body, size)
        enlarge_box(body, size)
        body.lap_length /= size

"""The stewards on leaving the road: it costs a penalty only if it gained time or a place."""

import math

from racesim.jit.compiled import kernel
from racesim.jit.records import Rows
from racesim.rules.events import SHORTCUT
from racesim.rules.records import Conduct
from racesim.rules.reports import penalize
from racesim.rules.scene import Scene
from racesim.sim.maths import between, norm
from racesim.sim.progress import bend_at
from racesim.sim.state import GRAVITY, STEP, CarState, Sample

LEAST_SAVING = 1.5  # m shorter than the way along the road's edge
LEAST_PENALTY, PENALTY_FOR_GAIN = 3.0, 2.0  # s, and s for each that was gained
JUST_AHEAD = 60.0  # m
CREEP = 1.0  # m/s: the least that the road is taken to allow
RACING_SPEED = 0.5  # times its own: a car that is any slower may be driven round


@kernel
def judge_shortcut(scene: Scene, index: int, time: float, is_over: bool) -> None:
    """A trip lasts from having all four wheels off until the car's center is back on the road."""
    car, own = scene.cars[index], scene.notes[index].conduct
    if not own.is_off:
        if car.wheels_off == 4 and time >= own.excused_until:
            own.is_off, own.off_progress, own.entry_speed = True, car.progress, abs(car.speed)
            own.distance_saved = own.steps_gained = 0.0
            own.cars_ahead = _racing_within(scene.cars, car, 0.0, JUST_AHEAD)
    elif car.on_road or car.in_pit_lane or is_over:
        own.is_off = False
        has_cut = own.distance_saved > LEAST_SAVING and own.steps_gained > 0
        has_passed = own.cars_ahead & _racing_within(scene.cars, car, -math.inf, 0.0)
        if has_cut or has_passed:
            seconds = max(LEAST_PENALTY, math.ceil(PENALTY_FOR_GAIN * own.steps_gained * STEP))
            penalize(scene.timings[index], scene.notes[index], SHORTCUT, seconds)
    else:
        _compare_with_road(car, own, scene.road)


@kernel
def _compare_with_road(car: CarState, own: Conduct, road: Rows[Sample]) -> None:
    """Set this step against the same progress along the road's edge, at the speed it allows."""
    here, bend = road[car.cell], bend_at(road, car.cell, car.spacing)
    edge = between(car.offset, -here.right_width, here.left_width)
    by_road = (car.progress - own.off_progress) * (1 - bend * edge)
    holdable = math.sqrt(car.grip * GRAVITY / max(abs(bend), 1e-6))
    own.off_progress = car.progress
    own.distance_saved += by_road - norm(car.travel)
    speed = between(holdable, CREEP, max(own.entry_speed, car.speed))
    own.steps_gained += by_road / (speed * car.step) - 1


@kernel
def _racing_within(cars: Rows[CarState], car: CarState, least: float, most: float) -> int:
    """A bit for each car that is so far ahead in the race, and is going well on the road."""
    bits = 0
    for index in range(len(cars)):
        other = cars[index]
        is_racing = other.solid and other.on_road and other.speed > RACING_SPEED * abs(car.speed)
        if is_racing and least < other.progress - car.progress < most:
            bits |= 1 << index
    return bits

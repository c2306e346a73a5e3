"""One step of the physics: each car moves, and then those that have met are parted."""

from racesim.sim.barriers import meet_barriers
from racesim.sim.compiled import kernel
from racesim.sim.contacts import may_meet, meet
from racesim.sim.dynamic import move_dynamic
from racesim.sim.engine import run_engine
from racesim.sim.kinematic import move_kinematic
from racesim.sim.maths import approach, between, clamp
from racesim.sim.progress import locate
from racesim.sim.records import Rows
from racesim.sim.state import STEP, CarState, Sample, Spec

STEERING_RATE = 5.0  # rad/s at the front wheels


@kernel
def set_controls(car: CarState, steer: float, throttle: float, brake: float, gear: int) -> None:
    """Values out of range are clamped."""
    car.steer, car.wanted_gear = clamp(steer, 1.0), gear
    car.throttle, car.brake = between(throttle, 0.0, 1.0), between(brake, 0.0, 1.0)


@kernel
def hold(car: CarState) -> None:
    """Keep a car where it stands, whatever its driver does."""
    car.brake, car.wanted_gear = 1.0, 0


@kernel
def move(car: CarState, spec: Spec, road: Rows[Sample], dynamic: bool) -> None:
    """All of a car's step that does not involve another."""
    car.travel, car.impact = 0j, 0.0
    car.steer_angle = approach(car.steer_angle, car.steer * spec.steer_lock, STEERING_RATE * STEP)
    push = run_engine(car, spec)
    if dynamic:
        move_dynamic(car, spec, push)
    else:
        move_kinematic(car, spec, push)
    _settle(car, spec, road)
    if not (car.on_road or car.in_pit_lane):
        car.off_road_time += STEP


@kernel
def part_cars(cars: Rows[CarState], specs: Rows[Spec], road: Rows[Sample]) -> None:
    for first in range(len(cars)):
        for second in range(first + 1, len(cars)):
            car, other = cars[first], cars[second]
            if may_meet(car, other) and meet(
                car, specs[first], first, other, specs[second], second
            ):
                _settle(car, specs[first], road)
                _settle(other, specs[second], road)


@kernel
def _settle(car: CarState, spec: Spec, road: Rows[Sample]) -> None:
    locate(car, spec, road)
    meet_barriers(car, spec, road)

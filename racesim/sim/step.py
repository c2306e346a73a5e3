"""One step of the simulation."""

from racesim.sim.barriers import meet_barriers
from racesim.sim.compiled import kernel
from racesim.sim.contacts import meet
from racesim.sim.dynamic import move_dynamic
from racesim.sim.engine import run_engine
from racesim.sim.kinematic import move_kinematic
from racesim.sim.maths import approach
from racesim.sim.progress import locate, road_of
from racesim.sim.state import STEP, Records, Row, Spec

STEERING_RATE = 5.0  # rad/s at the front wheels


@kernel
def step_cars(cars: Records, specs: Records, samples: Records, dynamic: bool) -> None:
    """Move every active car by its controls, then part the cars that have met."""
    spec = specs[0]
    for car in cars:
        if car.active:
            step_alone(car, spec, road_of(car, samples), dynamic)
    for index in range(len(cars)):
        if cars[index].active and cars[index].solid:
            _meet_later_cars(cars, index, spec, samples)


@kernel
def step_alone(car: Row, spec: Spec, road: Records, dynamic: bool) -> None:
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
def _settle(car: Row, spec: Spec, road: Records) -> None:
    locate(car, spec, road)
    meet_barriers(car, spec, road)


@kernel
def _meet_later_cars(cars: Records, index: int, spec: Spec, samples: Records) -> None:
    car = cars[index]
    for other_index in range(index + 1, len(cars)):
        other = cars[other_index]
        if other.group != car.group:
            break
        if other.active and other.solid and meet(car, index, other, other_index, spec):
            _settle(car, spec, road_of(car, samples))
            _settle(other, spec, road_of(other, samples))

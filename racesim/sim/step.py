"""One step of the physics: each car moves, and then those that have met are parted."""

from racesim.jit.compiled import kernel, part
from racesim.jit.records import Rows
from racesim.sim.barriers import settle, shake_off_walls
from racesim.sim.contacts import may_meet, meet, meet_obstacles
from racesim.sim.dynamic import move_dynamic
from racesim.sim.engine import run_engine
from racesim.sim.kinematic import move_kinematic
from racesim.sim.maths import approach, between, clamp
from racesim.sim.state import NO_CAR, STEP, CarState, Conditions, Rail, Sample, Spec
from racesim.sim.tires import wear_tires


@kernel
def set_controls(
    car: CarState, steer: float, throttle: float, brake: float, handbrake: float, gear: int
) -> None:
    """Values out of range are clamped."""
    car.steer, car.wanted_gear = clamp(steer, 1.0), gear
    car.throttle, car.brake = between(throttle, 0.0, 1.0), between(brake, 0.0, 1.0)
    car.handbrake = between(handbrake, 0.0, 1.0)


@kernel
def hold(car: CarState) -> None:
    """Keep a car where it stands, whatever its driver does."""
    car.brake, car.wanted_gear = 1.0, 0


@part
def move(
    car: CarState, spec: Spec, road: Rows[Sample], walls: Rows[Rail], conditions: Conditions
) -> None:
    """All of a car's step that does not involve another."""
    car.travel, car.impact, car.hit_car, car.hit_speed = 0j, 0.0, NO_CAR, 0.0
    car.wall_impact = car.wall_push = 0.0
    last_angle, most_turn = car.steer_angle, spec.steering_rate * car.step
    car.steer_angle = approach(car.steer_angle, car.steer * spec.steer_lock, most_turn)
    push = run_engine(car, spec) * shake_off_walls(car, spec)
    origin = complex(car.x, car.y)
    if conditions.dynamic:
        move_dynamic(car, spec, push, last_angle)
    else:
        move_kinematic(car, spec, push)
    before = car.progress
    settle(car, spec, road, walls, origin)
    if not car.on_road:
        car.off_road_gain += max(0.0, car.progress - before)
    if not (car.on_road or car.in_pit_lane):
        car.off_road_time += STEP
    if conditions.wear_rate:
        wear_tires(car, spec, conditions.wear_rate)


@part
def part_cars(
    cars: Rows[CarState], specs: Rows[Spec], road: Rows[Sample], walls: Rows[Rail], contact: bool
) -> None:
    """Those of the `cars` that have no `specs` are obstacles."""
    obstacles = cars[len(specs) :]
    for index in range(len(specs)):
        car, spec = cars[index], specs[index]
        if contact:
            for second in range(index + 1, len(specs)):
                other, other_spec = cars[second], specs[second]
                if not may_meet(car, other):
                    continue
                origin, other_origin = complex(car.x, car.y), complex(other.x, other.y)
                if meet(car, spec, index, other, other_spec, second):
                    settle(car, spec, road, walls, origin)
                    settle(other, other_spec, road, walls, other_origin)
        origin = complex(car.x, car.y)
        if len(obstacles) and car.active and car.solid and meet_obstacles(car, spec, obstacles):
            settle(car, spec, road, walls, origin)

"""A bicycle that goes where its wheels point, as far as grip allows: it runs wide, never spins."""

import math

from racesim.jit.compiled import kernel
from racesim.sim.body import friction, load_per_mass, move_body, resistance, total_mass
from racesim.sim.maths import approach, clamp, dot, norm
from racesim.sim.state import CarState, Spec
from racesim.sim.trigonometry import tan

HANDBRAKE = 0.4  # the share of the grip that it brakes with


@kernel
def move_kinematic(car: CarState, spec: Spec, push: float) -> None:
    per_mass = 1 / total_mass(car, spec)
    speed = car.speed
    grip = friction(car) * load_per_mass(car, spec)

    drive = clamp(push * (1 - car.handbrake) * per_mass, spec.traction * grip)
    braking = min(car.brake * spec.brake_force * per_mass + car.handbrake * HANDBRAKE * grip, grip)
    most_yaw_rate = grip * (1 / max(abs(speed), spec.least_turning_speed))
    yaw_rate = clamp(speed / spec.wheelbase * tan(car.steer_angle), most_yaw_rate)
    demand = complex(drive - math.copysign(braking, speed), yaw_rate * speed)
    granted = grip / norm(demand) if dot(demand, demand) > grip * grip else 1.0

    slowing = granted * braking + resistance(car, spec)
    car.speed = approach(speed + granted * drive * car.step, 0.0, slowing * car.step)
    car.surge = (car.speed - speed) / car.step
    car.front_wheel_speed = car.rear_wheel_speed = car.speed
    _turn(car, spec, granted * yaw_rate, grip)
    move_body(
        car, complex((speed + car.speed) / 2, car.side_speed) * car.step, car.yaw_rate * car.step
    )


@kernel
def _turn(car: CarState, spec: Spec, yaw_rate: float, grip: float) -> None:
    """Take up a yaw rate. Grip needs a moment to end the slide and the twist from a knock."""
    slide = car.side_speed - car.yaw_rate * spec.rear_arm
    car.yaw_rate = approach(car.yaw_rate, yaw_rate, spec.yaw_agility * grip * car.step)
    slide -= (car.yaw_rate - yaw_rate) * car.speed * car.step
    car.side_speed = approach(slide, 0.0, grip * car.step) + car.yaw_rate * spec.rear_arm

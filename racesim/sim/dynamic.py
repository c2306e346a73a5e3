"""A single-track model with slipping tires and weight transfer. It slides, and it spins."""

import math

from racesim.jit.compiled import kernel
from racesim.sim.body import downforce, friction, move_body, resistance, total_mass, yaw_inertia
from racesim.sim.maths import approach, blend, clamp, norm
from racesim.sim.state import GRAVITY, STEP, CarState, Spec

SUBSTEPS = 5
SUBSTEP = STEP / SUBSTEPS
FRONT_PEAK_SLIP, REAR_PEAK_SLIP = 0.11, 0.08  # where grip peaks; a stiffer rear is stable
REAR_GRIP = 1.10  # times the front's, from wider tires
SLIDING_GRIP = 0.85  # of the peak
CRAWL = 2.5  # m/s: slip is measured against no less, or it would be infinite at rest
AXLE_MASS = 0.025  # an axle's turning inertia as a mass at the tread, in car masses
REARWARD_DOWNFORCE = 0.04  # how much less of the downforce than of the weight is at the front
MOST_TRANSFER = 0.8  # of the lighter axle's weight
PITCH_RESPONSE = 0.06  # share of a change in acceleration that the springs pass on each sub-step


@kernel
def move_dynamic(car: CarState, spec: Spec, push: float) -> None:
    steering = complex(math.cos(car.steer_angle), math.sin(car.steer_angle))
    for _ in range(SUBSTEPS):
        front, rear = _axle_forces(car, spec, push, steering)
        _accelerate(car, spec, front, rear, resistance(car, spec))


@kernel
def _axle_forces(
    car: CarState, spec: Spec, push: float, steering: complex
) -> tuple[complex, complex]:
    """Spin the wheels, and find the ground's force on each axle in the car's frame."""
    front_load, rear_load = _axle_loads(car, spec)
    grip = friction(car)
    inertia = AXLE_MASS * spec.mass
    braking = car.brake * spec.brake_force
    front_brake = braking * spec.front_brake_share
    rear_brake = braking * (1 - spec.front_brake_share)

    ground = complex(car.speed, car.side_speed + car.yaw_rate * spec.front_arm)
    ground *= steering.conjugate()
    hold = _tire_hold(ground, car.front_wheel_speed, grip * front_load, FRONT_PEAK_SLIP)
    car.front_wheel_speed = _spin(
        car.front_wheel_speed, ground.real, hold, 0.0, front_brake, inertia
    )
    front = hold * (car.front_wheel_speed - ground) * steering

    ground = complex(car.speed, car.side_speed - car.yaw_rate * spec.rear_arm)
    hold = _tire_hold(ground, car.rear_wheel_speed, REAR_GRIP * grip * rear_load, REAR_PEAK_SLIP)
    car.rear_wheel_speed = _spin(car.rear_wheel_speed, ground.real, hold, push, rear_brake, inertia)
    return front, hold * (car.rear_wheel_speed - ground)


@kernel
def _axle_loads(car: CarState, spec: Spec) -> tuple[float, float]:
    mass = total_mass(car, spec)
    weight, pressing = mass * GRAVITY, downforce(car, spec) * car.speed**2
    share = spec.rear_arm / spec.wheelbase
    most_transfer = MOST_TRANSFER * min(share, 1 - share) * weight
    transfer = clamp(mass * car.acceleration * spec.mass_height / spec.wheelbase, most_transfer)
    front = share * weight + (share - REARWARD_DOWNFORCE) * pressing - transfer
    return front, weight + pressing - front


@kernel
def _tire_hold(ground: complex, wheel_speed: float, most_force: float, peak_slip: float) -> float:
    """Newtons for each m/s at which the tread slides. Along and across share the one limit."""
    peak_sliding = peak_slip * max(norm(ground), CRAWL)
    slip = norm(wheel_speed - ground) / peak_sliding
    force_over_slip = 2 - slip if slip < 1 else blend(SLIDING_GRIP, 1.0, 1 / slip) / slip
    return most_force * force_over_slip / peak_sliding


@kernel
def _spin(
    wheel_speed: float, ground_speed: float, hold: float, push: float, brake: float, inertia: float
) -> float:
    """A wheel's next speed, found implicitly: it is too light to step forward stably."""
    response = SUBSTEP / (inertia + SUBSTEP * hold)
    unbraked = wheel_speed + response * (push + hold * (ground_speed - wheel_speed))
    return approach(unbraked, 0.0, response * brake)


@kernel
def _accelerate(car: CarState, spec: Spec, front: complex, rear: complex, slowing: float) -> None:
    before = complex(car.speed, car.side_speed)
    velocity = before + (front + rear) * (SUBSTEP / total_mass(car, spec))
    forward = approach(velocity.real, 0.0, slowing * SUBSTEP)
    car.acceleration = blend(car.acceleration, (forward - before.real) / SUBSTEP, PITCH_RESPONSE)
    moment = front.imag * spec.front_arm - rear.imag * spec.rear_arm
    car.yaw_rate += moment / yaw_inertia(car, spec) * SUBSTEP

    # The body turns under its velocity, which therefore turns the other way in the car's frame.
    turn = car.yaw_rate * SUBSTEP
    velocity = complex(forward, velocity.imag) * complex(1 - turn * turn / 2, -turn)
    car.speed, car.side_speed = velocity.real, velocity.imag
    move_body(car, (before + velocity) * (SUBSTEP / 2), turn)

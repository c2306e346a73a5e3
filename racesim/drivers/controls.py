"""A driver's controls, and the motor controller and servo that can work them."""

import math

import msgspec
import numpy as np

from racesim.drivers.frame import Frame
from racesim.sim.body import friction, load_per_mass, resistance, total_mass
from racesim.sim.car import pack_car
from racesim.sim.maths import between, clamp
from racesim.sim.state import CarState, Spec
from racesim.support.errors import InputError

RESPONSE = 0.06  # s in which a motor controller means to make up an error of speed
STANDSTILL = 0.05  # m/s: any slower, and it may change direction
GRIP_USE = 0.8  # where tires can slip, the share of the grip that it keeps within
LEAST_GRIP_LEFT = 0.2  # the share of that which cornering always leaves it


class Controls(msgspec.Struct):
    """A driver's hands and feet for one step. Values out of range are clamped."""

    steer: float = 0.0
    """From −1, full right, to 1, full left."""
    throttle: float = 0.0
    brake: float = 0.0
    gear: int | None = None
    """−1 is reverse and 0 neutral; `None` shifts automatically."""
    pit: bool = False
    """Asks for service, which begins once the car stands in its box."""
    handbrake: float = 0.0
    """From 0 to 1. It holds the rear wheels: under dynamic physics, the tail slides."""


def controls_for(frame: Frame, index: int, speed: float, steering_angle: float) -> Controls:
    if math.isnan(speed) or math.isnan(steering_angle):
        raise InputError("a speed or a steering angle cannot be NaN")
    info = frame.info
    car, spec = frame.cars[index], pack_car(info.cars[index])[0]
    steer = float(clamp(steering_angle / spec.steer_lock, 1.0))
    way = math.copysign(1.0, car.speed if abs(car.speed) > STANDSTILL else speed)
    gear = -1 if way < 0 else None
    if speed == 0 and abs(car.speed) <= STANDSTILL:
        return Controls(steer, brake=1.0)

    # Behind a delay, any quicker response would overshoot.
    wanted = way * (speed - car.speed) / (RESPONSE + math.e * info.delay) + resistance(car, spec)
    if info.physics == "dynamic":
        wanted = _within_grip(car, spec, wanted + way * _cornering_drag(car, spec))
    force = wanted * total_mass(car, spec)
    if force < 0:
        return Controls(steer, brake=float(min(1.0, -force / spec.brake_force)), gear=gear)
    most = _full_push(car, spec, gear or max(1, car.gear))
    return Controls(steer, throttle=float(force / most) if force < most else 1.0, gear=gear)


def _cornering_drag(car: CarState, spec: Spec) -> float:
    """How hard slipping tires slow the car, in m/s²."""
    at_front = car.yaw_rate * car.speed * spec.rear_arm / spec.wheelbase
    return at_front * math.tan(car.steer_angle) - car.yaw_rate * car.side_speed


def _within_grip(car: CarState, spec: Spec, acceleration: float) -> float:
    grip = GRIP_USE * friction(car) * load_per_mass(car, spec)
    cornering = car.yaw_rate * car.speed / grip
    left = grip * math.sqrt(max(1 - cornering**2, LEAST_GRIP_LEFT**2))
    return between(acceleration, -left, spec.traction * left + resistance(car, spec))


def _full_push(car: CarState, spec: Spec, gear: int) -> float:
    revs = np.linspace(0, spec.redline_rpm, len(spec.torque))
    return float(np.interp(car.rpm, revs, spec.torque) * abs(spec.gearing[gear + 1]))

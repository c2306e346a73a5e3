"""Car control: from a wanted curve to the steering, and pedals that spare the tires.

These functions serve Python drivers and compiled brains alike, so `state` is a `View` or a row of
the simulation, and `car` is a `Car` or its record. Under kinematic physics nothing slips, and
they add nothing.
"""

import math
from typing import Any

from racesim.sim.body import load_per_mass
from racesim.sim.compiled import shared
from racesim.sim.dynamic import FRONT_PEAK_SLIP, REAR_PEAK_SLIP

ROLLING = 4.0  # m/s: any slower, slip means little
UNDERSTEER = 0.03  # rad more steering at the limit of grip
YAW_CORRECTION = 2.2  # rad of steering for each rad/s of error, times m/s² of grip
SAFE_SLIDE = 0.055  # rad of slip at the rear axle
COUNTERSTEER = 1.5  # rad for each rad beyond that
SLIP_AIM = 0.8  # share of the peak slip
LEAST_SLIP_AIM = 0.15  # what cornering always leaves to the pedals
PEDAL_RESPONSE = 0.2  # pedal travel in a step, for each peak slip of error


@shared
def grip_limit(state: Any, car: Any) -> float:
    """The most acceleration, in m/s², that the tires give on the road at this speed."""
    return car.grip * load_per_mass(state, car)


@shared
def rear_slide(state: Any, car: Any) -> float:
    """The angle at which the rear axle slips sideways, to the left."""
    return (state.side_speed - state.yaw_rate * car.rear_arm) / max(abs(state.speed), ROLLING)


@shared
def steer_for(state: Any, car: Any, curvature: float, dynamic: bool) -> float:
    """The steering control that drives a curve, and catches the tail if it steps out."""
    speed = state.speed
    if not dynamic or speed < ROLLING:
        return max(-1.0, min(1.0, math.atan(car.wheelbase * curvature) / car.steer_lock))
    grip = grip_limit(state, car)
    effort = max(-1.0, min(1.0, curvature * speed * speed / grip))
    yaw_rate = effort * grip / speed
    angle = math.atan(car.wheelbase * yaw_rate / speed) + UNDERSTEER * effort * abs(effort)
    angle += YAW_CORRECTION / grip * (yaw_rate - state.yaw_rate)
    slide = rear_slide(state, car)
    angle += COUNTERSTEER * (slide - max(-SAFE_SLIDE, min(SAFE_SLIDE, slide)))
    return within_front_grip(state, car, angle)


@shared
def within_front_grip(state: Any, car: Any, angle: float) -> float:
    """The control for a steering angle, cut back to where the front tires still gain by it."""
    sideways = state.side_speed + state.yaw_rate * (car.wheelbase - car.rear_arm)
    course = math.atan2(sideways, state.speed)
    angle = max(course - FRONT_PEAK_SLIP, min(course + FRONT_PEAK_SLIP, angle))
    return max(-1.0, min(1.0, angle / car.steer_lock))


@shared
def traction_control(state: Any, car: Any, throttle: float) -> float:
    """As much of the throttle as the rear tires can take on top of their cornering."""
    spin = (state.rear_wheel_speed - state.speed) / max(state.speed, ROLLING) / REAR_PEAK_SLIP
    room = _slip_left(rear_slide(state, car) / REAR_PEAK_SLIP) - spin
    return max(0.0, min(throttle, state.throttle + PEDAL_RESPONSE * room))


@shared
def anti_lock(state: Any, car: Any, brake: float) -> float:
    """As much of the brake as keeps both axles turning, and the rear one cornering."""
    if state.speed < ROLLING:
        return brake
    front = (1 - state.front_wheel_speed / state.speed) / FRONT_PEAK_SLIP
    rear = (1 - state.rear_wheel_speed / state.speed) / REAR_PEAK_SLIP
    room = min(SLIP_AIM - front, _slip_left(rear_slide(state, car) / REAR_PEAK_SLIP) - rear)
    return max(0.0, min(brake, state.brake + PEDAL_RESPONSE * room))


@shared
def _slip_left(sideways: float) -> float:
    return math.sqrt(max(SLIP_AIM**2 - sideways**2, LEAST_SLIP_AIM**2))


@shared
def split_pedal(state: Any, car: Any, pedal: float, dynamic: bool) -> tuple[float, float]:
    """Throttle and brake from one pedal of −1 to 1, through the aids where tires can slip."""
    if pedal >= 0:
        throttle = min(pedal, 1.0)
        return (traction_control(state, car, throttle) if dynamic else throttle), 0.0
    brake = min(-pedal, 1.0)
    return 0.0, (anti_lock(state, car, brake) if dynamic else brake)

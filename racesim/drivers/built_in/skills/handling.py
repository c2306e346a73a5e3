"""Car control: from a wanted curve to the steering, and pedals that spare the tires.

These functions serve kernels and Python drivers alike. Under kinematic physics nothing slips, and
they add nothing. A `View` must come through `at_full_size`.
"""

import math

from racesim.jit.compiled import kernel
from racesim.sim.body import load_per_mass
from racesim.sim.car import Car
from racesim.sim.dynamic import peak_slips, slip_breadth, softness
from racesim.sim.maths import between, clamp
from racesim.sim.state import Instruments, Spec
from racesim.sim.trigonometry import atan2

AnyCar = Car | Spec

ROLLING = 4.0  # m/s: any slower, slip means little
UNDERSTEER = 0.03  # rad more steering at the limit of grip
YAW_CORRECTION = 2.2  # rad of steering for each rad/s of error, times m/s² of grip
SAFE_SLIDE = 0.055  # rad of slip at the rear axle
COUNTERSTEER = 1.5  # rad for each rad beyond that
SLIP_AIM = 0.8  # share of the peak slip
FRONT_SLIP_AIM = 0.5  # likewise for driven front wheels, which have to steer too
LEAST_SLIP_AIM = 0.15  # what cornering always leaves to the pedals
PEDAL_RESPONSE = 0.2  # pedal travel in a step, for each peak slip of error


@kernel
def grip_limit(view: Instruments, car: AnyCar) -> float:
    """The most acceleration, in m/s², that the tires give on the road at this speed."""
    return view.grip * load_per_mass(view, car)


@kernel
def rear_slide(view: Instruments, car: AnyCar) -> float:
    """The angle at which the rear axle slips sideways, to the left."""
    return (view.side_speed - view.yaw_rate * car.rear_arm) / max(abs(view.speed), ROLLING)


@kernel
def steer_for(view: Instruments, car: AnyCar, curvature: float, dynamic: bool) -> float:
    """The steering control that drives a curve, and catches the tail if it steps out."""
    speed = view.speed
    if not dynamic or speed < ROLLING:
        return clamp(atan2(car.wheelbase * curvature, 1.0) / car.steer_lock, 1.0)
    grip, breadth = grip_limit(view, car), slip_breadth(view.looseness) * softness(car)
    effort = clamp(curvature * speed * speed / grip, 1.0)
    yaw_rate = effort * grip / speed
    angle = atan2(car.wheelbase * yaw_rate, speed)
    angle += UNDERSTEER * breadth * effort * abs(effort)
    angle += YAW_CORRECTION / grip * (yaw_rate - view.yaw_rate)
    slide = rear_slide(view, car)
    angle += COUNTERSTEER * (slide - clamp(slide, SAFE_SLIDE * breadth))
    return within_front_grip(view, car, angle)


@kernel
def within_front_grip(view: Instruments, car: AnyCar, angle: float) -> float:
    """The control for a steering angle, cut back to where the front tires still gain by it."""
    sideways = view.side_speed + view.yaw_rate * (car.wheelbase - car.rear_arm)
    course = atan2(sideways, view.speed)
    peak = peak_slips(car, view.looseness)[0]
    angle = between(angle, course - peak, course + peak)
    return clamp(angle / car.steer_lock, 1.0)


@kernel
def traction_control(view: Instruments, car: AnyCar, throttle: float) -> float:
    """As much of the throttle as the driven tires can take on top of their cornering."""
    front_peak, rear_peak = peak_slips(car, view.looseness)
    rolling, room = max(view.speed, ROLLING), math.inf
    if car.front_drive < 1:
        spin = (view.rear_wheel_speed - view.speed) / rolling / rear_peak
        room = _slip_left(rear_slide(view, car) / rear_peak) - spin
    if car.front_drive > 0:
        ground = view.speed / math.cos(view.steer * car.steer_lock)
        spin = (view.front_wheel_speed - ground) / rolling / front_peak
        room = min(room, FRONT_SLIP_AIM - spin)
    return max(0.0, min(throttle, view.throttle + PEDAL_RESPONSE * room))


@kernel
def anti_lock(view: Instruments, car: AnyCar, brake: float) -> float:
    """As much of the brake as keeps both axles turning, and the rear one cornering."""
    if view.speed < ROLLING:
        return brake
    front_peak, rear_peak = peak_slips(car, view.looseness)
    front = (1 - view.front_wheel_speed / view.speed) / front_peak
    rear = (1 - view.rear_wheel_speed / view.speed) / rear_peak
    sliding = rear_slide(view, car) / rear_peak
    room = min(SLIP_AIM - front, _slip_left(sliding) - rear)
    return max(0.0, min(brake, view.brake + PEDAL_RESPONSE * room))


@kernel
def _slip_left(sideways: float) -> float:
    return math.sqrt(max(SLIP_AIM**2 - sideways**2, LEAST_SLIP_AIM**2))


@kernel
def split_pedal(view: Instruments, car: AnyCar, pedal: float, dynamic: bool) -> tuple[float, float]:
    """Throttle and brake from one pedal of −1 to 1, through the aids where tires can slip."""
    if pedal >= 0:
        throttle = min(pedal, 1.0)
        return (traction_control(view, car, throttle) if dynamic else throttle), 0.0
    brake = min(-pedal, 1.0)
    return 0.0, (anti_lock(view, car, brake) if dynamic else brake)

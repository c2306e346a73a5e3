"""How hard a car's tires are worked, for its marks, smoke and sound."""

import math

from racesim.drivers.built_in.skills.handling import grip_limit, rear_slide
from racesim.drivers.view import View

LEAST_SPEED = 3.0  # m/s
# Where a skid begins, and where it is full.
SLIDE = (0.07, 0.25)  # rad
SLIP = (0.12, 0.5)  # shares of the speed
DEMAND = (1.0, 1.9)  # shares of the grip, under physics in which nothing slips


def skid(view: View) -> float:
    """From 0, rolling cleanly, to 1."""
    speed, car = abs(view.speed), view.car
    if max(speed, abs(view.rear_wheel_speed)) < LEAST_SPEED:
        return 0.0
    if view.physics == "kinematic":
        turning = math.tan(view.steer * car.steer_lock) / car.wheelbase * speed * speed
        braking = view.brake * car.brake_force / car.mass
        return _share(math.hypot(turning, braking) / grip_limit(view, car), DEMAND)
    slip = max(abs(wheel - view.speed) for wheel in (view.front_wheel_speed, view.rear_wheel_speed))
    sliding = _share(abs(rear_slide(view, car)), SLIDE)
    slipping = _share(slip / max(speed, LEAST_SPEED), SLIP)
    return max(sliding, slipping)


def _share(value: float, span: tuple[float, float]) -> float:
    return max(0.0, min(1.0, (value - span[0]) / (span[1] - span[0])))

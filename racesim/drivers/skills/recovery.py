"""Getting going again after a spin, a trip over the grass, or a stop against something.

It reads only the car's own motion, the cars round it, and its angle and offset to the track.
"""

import math

from racesim.drivers.readings import Readings
from racesim.drivers.skills.handling import split_pedal
from racesim.rules.records import Orders
from racesim.sim.compiled import kernel
from racesim.sim.maths import clamp, dot, norm, wrapped
from racesim.sim.records import Record
from racesim.sim.state import STEP

ASKEW = math.radians(65)  # from the track's direction: too far to race on
ALIGNED = math.radians(25)
STALLED = 0.6  # m/s
PATIENCE, MANEUVER_PATIENCE = 2.5, 0.7  # s stalled before trying the other way
LEAST_REVERSE, LONGEST_REVERSE = 1.8, 3.0  # s
REJOIN_SPEED, TURNING_SPEED, REVERSE_SPEED = 12.0, 5.0, 4.0  # m/s
REJOIN_SLOPE, STEEPEST_REJOIN = 0.06, 0.45  # rad toward the middle for each m out, and at most
PEDAL_GAIN = 0.3  # for each m/s
BUMPER_ROOM = 1.2  # m
END_CONE = math.cos(math.radians(30))  # either side of straight ahead or behind


class Recovery(Record):
    active: bool
    reversing: bool
    stalled_for: float
    reversed_for: float


@kernel
def recover(view: Readings, own: Recovery, orders: Orders, lost: bool, waiting: bool) -> bool:
    """Returns whether it has the wheel. `lost` starts that; so does a stall, unless `waiting`."""
    is_stalled = abs(view.speed) < STALLED and view.time > 0 and not waiting
    own.stalled_for = own.stalled_for + STEP if is_stalled else 0.0
    if not (own.active or lost or own.stalled_for > PATIENCE):
        return False
    error = wrapped(view.angle - clamp(REJOIN_SLOPE * view.offset, STEEPEST_REJOIN), math.tau)
    _choose_direction(own, error)
    own.active = own.reversing or lost or abs(error) > ALIGNED
    if own.active:
        _maneuver(view, orders, error, own.reversing)
    return own.active


@kernel
def _choose_direction(own: Recovery, error: float) -> None:
    blocked = own.stalled_for > MANEUVER_PATIENCE
    if blocked:
        own.stalled_for = 0.0
    own.reversed_for = own.reversed_for + STEP if own.reversing else 0.0
    enough = LEAST_REVERSE if abs(error) < ALIGNED else LONGEST_REVERSE
    if blocked or own.reversed_for > enough:
        own.reversing = not own.reversing


@kernel
def _maneuver(view: Readings, orders: Orders, error: float, reversing: bool) -> None:
    way = -1.0 if reversing else 1.0
    forward_speed = TURNING_SPEED if abs(error) > ASKEW else REJOIN_SPEED
    speed = REVERSE_SPEED if reversing else forward_speed
    if _is_blocked(view, way):
        speed = 0.0
    pedal = -1.0 if way * view.speed < -STALLED else PEDAL_GAIN * (speed - abs(view.speed))
    orders.throttle, orders.brake = split_pedal(view, view.car, pedal, view.dynamic)
    # Backward, the same lock swings the nose the other way.
    gentleness = min(1.0, TURNING_SPEED / max(1.0, view.speed))
    orders.steer = way * error / view.car.steer_lock * gentleness
    if reversing:
        orders.throttle, orders.gear = min(orders.throttle, PEDAL_GAIN), -1


@kernel
def _is_blocked(view: Readings, way: float) -> bool:
    direction = way * complex(math.cos(view.yaw), math.sin(view.yaw))
    for index in range(view.rival_count):
        apart = complex(view.rivals[index].x - view.x, view.rivals[index].y - view.y)
        distance = norm(apart)
        if distance < view.car.length + BUMPER_ROOM and dot(apart, direction) > END_CONE * distance:
            return True
    return False

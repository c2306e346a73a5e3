"""Getting going again after a spin, a trip over the grass, or a stop against something."""

import math

from racesim.drivers.built_in.skills.clearance import gap_to, own_pose, rolled
from racesim.drivers.built_in.skills.handling import split_pedal
from racesim.drivers.built_in.skills.lanes import Lines
from racesim.drivers.readings import Readings
from racesim.jit.compiled import kernel
from racesim.jit.records import Record
from racesim.rules.records import Orders
from racesim.sim.maths import between, clamp, wrapped
from racesim.sim.state import GRAVITY

ASKEW = math.radians(65)  # from the track's direction: too far to race on
ALIGNED = math.radians(25)
STALLED, STUCK = 0.6, 0.1  # m/s: against something; and at all, for wet gravel allows little more
BOGGED_DOWN = 3.0  # m/s with all wheels off, under which it makes straight for the road
PATIENCE, MANEUVER_PATIENCE = 2.5, 0.8  # s stalled before trying the other way
LEAST_REVERSE, LONGEST_REVERSE = 3.0, 6.0  # m
SAME_PLACE = 10.0  # m
REJOIN_SPEED, TURNING_SPEED, REVERSE_SPEED = 12.0, 5.0, 3.0  # m/s
REJOIN_SLOPE, STEEPEST_REJOIN = 0.06, 0.45  # rad toward the middle for each m out, and at most
ESCAPE_SLOPE, STEEPEST_ESCAPE = 0.3, 1.2  # the same for each m beyond the border, when bogged down
PEDAL_GAIN = 0.3  # for each m/s
BUMPER_ROOM, BRAKING = 0.3, 0.35  # m from another car, and the share of the grip to keep that with
MOST_TURNS = 10  # with no room either way, after which it nudges its way out
TRIALS = 3  # of its place, along the way that it needs to stop


class Recovery(Record):
    active: bool
    reversing: bool
    stalled_for: float
    reversed_by: float  # m
    turns: int  # from forward to reverse and back, with no room to move in between
    began_at: float  # the progress
    tries: int  # before this one, at that place


@kernel
def recover(
    view: Readings, lines: Lines, own: Recovery, orders: Orders, lost: bool, waiting: bool
) -> bool:
    """Returns whether it has the wheel. `lost` starts that; so does a stall, unless `waiting`."""
    speed = abs(view.speed)
    if speed >= 2 * STALLED:
        own.turns = 0
    if speed >= STALLED or view.time <= 0 or (waiting and not own.active):
        own.stalled_for = 0.0
    elif speed < STUCK or view.impact or not view.wheels_off:
        own.stalled_for += view.step
    if not (own.active or lost or own.stalled_for > PATIENCE):
        return False
    if not own.active:
        is_same_trouble = abs(view.progress - own.began_at) < SAME_PLACE
        own.tries, own.began_at = own.tries + 1 if is_same_trouble else 0, view.progress
        own.reversing, own.turns = view.gear < 0, 0
    error = wrapped(view.angle - _way_back(view), math.tau)
    _choose_direction(view, own, error)
    own.active = own.reversing or lost or abs(error) > ALIGNED or abs(view.angle) > ASKEW / 2
    if own.active:
        _maneuver(view, lines, own, orders, error)
    return own.active


@kernel
def is_bogged_down(view: Readings) -> bool:
    return view.wheels_off == 4 and abs(view.speed) < BOGGED_DOWN


@kernel
def _way_back(view: Readings) -> float:
    """The angle to the road that it should have. One that is on the pit lane stays there."""
    if view.in_pit_lane:
        return 0.0
    angle = min(REJOIN_SLOPE * abs(view.offset), STEEPEST_REJOIN)
    if is_bogged_down(view):
        angle = between(ESCAPE_SLOPE * (abs(view.offset) - view.width / 2), angle, STEEPEST_ESCAPE)
    return math.copysign(angle, view.offset)


@kernel
def _choose_direction(view: Readings, own: Recovery, error: float) -> None:
    blocked = own.stalled_for > MANEUVER_PATIENCE
    own.reversed_by = own.reversed_by + max(0.0, -view.speed) * view.step if own.reversing else 0.0
    enough = LEAST_REVERSE if abs(error) < ALIGNED and not own.tries else LONGEST_REVERSE
    if is_bogged_down(view):  # every meter is dear: back up only while the nose points away
        enough = 1.0 if view.angle * view.offset > 0 and abs(error) < ASKEW else LONGEST_REVERSE
    if blocked or own.reversed_by > enough:
        own.turns += 1
        own.reversing, own.stalled_for = not own.reversing, 0.0


@kernel
def _maneuver(view: Readings, lines: Lines, own: Recovery, orders: Orders, error: float) -> None:
    reversing = own.reversing
    way = -1.0 if reversing else 1.0
    # Backward, the same lock swings the nose the other way.
    gentleness = min(1.0, TURNING_SPEED / max(1.0, view.speed))
    wanted = clamp(way * error / view.car.steer_lock * gentleness, 1.0)
    is_blocked = True
    for steer in (wanted, 0.0, math.copysign(1.0, -wanted)):  # between cars, any way out will do
        if is_blocked:
            orders.steer, is_blocked = steer, _is_blocked(view, lines, way, steer)
    forward_speed = TURNING_SPEED if abs(error) > ASKEW else REJOIN_SPEED
    speed = REVERSE_SPEED if reversing else forward_speed
    pedal = PEDAL_GAIN * (speed - abs(view.speed))
    if way * view.speed < -STALLED or (
        is_blocked and (own.turns < MOST_TURNS or abs(view.speed) > STALLED)
    ):
        pedal = -1.0
    orders.throttle, orders.brake = split_pedal(view, view.car, pedal, view.dynamic)
    if reversing:
        orders.throttle, orders.gear = min(orders.throttle, PEDAL_GAIN), -1


@kernel
def _is_blocked(view: Readings, lines: Lines, way: float, steer: float) -> bool:
    if not view.rival_count:
        return False
    curvature = math.tan(steer * view.car.steer_lock) / view.car.wheelbase
    stopping = BUMPER_ROOM + view.speed**2 / (2 * BRAKING * view.grip * GRAVITY)
    for trial in range(1, TRIALS + 1):
        pose = rolled(view, own_pose(view), curvature, way * stopping * trial / TRIALS)
        for index in range(view.rival_count):
            if gap_to(view, lines, pose, view.rivals[index]) < BUMPER_ROOM:
                return True
    return False

"""How fast a driver may go behind another car."""

import math

from racesim.drivers.built_in.skills.handling import grip_limit
from racesim.drivers.built_in.skills.lanes import Lines
from racesim.drivers.built_in.skills.pace import FLAT_OUT, SPEED_RESPONSE, Pace, speed_ahead
from racesim.drivers.built_in.skills.pitting import Stop, path_offset
from racesim.drivers.built_in.skills.steering import aside, ground_between
from racesim.drivers.readings import Readings, RivalReading
from racesim.jit.compiled import kernel, part
from racesim.jit.records import Record
from racesim.sim.maths import between, blend
from racesim.sim.state import GRAVITY
from racesim.sim.trigonometry import cos, sin

SIDE_ROOM = 0.66  # m between flanks that counts as clear
STEEPEST = 0.8  # the cosine of the widest angle to the road that it allows for
DRIFT_TIME = 0.35  # s for which a sideways drift is taken to go on
STANDOFF, HEADWAY = 0.51, 0.028  # m from bumper to bumper, and s of travel more
OBSTACLE_STANDOFF = 4.5  # m from a car that has stopped, to leave room to steer round it
TURNING_COST = 0.56  # share of the grip that it cannot brake with, at the limit in a corner
BRAKING = 1.18  # share of the grip with which it means to come down to the other's speed
SLIPPING_BRAKING = 0.92  # of that, where tires can slip
# Of it too, among cars that are off the pace and may brake anywhere
WARY_BRAKING, WARY_SLIPPING_BRAKING = 0.78, 0.49
DOWNFORCE_KEPT = 0.76  # share of its present downforce that it counts on while it slows
NEAR_ROOM, FAR_ROOM_SHARE = 7.5, 0.73  # m of spare room that it uses fully; its share of the rest
TRUST = 0.49  # share of the speed that the road calls for, which the other is trusted to keep
QUEUE = 31.0  # m ahead of the other, within which a third car may make it brake harder
QUEUE_GAP, LEAST_QUEUE_ROOM = 0.63, 3.2  # m that it allows ahead of each car in a queue, and itself
IN_LINE = 2.3  # m to either side, within which a car is part of a queue
ON_THE_PACE = 0.92  # times its own speed at an apex, from which the other is a match for it
APEX_ROOM = 1.03  # times the least speed ahead, up to which a place counts as the apex
# For a car that is on the pace and has a clear road, and so will brake only as the road asks
CLEAR_HEADWAY, CLEAR_TRUST, CLEAR_NERVE = 0.011, 0.78, 0.81  # as above; and times the room
CLOSE_GAIN = 4.1  # m/s slower than the other, for each m too near
ALONGSIDE, NOSE_IN = (
    0.85,
    1.5,
)  # widths to the side, and m of overlap, from which it follows no more
CREEP = 3.0  # m/s
FORESIGHT = 6.0  # m/s over its speed from which a limit is of no interest yet
NEAREST_HEEDED = 2  # cars ahead that it watches at every step, whoever it follows
SAME_CAR = 0.5  # m from where it expected the car that it follows


class Following(Record):
    progress: float  # of the car that set the limit in the last step
    speed: float  # of that car
    heeded: int  # how many of the cars ahead it watches until its next glance
    is_on_the_pace: bool  # the car ahead, at the last apex
    has_seen_pace: bool  # the same for whichever car it last judged


@kernel
def judge_pace(view: Readings, own: Following, pace: Pace, slowest: float) -> None:
    """A driver without a map cannot, and so trusts no one that far."""
    gap, theirs = QUEUE, 0.0
    if view.ahead_count and view.rivals[0].gap < QUEUE:
        gap, theirs = view.rivals[0].gap, view.rivals[0].speed
    planned = speed_ahead(view, pace, 0.0, gap)
    if gap == QUEUE or gap < view.car.length:  # whoever is ahead next has yet to show its pace
        own.is_on_the_pace = False
    elif planned < APEX_ROOM * min(slowest, view.speed):
        own.is_on_the_pace = own.has_seen_pace = theirs > ON_THE_PACE * planned


@part
def speed_limit(
    view: Readings, own: Following, lines: Lines, lane: float, stop: Stop, slowest: float
) -> float:
    """The most speed that runs into no one. `slowest` is what the road ahead calls for.

    A driver without a map passes no `lines`.
    """
    limit, followed = view.speed + FORESIGHT, -1
    for index in range(min(view.ahead_count, own.heeded)):
        speed = _speed_behind(view, own, index, slowest)
        if speed < limit:
            speed = _unless_clear(view, lines, lane, stop, view.rivals[index], speed)
            limit, followed = (speed, index) if speed < limit else (limit, followed)
    own.heeded = max(NEAREST_HEEDED, followed + 1)
    if followed < 0:
        own.progress = math.inf
        return FLAT_OUT
    own.progress, own.speed = view.rivals[followed].progress, view.rivals[followed].speed
    return limit


@kernel
def _speed_behind(view: Readings, own: Following, index: int, slowest: float) -> float:
    """It answers the other's pedals at once, which is what lets it follow closely."""
    rival = view.rivals[index]
    gap = ground_between(view, rival)
    theirs = max(0.0, rival.speed * cos(rival.angle))
    is_trusted = own.is_on_the_pace and gap < QUEUE and _has_clear_road(view, index)
    headway = CLEAR_HEADWAY if is_trusted else HEADWAY
    standoff = STANDOFF + headway * view.speed if theirs > CREEP else OBSTACLE_STANDOFF
    queue = _cars_between(view, index) * (view.car.length + QUEUE_GAP)
    spare, grip = gap - view.car.length - standoff, grip_limit(view, view.car)
    spare = max(spare - queue, min(spare, LEAST_QUEUE_ROOM))
    share = BRAKING - TURNING_COST * min(1.0, abs(view.speed * view.yaw_rate) / grip)
    braking = share * blend(view.grip * GRAVITY, grip, DOWNFORCE_KEPT)
    if view.dynamic:
        is_sure = own.has_seen_pace and not view.wheels_off
        braking *= SLIPPING_BRAKING if is_sure else WARY_SLIPPING_BRAKING
    elif not own.has_seen_pace:
        braking *= WARY_BRAKING
    is_known = abs(rival.progress - own.progress - own.speed * view.step) < SAME_CAR
    acceleration = (
        between((rival.speed - own.speed) / view.step, -2 * grip, grip) if is_known else 0.0
    )
    if spare < 0:
        speed = max(0.0, theirs + CLOSE_GAIN * spare)
    else:
        # There is just room if the other brakes now, down to the least that it is likely to.
        least = TRUST * min(theirs, slowest)
        room = min(spare, NEAR_ROOM + FAR_ROOM_SHARE * (spare - NEAR_ROOM))
        if is_trusted:
            least, room = CLEAR_TRUST * min(theirs, slowest), CLEAR_NERVE * spare
        speed = least + math.sqrt((theirs - least) ** 2 + 2 * braking * room)
    return speed + acceleration * SPEED_RESPONSE * theirs / max(speed, theirs, 1.0)


@kernel
def _cars_between(view: Readings, index: int) -> int:
    """Each needs room of its own to stop in, so a driver in a queue brakes for the head of it."""
    count, length, rival = 0, view.car.length, view.rivals[index]
    for nearer in range(index):
        other = view.rivals[nearer]
        is_in_line = abs(other.offset - (view.offset + rival.offset) / 2) < IN_LINE
        count += length < other.gap < rival.gap - length and is_in_line
    return count


@kernel
def _has_clear_road(view: Readings, index: int) -> bool:
    is_last = index + 1 == view.ahead_count
    return is_last or view.rivals[index + 1].gap - view.rivals[index].gap >= QUEUE


@kernel
def _unless_clear(
    view: Readings, lines: Lines, lane: float, stop: Stop, rival: RivalReading, following: float
) -> float:
    car, slant = view.car, sin(rival.angle)
    clear = car.width + SIDE_ROOM + abs(slant - sin(view.angle)) * (car.length - car.width) / 2
    clear /= max(cos(rival.angle), STEEPEST)  # since offsets are measured across the road
    apart = view.offset - rival.offset
    if rival.gap < car.length - NOSE_IN and abs(aside(view, rival)) > ALONGSIDE * car.width:
        return FLAT_OUT
    now, soon, astray = apart, apart + rival.speed * slant * DRIFT_TIME, 0.0
    if len(lines) and abs(lane) == 1 and min(lane * now, lane * soon) > clear:
        return FLAT_OUT  # its elbows keep it there, beyond its lane if need be
    if len(lines):
        place = view.distance + rival.gap
        later = path_offset(lines, view.track, lane, stop, place + rival.speed * DRIFT_TIME)
        now = path_offset(lines, view.track, lane, stop, place) - rival.offset
        soon += later - view.offset
        astray = view.offset - path_offset(lines, view.track, lane, stop, view.distance)
    else:
        soon -= view.speed * sin(view.angle) * DRIFT_TIME
        if lane * apart <= 0 and abs(apart) < view.width:  # it cannot tell where it will be
            may_creep = lane != 0 and rival.gap > car.length + STANDOFF
            return max(following, CREEP) if may_creep else following
    if len(lines) and (min(abs(now), abs(soon)) < clear or now * soon < 0):
        return following
    # The planned path is clear, but the car may not be on it in time.
    if min(abs(now + astray), abs(soon + astray)) < clear or now * (soon + astray) < 0:
        return max(following, CREEP) if rival.gap > car.length + STANDOFF else following
    return FLAT_OUT

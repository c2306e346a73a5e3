"""Which side of the road to take among other cars: to attack, to defend, or to leave room.

It needs no map. A side is 1 for the left, −1 for the right, and 0 for the driver's own line.
"""

import math
from typing import NamedTuple

from racesim.drivers.built_in.skills import tactics
from racesim.drivers.built_in.skills.pace import FLAT_OUT
from racesim.drivers.built_in.skills.steering import aside, ground_between
from racesim.drivers.built_in.skills.tactics import RACING
from racesim.drivers.readings import Readings, RivalReading
from racesim.jit.compiled import kernel, part
from racesim.jit.records import Record
from racesim.sim.maths import wrapped
from racesim.sim.trigonometry import cos

HOLD_GRID_LANE = 2.5  # s after a standing start
DISTINCT_SIDE = 0.72  # m of offset from which a car is to one side, not in line

# How near, from bumper to bumper, counts as alongside: m, s of travel, and s of closing.
ROOM_BEHIND, ROOM_HEADWAY, ROOM_TIME = 1.5, 0.02, 0.76
ROOM_AHEAD = 1.0  # m, for the car that is behind
# Its line is its own until a car behind has shown that it is the quicker, by staying on its tail.
RESOLVE, RELIEF = 15.0, 0.3  # s of that; and s forgotten in each second without
TAILING = 0.4  # s behind it
FIRM_ROOM, FIRM_TIME, FIRM_DEFICIT = -3.0, 0.3, 1.0  # until then, in place of the figures nearby
PARTING = 3.0  # m/s: the most that it counts on two cars drawing apart
# Of two cars alongside, the one that is so many m behind at a corner backs out.
INSIDE_DEFICIT, OUTSIDE_DEFICIT = 9.2, -3.5
DECISION_TIME, GAINING_TIME = 0.79, 0.6  # s before the corner, and s of closing that count as done
BACKING_OUT, SLOW_CAR = 7.0, 10.0  # m/s under the other's speed; a car that is not worth it
LEAST_BACKING_OUT, SLOWEST_BACKING_OUT = 1.0, 0.6  # m/s; share of the speed for the corner
# How near, as above, it pulls out to pass
PASS_REACH, PASS_HEADWAY, PASS_TIME = 3.7, 0.096, 0.32
GENTLE_BRAKING = 5.3  # m/s²: it pulls out before it would have to brake this hard
CRAWL = 5.0  # m/s under which a car is only an obstacle
RUN = 2.9  # m/s of closing speed that is worth pulling out with
LUNGE_TIME = 0.4  # s before a corner from which a car that is close tries the inside
LUNGE_HEADWAY = 0.12  # s
CROWD, LAST_STRETCH = 6, 1400.0  # with fewer cars in sight ahead, or m to the flag, it is bold
PATIENCE = 3.7  # s of being held up, lately, after which it takes every chance
CLEARLY_SLOWER = 0.8  # times its speed
QUICKER = 1.04  # times the other's speed that it must be able to go, to pass in a corner
COVERED = 1.6  # m toward the inside at which a car has shut that door
TOW = 0.1  # share of the drag saved, from which the overlay says so

THREAT_HEADWAY, THREAT_CLOSING = 0.25, 0.79  # s and m/s: a car behind that is worth a move
LATEST_DEFENSE, EARLIEST_DEFENSE = 3.0, 5.0  # s before the corner, between which the move is made
BLUE_FLAG_GAP = 40.0  # m behind at which a car on a later lap is let by
WELL_PAST = 15.0  # m ahead, until which the lapped car stays off its pace
MERGE_ZONE = 90.0  # m before the pit exit in which a car in the lane is about to join

Wish = tuple[float, int, int]  # the lower its first, the more it matters; a side; the tactic
NO_WISH = (math.inf, 0, RACING)
# Leaving room ranks by the meters between the cars, and so comes before these.
ATTACK_RANK, FLAG_RANK, DEFENSE_RANK = 50.0, 200.0, 400.0


class Outlook(NamedTuple):
    """What a driver makes of the road ahead."""

    inside: int  # the side to which the next corner turns, or this one
    to_corner: float  # m; 0 in it
    side_pace: float  # m/s that it could do just ahead, off its own line
    slowest: float  # m/s: the least that the road ahead calls for


class Maneuver(Record):
    temper: int  # as in `BuiltIn`
    side: int
    tactic: int
    most_speed: float  # while it backs out
    is_lapped: bool
    is_held_up: bool
    frustration: float  # s for which it has lately been held up
    pressure: float  # s for which a car has lately been on its tail
    time: float  # of the last look
    speed: float  # at that time
    acceleration: float
    has_moved: bool  # to defend, on this straight


@part
def choose_side(view: Readings, choice: Maneuver, outlook: Outlook) -> None:
    best, choice.is_lapped, choice.most_speed = NO_WISH, False, FLAT_OUT
    seconds = max(view.time - choice.time, view.step)
    choice.acceleration = (view.speed - choice.speed) / seconds
    choice.pressure = max(0.0, choice.pressure + (1 if _is_tailed(view) else -RELIEF) * seconds)
    choice.time, choice.speed = view.time, view.speed
    choice.has_moved &= outlook.to_corner > 0
    if choice.has_moved and choice.tactic in (tactics.DEFENDING, tactics.HOLDING):
        best = DEFENSE_RANK, choice.side, tactics.HOLDING if view.brake else choice.tactic
    for index in range(view.rival_count):
        wish = _wish(view, choice, outlook, view.rivals[index])
        best = wish if wish[0] < best[0] else best
    _, choice.side, choice.tactic = best
    choice.has_moved |= choice.tactic == tactics.DEFENDING
    if choice.tactic == RACING and view.slipstream > TOW:
        choice.tactic = tactics.IN_THE_TOW


@kernel
def _wish(view: Readings, choice: Maneuver, outlook: Outlook, rival: RivalReading) -> Wish:
    if rival.in_pit_lane:
        return _leave_room_to_merge(view, rival)
    between = ground_between(view, rival) - view.car.length
    closing = math.copysign(1.0, rival.gap) * (view.speed - rival.speed * cos(rival.angle))
    is_lapping = _is_lapping(view, rival)
    is_firm = rival.gap <= 0 and choice.pressure < RESOLVE and not (choice.side or is_lapping)
    choice.is_lapped |= has_blue_flag(view, rival)
    is_level = between < _level_from(view, rival, max(-PARTING, closing), is_firm)
    if is_level and abs(aside(view, rival)) > DISTINCT_SIDE:
        if not _is_beaten(view, outlook, rival, closing, is_firm):
            return between, _own_side(view, rival), _name_the_fight(view, rival, between)
        choice.most_speed = min(choice.most_speed, _speed_to_back_out(outlook, rival))
        return between, _own_side(view, rival), tactics.BACKING_OUT
    if is_lapping and rival.gap > 0 and rival.speed > CLEARLY_SLOWER * view.speed:
        return NO_WISH
    if rival.gap > 0:
        # Two cars that brake at the same place close up, though neither is the quicker.
        gaining = closing + choice.acceleration * rival.gap / max(view.speed, SLOW_CAR)
        return _attack(view, choice, outlook, rival, between, min(closing, gaining))
    if not is_lapping:
        return _defend(view, choice, outlook, rival, between, closing)
    if has_blue_flag(view, rival):
        side = choice.side if choice.side else _own_side(view, rival)
        return FLAG_RANK + between, side, tactics.LETTING_BY
    return NO_WISH


@kernel
def _own_side(view: Readings, rival: RivalReading) -> int:
    return 1 if aside(view, rival) < 0 else -1


@kernel
def _level_from(view: Readings, rival: RivalReading, closing: float, is_firm: bool) -> float:
    """The meters from bumper to bumper under which it races the other side by side."""
    if is_firm:
        return FIRM_ROOM + FIRM_TIME * closing
    room = ROOM_AHEAD if rival.gap > 0 else ROOM_BEHIND + ROOM_HEADWAY * view.speed
    return room + ROOM_TIME * closing


@kernel
def _is_tailed(view: Readings) -> bool:
    if view.rival_count == view.ahead_count:
        return False
    return -view.rivals[view.ahead_count].gap < view.car.length + TAILING * view.speed


@kernel
def _speed_to_back_out(outlook: Outlook, rival: RivalReading) -> float:
    """Any slower, and each car in a queue would have to brake harder than the last."""
    least = min(rival.speed - LEAST_BACKING_OUT, SLOWEST_BACKING_OUT * outlook.slowest)
    return max(least, rival.speed - BACKING_OUT)


@kernel
def has_blue_flag(view: Readings, rival: RivalReading) -> bool:
    """Whether the rival is to be let by. The window shows people the same flag."""
    return _is_lapping(view, rival) and -BLUE_FLAG_GAP < rival.gap < WELL_PAST


@kernel
def _is_lapping(view: Readings, rival: RivalReading) -> bool:
    return rival.progress - view.progress > view.track.length / 2


@kernel
def _is_beaten(
    view: Readings, outlook: Outlook, rival: RivalReading, closing: float, is_firm: bool
) -> bool:
    """Whether a corner is lost: running on side by side would only slow them both."""
    is_decided = outlook.to_corner <= DECISION_TIME * view.speed and rival.speed > SLOW_CAR
    outside_deficit = FIRM_DEFICIT if is_firm else OUTSIDE_DEFICIT
    deficit = INSIDE_DEFICIT if _own_side(view, rival) == outlook.inside else outside_deficit
    return is_decided and rival.gap - GAINING_TIME * closing > deficit


@kernel
def _name_the_fight(view: Readings, rival: RivalReading, between: float) -> int:
    if rival.gap > 0 and view.brake > 0 and view.speed > rival.speed:
        return tactics.OUTBRAKING
    if between < 0:
        return tactics.SIDE_BY_SIDE
    return tactics.PASSING if rival.gap > 0 else tactics.GIVING_ROOM


@kernel
def _attack(
    view: Readings,
    choice: Maneuver,
    outlook: Outlook,
    rival: RivalReading,
    between: float,
    closing: float,
) -> Wish:
    """Stay in the tow until there is a run, a braking zone to dive into, or speed to spare."""
    run = max(0.0, closing) if rival.speed > CRAWL else view.speed
    braking_distance = run * run / GENTLE_BRAKING / 2
    reach = PASS_REACH + PASS_HEADWAY * view.speed + PASS_TIME * run + braking_distance
    is_in_corner, inside = outlook.to_corner == 0, outlook.inside
    can_lunge = 0 < outlook.to_corner < LUNGE_TIME * view.speed and rival.offset * inside < 0
    can_lunge &= choice.side == inside or view.brake == 0
    is_bold = _is_worth_a_lunge(view) or choice.frustration >= PATIENCE * (1 - choice.temper)
    if can_lunge and is_bold and between < max(reach, LUNGE_HEADWAY * view.speed):
        return ATTACK_RANK + between, inside, tactics.OUTBRAKING
    if between > reach:
        return NO_WISH
    if is_in_corner and outlook.side_pace < QUICKER * rival.speed:
        # The move will not work. From its own line, it leaves the corner the quicker.
        tactic = tactics.BACKING_OUT if choice.side else tactics.CUTBACK
        return ATTACK_RANK + between, 0, tactic if choice.side or closing > 0 else RACING
    has_run = rival.speed < max(CRAWL, CLEARLY_SLOWER * view.speed)
    if is_bold or choice.side:
        has_run |= closing > RUN or (choice.is_held_up and (view.brake == 0 or choice.side != 0))
    if has_run:
        return ATTACK_RANK + between, _passing_side(choice, inside, rival), tactics.PASSING
    return NO_WISH


@kernel
def _is_worth_a_lunge(view: Readings) -> bool:
    """A fight costs both cars the tow of those ahead: so only behind a few, or near the flag."""
    to_flag = view.laps * view.track.length - view.progress
    return view.ahead_count < CROWD or to_flag < LAST_STRETCH


@kernel
def _passing_side(choice: Maneuver, inside: int, rival: RivalReading) -> int:
    """The side that it is on, or else the inside of the next corner, unless that is covered."""
    side = choice.side if choice.side else inside
    return side if rival.offset * side < COVERED else -side


@kernel
def _defend(
    view: Readings,
    choice: Maneuver,
    outlook: Outlook,
    rival: RivalReading,
    between: float,
    closing: float,
) -> Wish:
    """One move to the inside, well before the braking, and only while the other is behind it."""
    earliest, latest = EARLIEST_DEFENSE * view.speed, LATEST_DEFENSE * view.speed
    may_move = latest < outlook.to_corner < earliest and not (choice.has_moved or view.brake)
    is_threat = between < THREAT_HEADWAY * view.speed and closing > THREAT_CLOSING
    is_door_open = aside(view, rival) * outlook.inside < DISTINCT_SIDE
    if may_move and is_threat and is_door_open and not choice.side and choice.temper >= 0:
        return DEFENSE_RANK, outlook.inside, tactics.DEFENDING
    return NO_WISH


@kernel
def _leave_room_to_merge(view: Readings, rival: RivalReading) -> Wish:
    to_exit = wrapped(view.track.pit_exit - view.distance - rival.gap, view.track.length)
    if rival.gap > -view.car.length and 0 < to_exit < MERGE_ZONE:
        return FLAG_RANK + rival.gap, -view.track.pit_sign, tactics.GIVING_ROOM
    return NO_WISH

"""Racing among other cars, for drivers with a map: which lane to take, and when to hold back."""

import math

from racesim.drivers.readings import Readings, RivalReading
from racesim.drivers.skills.lanes import LEFT_LANE, OWN, RIGHT_LANE, Lines
from racesim.drivers.skills.pace import FLAT_OUT
from racesim.drivers.skills.pitting import Stop, path_offset
from racesim.drivers.skills.tactics import GIVING_ROOM, LETTING_BY, PASSING, RACING
from racesim.sim.compiled import kernel
from racesim.sim.maths import norm, wrapped
from racesim.sim.records import Record
from racesim.sim.state import GRAVITY, Spec

HOLD_GRID_LANE = 2.5  # s after the start
BESIDE_ROOM = 2.5  # m from bumper to bumper within which two cars count as side by side
BESIDE_TIME = 0.7  # s: or if they will be that soon
DISTINCT_SIDE = 1.0  # m of offset from which a car is to one side, not in line
PASS_ROOM, PASS_TIME = 7.0, 1.6  # m and s before catching a car at which to pull out
PASS_CLOSING = 1.0  # m/s
QUICKER = 1.12  # times its speed that a driver must be able to go, for a pass to be worth it
LANE_MEMORY = 0.4  # s for which a choice of lane outlasts its reason
BLUE_FLAG_GAP = 35.0  # m behind at which a car on a later lap is let by
MERGE_ZONE = 90.0  # m before the pit exit in which a car in the lane is about to join

SIDE_ROOM = 0.55  # m between flanks that counts as clear
DRIFT_TIME = 0.5  # s for which a sideways drift is taken to go on
STANDOFF = 1.5  # m from bumper to bumper
OBSTACLE_STANDOFF = 4.5  # m from a car that has stopped, to leave room to steer round it
HEADWAY = 0.1  # s
FOLLOWING_BRAKES = 0.5  # share of the grip
NEAR = 22.0  # m along the lap; round a tight corner, the direct way is shorter than that
CREEP = 3.0  # m/s

Wish = tuple[float, int, int]  # a distance that ranks such calls, a lane, and the tactic
NO_WISH = (math.inf, OWN, RACING)


class Choice(Record):
    lane: int
    tactic: int
    until: float
    is_lapped: bool
    is_held_up: bool


@kernel
def speed_behind(car: Spec, gap: float, their_speed: float, standoff: float) -> float:
    """From this speed, gentle braking comes down to a rival's at the standoff behind it."""
    braking = FOLLOWING_BRAKES * car.grip * GRAVITY
    return math.sqrt(max(0.0, their_speed**2 + 2 * braking * (gap - car.length - standoff)))


@kernel
def choose_lane(view: Readings, choice: Choice, pace: float) -> None:
    """Room for a car alongside comes first, then a way past one ahead, then blue flags.

    `pace` is the speed that the driver would take here on a clear road.
    """
    best, choice.is_lapped = NO_WISH, False
    for index in range(view.rival_count):
        rival = view.rivals[index]
        wish = _merge_wish(view, rival) if rival.in_pit_lane else _wish(view, choice, rival, pace)
        best = wish if wish[0] < best[0] else best
    if best[2] != RACING or view.time > choice.until:
        _, choice.lane, choice.tactic = best
        choice.until = view.time + LANE_MEMORY


@kernel
def _wish(view: Readings, choice: Choice, rival: RivalReading, pace: float) -> Wish:
    gap, closing = rival.gap, view.speed - rival.speed * math.cos(rival.angle)
    between, side = abs(gap) - view.car.length, view.offset - rival.offset
    own_side = LEFT_LANE if side > 0 else RIGHT_LANE
    approach, headway = max(0.0, closing if gap > 0 else -closing), HEADWAY * view.speed
    beside = BESIDE_ROOM + BESIDE_TIME * approach + (headway if gap < 0 else 0.0)
    if between < beside and abs(side) > DISTINCT_SIDE:
        return between, own_side, GIVING_ROOM
    in_reach = between < PASS_ROOM + 2 * headway + PASS_TIME * approach
    is_quicker = pace > QUICKER * rival.speed and (closing > PASS_CLOSING or choice.is_held_up)
    if gap > 0 and in_reach and is_quicker:
        return BESIDE_ROOM + between, _passing_side(choice, rival), PASSING
    if -BLUE_FLAG_GAP < gap < 0 and rival.progress > view.progress:
        choice.is_lapped = True
        return BLUE_FLAG_GAP + between, choice.lane if choice.lane else own_side, LETTING_BY
    return NO_WISH


@kernel
def _passing_side(choice: Choice, rival: RivalReading) -> int:
    if choice.lane != OWN and choice.lane * rival.offset < DISTINCT_SIDE / 2:
        return choice.lane
    return RIGHT_LANE if rival.offset > 0 else LEFT_LANE


@kernel
def _merge_wish(view: Readings, rival: RivalReading) -> Wish:
    to_exit = wrapped(view.track.pit_exit - view.distance - rival.gap, view.track.length)
    if rival.gap > -view.car.length and 0 < to_exit < MERGE_ZONE:
        return BLUE_FLAG_GAP + rival.gap, -view.track.pit_sign, GIVING_ROOM
    return NO_WISH


@kernel
def speed_limit(view: Readings, lines: Lines, lane: float, stop: Stop) -> float:
    """The most speed that runs into no one."""
    limit = FLAT_OUT
    for index in range(view.rival_count):
        rival = view.rivals[index]
        if rival.gap > 0:
            speed = _following_speed(view, rival)
            if speed < min(limit, view.speed + CREEP):
                limit = min(limit, _limit_for(view, lines, lane, stop, rival, speed))
    return limit


@kernel
def _following_speed(view: Readings, rival: RivalReading) -> float:
    gap = rival.gap
    if gap < NEAR:
        gap = min(gap, norm(complex(rival.x - view.x, rival.y - view.y)))
    theirs = max(0.0, rival.speed * math.cos(rival.angle))
    standoff = STANDOFF + HEADWAY * view.speed if theirs > CREEP else OBSTACLE_STANDOFF
    return speed_behind(view.car, gap, theirs, standoff)


@kernel
def _limit_for(
    view: Readings, lines: Lines, lane: float, stop: Stop, rival: RivalReading, following: float
) -> float:
    car, track, place = view.car, view.track, view.distance + rival.gap
    slant = math.sin(rival.angle)
    clear = car.width + SIDE_ROOM + abs(slant) * (car.length - car.width) / 2
    drifted = rival.offset - rival.speed * slant * DRIFT_TIME
    now = path_offset(lines, track, lane, stop, place) - rival.offset
    soon = path_offset(lines, track, lane, stop, place + rival.speed * DRIFT_TIME) - drifted
    if min(abs(now), abs(soon)) < clear or now * soon < 0:
        return following
    # The planned path is clear, but the car may not be on it in time.
    astray = view.offset - path_offset(lines, track, lane, stop, view.distance)
    if abs(now + astray) < clear or now * (now + astray) < 0:
        return max(following, CREEP) if rival.gap > car.length + STANDOFF else following
    return FLAT_OUT

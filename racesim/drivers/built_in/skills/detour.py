"""The way round anything slow or still, from any speed, on the road and in the pit lane.

Near an obstacle the racing stops. Each driver slows, keeps to one offset that leads past it, and
moves over only where no one is coming. Past a queue they crawl, so that those in it can join them.
"""

import math

from racesim.drivers.built_in.skills import pitting
from racesim.drivers.built_in.skills.clearance import (
    CRAWL,
    DROPPING_BACK,
    STANDOFF,
    Path,
    offset_on,
    speed_along,
    try_path,
)
from racesim.drivers.built_in.skills.lanes import Lines, sample_at
from racesim.drivers.built_in.skills.pace import FLAT_OUT, SPEED_RESPONSE
from racesim.drivers.built_in.skills.pitting import Stop
from racesim.drivers.readings import Readings, RivalReading
from racesim.jit.compiled import kernel, part
from racesim.jit.records import Record
from racesim.sim.maths import between, cross
from racesim.sim.progress import neighbor
from racesim.sim.state import GRAVITY

# Seeing an obstacle
START_TIME, LAUNCH = 0.6, 0.6  # s and m/s²: a car that is slower off the grid has been left there
DOUBT = 1.0  # s for which a car may have braked too hard for a hairpin, and be about to drive on
ROADSIDE = 1.5  # m beyond the border within which a car is in the way
NOTICE, NOTICE_TIME = 25.0, 1.5  # m, and s of travel, besides the distance to slow in
PAST = 3.0  # m from its tail to the other's nose, at which it races again
QUEUE_GAP = 12.0  # m from one still car to the next in a queue
# Slowing for it
PASSING_SPEED, QUEUE_SPEED = 26.0, 6.0  # m/s past one car, and past a queue
CORNERING, BRAKING = 0.6, 0.42  # shares of the grip
CALM = 1.05  # times the speed for the corners ahead, from which it can leave its racing line
UNDER_WAY, CALM_SHARE = 11.0, 0.7  # m/s, or that share of the speed for the corners: to race again
EDGE_ROOM = 1.4  # m that it then has beside it
# Choosing the way
SEARCH_TIME = 0.3  # s between two searches
SEARCH_STEP, SEARCH_STEPS = 0.4, 24  # m between the offsets that it tries; how many to either side
BEYOND = 12.0  # m past the last obstacle of a group, to which a way must be free
NIMBLE_SPEED = 22.0  # m/s at most at which it tries them, since it can always slow
LEAST_ROOM, KEPT_ROOM = 0.15, 0.3  # m from an obstacle: to go on at all, and to keep to its choice
WANTED_ROOM, ROOM_TIME, MOST_ROOM = 0.4, 0.03, 1.1  # m, s of travel and m: for a new choice
SHIFT_COST, GRASS_COST, TRAFFIC_COST = 0.5, 2.0, 3.0  # m of free run: for each m, each m, and once
PATIENCE = 5.0  # s held up, after which it takes to the grass, or to a way that leads only so far
FREE_SPEED = 5.0  # m/s from which it is not held up
BARRIER_ROOM = 0.6  # m
BOXED_IN = 2.6  # m from an obstacle, at which it has to back off to get round
# Moving over
MOVING = 1.0  # m/s
FLANK_ROOM, END_ROOM = 0.6, 1.0  # m to a car beside it, and to one just ahead or behind
TO_ONE_SIDE = 0.75  # widths
REACTION_TIME, OTHERS_BRAKING = 0.3, 0.6  # s, and a share of the grip: of a car that it cuts in on


class Detour(Record):
    sight: float  # m within which it heeds obstacles; 0 while there are none
    clear_at: float  # the race time at which it last saw none
    caution: float  # the most speed, for the obstacles and the corners ahead
    has_wheel: bool
    goes_round: bool  # by `offset`, and not by its own lane or the way through the pits
    offset: float
    low: float  # the offsets between which it drives for now
    high: float
    limit: float  # the most speed that touches no one there
    searched_at: float  # the race time
    held_since: float
    is_boxed_in: bool


@kernel
def watch(view: Readings, lines: Lines, own: Detour, stop: Stop) -> None:
    """Call this at every step. It slows the car near an obstacle, and then takes the wheel."""
    braking = BRAKING * view.grip * GRAVITY
    sight = max(own.sight, NOTICE + NOTICE_TIME * view.speed + view.speed**2 / (2 * braking))
    squared = _squared_speed_past(view, lines, own, stop, sight, braking)
    if squared == math.inf and own.has_wheel and not pitting.is_on_path(stop):
        # It hands the wheel back only where any driver can cope: under way, and clear of the edges.
        own.goes_round, own.offset = True, _on_the_road(view, lines, own.offset, EDGE_ROOM)
        own.caution = _corner_speed(view, lines, own.offset)
        is_under_way = view.speed > min(UNDER_WAY, CALM_SHARE * own.caution)
        own.sight, own.has_wheel = 0.0, not is_under_way or view.wheels_off > 0
        return
    if squared == math.inf:
        own.sight, own.caution, own.has_wheel = 0.0, FLAT_OUT, False
        own.goes_round &= pitting.is_on_path(stop)
        return
    for_corners = _corner_speed(view, lines, own.offset if own.goes_round else view.offset)
    if not own.has_wheel and view.speed < CALM * for_corners:
        take_wheel(view, lines, own, stop)
    # No harder than it has to, for those behind may not have seen the cause yet.
    gentlest = view.speed - 1.2 * braking * SPEED_RESPONSE
    own.sight, own.caution = sight, min(for_corners, max(math.sqrt(squared), gentlest))
    own.caution = own.caution if own.has_wheel else max(own.caution, gentlest)


@kernel
def _squared_speed_past(
    view: Readings, lines: Lines, own: Detour, stop: Stop, sight: float, braking: float
) -> float:
    """The square of the most that the obstacles in sight allow; infinite if it heeds none."""
    # At speed it has no time to wait and see.
    may_doubt = view.speed < PASSING_SPEED and not (own.sight or own.has_wheel)
    doubts_cars = may_doubt and DOUBT < view.time < own.clear_at + DOUBT
    squared, is_clear = math.inf, True
    for index in range(0 if pitting.is_in_lane(view, stop) else view.rival_count):
        rival = view.rivals[index]
        if -view.car.length - PAST < rival.gap < sight and _is_obstacle(view, lines, rival):
            is_clear = False
            if rival.is_obstacle or not doubts_cars:
                passing = QUEUE_SPEED if _is_queuing(view, rival) else PASSING_SPEED
                squared = min(squared, passing**2 + 2 * braking * max(0.0, rival.gap - NOTICE))
    if is_clear:
        own.clear_at = view.time
    return squared


@kernel
def take_wheel(view: Readings, lines: Lines, own: Detour, stop: Stop) -> None:
    if not own.has_wheel:
        own.has_wheel, own.held_since, own.searched_at = True, view.time, -math.inf
        own.goes_round = not pitting.is_on_path(stop)
        own.offset = _on_the_road(view, lines, view.offset)


@kernel
def _is_obstacle(view: Readings, lines: Lines, rival: RivalReading) -> bool:
    if speed_along(rival) >= min(CRAWL, LAUNCH * view.time) or view.time < START_TIME:
        return False
    node = lines[sample_at(view.track, view.distance + rival.gap)[0]]
    return -node.right_width - ROADSIDE < rival.offset < node.left_width + ROADSIDE


@kernel
def _is_queuing(view: Readings, rival: RivalReading) -> bool:
    for index in range(view.rival_count):
        other = view.rivals[index]
        is_in_line = abs(other.offset - rival.offset) < 1.5 * view.car.width
        if 0 < other.gap - rival.gap < QUEUE_GAP and is_in_line and speed_along(other) < CRAWL:
            return True
    return False


@kernel
def _corner_speed(view: Readings, lines: Lines, offset: float) -> float:
    """The most at which it can take the road ahead at one offset."""
    spacing, grip = view.track.spacing, view.grip * GRAVITY
    first, squared = sample_at(view.track, view.distance)[0], FLAT_OUT**2
    reach = (abs(view.speed) + CRAWL) ** 2 / (2 * BRAKING * grip * spacing)
    for ahead in range(int(min(reach + 2, len(lines) - 2))):
        here, there = neighbor(lines, first, ahead), neighbor(lines, first, ahead + 2)  # type: ignore[arg-type]
        bend = cross(lines[here].tangent, lines[there].tangent) / (2 * spacing)
        grip = min(grip, view.grip / view.surface_grip * lines[here].grip * GRAVITY)
        radius = max(view.car.length, (1 - bend * offset) / max(abs(bend), 1e-6))
        squared = min(squared, grip * (CORNERING * radius + 2 * BRAKING * ahead * spacing))
    return math.sqrt(squared)


@kernel
def _on_the_road(view: Readings, lines: Lines, offset: float, room: float = 0.0) -> float:
    """The nearest offset that leaves some room between the car and the borders."""
    node, margin = lines[sample_at(view.track, view.distance)[0]], view.car.width / 2 + room
    return between(offset, margin - node.right_width, node.left_width - margin)


@part
def find_way(view: Readings, lines: Lines, own: Detour, lane: float, stop: Stop) -> None:
    """Choose the offsets to drive between, and the speed at which that touches no one."""
    low, high, yielding = _room_to_move(view, lines)
    if view.speed > FREE_SPEED or pitting.is_served(view):
        own.held_since = view.time
    if view.time >= own.searched_at + SEARCH_TIME:
        own.searched_at = view.time
        _choose_offset(view, lines, own, Path(lane, low, high), stop)
    wanted = _wanted_path(own, lane)
    own.low, own.high = between(wanted.low, low, high), between(wanted.high, low, high)
    path, speed = Path(lane, own.low, own.high), abs(view.speed)
    reach = NOTICE + speed * speed / (2 * BRAKING * view.grip * GRAVITY)
    reach = min(reach, pitting.way_to_rest(stop))
    run, own.limit = try_path(view, lines, stop, path, reach, speed, LEAST_ROOM)
    is_hopeless = _held_for(view, own, stop) > PATIENCE + 2 * SEARCH_TIME
    own.is_boxed_in = run < (2 * STANDOFF if is_hopeless else BOXED_IN)
    soon = view.distance + view.car.length
    shortfall = offset_on(view, lines, stop, wanted, soon) - offset_on(
        view, lines, stop, path, soon
    )
    if abs(shortfall) > FLANK_ROOM:
        # From rest it waits for its turn. Driving on would only lose it the room to pull out.
        own.limit = min(own.limit, yielding[int(shortfall > 0)] if speed > MOVING else 0.0)


@kernel
def _held_for(view: Readings, own: Detour, stop: Stop) -> float:
    """Seconds, beyond those that a queue in the pits may take."""
    return view.time - own.held_since - pitting.queuing_time(view, stop)


@kernel
def _wanted_path(own: Detour, lane: float) -> Path:
    if own.goes_round:
        return Path(lane, own.offset, own.offset)
    return Path(lane, -math.inf, math.inf)


@kernel
def _room_to_move(view: Readings, lines: Lines) -> tuple[float, float, tuple[float, float]]:
    """The offsets that moving cars leave it; and the speeds to get behind them, right and left."""
    low, high, right_speed, left_speed = -math.inf, math.inf, FLAT_OUT, FLAT_OUT
    level, braking = view.car.length + END_ROOM, OTHERS_BRAKING * view.grip * GRAVITY
    for index in range(view.rival_count):
        rival = view.rivals[index]
        theirs, apart = speed_along(rival), rival.offset - view.offset
        stopping = (theirs**2 - view.speed**2) / (2 * braking) + REACTION_TIME * (
            theirs - view.speed
        )
        is_near = -level - max(0.0, stopping) < rival.gap < level
        if theirs < MOVING or not is_near or abs(apart) < TO_ONE_SIDE * view.car.width:
            continue
        bound = rival.offset - math.copysign(view.car.width + FLANK_ROOM, apart)
        # It gives way to a car alongside, as far as the road's edge, but not to one behind.
        refuge = _on_the_road(view, lines, bound) if abs(rival.gap) < level else view.offset
        speed = max(0.0, theirs - DROPPING_BACK) if rival.gap > 0 else FLAT_OUT
        if apart > 0:
            high, left_speed = (
                min(high, max(bound, min(refuge, view.offset))),
                min(left_speed, speed),
            )
        else:
            low, right_speed = (
                max(low, min(bound, max(refuge, view.offset))),
                min(right_speed, speed),
            )
    if low > high:
        low = high = (low + high) / 2
    return low, high, (right_speed, left_speed)


@kernel
def _choose_offset(view: Readings, lines: Lines, own: Detour, allowed: Path, stop: Stop) -> None:
    """It keeps to its choice while that is free. A stop's own way comes before any other."""
    reach, speed = _end_of_group(view, lines) + BEYOND, min(abs(view.speed), NIMBLE_SPEED)
    reach, lane = min(reach, pitting.way_to_rest(stop)), allowed.lane
    room = min(WANTED_ROOM + ROOM_TIME * speed, MOST_ROOM)
    if own.goes_round and pitting.is_on_path(stop):
        own_way = Path(lane, -math.inf, math.inf)
        own.goes_round = try_path(view, lines, stop, own_way, reach, speed, room).run < reach
    run = try_path(view, lines, stop, _wanted_path(own, lane), reach, speed, KEPT_ROOM).run
    is_barred = own.goes_round and not allowed.low <= own.offset <= allowed.high
    held_for = _held_for(view, own, stop)
    if (run > reach and not is_barred) or held_for < 0:
        return
    is_desperate = held_for > PATIENCE
    least, most = _open_ground(view, lines, stop, min(run, reach), is_desperate)
    present = own.offset if own.goes_round else view.offset
    best = min(run, reach) - _cost(view, lines, allowed, present) + SHIFT_COST
    for step in range(1, 2 * SEARCH_STEPS + 2):
        offset = view.offset + SEARCH_STEP * (step // 2 if step % 2 else -(step // 2))
        cost = _cost(view, lines, allowed, offset)
        if least <= offset <= most and reach - cost > best:
            tried = try_path(view, lines, stop, Path(lane, offset, offset), reach, speed, room).run
            is_useful = tried > reach or (is_desperate and tried > run + STANDOFF)
            if is_useful and min(tried, reach) - cost > best:
                best, own.goes_round, own.offset = min(tried, reach) - cost, True, offset


@kernel
def _end_of_group(view: Readings, lines: Lines) -> float:
    """How far ahead the last is, of the first obstacle and of those that follow it closely."""
    end = math.inf
    for index in range(view.rival_count):
        rival = view.rivals[index]
        is_in_way = rival.in_pit_lane == view.in_pit_lane or _is_obstacle(view, lines, rival)
        if -view.car.length < rival.gap < end and speed_along(rival) < CRAWL and is_in_way:
            end = rival.gap
    earlier = math.nan
    while end != earlier and end < math.inf:
        earlier = end
        for index in range(view.rival_count):
            rival = view.rivals[index]
            if 0 < rival.gap - end < QUEUE_GAP and speed_along(rival) < CRAWL:
                end = rival.gap
    return max(0.0, end) if end < math.inf else 0.0


@kernel
def _open_ground(
    view: Readings, lines: Lines, stop: Stop, ahead: float, is_desperate: bool
) -> tuple[float, float]:
    """The least and the most offset at which it may pass what lies so far ahead."""
    node = lines[sample_at(view.track, view.distance + ahead)[0]]
    if pitting.is_in_lane(view, stop):
        return pitting.paving(view, node)
    room = view.car.width / 2 + BARRIER_ROOM
    left, right = node.left_barrier - room, node.right_barrier - room
    if is_desperate:
        return -right, left
    return -min(right, node.right_width), min(left, node.left_width)


@kernel
def _cost(view: Readings, lines: Lines, allowed: Path, offset: float) -> float:
    cost = SHIFT_COST * abs(offset - view.offset)
    if not view.in_pit_lane:
        cost += GRASS_COST * abs(offset - _on_the_road(view, lines, offset))
    return cost if allowed.low <= offset <= allowed.high else cost + TRAFFIC_COST

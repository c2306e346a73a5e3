"""Pit stops: when to make one, the path to the box, the speeds along it, and getting out again."""

import math

from racesim.drivers.readings import Readings
from racesim.drivers.skills import strategy
from racesim.drivers.skills.lanes import Lines, line_at, sample_at
from racesim.drivers.skills.pace import FLAT_OUT
from racesim.drivers.skills.tactics import IN_THE_BOX, INBOUND, OUTBOUND, RACING
from racesim.rules.records import NO_BOX, SAME_TIRES, Orders
from racesim.sim.compiled import kernel
from racesim.sim.maths import blend, wrapped
from racesim.sim.records import Record
from racesim.sim.road import TrackFacts
from racesim.sim.state import GRAVITY, STEP
from racesim.track.pit_lane import APRON, BOX_LENGTH, BOX_WIDTH, LANE_WIDTH, PIT_WIDTH, SLIP_ROAD

FIRST_FUEL_GUESS = 0.0012  # l/m
FUEL_RESERVE = 1.2  # times the fuel that a distance should take
TRUSTED_DISTANCE = 0.5  # laps before its own measure of fuel use replaces the guess
REPAIR_DAMAGE = 5000  # points
DECISION_DISTANCE, SHORTEST_DECISION = 450.0, 0.3  # m before the entry, or that share of a lap

BRAKING = 0.45  # share of the grip
UNDER_LIMIT = 0.8  # m/s
BOX_SPEED = 7.0  # m/s for turning into the box and out of it
MISSED_BOX = 4.5  # m beyond its middle
GIVE_UP_TIME = 3.0  # s at rest in the box with no crew
RELEASE_TIME, RELEASE_ROOM = 1.8, 8.0  # s and m that a car coming down the lane must be away
MERGE_TIME = 2.5  # s that a car on this side of the road must be away
MERGE_SPEED = 6.0  # m/s while waiting for that


class Stop(Record):
    """Places here are meters after the pit entry, negative on the approach."""

    phase: int  # the tactic: RACING, INBOUND, IN_THE_BOX or OUTBOUND
    place: float
    box: float
    stood_for: float  # s at its box with no crew
    is_measuring: bool  # whether it has begun to measure its fuel use
    first_progress: float
    last_fuel: float
    fuel_used: float
    trends: strategy.Trends


@kernel
def update(view: Readings, stop: Stop) -> None:
    """Move on through the phases of a stop."""
    strategy.watch(view, stop.trends)
    if view.pit_box == NO_BOX:
        return
    track = view.track
    approach = min(DECISION_DISTANCE, SHORTEST_DECISION * (track.length - track.pit_length))
    middle = track.length / 2 - approach
    before = stop.place if stop.is_measuring else -approach
    stop.place = middle + wrapped(view.distance - track.pit_entry - middle, track.length)
    stop.box = middle + wrapped(view.pit_box - track.pit_entry - middle, track.length)
    _measure_fuel(view, stop)
    if stop.phase == RACING:
        if stop.place < before - approach and _needs_stop(view, stop):
            stop.phase = INBOUND
    elif view.service_time_left:
        stop.phase = IN_THE_BOX
    elif stop.phase == IN_THE_BOX or (stop.phase == INBOUND and _has_missed(view, stop)):
        stop.phase = OUTBOUND
    elif stop.place > track.pit_length:
        stop.phase = RACING


@kernel
def is_on_path(stop: Stop) -> bool:
    return stop.phase != RACING and stop.place > 0


@kernel
def path_offset(lines: Lines, track: TrackFacts, lane: float, stop: Stop, distance: float) -> float:
    """The car's lane; but in a stop, cubic pieces from there to the box and back.

    They are level at the tutorial's p0 to p6: the entry, the lane, the turn in, the box, the turn
    out, the lane's end and the exit.
    """
    on_line = line_at(lines, track, lane, distance).offset
    place = stop.place + wrapped(distance - track.pit_entry - stop.place, track.length)
    if stop.phase == RACING or not 0 < place < track.pit_length:
        return on_line
    node = lines[sample_at(track, distance)[0]]
    back_of_boxes = (node.left_width if track.pit_sign > 0 else node.right_width) + PIT_WIDTH
    in_lane = track.pit_sign * (back_of_boxes - BOX_WIDTH - LANE_WIDTH / 2)
    in_box = track.pit_sign * (back_of_boxes - BOX_WIDTH / 2)
    lane_start = min(SLIP_ROAD + APRON, stop.box - BOX_LENGTH)
    lane_end = max(track.pit_length - SLIP_ROAD - APRON, stop.box + BOX_LENGTH)
    if place < lane_start:
        return _ease(on_line, in_lane, place / lane_start)
    if place > lane_end:
        return _ease(in_lane, on_line, (place - lane_end) / (track.pit_length - lane_end))
    return _ease(in_box, in_lane, min(1.0, abs(place - stop.box) / BOX_LENGTH))


@kernel
def _ease(first: float, last: float, share: float) -> float:
    return blend(first, last, share * share * (3 - 2 * share))


@kernel
def speed_limit(view: Readings, stop: Stop) -> float:
    """The brake filter: the limit from the entry on, and rest in the box."""
    place, limit = stop.place, view.track.pit_speed_limit - UNDER_LIMIT
    if stop.phase == INBOUND:
        return min(
            _slowing_to(view, limit, -place),
            _slowing_to(view, BOX_SPEED, stop.box - BOX_LENGTH - place),
            _slowing_to(view, 0.0, stop.box - place - view.car.length / 4),
        )
    if stop.phase == IN_THE_BOX:
        return 0.0
    if place < stop.box + BOX_LENGTH:
        is_in_box = view.speed < 1 and place < stop.box + MISSED_BOX
        return 0.0 if is_in_box and _lane_is_busy(view) else BOX_SPEED
    if place < view.track.pit_length - SLIP_ROAD:
        return limit
    return MERGE_SPEED if view.in_pit_lane and _road_is_busy(view) else FLAT_OUT


@kernel
def order_service(view: Readings, stop: Stop, orders: Orders) -> None:
    """Fuel to the flag with a reserve, every repair, and tires if they are worth the time."""
    orders.pit, orders.repair = stop.phase == INBOUND, view.damage
    orders.fuel = _fuel_for(view, stop, _to_flag(view) + view.track.pit_length) - view.fuel
    orders.tires = strategy.tires_to_fit(view, stop.trends, _to_flag(view), True)


@kernel
def _slowing_to(view: Readings, speed: float, distance: float) -> float:
    return math.sqrt(speed * speed + 2 * BRAKING * view.grip * GRAVITY * max(0.0, distance))


@kernel
def _to_flag(view: Readings) -> float:
    return view.laps * view.track.length - view.progress


@kernel
def _measure_fuel(view: Readings, stop: Stop) -> None:
    if not stop.is_measuring:
        stop.is_measuring, stop.first_progress = True, view.progress
    stop.fuel_used += max(0.0, stop.last_fuel - view.fuel)
    stop.last_fuel = view.fuel


@kernel
def _fuel_for(view: Readings, stop: Stop, distance: float) -> float:
    driven = view.progress - stop.first_progress
    is_trusted = driven > TRUSTED_DISTANCE * view.track.length
    return FUEL_RESERVE * distance * (stop.fuel_used / driven if is_trusted else FIRST_FUEL_GUESS)


@kernel
def _needs_stop(view: Readings, stop: Stop) -> bool:
    """Asked once a lap, on the approach."""
    to_box, to_flag = stop.box - stop.place, _to_flag(view)
    if to_flag < to_box + view.track.pit_length:
        return False
    to_next_chance = min(to_flag, to_box + view.track.length)
    if view.fuel < _fuel_for(view, stop, to_next_chance):
        return True
    if strategy.tires_to_fit(view, stop.trends, to_flag - to_box, False) != SAME_TIRES:
        return True
    return view.damage > REPAIR_DAMAGE and view.pit_box_free and to_flag > to_next_chance


@kernel
def _has_missed(view: Readings, stop: Stop) -> bool:
    at_box = abs(stop.place - stop.box) < MISSED_BOX and abs(view.speed) < 1
    stop.stood_for = stop.stood_for + STEP if at_box else 0.0
    gives_up = stop.stood_for > GIVE_UP_TIME and view.pit_box_free
    return gives_up or stop.place > stop.box + MISSED_BOX


@kernel
def _lane_is_busy(view: Readings) -> bool:
    for index in range(view.rival_count):
        rival = view.rivals[index]
        is_near = -RELEASE_ROOM - RELEASE_TIME * rival.speed < rival.gap < view.car.length
        if is_near and rival.in_pit_lane and rival.speed > 1:
            return True
    return False


@kernel
def _road_is_busy(view: Readings) -> bool:
    for index in range(view.rival_count):
        rival = view.rivals[index]
        is_near = -view.car.length - MERGE_TIME * (rival.speed - view.speed) < rival.gap < 0
        if is_near and not rival.in_pit_lane and rival.offset * view.track.pit_sign > 0:
            return True
    return False

"""A pit stop: the way to the box, the speeds along it, waiting for it, and getting out again.

Cars drive in three files. The fast one runs down the middle of the paving. The boxes lie on its
one side, and the queue on the other, next to the road: so a car that waits is in no one's way.
"""

import math

from racesim.drivers.built_in.skills import strategy
from racesim.drivers.built_in.skills.lanes import Lines, Node, line_at, sample_at
from racesim.drivers.built_in.skills.pace import FLAT_OUT
from racesim.drivers.built_in.skills.tactics import IN_THE_BOX, INBOUND, OUTBOUND, QUEUING, RACING
from racesim.drivers.readings import Readings
from racesim.jit.compiled import kernel
from racesim.jit.records import Record
from racesim.rules.pits import STANDSTILL
from racesim.rules.records import NO_BOX, Orders
from racesim.sim.maths import blend, wrapped
from racesim.sim.road import TrackFacts
from racesim.sim.state import GRAVITY
from racesim.track.pit_lane import APRON, PIT_WIDTH, SLIP_ROAD, VERGE

QUEUE_FILE, FAST_FILE, BOX_FILE = 3.05, 5.95, 9.3  # m from the road's edge to a car's center
TURN_OFF, JOINING = -8.0, 52.0  # m after the entry: it leaves its lane, and is in its file
SLIP_ROAD_BEND = 1 / 62  # 1/m at the most, between those two
LATE = 30.0  # m after the entry, by which it should be off the road
TURN_IN = 12.0  # m from the fast file to the box, and back
WAITING_PLACE = 19.0  # m before its box
DECISION_DISTANCE, SHORTEST_DECISION = 450.0, 0.3  # m before the entry, or that share of a lap
LAST_CALL = 100.0  # m before the entry, from which cars file in, or stay out if their box is busy
BRAKING = 0.4  # share of the grip
UNDER_LIMIT = 0.8  # m/s
BOX_SPEED = 7.0  # m/s for turning into the box and out of it
MISSED_BOX = 4.5  # m beyond its middle
CREW_PATIENCE, QUEUE_PATIENCE = 3.0, 40.0  # s at rest that it bears: in the box, and short of it
LANE_PATIENCE = 6.0  # s behind a car that stands in the fast file, before it looks for a way round
RELEASE_TIME, RELEASE_ROOM = 1.8, 8.0  # s and m that a car coming down the lane must be away
MERGE_TIME = 2.5  # s that a car on this side of the road must be away
MERGE_SPEED = 6.0  # m/s while waiting for that


class Stop(Record):
    """Places here are meters after the pit entry, negative on the approach."""

    phase: int  # the tactic: RACING, INBOUND, QUEUING, IN_THE_BOX or OUTBOUND
    can_wait: bool  # for another lap
    place: float
    box: float
    stood_for: float  # s, on its way in
    time: float  # of the last update
    trends: strategy.Trends


@kernel
def update(view: Readings, stop: Stop) -> None:
    """Move on through the phases of a stop. Call this often, and during one at every step."""
    is_first_step = not stop.trends.grip
    strategy.watch(view, stop.trends, max(view.step, view.time - stop.time))
    stop.time = view.time
    if view.pit_box == NO_BOX:
        return
    track = view.track
    approach = min(DECISION_DISTANCE, SHORTEST_DECISION * (track.length - track.pit_length))
    middle = track.length / 2 - approach
    before = -approach if is_first_step else stop.place
    stop.place = middle + wrapped(view.distance - track.pit_entry - middle, track.length)
    stop.box = middle + wrapped(view.pit_box - track.pit_entry - middle, track.length)
    to_box = stop.box - stop.place
    if stop.phase == RACING:
        if stop.place < before - approach and strategy.reason_to_stop(
            view, view.track, stop.trends, to_box
        ):
            stop.phase, stop.stood_for = INBOUND, 0.0
            stop.can_wait = not strategy.needs_fuel(view, stop.trends, to_box)
    elif is_served(view):
        stop.phase = IN_THE_BOX
    elif stop.phase == IN_THE_BOX:
        stop.phase = OUTBOUND
    elif stop.phase != OUTBOUND:
        stop.phase = _phase_on_the_way_in(view, stop)
    elif stop.place > track.pit_length:
        stop.phase = RACING


@kernel
def _phase_on_the_way_in(view: Readings, stop: Stop) -> int:
    to_box = stop.box - stop.place
    stop.stood_for = stop.stood_for + view.step if abs(view.speed) < STANDSTILL else 0.0
    patience = CREW_PATIENCE if to_box < MISSED_BOX and view.pit_box_free else QUEUE_PATIENCE
    stays_out = stop.can_wait and -LAST_CALL < stop.place < 0 and not view.pit_box_free
    # One that would run dry crosses the verge, if others have kept it from the slip road.
    is_too_late = stop.place > SLIP_ROAD + APRON and (stop.can_wait or to_box < WAITING_PLACE)
    if stays_out or (is_too_late and view.on_road):
        return RACING
    if to_box < -MISSED_BOX or stop.stood_for > patience:
        return OUTBOUND if stop.place > 0 else RACING
    if stop.phase == QUEUING:
        return INBOUND if view.pit_box_free and not _lane_is_busy(view) else QUEUING
    return INBOUND if view.pit_box_free or to_box < WAITING_PLACE else QUEUING


@kernel
def is_served(view: Readings) -> bool:
    return view.service_time_left > 0


@kernel
def is_on_path(stop: Stop) -> bool:
    return stop.phase != RACING and stop.place > -LAST_CALL


@kernel
def is_in_lane(view: Readings, stop: Stop) -> bool:
    """Whether it is so far from either end that the road is no concern of its own."""
    is_inside = SLIP_ROAD / 2 < stop.place < view.track.pit_length - SLIP_ROAD
    return stop.phase != RACING and is_inside and not view.on_road


@kernel
def paving(view: Readings, node: Node) -> tuple[float, float]:
    """The least and the most offset at which the car is all on the lane."""
    edge, half = _road_edge(view.track, node), view.car.width / 2
    near, far = edge + VERGE + half, edge + PIT_WIDTH - half
    return (near, far) if view.track.pit_sign > 0 else (-far, -near)


@kernel
def _road_edge(track: TrackFacts, node: Node) -> float:
    return node.left_width if track.pit_sign > 0 else node.right_width


@kernel
def path_offset(lines: Lines, track: TrackFacts, lane: float, stop: Stop, distance: float) -> float:
    """The car's lane; but in a stop, cubic pieces from there to its file, the box, and back."""
    on_line = line_at(lines, track, lane, distance).offset
    place = stop.place + wrapped(distance - track.pit_entry - stop.place, track.length)
    if stop.phase == RACING or not TURN_OFF < place < track.pit_length:
        return on_line
    edge = _road_edge(track, lines[sample_at(track, distance)[0]])
    in_file = track.pit_sign * (edge + (QUEUE_FILE if stop.phase == QUEUING else FAST_FILE))
    lane_end = max(track.pit_length - SLIP_ROAD, stop.box + TURN_IN)
    if place < JOINING:
        return _ease(on_line, in_file, (place - TURN_OFF) / (JOINING - TURN_OFF))
    if place > lane_end:
        return _ease(in_file, on_line, (place - lane_end) / (track.pit_length - lane_end))
    from_box = place - stop.box if stop.phase == OUTBOUND else stop.box - place
    # One that has given up on its box drives by it.
    if stop.phase == QUEUING or (stop.phase == OUTBOUND and stop.place < stop.box - MISSED_BOX):
        return in_file
    share = min(1.0, max(0.0, from_box) / TURN_IN)
    return _ease(track.pit_sign * (edge + BOX_FILE), in_file, share)


@kernel
def _ease(first: float, last: float, share: float) -> float:
    return blend(first, last, share * share * (3 - 2 * share))


@kernel
def way_to_rest(stop: Stop) -> float:
    """Meters to where it means to stand."""
    if stop.phase == QUEUING:
        return stop.box - WAITING_PLACE - stop.place
    return stop.box - stop.place if stop.phase == INBOUND else math.inf


@kernel
def queuing_time(view: Readings, stop: Stop) -> float:
    """Seconds for which it takes a car that stands in its way to be waiting too."""
    if not is_on_path(stop):
        return 0.0
    for index in range(view.rival_count):
        rival = view.rivals[index]
        if rival.in_pit_lane and rival.gap > 0 and rival.speed < BOX_SPEED:
            is_queuing = stop.phase == QUEUING and stop.place > 0  # on the road, it would time out
            return QUEUE_PATIENCE if is_queuing else LANE_PATIENCE
    return 0.0


@kernel
def speed_limit(view: Readings, stop: Stop) -> float:
    """The brake filter: the limit from the entry on, and rest in the queue or the box."""
    place, limit = stop.place, view.track.pit_speed_limit - UNDER_LIMIT
    if stop.phase == IN_THE_BOX:
        return 0.0
    if stop.phase != OUTBOUND:
        if place > LATE and view.on_road:  # it has been kept out, and has yet to find a gap
            limit = BOX_SPEED
        if place < JOINING:
            limit = min(limit, math.sqrt(view.grip * GRAVITY / SLIP_ROAD_BEND))
        return min(
            _slowing_to(view, limit, -place),
            _slowing_to(view, BOX_SPEED, stop.box - TURN_IN - place),
            _slowing_to(view, 0.0, way_to_rest(stop) - view.car.length / 4),
        )
    if place < stop.box + TURN_IN:
        return 0.0 if view.speed < STANDSTILL and _lane_is_busy(view) else BOX_SPEED
    if place < view.track.pit_length - SLIP_ROAD:
        return limit
    return MERGE_SPEED if view.in_pit_lane and _road_is_busy(view) else FLAT_OUT


@kernel
def order_service(view: Readings, stop: Stop, orders: Orders) -> None:
    """Fuel to the flag with a reserve, every repair, and tires if they are worth the time."""
    to_flag = strategy.way_to_flag(view)
    orders.pit, orders.repair = stop.phase == INBOUND, view.damage
    orders.fuel = strategy.fuel_for(view, stop.trends, to_flag + view.track.pit_length) - view.fuel
    orders.tires = strategy.tires_to_fit(view, view.track, stop.trends, to_flag, True)


@kernel
def _slowing_to(view: Readings, speed: float, distance: float) -> float:
    return math.sqrt(speed * speed + 2 * BRAKING * view.grip * GRAVITY * max(0.0, distance))


@kernel
def _lane_is_busy(view: Readings) -> bool:
    """Whether a car is coming that this one would pull out in front of."""
    for index in range(view.rival_count):
        rival = view.rivals[index]
        is_near = -RELEASE_ROOM - RELEASE_TIME * rival.speed < rival.gap < view.car.length
        is_beside = abs(rival.offset - view.offset) > view.car.width
        if is_near and is_beside and rival.in_pit_lane and rival.speed > STANDSTILL:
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

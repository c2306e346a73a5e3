"""What every driver with a map does: the shared skills, around a way of lapping that is its own."""

from typing import Annotated

from racesim.drivers.built_in.skills import (
    borders,
    clearance,
    detour,
    elbow_room,
    following,
    lanes,
    pace,
    pitting,
    racecraft,
)
from racesim.drivers.built_in.skills.clearance import Path
from racesim.drivers.built_in.skills.handling import ROLLING, split_pedal, steer_for
from racesim.drivers.built_in.skills.lanes import Lines
from racesim.drivers.built_in.skills.pace import FLAT_OUT, GripUse, Pace
from racesim.drivers.built_in.skills.recovery import (
    ASKEW,
    STALLED,
    Recovery,
    is_bogged_down,
    recover,
)
from racesim.drivers.built_in.skills.steering import pursue
from racesim.drivers.built_in.skills.tactics import (
    GIVING_ROOM,
    GOING_ROUND,
    RACING,
    RECOVERING,
    SIDE_BY_SIDE,
)
from racesim.drivers.readings import Readings
from racesim.jit.compiled import kernel, part
from racesim.jit.records import Record
from racesim.rules.records import Orders
from racesim.sim.car import Car
from racesim.sim.maths import between
from racesim.track.geometry import Floats

GLANCE_TIME = 0.115  # s at least between two glances: it steers often, but thinks only at those
PACE_AHEAD = 15.0  # m: about where the car that it follows is
FORESIGHT = 3.2  # s ahead in which it looks for what the car in front will brake for
HELD_UP = 0.7  # m/s: a limit that leaves it no more than this to gain holds it up
FORGETTING = 0.05  # share of its frustration, each second
OVERSPEED = 1.01  # times its line's speed, above which a car has no grip to change lanes
LAPPED_PACE = 0.93  # of its usual speed, while it lets a leader by
GRASS_PACE = 0.75  # of its usual speed, with all wheels on the grass
FAR_OFF = 4.0  # m beyond the border
CAREFUL_PACE, APPROACH_TIME = 0.88, 2.0  # of its usual speed in corners; s before the pits' path
LAST_REVS = (0.94, 0.992)  # shares of the red line between which the gearbox can be overruled


class Racer(Record):
    home_lane: int
    top_speed: float
    is_careful: bool  # in the pit lane, or near an obstacle
    has_lane: bool
    lane: float
    keeps_lane_until: float  # the race time
    limit: float  # the most speed that the skills allow now
    since_glance: float  # s
    is_glancing: bool
    glanced_limit: float  # as of the last look at the other cars
    glanced_tactic: int  # likewise
    tactic: int  # for the overlay, as are the target and its speed
    target: complex
    target_speed: float
    left_room: float  # m from the car's center to the border
    right_room: float
    open_curves: Annotated[Floats, 2]  # the least and the most that keep it on the road
    slowest: float  # m/s: the least that the road ahead calls for
    choice: racecraft.Maneuver
    following: following.Following
    elbows: elbow_room.Elbows
    detour: detour.Detour
    recovery: Recovery
    stop: pitting.Stop
    pace: Pace


def prepare(racer: Racer, car: Car, own: GripUse, beside: GripUse) -> None:
    racer.top_speed, racer.since_glance = FLAT_OUT, GLANCE_TIME
    pace.prepare(racer.pace, car, own, beside)


@kernel
def is_lost(view: Readings, racer: Racer) -> bool:
    """Whether to leave the driving to the recovery skill."""
    is_far_off = not view.on_road and abs(view.offset) > view.width / 2 + FAR_OFF
    has_strayed = (is_far_off or is_bogged_down(view)) and not may_leave_road(racer)
    return abs(view.angle) > ASKEW or has_strayed


@kernel
def may_leave_road(racer: Racer) -> bool:
    is_pitting = racer.stop.phase != RACING and racer.stop.place > 0
    return is_pitting or (racer.detour.has_wheel and not racer.recovery.active)


@part
def takes_wheel(view: Readings, lines: Lines, racer: Racer, orders: Orders, lost: bool) -> bool:
    """Every driver's first call in a step. Returns whether a skill drives in its place.

    One does while the car recovers, goes round an obstacle, or is in the pit lane.
    """
    stop, own = racer.stop, racer.detour
    racer.since_glance = view.step + (0.0 if racer.is_glancing else racer.since_glance)
    racer.is_glancing = racer.since_glance > GLANCE_TIME or racer.tactic == RECOVERING
    if racer.is_glancing or stop.phase != RACING:
        pitting.update(view, stop)
    elbow_room.feel_bend(view, racer.elbows)
    if racer.is_glancing or own.sight or own.has_wheel:
        detour.watch(view, lines, own, stop)
    is_careful = (own.has_wheel or pitting.is_on_path(stop)) and abs(view.angle) <= ASKEW
    is_waiting = is_careful and racer.target_speed < STALLED and not own.is_boxed_in
    if recover(view, lines, racer.recovery, orders, lost, is_waiting):
        racer.has_lane, racer.tactic, racer.is_careful = False, RECOVERING, False
        if len(lines):  # a brain alone in training has none
            detour.take_wheel(view, lines, own, stop)
        return True
    if is_careful != racer.is_careful:
        racer.is_careful, racer.is_glancing = is_careful, True
        racer.has_lane, racer.lane = True, lanes.lane_under(view, lines)
    if is_careful:
        _drive_carefully(view, lines, racer, orders)
    elif not view.track.is_plain:
        racer.open_curves[0], racer.open_curves[1] = borders.open_curves(view, lines)
    return is_careful


@part
def use_skills(view: Readings, lines: Lines, racer: Racer, orders: Orders, lost: bool) -> bool:
    """Returns whether a skill has taken the wheel. If not, drive `lane`, no faster than `limit`."""
    if takes_wheel(view, lines, racer, orders, lost):
        return True
    stop = racer.stop
    if not racer.has_lane:
        racer.has_lane, racer.lane = True, lanes.nearer_side(view, lines)
        racer.keeps_lane_until = racecraft.HOLD_GRID_LANE if view.speed < ROLLING else 0.0
        if view.track.rails and not view.rival_count:  # a hall's first hairpin needs all the road
            racer.lane = float(racer.home_lane)
    if racer.is_glancing:
        _glance(view, lines, racer)
    racer.limit = min(racer.glanced_limit, follow(view, lines, racer, racer.lane))
    racer.tactic = racer.glanced_tactic
    if stop.phase != RACING:
        racer.limit = min(racer.limit, approach_speed(view, racer))
    return False


@kernel
def approach_speed(view: Readings, racer: Racer) -> float:
    """On the way to the pits, it eases off in time to follow their path closely."""
    is_near = is_near_pits(view, racer)
    for_corners = planned_speed(view, racer, 0.0) * (CAREFUL_PACE if is_near else 1.0)
    return min(for_corners, pitting.speed_limit(view, racer.stop))


@kernel
def is_near_pits(view: Readings, racer: Racer) -> bool:
    return racer.stop.place > -pitting.LAST_CALL - APPROACH_TIME * view.speed


@kernel
def _drive_carefully(view: Readings, lines: Lines, racer: Racer, orders: Orders) -> None:
    stop, own = racer.stop, racer.detour
    if racer.is_glancing:
        racer.lane = float(view.track.pit_sign) if pitting.is_on_path(stop) else racer.lane
        detour.find_way(view, lines, own, racer.lane, stop)
        pace.look_ahead(view, lines, racer.pace, stop.trends.fading)
    speed = min(own.limit, own.caution, racer.top_speed, planned_speed(view, racer, 0.0))
    racer.tactic = GOING_ROUND if own.goes_round else stop.phase
    if stop.phase != RACING:
        speed = min(speed, approach_speed(view, racer))
        pitting.order_service(view, stop, orders)
    path, at = Path(racer.lane, own.low, own.high), (view.distance, view.offset)
    racer.target = clearance.aim_point(view, lines, stop, path, at, abs(view.speed))
    _work_controls(view, racer, orders, clearance.curve_to(view, racer.target), speed)


@kernel
def planned_speed(view: Readings, racer: Racer, ahead: float) -> float:
    """In its lane, or in the one that it is making for if that is slower."""
    speed = pace.speed_ahead(view, racer.pace, racer.lane, ahead)
    if racer.choice.side:
        speed = min(speed, pace.speed_ahead(view, racer.pace, float(racer.choice.side), ahead))
    return speed


@kernel
def follow(view: Readings, lines: Lines, racer: Racer, lane: float) -> float:
    """The most speed that runs into no one, and leaves the time to go round an obstacle."""
    if racer.is_glancing:
        racer.following.heeded = view.ahead_count
    limit = following.speed_limit(view, racer.following, lines, lane, racer.stop, racer.slowest)
    choice = racer.choice
    choice.is_held_up = limit < view.speed + HELD_UP
    choice.frustration += view.step * (choice.is_held_up - FORGETTING * choice.frustration)
    return min(limit, racer.detour.caution)


@part
def keep_clear(view: Readings, racer: Racer, curvature: float) -> float:
    """The curve to drive in place of one that would touch a car or a wall. It may lower `limit`."""
    rooms, racer.elbows.side = (racer.left_room, racer.right_room), racer.choice.side
    curvature, limit = elbow_room.keep_clear(view, racer.elbows, curvature, *rooms)
    racer.limit = min(racer.limit, limit)
    if view.track.is_plain:
        return curvature
    return between(curvature, racer.open_curves[0], racer.open_curves[1])


@kernel
def aim(view: Readings, lines: Lines, racer: Racer, ahead: float) -> float:
    """Set the target this far ahead on the car's path, and return the curve that gets there."""
    place = view.distance + ahead
    offset = pitting.path_offset(lines, view.track, racer.lane, racer.stop, place)
    racer.target = lanes.point_at(lines, view.track, place, offset)
    return pursue(view, racer.target)


@kernel
def control(view: Readings, racer: Racer, orders: Orders, curvature: float, speed: float) -> None:
    """Drive a curve at a speed, as far as the other cars allow, with every aid."""
    curvature = keep_clear(view, racer, curvature)
    _work_controls(view, racer, orders, curvature, min(speed, racer.limit))


@kernel
def _work_controls(
    view: Readings, racer: Racer, orders: Orders, curvature: float, speed: float
) -> None:
    racer.target_speed = speed
    pedal = pace.pedal_for(view, racer.pace, speed, curvature)
    orders.throttle, orders.brake = split_pedal(view, view.car, pedal, view.dynamic)
    orders.steer = steer_for(view, view.car, curvature, view.dynamic)


@kernel
def _glance(view: Readings, lines: Lines, racer: Racer) -> None:
    """Look down the road and at the other cars, ease toward a lane, and limit the speed."""
    choice, stop = racer.choice, racer.stop
    pace.look_ahead(view, lines, racer.pace, stop.trends.fading)
    node = lines[lanes.sample_at(view.track, view.distance)[0]]
    racer.left_room = node.left_width - view.offset
    racer.right_room = node.right_width + view.offset
    racer.slowest = pace.slowest_ahead(view, racer.pace, racer.lane, FORESIGHT * view.speed)
    following.judge_pace(view, racer.following, racer.pace, racer.slowest)
    side_pace = pace.speed_ahead(view, racer.pace, float(-node.inside), PACE_AHEAD)
    outlook = racecraft.Outlook(node.inside, node.to_corner, side_pace, racer.slowest)
    racecraft.choose_side(view, choice, outlook)
    lane = choice.side if choice.side else racer.home_lane
    racer.glanced_tactic = choice.tactic
    may_move_over = choice.tactic not in (GIVING_ROOM, SIDE_BY_SIDE)
    if stop.phase != RACING and may_move_over:
        lane, racer.glanced_tactic = view.track.pit_sign, stop.phase
    has_grip = view.speed < OVERSPEED * planned_speed(view, racer, 0.0)
    if has_grip and view.time > racer.keeps_lane_until:
        racer.lane = lanes.move_toward(view, lines, racer.lane, lane, racer.since_glance)
    if view.rival_count:
        racer.lane = lanes.within_reach(view, lines, racer.lane)
    racer.glanced_limit = min(choice.most_speed, racer.top_speed, _caution(view, racer))


@kernel
def _caution(view: Readings, racer: Racer) -> float:
    if view.wheels_off == 4:
        return GRASS_PACE * planned_speed(view, racer, 0.0)
    return LAPPED_PACE * planned_speed(view, racer, 0.0) if racer.choice.is_lapped else FLAT_OUT


@kernel
def hold_gear(view: Readings, orders: Orders) -> None:
    """Use the last of the revs, where the gearbox would shift up."""
    if LAST_REVS[0] < view.rpm / view.car.redline_rpm < LAST_REVS[1] and view.gear > 0:
        orders.gear = view.gear

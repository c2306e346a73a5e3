"""What every driver with a map does: the shared skills, around a way of lapping that is its own."""

from racesim.drivers.readings import Readings
from racesim.drivers.skills import lanes, pace, pitting, rivals
from racesim.drivers.skills.handling import split_pedal, steer_for
from racesim.drivers.skills.lanes import Lines
from racesim.drivers.skills.pace import FLAT_OUT, GripUse, Pace
from racesim.drivers.skills.recovery import ASKEW, Recovery, recover
from racesim.drivers.skills.steering import pursue
from racesim.drivers.skills.tactics import GIVING_ROOM, RACING, RECOVERING
from racesim.rules.records import Orders
from racesim.sim.car import Car
from racesim.sim.compiled import kernel
from racesim.sim.records import Record
from racesim.sim.state import STEP

GLANCE_STEPS = 4  # between two looks at the other cars
PACE_AHEAD = 15.0  # m: about where the car that it follows is
OVERSPEED = 1.04  # times its line's speed, above which a car has no grip to change lanes
LAPPED_PACE = 0.93  # of its usual speed, while it lets a leader by
GRASS_PACE = 0.75  # of its usual speed, with all wheels on the grass
FAR_OFF = 4.0  # m beyond the border
PIT_LOOK_AHEAD, PIT_LOOK_AHEAD_TIME = 2.5, 0.3  # m, and s of travel


class Racer(Record):
    home_lane: int
    top_speed: float
    has_lane: bool
    lane: float
    limit: float  # the most speed that the skills allow now
    steps_to_glance: int
    glanced_limit: float  # with the next, from the last look at the other cars
    glanced_tactic: int
    tactic: int  # with the next two, for the overlay
    target: complex
    target_speed: float
    choice: rivals.Choice
    recovery: Recovery
    stop: pitting.Stop
    pace: Pace


def prepare(racer: Racer, car: Car, own: GripUse, beside: GripUse) -> None:
    racer.top_speed = FLAT_OUT
    pace.prepare(racer.pace, car, own, beside)


@kernel
def is_lost(view: Readings, racer: Racer) -> bool:
    """Whether to leave the driving to the recovery skill."""
    is_far_off = not view.on_road and abs(view.offset) > view.width / 2 + FAR_OFF
    return abs(view.angle) > ASKEW or (is_far_off and racer.stop.phase == RACING)


@kernel
def use_skills(view: Readings, lines: Lines, racer: Racer, orders: Orders, lost: bool) -> bool:
    """Returns whether a skill has taken the wheel. If not, drive `lane`, no faster than `limit`."""
    stop = racer.stop
    pitting.update(view, stop)
    is_waiting = stop.phase != RACING and racer.target_speed < 1
    if recover(view, racer.recovery, orders, lost, is_waiting):
        racer.has_lane, racer.tactic, racer.steps_to_glance = False, RECOVERING, 0
        return True
    if not racer.has_lane:
        racer.has_lane, racer.lane = True, lanes.nearer_side(view, lines)
    pace.look_ahead(view, lines, racer.pace)
    if racer.steps_to_glance == 0:
        _glance(view, lines, racer)
    racer.steps_to_glance -= 1
    racer.limit, racer.tactic = racer.glanced_limit, racer.glanced_tactic
    if stop.phase != RACING:
        racer.limit = min(racer.limit, pitting.speed_limit(view, stop))
    if pitting.is_on_path(stop):
        follow_path(view, lines, racer, orders)
        pitting.order_service(view, stop, orders)
    return pitting.is_on_path(stop)


@kernel
def planned_speed(view: Readings, racer: Racer, ahead: float) -> float:
    return pace.speed_ahead(view, racer.pace, racer.lane, ahead)


@kernel
def aim(view: Readings, lines: Lines, racer: Racer, ahead: float) -> float:
    """Set the target this far ahead on the car's path, and return the curve that gets there."""
    place = view.distance + ahead
    offset = pitting.path_offset(lines, view.track, racer.lane, racer.stop, place)
    racer.target = lanes.point_at(lines, view.track, place, offset)
    return pursue(view, racer.target)


@kernel
def control(view: Readings, racer: Racer, orders: Orders, curvature: float, speed: float) -> None:
    """Drive a curve at a speed, with every aid."""
    racer.target_speed = speed
    pedal = pace.pedal_for(view, racer.pace, speed, curvature)
    orders.throttle, orders.brake = split_pedal(view, view.car, pedal, view.dynamic)
    orders.steer = steer_for(view, view.car, curvature, view.dynamic)


@kernel
def follow_path(view: Readings, lines: Lines, racer: Racer, orders: Orders) -> None:
    """Closely and with no hurry, as the pit lane needs."""
    curvature = aim(view, lines, racer, PIT_LOOK_AHEAD + PIT_LOOK_AHEAD_TIME * abs(view.speed))
    control(view, racer, orders, curvature, min(racer.limit, planned_speed(view, racer, 0.0)))


@kernel
def _glance(view: Readings, lines: Lines, racer: Racer) -> None:
    """Look at the other cars, ease toward the lane that they call for, and limit the speed."""
    choice, stop, racer.steps_to_glance = racer.choice, racer.stop, GLANCE_STEPS
    rivals.choose_lane(view, choice, planned_speed(view, racer, PACE_AHEAD))
    lane, racer.glanced_tactic = choice.lane if choice.lane else racer.home_lane, choice.tactic
    if stop.phase != RACING and (pitting.is_on_path(stop) or choice.tactic != GIVING_ROOM):
        lane, racer.glanced_tactic = view.track.pit_sign, stop.phase
    has_grip = view.speed < OVERSPEED * planned_speed(view, racer, 0.0)
    if has_grip and view.time > rivals.HOLD_GRID_LANE:
        racer.lane = lanes.move_toward(view, lines, racer.lane, lane, GLANCE_STEPS * STEP)
    following = rivals.speed_limit(view, lines, racer.lane, stop)
    choice.is_held_up = following < view.speed + rivals.PASS_CLOSING
    racer.glanced_limit = min(following, racer.top_speed, _caution(view, racer))


@kernel
def _caution(view: Readings, racer: Racer) -> float:
    if view.wheels_off == 4:
        return GRASS_PACE * planned_speed(view, racer, 0.0)
    return LAPPED_PACE * planned_speed(view, racer, 0.0) if racer.choice.is_lapped else FLAT_OUT

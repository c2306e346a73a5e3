"""Tracking a line closely, at the speeds that the grip allows on it."""

from typing import NamedTuple

import numpy as np

from racesim.drivers.built_in.ace.quickest_line import quickest_offsets
from racesim.drivers.built_in.base import BuiltIn, Plan
from racesim.drivers.built_in.memory import AceMemory, Memory
from racesim.drivers.built_in.skills import racer
from racesim.drivers.built_in.skills.handling import ROLLING, grip_limit
from racesim.drivers.built_in.skills.lanes import (
    Lines,
    line_at,
    lines_round,
    point_at,
    racing_offsets,
    road_bounds,
    sample_at,
)
from racesim.drivers.built_in.skills.pace import SPEED_RESPONSE, GripUse
from racesim.drivers.built_in.skills.steering import course
from racesim.drivers.readings import Readings
from racesim.jit.compiled import kernel, part
from racesim.jit.records import make_record
from racesim.options import Physics
from racesim.rules.records import Orders
from racesim.sim.car import Car
from racesim.sim.dynamic import slip_breadth, softness
from racesim.sim.maths import blend, clamp
from racesim.sim.progress import WHEEL_INSET
from racesim.sim.state import STEP
from racesim.sim.trigonometry import cos, sin
from racesim.track.ground import footing_of
from racesim.track.model import Track


class Approach(NamedTuple):
    """How it drives under one kind of physics."""

    wheel_room: float  # m from the border
    smoothness: float  # s, as `quickest_offsets` takes it
    grip_use: GripUse
    side_grip_use: GripUse
    loose_margin: float = 0.0  # of the grip on snow, where a sliding car can hardly brake


APPROACHES = {
    "kinematic": Approach(0.17, 0.05, GripUse(0.995, 1.0), GripUse(0.985, 0.98)),
    "dynamic": Approach(0.4, 0.5, GripUse(0.97, 0.89), GripUse(0.94, 0.86), 0.08),
}
SOFT_BRAKING = 0.25  # the power of the tires' softness by which its braking is divided
REFLEXES = {
    "kinematic": make_record(
        AceMemory,
        preview=0.0,
        settling_time=0.24,
        damping=1.95,
        eagerness=1.02,
        yaw_damping=0.0,
        pedal_preview=0.16,
        pedal_time=0.06,
        caution=6.0,
    ),
    "dynamic": make_record(
        AceMemory,
        preview=0.08,
        settling_time=0.26,
        damping=1.95,
        eagerness=1.11,
        yaw_damping=1.5,
        pedal_preview=0.16,
        pedal_time=0.25,
        caution=4.0,
    ),
}
SETTLING, TIGHT_SETTLING = 4.0, 2.2  # m in which to return to the line, besides the time
IN_LANE = 0.4  # m from its line
STEEPEST_RETURN = 0.5  # rad to the line
SLOPE_SPAN = 2.0  # m over which the planned speed's fall is measured


@part
def drive(view: Readings, plan: Plan, memory: Memory, orders: Orders) -> None:
    own, lines = memory.racer, plan.lines
    if not racer.use_skills(view, lines, own, orders, racer.is_lost(view, own)):
        curvature = _curvature(view, lines, own, memory.ace)
        if not view.track.is_plain:
            _trust_lane(view, lines, own, curvature)
        racer.control(view, own, orders, curvature, _speed(view, own, memory.ace, curvature))
        racer.hold_gear(view, orders)


@kernel
def _trust_lane(view: Readings, lines: Lines, own: racer.Racer, curvature: float) -> None:
    """A lane clears the borders even in an S-bend, where no single curve does."""
    if abs(line_at(lines, view.track, own.lane, view.distance).offset - view.offset) < IN_LANE:
        own.open_curves[0] = min(own.open_curves[0], curvature)
        own.open_curves[1] = max(own.open_curves[1], curvature)


@kernel
def _curvature(view: Readings, lines: Lines, own: racer.Racer, ace: AceMemory) -> float:
    """The line's own, and a correction for what is left of the error."""
    track, place, speed = view.track, view.distance, abs(view.speed)
    is_tight = lines[sample_at(track, place)[0]].is_tight
    settling = (TIGHT_SETTLING if is_tight else SETTLING) + ace.settling_time * speed
    here = line_at(lines, track, own.lane, place)
    preview = ace.preview * slip_breadth(view.looseness)  # on snow, the car answers later
    soon = line_at(lines, track, own.lane, place + preview * speed)
    settled = line_at(lines, track, own.lane, place + settling)
    own.target = point_at(lines, track, place + settling, settled.offset)

    astray = (here.offset - view.offset) * cos(here.slant)
    return_angle = clamp(astray / settling / ace.damping, STEEPEST_RETURN)
    misdirection = view.angle + here.slant + return_angle - course(view)
    # The car's center swings in as soon as it steers. In a hairpin, that would clip the inside.
    uptake = min(1.0, speed * view.step / view.car.rear_arm)
    ace.body_curve = blend(ace.body_curve, soon.curvature, uptake) if is_tight else soon.curvature
    curvature = ace.eagerness * ace.body_curve + ace.damping * sin(misdirection) / settling
    # In a model its decisions come farther apart, and at full strength this would overshoot.
    yaw_damping = ace.yaw_damping * (STEP / view.step) ** 2
    return curvature + yaw_damping * (curvature - view.yaw_rate / max(speed, ROLLING))


@kernel
def _speed(view: Readings, own: racer.Racer, ace: AceMemory, curvature: float) -> float:
    """The target that has the pedals brake as the plan does, at once, and close any error."""
    ahead = ace.pedal_preview * abs(view.speed)
    here, soon = racer.planned_speed(view, own, 0.0), racer.planned_speed(view, own, ahead)
    later = racer.planned_speed(view, own, ahead + SLOPE_SPAN)
    slope = (later - soon) / SLOPE_SPAN * view.speed
    # A curve that is more than the tires hold means that it is off its line, and has to slow.
    overload = max(0.0, abs(curvature) * view.speed**2 / grip_limit(view, view.car) - 1)
    error = here - view.speed - ace.caution * overload
    return max(0.0, view.speed + SPEED_RESPONSE * (slope + error / ace.pedal_time))


def approach_for(car: Car, physics: Physics) -> Approach:
    """On soft tires the tail swings out farther, and most of all under braking."""
    usual = APPROACHES[physics]
    soft = softness(car) if physics == "dynamic" else 1.0
    own, beside = (
        GripUse(each.cornering, each.braking / soft**SOFT_BRAKING)
        for each in (usual.grip_use, usual.side_grip_use)
    )
    return usual._replace(wheel_room=usual.wheel_room * soft, grip_use=own, side_grip_use=beside)


class Ace(BuiltIn):
    name, manner = "ace", "on the perfect line"
    drive = drive
    decision_steps = 2

    @staticmethod
    def plan(track: Track, car: Car, physics: Physics) -> Lines:
        approach = approach_for(car, physics)
        bounds = road_bounds(track, WHEEL_INSET * car.width / 2 + approach.wheel_room)
        start = racing_offsets(track, car.width, 1.0)
        own = quickest_offsets(track, car, bounds, start, approach.smoothness)
        lines = lines_round(track, car, own)
        lines["grip"][:] *= 1 - approach.loose_margin * footing_of(track.surfaces)[1]
        return lines

    def prepare(self, memory: Memory, car: Car, physics: Physics, rng: np.random.Generator) -> None:
        approach = approach_for(car, physics)
        memory.ace = REFLEXES[physics]
        own, beside = approach.grip_use.less(self.margin), approach.side_grip_use.less(self.margin)
        racer.prepare(memory.racer, car, own, beside)

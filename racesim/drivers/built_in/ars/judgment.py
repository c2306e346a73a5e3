"""The ARS driver's judgment from moment to moment."""

import math
from dataclasses import dataclass

import numpy as np

from racesim.drivers.built_in.ars import braking
from racesim.drivers.built_in.base import BuiltIn, Plan
from racesim.drivers.built_in.memory import ArsMemory, Memory
from racesim.drivers.built_in.skills import racer, tactics
from racesim.drivers.built_in.skills.handling import (
    ROLLING,
    grip_limit,
    rear_slide,
    split_pedal,
    within_front_grip,
)
from racesim.drivers.built_in.skills.lanes import Lines, line_at, plan_lines
from racesim.drivers.built_in.skills.pace import FLAT_OUT, GripUse
from racesim.drivers.built_in.skills.steering import course
from racesim.drivers.readings import Readings
from racesim.jit.compiled import kernel, part
from racesim.options import Physics
from racesim.rules.records import Orders
from racesim.sim.car import Car
from racesim.sim.dynamic import slip_breadth, softness
from racesim.sim.maths import clamp
from racesim.sim.trigonometry import atan2, sin
from racesim.track.model import Track

ROAD_SHARE = {"kinematic": 1.0, "dynamic": 0.75}
CONFIDENCE = {"kinematic": 0.86, "dynamic": 0.82}  # share of the grip
LOOK_AHEAD, LOOK_AHEAD_TIME = 4.0, 0.25  # m, and s of travel
SLIDING_TIME = 0.15  # s more at a looseness of 1, where a car that slips is slow to answer
ANTICIPATION = 0.15  # s
THROTTLE_GAIN, BRAKE_GAIN = 0.6, 0.4  # pedal for each m/s under and over the target

CORNER = 1 / 400  # 1/m
WIDE = 0.6  # m outside its line
OUTWARD_DRIFT = 1.2  # m/s
LIFT = 0.5  # m/s off the target for each m/s of that drift
YAW_SLACK = 0.05  # rad/s
COUNTERSTEER = 3.0  # rad of steering for each rad/s of excess, times m/s² of grip
STEER_FIRMING = 2.2  # the same, for each rad/s too little
UNDERSTEER_SHORTFALL = 0.68  # of the wanted yaw rate
UNDERSTEER_PATIENCE, UNDERSTEER_CUT = 0.25, 0.6  # s: until it eases off, and until it is off
ALLOWED_SLIDE, WORST_SLIDE = 0.07, 0.16  # rad at the rear axle
LOOSE_STEER = 0.07  # rad more at the limit of grip, at a looseness of 1
SLIDE_STEER = 1.2  # rad of steering for each rad beyond the allowed
TURNED_ROUND, TURNED_BACK = math.radians(90), math.radians(40)
TURNING_THROTTLE, TURNING_SPEED = 0.25, 4.0  # and m/s


@dataclass(frozen=True)
class Behaviors:
    """Each can be switched off, to see what it is worth."""

    corner_speeds: bool = True
    learning: bool = True
    lifting: bool = True
    countersteer: bool = True
    understeer_relief: bool = True
    slide_control: bool = True
    turning_round: bool = True


@part
def drive(view: Readings, plan: Plan, memory: Memory, orders: Orders) -> None:
    ars, own = memory.ars, memory.racer
    # Facing the wrong way on the road is a thing that it deals with itself.
    threshold = TURNED_BACK if ars.is_turning_round else TURNED_ROUND
    ars.is_turning_round = abs(view.angle) > threshold and view.on_road
    is_lost = not ars.is_turning_round and racer.is_lost(view, own)
    if racer.use_skills(view, plan.lines, own, orders, is_lost):
        return
    if ars.is_turning_round and ars.turning_round:
        _turn_round(view, own, orders)
    else:
        _race(view, plan.lines, memory, orders)


@kernel
def _race(view: Readings, lines: Lines, memory: Memory, orders: Orders) -> None:
    """Aim for unlimited speed, and let each worry lower that."""
    ars, own = memory.ars, memory.racer
    foresight = LOOK_AHEAD_TIME + (SLIDING_TIME * view.looseness if view.dynamic else 0.0)
    curvature = racer.aim(view, lines, own, LOOK_AHEAD + foresight * abs(view.speed))
    here = racer.planned_speed(view, own, 0.0)
    soon = racer.planned_speed(view, own, ANTICIPATION * abs(view.speed))
    planned = min(here, soon) if ars.corner_speeds else FLAT_OUT
    lifted = _lifting_limit(view, lines, own, curvature) if ars.lifting else FLAT_OUT
    curvature = racer.keep_clear(view, own, curvature)
    own.target_speed = min(planned, lifted, own.limit)
    braking.learn(view, lines, ars, own.pace, view.speed - here, planned <= own.target_speed)

    error, wanted_yaw = own.target_speed - view.speed, curvature * view.speed
    pedal = error * (THROTTLE_GAIN if error > 0 else BRAKE_GAIN * view.surface_grip)
    pedal = min(pedal, _understeer_cap(view, memory, wanted_yaw), _slide_cap(view, memory))
    orders.throttle, orders.brake = split_pedal(view, view.car, pedal, view.dynamic)
    orders.steer = _steer(view, memory, curvature)


@kernel
def _lifting_limit(view: Readings, lines: Lines, own: racer.Racer, curvature: float) -> float:
    """Being wide is no reason to slow. Sliding on toward the outside is."""
    outside = -math.copysign(1.0, curvature)
    line = line_at(lines, view.track, own.lane, view.distance)
    if abs(curvature) < CORNER or outside * (view.offset - line.offset) < WIDE:
        return FLAT_OUT
    drift = outside * view.speed * sin(course(view) - view.angle - line.slant)
    if drift < OUTWARD_DRIFT:
        return FLAT_OUT
    own.tactic = tactics.LIFTING
    return view.speed - LIFT * drift


@kernel
def _understeer_cap(view: Readings, memory: Memory, wanted_yaw: float) -> float:
    ars = memory.ars
    falls_short = view.yaw_rate * wanted_yaw < UNDERSTEER_SHORTFALL * wanted_yaw**2
    if falls_short and abs(wanted_yaw - view.yaw_rate) > YAW_SLACK and view.speed > ROLLING:
        ars.understeer_time += view.step
    else:
        ars.understeer_time = 0.0
    if not ars.understeer_relief or ars.understeer_time < UNDERSTEER_PATIENCE:
        return 1.0
    memory.racer.tactic = tactics.UNDERSTEERING
    return max(0.0, 1 - ars.understeer_time / UNDERSTEER_CUT)


@kernel
def _slide_cap(view: Readings, memory: Memory) -> float:
    excess = abs(_excess_slide(view, memory.ars))
    if excess:
        memory.racer.tactic = tactics.SLIDING
    return max(0.0, 1 - excess / (WORST_SLIDE - ALLOWED_SLIDE))


@kernel
def _excess_slide(view: Readings, ars: ArsMemory) -> float:
    slide = rear_slide(view, view.car) if ars.slide_control else 0.0
    return slide - clamp(slide, ALLOWED_SLIDE * slip_breadth(view.looseness) * softness(view.car))


@kernel
def _steer(view: Readings, memory: Memory, curvature: float) -> float:
    car, grip = view.car, grip_limit(view, view.car)
    if not view.dynamic or view.speed < ROLLING:
        return atan2(car.wheelbase * curvature, 1.0) / car.steer_lock
    wanted_yaw = clamp(curvature * view.speed, grip / view.speed)
    angle = atan2(car.wheelbase * wanted_yaw, view.speed)
    angle += LOOSE_STEER * view.looseness * wanted_yaw * view.speed / grip
    excess = view.yaw_rate - wanted_yaw
    if excess * view.yaw_rate <= 0:
        angle -= STEER_FIRMING * excess / grip
    elif memory.ars.countersteer:
        angle -= COUNTERSTEER * excess / grip
        if abs(excess) > 4 * YAW_SLACK:
            memory.racer.tactic = tactics.COUNTERSTEERING
    return within_front_grip(view, car, angle + SLIDE_STEER * _excess_slide(view, memory.ars))


@kernel
def _turn_round(view: Readings, own: racer.Racer, orders: Orders) -> None:
    """In reverse, with the steering inverted, the nose swings back to the track's direction."""
    own.tactic = tactics.TURNING_ROUND
    orders.steer, orders.gear = -math.copysign(1.0, view.angle), -1
    if -TURNING_SPEED <= view.speed <= 1:
        orders.throttle = TURNING_THROTTLE
    else:
        orders.brake = 1.0


@dataclass(frozen=True)
class Ars(BuiltIn):
    behaviors: Behaviors = Behaviors()

    name, manner = "ars", "brakes later each lap"
    drive = drive
    decision_steps = 2

    @staticmethod
    def plan(track: Track, car: Car, physics: Physics) -> Lines:
        lines = plan_lines(track, car, ROAD_SHARE[physics])
        lines["corner"] = braking.number_corners(lines, car, CONFIDENCE["kinematic"])
        return lines

    def prepare(self, memory: Memory, car: Car, physics: Physics, rng: np.random.Generator) -> None:
        confidence = GripUse(CONFIDENCE[physics], braking.FIRST_BRAKING).less(self.margin)
        racer.prepare(memory.racer, car, confidence, confidence)
        memory.racer.pace.learns_braking = True
        memory.racer.pace.boldness[:] = braking.FIRST_BRAKING
        for name, is_on in vars(self.behaviors).items():
            setattr(memory.ars, name, is_on)

"""The quickest built-in driver: the racing line, at the limit of the car."""

import math

import numpy as np

from racesim.drivers.built_in import BuiltIn, Plan
from racesim.drivers.memory import Memory
from racesim.drivers.readings import Readings
from racesim.drivers.skills import racer
from racesim.drivers.skills.lanes import Lines, line_at, plan_lines, point_at
from racesim.drivers.skills.pace import SPEED_RESPONSE, GripUse
from racesim.drivers.skills.steering import course
from racesim.rules.records import Orders
from racesim.sim.car import Car
from racesim.sim.compiled import kernel
from racesim.sim.maths import clamp
from racesim.sim.state import Physics
from racesim.track.model import Track

GRIP_USE = {"kinematic": GripUse(0.985, 0.98), "dynamic": GripUse(0.90, 0.80)}
SIDE_GRIP_USE = {"kinematic": GripUse(0.96, 0.95), "dynamic": GripUse(0.87, 0.78)}
PREVIEW, SLIPPING_PREVIEW = 0.02, 0.12  # s that the car takes to answer the wheel, by physics
SETTLING, SETTLING_TIME = 4.0, 0.35  # m, and s of travel, in which to return to the line
DAMPING = 1.8
STEEPEST_RETURN = 0.5  # rad to the line


@kernel
def drive(view: Readings, plan: Plan, memory: Memory, orders: Orders) -> None:
    own, lines = memory.racer, plan.lines
    if not racer.use_skills(view, lines, own, orders, racer.is_lost(view, own)):
        allowed = racer.planned_speed(view, own, SPEED_RESPONSE * abs(view.speed))
        racer.control(view, own, orders, _curvature(view, lines, own), min(own.limit, allowed))


@kernel
def _curvature(view: Readings, lines: Lines, own: racer.Racer) -> float:
    """The line's own, and a correction for what is left of the error."""
    track, place, speed = view.track, view.distance, abs(view.speed)
    settling = SETTLING + SETTLING_TIME * speed
    preview = SLIPPING_PREVIEW if view.dynamic else PREVIEW
    here = line_at(lines, track, own.lane, place)
    soon = line_at(lines, track, own.lane, place + preview * speed)
    settled = line_at(lines, track, own.lane, place + settling)
    own.target = point_at(lines, track, place + settling, settled.offset)

    return_angle = clamp((here.offset - view.offset) / settling / DAMPING, STEEPEST_RETURN)
    misdirection = view.angle + here.slant + return_angle - course(view)
    return soon.curvature + DAMPING * math.sin(misdirection) / settling


class Ace(BuiltIn):
    name = "ace"
    drive = drive

    @staticmethod
    def plan(track: Track, car: Car) -> Lines:
        return plan_lines(track, car.width, road_share=1.0)

    def prepare(self, memory: Memory, car: Car, physics: Physics, rng: np.random.Generator) -> None:
        own, beside = (each[physics].less(self.margin) for each in (GRIP_USE, SIDE_GRIP_USE))
        racer.prepare(memory.racer, car, own, beside)

"""A robot after the TORCS tutorial's: it knows its way as a ring of straights and turns."""

import numpy as np

from racesim.drivers.built_in.base import BuiltIn, Plan
from racesim.drivers.built_in.memory import Memory
from racesim.drivers.built_in.skills import racer
from racesim.drivers.built_in.skills.lanes import LANES, Lines, plan_lines
from racesim.drivers.built_in.skills.pace import SPEED_RESPONSE, GripUse
from racesim.drivers.readings import Readings
from racesim.jit.compiled import kernel, part
from racesim.jit.records import Array
from racesim.options import Physics
from racesim.rules.records import Orders
from racesim.sim.car import RPM, Car
from racesim.sim.state import Spec
from racesim.track.geometry import Floats, from_xy
from racesim.track.model import Track
from racesim.track.segments import fit_turns

GRIP_USE = {"kinematic": GripUse(0.89, 0.85), "dynamic": GripUse(0.82, 0.74)}
LOOK_AHEAD, LOOK_AHEAD_TIME = 4.0, 0.25  # m, and s of travel
UPSHIFT = 0.95  # share of a gear's top speed
DOWNSHIFT_MARGIN = 4.0  # m/s


@part
def drive(view: Readings, plan: Plan, memory: Memory, orders: Orders) -> None:
    own, lines = memory.racer, plan.lines
    if not racer.use_skills(view, lines, own, orders, racer.is_lost(view, own)):
        _pursue_lane(view, lines, own, orders)
        orders.gear = _gear(view)


@kernel
def _pursue_lane(view: Readings, lines: Lines, own: racer.Racer, orders: Orders) -> None:
    curvature = racer.aim(view, lines, own, LOOK_AHEAD + LOOK_AHEAD_TIME * abs(view.speed))
    here = racer.planned_speed(view, own, 0.0)
    soon = racer.planned_speed(view, own, SPEED_RESPONSE * abs(view.speed))
    racer.control(view, own, orders, curvature, min(here, soon))


@kernel
def _gear(view: Readings) -> int:
    gear = max(1, view.gear)
    if gear < view.car.top_gear and view.speed > _shift_speed(view.car, gear):
        return gear + 1
    if gear > 1 and view.speed + DOWNSHIFT_MARGIN < _shift_speed(view.car, gear - 1):
        return gear - 1
    return gear


@kernel
def _shift_speed(car: Spec, gear: int) -> float:
    return UPSHIFT * car.redline_rpm * RPM / car.gearing[gear + 1]


class Torcs(BuiltIn):
    """Corner speeds from the segments' radii, braking distances, and look-ahead steering."""

    name, manner = "torcs", "steady"
    drive = drive
    decision_steps = 3

    @staticmethod
    def plan(track: Track, car: Car, physics: Physics) -> Lines:
        lines = plan_lines(track, car, road_share=1.0)
        for lane in LANES:
            lines[lane]["bend"] = _segment_curvature(track, lines[lane])
        return lines

    def prepare(self, memory: Memory, car: Car, physics: Physics, rng: np.random.Generator) -> None:
        grip_use = GRIP_USE[physics].less(self.margin)
        racer.prepare(memory.racer, car, grip_use, grip_use)


def _segment_curvature(track: Track, line: Array) -> Floats:
    """One over the radius of the segment that each sample of a line lies in."""
    points = from_xy(track.offset_line(line["offset"]))
    knots, turns = fit_turns(points, track.spacing)
    return np.repeat(abs(turns) / np.add.reduceat(line["step"], knots[:-1]), np.diff(knots))

"""A car that is there to be passed: it drives a given line at given speeds."""

import math
from dataclasses import dataclass

import numpy as np

from racesim.drivers.built_in.base import BuiltIn, Plan
from racesim.drivers.built_in.memory import Memory
from racesim.drivers.built_in.skills import pace
from racesim.drivers.built_in.skills.handling import split_pedal, steer_for
from racesim.drivers.built_in.skills.lanes import Lines, plain_lines, point_at, sample_at
from racesim.drivers.built_in.skills.steering import pursue
from racesim.drivers.readings import Readings
from racesim.jit.compiled import kernel, part
from racesim.options import Physics
from racesim.rules.records import Orders
from racesim.sim.car import Car
from racesim.track.model import Track

LOOK_AHEAD, LOOK_AHEAD_TIME = 4.0, 0.25  # m, and s of travel
FOLLOWING_GAP, SIDE_GAP = 2.0, 0.5  # m that it keeps from a car in its way
BRAKING = 3.0  # m/s² with which it counts on slowing for one


@part
def drive(view: Readings, plan: Plan, memory: Memory, orders: Orders) -> None:
    samples = view.track.samples
    offsets, speeds = plan.genes[:samples], plan.genes[samples:]
    place = view.distance + LOOK_AHEAD + LOOK_AHEAD_TIME * abs(view.speed)
    target = point_at(plan.lines, view.track, place, offsets[sample_at(view.track, place)[0]])
    curvature = pursue(view, target)
    soon = sample_at(view.track, view.distance + pace.SPEED_RESPONSE * view.speed)[0]
    pedal = pace.pedal_for(view, memory.racer.pace, min(speeds[soon], _free_speed(view)), curvature)
    orders.throttle, orders.brake = split_pedal(view, view.car, pedal, view.dynamic)
    orders.steer = steer_for(view, view.car, curvature, view.dynamic)


@kernel
def _free_speed(view: Readings) -> float:
    """The most that runs into no one."""
    limit = math.inf
    for index in range(view.ahead_count):
        rival = view.rivals[index]
        if abs(rival.offset - view.offset) < rival.car_width + SIDE_GAP:
            room = rival.gap - rival.car_length - FOLLOWING_GAP
            limit = min(limit, math.sqrt(max(0.0, rival.speed**2 + 2 * BRAKING * room)))
    return limit


@dataclass(frozen=True, kw_only=True)
class PaceCar(BuiltIn):
    """It neither defends nor makes room."""

    offsets: tuple[float, ...]
    """At each of the track's samples, at full size; and so are the speeds."""
    speeds: tuple[float, ...]

    name = "pace car"
    drive = drive

    @staticmethod
    def plan(track: Track, car: Car, physics: Physics) -> Lines:
        return plain_lines(track, car)

    def prepare(self, memory: Memory, car: Car, physics: Physics, rng: np.random.Generator) -> None:
        pace.prepare(memory.racer.pace, car, pace.GripUse(1.0, 1.0), pace.GripUse(1.0, 1.0))

    @property
    def genes(self) -> list[float]:
        return [*self.offsets, *self.speeds]

    @property
    def ray_angles(self) -> tuple[float, ...]:
        return ()

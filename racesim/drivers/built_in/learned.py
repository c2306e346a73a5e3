"""A network trained by reinforcement learning: `examples/train_learned.py` made its weights.

It makes every move itself. The shared skills drive only in the pits, and out of a standstill.
To leave some grip unused, it is shown the speeds at which it would need all of it.
"""

import math
from functools import cache

import numpy as np

from racesim.drivers.built_in.base import BuiltIn, Plan
from racesim.drivers.built_in.memory import LEARNED_SENSES, LearnedMemory, Memory
from racesim.drivers.built_in.network import run_layer
from racesim.drivers.built_in.skills import pitting, racer
from racesim.drivers.built_in.skills.handling import split_pedal, steer_for
from racesim.drivers.built_in.skills.lanes import Lines, lane_under, plan_lines
from racesim.drivers.built_in.skills.pace import GripUse
from racesim.drivers.built_in.skills.recovery import STALLED, recover
from racesim.drivers.built_in.skills.tactics import RACING, TACTICS
from racesim.drivers.built_in.torcs import pursue_lane
from racesim.drivers.interface import Sketch
from racesim.drivers.policies.actions import tightest_curve
from racesim.drivers.policies.observation import (
    write_lookahead,
    write_observation,
    write_rivals,
    write_traction,
)
from racesim.drivers.readings import Readings
from racesim.drivers.view import View
from racesim.jit.compiled import kernel, part
from racesim.options import Physics
from racesim.rules.records import Orders
from racesim.sim.car import Car
from racesim.sim.maths import clamp
from racesim.sim.state import STEP
from racesim.support.files import ASSETS
from racesim.track.geometry import Floats
from racesim.track.model import Track

# Stored weights rely on these, which are as in the training.
ACTION_TIME, RAYS = 5 * STEP, LEARNED_SENSES.rays
SPEED, SIDE_SPEED, YAW_RATE = range(RAYS, RAYS + 3)  # places in an observation
FIRST_POINT, FIRST_RIVAL, _, FIRST_TRACTION, _ = LEARNED_SENSES.bounds
PARTS = ("mean", "scale", "first", "first_bias", "second", "second_bias", "last", "last_bias")

GRIP_USE = {"kinematic": GripUse(0.97, 0.95), "dynamic": GripUse(0.9, 0.82)}  # for the skills
CLOSE_AHEAD, UNDER_WAY = 15.0, 7.0  # m to a car that it stands behind; m/s until which they drive


@part
def drive(view: Readings, plan: Plan, memory: Memory, orders: Orders) -> None:
    skills, own = memory.racer, memory.learned
    is_blocked = view.ahead_count > 0 and view.rivals[0].gap < CLOSE_AHEAD
    own.is_pulling_away |= is_blocked and abs(view.speed) < STALLED
    own.is_pulling_away &= view.speed < UNDER_WAY
    if own.is_pulling_away or _needs_skills(view, skills):
        own.next_decision = view.time
        if not racer.use_skills(view, plan.lines, skills, orders, racer.is_lost(view, skills)):
            pursue_lane(view, plan.lines, skills, orders)
        return
    skills.has_lane, skills.is_careful, skills.tactic = True, False, RACING
    skills.lane = lane_under(view, plan.lines)  # from which they would take over
    pitting.update(view, skills.stop)
    if recover(view, plan.lines, skills.recovery, orders, False, False) or view.time < 0:
        return
    if view.time > own.next_decision - view.step / 2:
        own.next_decision = view.time + max(1, round(ACTION_TIME / view.step)) * view.step
        _decide(view, plan, own)
    curvature = own.steer * tightest_curve(view, view.car, 1 - own.margin)
    orders.throttle, orders.brake = split_pedal(view, view.car, own.pedal, view.dynamic)
    orders.steer = steer_for(view, view.car, curvature, view.dynamic)
    racer.hold_gear(view, orders)


@kernel
def _needs_skills(view: Readings, skills: racer.Racer) -> bool:
    """Into the pits and out again; and round a car that it has stood behind."""
    is_pitting = skills.stop.phase != RACING and racer.is_near_pits(view, skills)
    return is_pitting or skills.detour.has_wheel


@kernel
def _decide(view: Readings, plan: Plan, own: LearnedMemory) -> None:
    share = 1 - own.margin
    _observe(view, plan, own.inputs, 1 / math.sqrt(share))
    _think(plan.genes[len(plan.genes) // 2 * view.dynamic :], own)
    own.steer, pedal = clamp(own.outputs[0], 1.0), clamp(own.outputs[1], 1.0)
    own.pedal = share * pedal


@kernel
def _observe(view: Readings, plan: Plan, inputs: Floats, haste: float) -> None:
    """`haste` multiplies the car's own speeds, and so the root of its turning radius."""
    spacing = view.track.spacing
    write_observation(view, view.rays[:RAYS], view.rays[:0], inputs)
    write_lookahead(view, plan.lines, spacing, inputs[FIRST_POINT:FIRST_RIVAL])
    write_rivals(view, view.rivals[: view.rival_count], inputs[FIRST_RIVAL:FIRST_TRACTION])
    write_traction(view, view.car, plan.lines, spacing, inputs[FIRST_TRACTION:])
    for index in (SPEED, SIDE_SPEED, YAW_RATE, FIRST_TRACTION):
        inputs[index] = clamp(haste * inputs[index], 1.0)


@kernel
def _think(weights: Floats, own: LearnedMemory) -> None:
    count = len(own.inputs)
    for index in range(count):
        own.inputs[index] = (own.inputs[index] - weights[index]) * weights[count + index]
    used = 2 * count
    used += _layer(weights[used:], own.inputs, own.first_layer, 0.0)
    used += _layer(weights[used:], own.first_layer, own.second_layer, 0.0)
    _layer(weights[used:], own.second_layer, own.outputs, -math.inf)


@kernel
def _layer(weights: Floats, inputs: Floats, outputs: Floats, least: float) -> int:
    """The weights are by input and output, and then the biases. Returns how many they are."""
    size = len(outputs)
    run_layer(weights, size, inputs, outputs)
    for output in range(size):
        outputs[output] = max(least, outputs[output] + weights[len(inputs) * size + output])
    return (len(inputs) + 1) * size


@cache
def _weights() -> list[float]:
    """Those of the network for kinematic physics, and then those for dynamic."""
    parts = []
    for name in ("learned.npz", "learned-dynamic.npz"):
        with np.load(ASSETS / "brains" / name) as stored:
            parts += [stored[part].ravel() for part in PARTS]
    return np.concatenate(parts).tolist()


class Learned(BuiltIn):
    name = "learned"
    drive = drive

    @property
    def genes(self) -> list[float]:
        return _weights()

    @property
    def ray_angles(self) -> tuple[float, ...]:
        return tuple(LEARNED_SENSES.ray_angles.tolist())

    @staticmethod
    def plan(track: Track, car: Car, physics: Physics) -> Lines:
        return plan_lines(track, car, road_share=1.0)

    def prepare(self, memory: Memory, car: Car, physics: Physics, rng: np.random.Generator) -> None:
        grip_use = GRIP_USE[physics].less(self.margin)
        racer.prepare(memory.racer, car, grip_use, grip_use)
        memory.learned.margin = self.margin

    def sketch(self, view: View, lines: Lines, memory: Memory) -> Sketch:
        return Sketch(TACTICS[memory.racer.tactic])

"""A network trained by reinforcement learning: `examples/train_learned.py` made its weights.

It is shown `ace`'s line and the speeds that it allows, and makes every move itself. In the pits,
and out of a standstill, it drives as `ace` does.
"""

import math
from functools import cache

import numpy as np

from racesim.drivers.built_in.ace import driver as ace
from racesim.drivers.built_in.base import Plan
from racesim.drivers.built_in.learned.inputs import observe
from racesim.drivers.built_in.memory import LearnedMemory, Memory
from racesim.drivers.built_in.network import run_layer
from racesim.drivers.built_in.skills import pace, pitting, racer
from racesim.drivers.built_in.skills.detour import FREE_SPEED
from racesim.drivers.built_in.skills.handling import split_pedal, steer_for
from racesim.drivers.built_in.skills.lanes import Lines, lane_under
from racesim.drivers.built_in.skills.recovery import STALLED, recover
from racesim.drivers.built_in.skills.tactics import RACING, TACTICS
from racesim.drivers.interface import Sketch
from racesim.drivers.policies.actions import tightest_curve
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

ACTION_TIME = 5 * STEP  # as in the training
PARTS = ("mean", "scale", "first", "first_bias", "second", "second_bias", "last", "last_bias")
CLOSE_AHEAD, UNDER_WAY = 15.0, 7.0  # m to a car that it stands behind; m/s until which skills drive


@part
def drive(view: Readings, plan: Plan, memory: Memory, orders: Orders) -> None:
    skills, own = memory.racer, memory.learned
    is_blocked = view.ahead_count > 0 and view.rivals[0].gap < CLOSE_AHEAD
    own.is_pulling_away |= is_blocked and abs(view.speed) < STALLED
    own.is_pulling_away &= view.speed < UNDER_WAY
    own.free_at = view.time if view.speed > FREE_SPEED else own.free_at
    if own.is_pulling_away or _needs_skills(view, skills):
        own.next_decision, had_wheel = view.time, skills.detour.has_wheel
        ace.drive(view, plan, memory, orders)
        if own.is_pulling_away and not had_wheel:
            skills.detour.held_since = own.free_at  # the network has waited too
        return
    skills.has_lane, skills.is_careful, skills.tactic = True, False, RACING
    skills.lane = lane_under(view, plan.lines)  # from which they would take over
    pitting.update(view, skills.stop)
    if recover(view, plan.lines, skills.recovery, orders, False, False) or view.time < 0:
        return
    if view.time > own.next_decision - view.step / 2:
        own.next_decision = view.time + max(1, round(ACTION_TIME / view.step)) * view.step
        _decide(view, plan, skills, own)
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
def _decide(view: Readings, plan: Plan, skills: racer.Racer, own: LearnedMemory) -> None:
    share = 1 - own.margin
    pace.look_ahead(view, plan.lines, skills.pace, skills.stop.trends.fading)
    observe(view, plan.lines, skills.pace, share, own.inputs)
    _think(plan.genes[len(plan.genes) // 2 * view.dynamic :], own)
    own.steer, own.pedal = clamp(own.outputs[0], 1.0), share * clamp(own.outputs[1], 1.0)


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


class Learned(ace.Ace):
    name, manner = "learned", ""
    drive = drive
    decision_steps = 1

    @property
    def genes(self) -> list[float]:
        return _weights()

    @property
    def ray_angles(self) -> tuple[float, ...]:
        return ()

    def prepare(self, memory: Memory, car: Car, physics: Physics, rng: np.random.Generator) -> None:
        super().prepare(memory, car, physics, rng)
        memory.learned.margin = self.margin

    def sketch(self, view: View, lines: Lines, memory: Memory) -> Sketch:
        return Sketch(TACTICS[memory.racer.tactic])

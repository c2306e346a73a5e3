"""A network trained by reinforcement learning: `examples/train_self_play.py` made its weights.

It learned in a dry `gt` under kinematic physics. With other grip, it is shown the speeds at which
that car would be as near its limit.
"""

import math
from functools import cache

import numpy as np

from racesim.drivers.brains.driver import (
    FOLLOWING_GAIN,
    PIT_GRIP_USE,
    leaves_it_to_skills,
    most_pedal,
    speed_by_map,
)
from racesim.drivers.built_in import BuiltIn, Plan
from racesim.drivers.interface import Sketch
from racesim.drivers.memory import LEARNED_LOOKAHEAD, LEARNED_RAYS, LearnedMemory, Memory
from racesim.drivers.policies import observation
from racesim.drivers.policies.observation import (
    MOTIONS,
    write_lookahead,
    write_observation,
    write_rivals,
)
from racesim.drivers.readings import Readings
from racesim.drivers.skills import racer
from racesim.drivers.skills.handling import grip_limit, split_pedal, steer_for
from racesim.drivers.skills.lanes import Lines, plain_lines
from racesim.drivers.skills.tactics import RACING, TACTICS
from racesim.drivers.view import View
from racesim.jit.compiled import kernel, part
from racesim.options import Physics
from racesim.rules.records import Orders
from racesim.sim.body import total_mass
from racesim.sim.car import Car, load_car
from racesim.sim.maths import clamp
from racesim.sim.state import GRAVITY, STEP
from racesim.support.files import ASSETS
from racesim.track.geometry import Floats
from racesim.track.model import Track

# Stored weights rely on these, which are as in the training.
ACTION_REPEAT, WIDEST_INPUT = 5, 10.0
USEFUL_STEERING = (0.009, 0.012)
PARTS = ("mean", "scale", "first", "first_bias", "second", "second_bias", "last", "last_bias")

SLIPPING_MARGIN = 0.3  # share of the grip that it leaves unused where tires can slip
OTHER_CAR_MARGIN = 0.06  # and in any class but its own
WET_MARGIN = 0.1  # and on a soaked road
CRAWL = 6.0  # m/s
SPEED_KEPT = 0.9  # share of its speed that it expects the road just ahead to allow


@part
def drive(view: Readings, plan: Plan, memory: Memory, orders: Orders) -> None:
    skills, own = memory.racer, memory.learned
    if leaves_it_to_skills(view, plan.lines, skills, orders) or view.time < 0:
        return
    if round(view.time / view.step) % max(1, round(ACTION_REPEAT * STEP / view.step)) == 0:
        _decide(view, plan, own)
    curvature, skills.tactic = math.tan(own.steer * own.steer_lock) / own.wheelbase, RACING
    curvature = _avoid_contact(view, plan.lines, skills, curvature)
    skills.limit = min(skills.limit, speed_by_map(view, plan.lines, skills))
    # So near the edge of a narrow road as it never was in training, it may stop for good.
    pedal = (
        own.pedal if view.track.is_plain else max(own.pedal, FOLLOWING_GAIN * (CRAWL - view.speed))
    )
    pedal = min(pedal, most_pedal(view, skills, curvature))
    orders.throttle, orders.brake = split_pedal(view, view.car, pedal, view.dynamic)
    orders.steer = steer_for(view, view.car, curvature, view.dynamic)


@kernel
def _avoid_contact(view: Readings, lines: Lines, skills: racer.Racer, curvature: float) -> float:
    """The network chooses its moves, and the shared skills stop one that would end in a crash."""
    gap, side = math.inf, 0.0
    for index in range(view.rival_count):
        rival = view.rivals[index]
        if 0 < rival.gap < gap:
            gap, side = rival.gap, math.copysign(1.0, view.offset - rival.offset)
    skills.slowest = SPEED_KEPT * view.speed
    skills.limit = racer.follow(view, lines[:0], skills, side)
    skills.left_room, skills.right_room = view.width / 2 - view.offset, view.width / 2 + view.offset
    return racer.keep_clear(view, skills, curvature)


@kernel
def _decide(view: Readings, plan: Plan, own: LearnedMemory) -> None:
    familiar_load = GRAVITY + own.pressing * view.speed**2
    grip = (1 - own.margin) * min(grip_limit(view, view.car), view.grip * familiar_load)
    share = min(1.0, (1 - WET_MARGIN * view.wetness) * grip / (own.grip * familiar_load))
    _observe(view, plan, own, 1 / math.sqrt(share))
    speed = max(0.01, own.inputs[LEARNED_RAYS])
    _think(plan.genes, own)
    useful = min(1.0, USEFUL_STEERING[0] / speed**2 + USEFUL_STEERING[1])
    own.steer, pedal = useful * clamp(own.outputs[0], 1.0), share * clamp(own.outputs[1], 1.0)
    brakes = own.braking * total_mass(view, view.car) / view.car.brake_force
    own.pedal = pedal if pedal > 0 else pedal * brakes


@kernel
def _observe(view: Readings, plan: Plan, own: LearnedMemory, haste: float) -> None:
    """`haste` multiplies the car's own speeds."""
    inputs, first_point = own.inputs, LEARNED_RAYS + MOTIONS
    write_observation(view, view.rays[:LEARNED_RAYS], view.rays[:0], inputs)
    for motion in range(3):
        inputs[LEARNED_RAYS + motion] *= haste
    inputs[LEARNED_RAYS + 3] = own.steer
    first_rival = first_point + 2 * LEARNED_LOOKAHEAD
    write_lookahead(view, plan.lines, view.track.spacing, inputs[first_point:first_rival])
    write_rivals(view, view.rivals[: view.rival_count], inputs[first_rival:])


@kernel
def _think(weights: Floats, own: LearnedMemory) -> None:
    count = len(own.inputs)
    for index in range(count):
        normalized = (own.inputs[index] - weights[index]) * weights[count + index]
        own.inputs[index] = clamp(normalized, WIDEST_INPUT)
    used = 2 * count
    used += _layer(weights[used:], own.inputs, own.first_layer, 0.0)
    used += _layer(weights[used:], own.first_layer, own.second_layer, 0.0)
    _layer(weights[used:], own.second_layer, own.outputs, -math.inf)


@kernel
def _layer(weights: Floats, inputs: Floats, outputs: Floats, least: float) -> int:
    """The weights are by input and output, and then the biases. Returns how many they are."""
    size = len(outputs)
    outputs.fill(0.0)
    for index in range(len(inputs)):
        value, row = inputs[index], weights[index * size :]
        for output in range(np.uint64(size if value else 0)):
            outputs[output] += value * row[output]
    for output in range(size):
        outputs[output] = max(least, outputs[output] + weights[len(inputs) * size + output])
    return (len(inputs) + 1) * size


@cache
def _weights() -> list[float]:
    with np.load(ASSETS / "brains" / "learned.npz") as stored:
        return np.concatenate([stored[part].ravel() for part in PARTS]).tolist()


class Learned(BuiltIn):
    name = "learned"
    drive = drive

    @property
    def genes(self) -> list[float]:
        return _weights()

    @property
    def ray_angles(self) -> tuple[float, ...]:
        return tuple(observation.ray_angles(LEARNED_RAYS).tolist())

    @staticmethod
    def plan(track: Track, car: Car, physics: Physics) -> Lines:
        return plain_lines(track, car)

    def prepare(self, memory: Memory, car: Car, physics: Physics, rng: np.random.Generator) -> None:
        racer.prepare(memory.racer, car, PIT_GRIP_USE, PIT_GRIP_USE)
        own, familiar = memory.learned, load_car("gt")
        mass = familiar.laden_mass(familiar.tank)
        own.grip, own.pressing = familiar.grip, familiar.downforce / mass
        own.braking = familiar.brake_force / mass
        own.wheelbase, own.steer_lock = familiar.wheelbase, familiar.steer_lock
        margins = (
            self.margin,
            SLIPPING_MARGIN * (physics == "dynamic"),
            OTHER_CAR_MARGIN * (car.name != familiar.name),
        )
        own.margin = 1 - math.prod(1 - each for each in margins)

    def sketch(self, view: View, lines: Lines, memory: Memory) -> Sketch:
        return Sketch(TACTICS[memory.racer.tactic])

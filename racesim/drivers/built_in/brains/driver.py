"""A brain behind the wheel, with the skills that it lacks: other cars, recovery and pit stops.

Alone on a plain road with fuel enough, the skills change nothing.
"""

from dataclasses import dataclass, field
from functools import cache

import numpy as np

from racesim.drivers.built_in.base import BuiltIn, Plan
from racesim.drivers.built_in.brains import narrowing, neural
from racesim.drivers.built_in.brains.brain import Brain, decide, load_brain
from racesim.drivers.built_in.brains.sensor import TUNED_GENES
from racesim.drivers.built_in.memory import MOST_NEURONS, BrainMemory, Memory
from racesim.drivers.built_in.skills import pace, racecraft, racer
from racesim.drivers.built_in.skills.handling import split_pedal, steer_for
from racesim.drivers.built_in.skills.lanes import Lines, lane_under, plain_lines
from racesim.drivers.built_in.skills.recovery import ASKEW
from racesim.drivers.built_in.skills.tactics import RACING, TACTICS
from racesim.drivers.interface import Sketch
from racesim.drivers.readings import Readings
from racesim.drivers.view import View
from racesim.jit.compiled import kernel, part
from racesim.options import Physics
from racesim.rules.records import Orders
from racesim.sim.car import Car
from racesim.support.files import ASSETS
from racesim.track.geometry import Floats
from racesim.track.model import Track

FOLLOWING_GAIN = 1.17  # pedal for each m/s from the speed that other cars allow
BACKING_OUT_STEP = 0.4  # m/s under its speed: to back out of a move, it brakes only so hard
CROWDED_MARGIN = 0.12  # share of the grip left unused while another car keeps it off its line
STRONG_PEDAL = 0.5  # any less, and a network has a corner in mind
SENSOR_RAYS = 19  # bunched toward the nose, like a network's
SLIPPING_MARGIN = 0.1  # share of the grip that `sensor` leaves unused where tires can slip
PIT_GRIP_USE = pace.GripUse(0.6, 0.5)
DARING, SLIPPING_DARING = 1.35, 1.33  # times the speeds of that grip, on a track that is not plain


@part
def drive(view: Readings, plan: Plan, memory: Memory, orders: Orders) -> None:
    own = memory.racer
    if racer.takes_wheel(view, plan.lines, own, orders, is_lost(view, own)):
        return
    _race_the_others(view, plan, own, memory.brain)
    own.limit = min(own.limit, speed_by_map(view, plan.lines, own))
    if view.time >= 0:  # so that it starts as it did in training
        curvature, pedal = _think(view, plan, memory.brain, own.choice.side)
        curvature = racer.keep_clear(view, own, curvature)
        pedal = min(pedal, most_pedal(view, own, curvature))
        orders.throttle, orders.brake = split_pedal(view, view.car, pedal, view.dynamic)
        orders.steer = steer_for(view, view.car, curvature, view.dynamic)


@kernel
def is_lost(view: Readings, own: racer.Racer) -> bool:
    """Off the road, rays show nothing."""
    return abs(view.angle) > ASKEW or not (view.on_road or racer.may_leave_road(own))


@kernel
def _race_the_others(view: Readings, plan: Plan, own: racer.Racer, brain: BrainMemory) -> None:
    """With the skills of the drivers that have a map, but going by the rays."""
    if view.rival_count == 0:
        own.limit, own.tactic, own.choice.side = pace.FLAT_OUT, RACING, 0
        return
    own.left_room = view.rays[brain.narrowing.leftmost]
    own.right_room = view.rays[brain.narrowing.rightmost]
    if own.is_glancing:
        outlook = narrowing.outlook(view, plan.fan)
        own.slowest = outlook.slowest
        racecraft.choose_side(view, own.choice, outlook)
    following = racer.follow(view, plan.lines[:0], own, float(own.choice.side))
    own.limit = min(following, max(own.choice.most_speed, view.speed - BACKING_OUT_STEP))
    own.tactic = own.choice.tactic


@kernel
def _think(view: Readings, plan: Plan, brain: BrainMemory, side: int) -> tuple[float, float]:
    is_narrowed = narrowing.keep_to(view, brain.narrowing, side)
    margin = max(brain.margin, CROWDED_MARGIN) if is_narrowed else brain.margin
    curvature, pedal = _decide(view, plan, brain, margin, view.rays)
    # A network brakes so late that it needs the whole road for a corner.
    if is_narrowed and (pedal > STRONG_PEDAL or not brain.neuron_count):
        # A brain may mistake a narrowed road, or its own place on the whole one, for a corner.
        narrowing.narrow(view, brain.narrowing, plan.fan, brain.narrowed_rays)
        curvature, narrow_pedal = _decide(view, plan, brain, margin, brain.narrowed_rays)
        pedal = max(pedal, narrow_pedal)
    return curvature, pedal


@kernel
def _decide(
    view: Readings, plan: Plan, brain: BrainMemory, margin: float, rays: Floats
) -> tuple[float, float]:
    rays, neurons = rays[: len(plan.fan)], brain.neurons[: brain.neuron_count]
    return decide(view, view.car, view.dynamic, margin, plan.genes, plan.fan, rays, neurons)


@kernel
def most_pedal(view: Readings, own: racer.Racer, curvature: float) -> float:
    """For its limit; and on a road that is not plain, for the grip that a curve leaves over."""
    pedal = FOLLOWING_GAIN * (own.limit - view.speed)
    if view.track.is_plain:
        return pedal
    return min(pedal, pace.pedal_for(view, own.pace, pace.FLAT_OUT, curvature))


@kernel
def speed_by_map(view: Readings, lines: Lines, own: racer.Racer) -> float:
    """The most for what rays do not show: the pits, a slippery stretch, and what a slip costs."""
    if own.stop.phase == RACING and view.track.is_plain:
        return pace.FLAT_OUT
    own.has_lane, own.lane = True, lane_under(view, lines)
    pace.look_ahead(view, lines, own.pace, own.stop.trends.fading)
    if own.stop.phase == RACING:
        ahead = pace.SPEED_RESPONSE * abs(view.speed)
        daring = SLIPPING_DARING if view.dynamic else DARING
        return daring * pace.speed_ahead(view, own.pace, 0.0, ahead)
    own.tactic = own.stop.phase
    return racer.approach_speed(view, own)


@dataclass(frozen=True, eq=False)
class BrainDriver(BuiltIn):
    brain: Brain = field(kw_only=True)
    label: str = field(default="", kw_only=True)

    drive = drive
    drives_by_map = False

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.label

    @property
    def genes(self) -> list[float]:
        return self.brain.figures_for(np.array(self.brain.genes)).tolist()

    @property
    def ray_angles(self) -> tuple[float, ...]:
        return tuple(self.brain.ray_angles)

    @staticmethod
    def plan(track: Track, car: Car, physics: Physics) -> Lines:
        return plain_lines(track, car)

    def prepare(self, memory: Memory, car: Car, physics: Physics, rng: np.random.Generator) -> None:
        use = PIT_GRIP_USE.less(self.margin)
        racer.prepare(memory.racer, car, use, use)
        narrowing.prepare(memory.brain.narrowing, self.ray_angles)
        memory.brain.margin = self.margin
        if self.brain.kind == "neural":
            count = neural.count_neurons(len(self.ray_angles), len(self.brain.genes))
            memory.brain.neuron_count = min(count, MOST_NEURONS)

    def sketch(self, view: View, lines: Lines, memory: Memory) -> Sketch:
        return Sketch(TACTICS[memory.racer.tactic])


@cache
def _shipped_network() -> Brain:
    return load_brain(ASSETS / "brains" / "neural.json")


@dataclass(frozen=True, eq=False)
class Sensor(BrainDriver):
    name, manner = "sensor", "drives by sight"
    decision_steps = 3
    brain: Brain = field(
        default_factory=lambda: Brain("sensor", neural.ray_angles(SENSOR_RAYS), list(TUNED_GENES))
    )

    def prepare(self, memory: Memory, car: Car, physics: Physics, rng: np.random.Generator) -> None:
        super().prepare(memory, car, physics, rng)
        if physics == "dynamic":
            memory.brain.margin = 1 - (1 - self.margin) * (1 - SLIPPING_MARGIN)


@dataclass(frozen=True, eq=False)
class Neural(BrainDriver):
    name, manner = "neural", "all instinct"
    decision_steps = 3
    brain: Brain = field(default_factory=_shipped_network)

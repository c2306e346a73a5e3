"""What a built-in driver is: it plans in Python, and drives in a kernel."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import numpy as np

from racesim.drivers.built_in.memory import Memory
from racesim.drivers.built_in.skills.lanes import Lines, point_at
from racesim.drivers.built_in.skills.nerves import SHAKY, err
from racesim.drivers.built_in.skills.pitting import path_offset
from racesim.drivers.built_in.skills.tactics import TACTICS
from racesim.drivers.interface import Sketch
from racesim.drivers.readings import Readings
from racesim.drivers.view import View
from racesim.jit.compiled import by_reference, kernel, part_in, through_slot
from racesim.options import Physics
from racesim.rules.records import Orders
from racesim.sim.car import Car
from racesim.sim.road import pack_facts
from racesim.sim.sensors import DEFAULT_RAY_ANGLES
from racesim.sim.state import AUTOMATIC
from racesim.track.geometry import Floats, Points
from racesim.track.model import Track

SKETCH_AHEAD = np.arange(0.0, 160.0, 4.0)  # m
LIFTING_SPEED = 12.0  # m/s: any slower, as in gravel, every driver uses all the throttle


@by_reference
class Plan(NamedTuple):
    """What a driver has worked out, or was born with. Any part may be empty."""

    lines: Lines
    genes: Floats
    fan: Points


Drive = Callable[[Readings, Plan, Memory, Orders], None]


@through_slot
def _call_driver(slot: int, view: Readings, plan: Plan, memory: Memory, orders: Orders) -> None:
    part_in(slot)(view, plan, memory, orders)


@kernel
def take_orders(slot: int, view: Readings, plan: Plan, memory: Memory, orders: Orders) -> None:
    """From the driver in a slot. Orders begin each step as `Controls()` does."""
    orders.steer = orders.throttle = orders.brake = orders.handbrake = 0.0
    orders.gear, orders.pit, orders.has_service = AUTOMATIC, False, True
    _call_driver(slot, view, plan, memory, orders)
    if memory.lift and view.speed > LIFTING_SPEED:
        orders.throttle = min(orders.throttle, 1 - memory.lift)
    if memory.nerves.stage:
        err(view, memory.nerves, orders)


@dataclass(frozen=True)
class BuiltIn(ABC):
    """One object can drive any number of cars, since all that changes is in a `Memory`.

    It is shown every track and car at full size, in planning as in driving.
    """

    margin: float = 0.0
    """A share of the grip that it leaves unused, besides what it always does."""
    lift: float = 0.0
    """A share of the throttle that it leaves unused."""
    off_line: float = field(default=1.0, kw_only=True)
    """Times the usual grip that it plans to use beside its own line."""
    temper: int = field(default=0, kw_only=True)
    """At 1 it takes every chance to pass, and at −1 it is slow to try and never defends."""
    errs_from: float | None = field(default=None, kw_only=True)
    """The share of the race from which it will make one mistake, once it is under pressure."""
    errs_unpressed: bool = field(default=False, kw_only=True)

    name: ClassVar[str]
    manner: ClassVar[str] = ""
    """How a spectator would tell it from the others."""
    drive: ClassVar[Drive]
    """A `@part`. It fills in the orders, and may write to nothing else but its memory."""
    decision_steps: ClassVar[int] = 1
    """From one decision to the next. A driver skips as many steps as cost it no lap time."""
    drives_by_map: ClassVar[bool] = True
    """If not, it is asked for a plan only where it might have to pit or go round something."""

    @staticmethod
    @abstractmethod
    def plan(track: Track, car: Car, physics: Physics) -> Lines:
        """Its lines round a track. They are worked out once for a track and a car, and kept."""

    @abstractmethod
    def prepare(self, memory: Memory, car: Car, physics: Physics, rng: np.random.Generator) -> None:
        """Fill in the memory that it starts a race with."""

    def prepare_manner(self, memory: Memory) -> None:
        """After `prepare`, fill in what any kind of driver may have been given."""
        memory.lift, memory.racer.choice.temper = self.lift, self.temper
        memory.racer.pace.side_cornering *= self.off_line
        memory.racer.pace.side_braking *= self.off_line
        if self.errs_from is not None:
            memory.nerves.stage, memory.nerves.fails_from = SHAKY, self.errs_from
            memory.nerves.fails_unpressed = self.errs_unpressed

    @property
    def genes(self) -> list[float]:
        return []

    @property
    def ray_angles(self) -> tuple[float, ...]:
        """Its kernel gets rays only if it has genes; without, these are for the window to show."""
        return DEFAULT_RAY_ANGLES

    def sketch(self, view: View, lines: Lines, memory: Memory) -> Sketch:
        racer, track = memory.racer, pack_facts(view.track)
        path = [
            point_at(lines, track, place, path_offset(lines, track, racer.lane, racer.stop, place))
            for place in view.distance + SKETCH_AHEAD
        ]
        target = [(float(racer.target.real), float(racer.target.imag))]
        line = [(point.real, point.imag) for point in path]
        return Sketch(TACTICS[racer.tactic], float(racer.target_speed), target, [np.array(line)])

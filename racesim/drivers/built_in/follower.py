"""The first robot of the TORCS tutorial."""

import numpy as np

from racesim.drivers.built_in.base import BuiltIn, Plan
from racesim.drivers.built_in.memory import Memory
from racesim.drivers.built_in.skills.lanes import Lines, plain_lines
from racesim.drivers.interface import Sketch
from racesim.drivers.readings import Readings
from racesim.drivers.view import View
from racesim.jit.compiled import part
from racesim.options import Physics
from racesim.rules.records import Orders
from racesim.sim.car import Car
from racesim.track.model import Track

THROTTLE = 0.3


@part
def drive(view: Readings, plan: Plan, memory: Memory, orders: Orders) -> None:
    orders.steer = (view.angle - view.offset / view.width) / view.car.steer_lock
    orders.throttle, orders.gear = THROTTLE, 1


class Follower(BuiltIn):
    """Steers for the middle of the road, in first gear at 30 % throttle. It never brakes."""

    name = "follower"
    drive = drive
    drives_by_map = False

    @staticmethod
    def plan(track: Track, car: Car, physics: Physics) -> Lines:
        return plain_lines(track, car)

    def prepare(self, memory: Memory, car: Car, physics: Physics, rng: np.random.Generator) -> None:
        """It remembers nothing."""

    def sketch(self, view: View, lines: Lines, memory: Memory) -> Sketch:
        return Sketch()

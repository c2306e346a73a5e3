"""Slow traffic."""

import numpy as np

from racesim.drivers.built_in.memory import Memory
from racesim.drivers.built_in.skills.lanes import RIGHT_LANE
from racesim.drivers.built_in.torcs import Torcs
from racesim.options import Physics
from racesim.sim.car import Car

MARGIN = 0.6  # share of the grip that it leaves unused
CRUISING = (19.0, 26.0)  # m/s: each car keeps to a speed of its own in this range


class Commuter(Torcs):
    """Keeps right, and is in no hurry."""

    name = "traffic"

    def prepare(self, memory: Memory, car: Car, physics: Physics, rng: np.random.Generator) -> None:
        Torcs(MARGIN).prepare(memory, car, physics, rng)
        memory.racer.home_lane, memory.racer.top_speed = RIGHT_LANE, rng.uniform(*CRUISING)

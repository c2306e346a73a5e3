"""One lap, alone and from the grid, for each of many brains. All of it is compiled."""

from typing import NamedTuple

import numpy as np

from racesim.drivers.brains.brain import Kind, decide, make_neurons
from racesim.drivers.skills.handling import split_pedal, steer_for
from racesim.drivers.skills.recovery import ASKEW, STALLED
from racesim.race.grid import grid_slots
from racesim.sim.car import Car
from racesim.sim.compiled import kernel
from racesim.sim.progress import road_of
from racesim.sim.sensors import cast_rays
from racesim.sim.state import STEP, Records, Row, Spec, record
from racesim.sim.step import step_alone
from racesim.sim.world import Physics, World
from racesim.track.geometry import Floats
from racesim.track.model import Track

GRACE = 3.0  # s to get going
LEAST_PACE = 6.0  # m/s on average since then: any slower is a stall
PAR_SPEED = 40.0  # m/s: a lap at this speed is worth as much again as finishing it
TO_THE_END = 2**62  # steps

SCORE = record(time=float, finished=bool)


class Senses(NamedTuple):
    """A fan of rays, and room to work in."""

    fan: Records
    rays: Floats
    queue: Records
    neurons: Floats


def make_senses(kind: Kind, fan: Records, genes: int) -> Senses:
    rays = len(fan)
    return Senses(fan, np.zeros(rays), np.zeros(rays, np.int64), make_neurons(kind, rays, genes))


def starting_world(track: Track, car: Car, physics: Physics) -> World:
    """One car on pole position, for trials to copy."""
    world = World([track], car, physics, 1)
    world.reset(0, 0, grid_slots(track, 1)[0])
    return world


class Trial:
    """A car for each row of `genes`, on the track of a starting world."""

    def __init__(self, world: World, genes: Floats, senses: Senses) -> None:
        self.world, self.genes, self.senses = world, genes, senses
        self.cars = np.repeat(world.cars, len(genes))
        self.scores = np.zeros(len(genes), SCORE)

    def advance(self, steps: int = TO_THE_END) -> None:
        world = self.world
        ground = world.specs, world.samples, world.dynamic
        run_trials(self.cars, self.scores, self.genes, self.senses, *ground, steps)

    def sense(self, index: int) -> Senses:
        """What one car reads now, and what its neurons make of that."""
        world, cars, senses = self.world, self.cars[index : index + 1], self.senses
        senses.rays[:] = world.cast_rays(cars, senses.fan[None])[0]
        readings = self.genes[index], senses.fan, senses.rays, senses.neurons
        decide(cars[0], world.specs[0], world.dynamic, 0.0, *readings)
        return senses

    def fitness(self) -> Floats:
        """The share of the lap driven, which is negative behind the line; and then its speed."""
        finished, length = self.scores["finished"], self.world.tracks[0].length
        speed = length / np.maximum(self.scores["time"], STEP)
        return np.where(finished, 1 + speed / PAR_SPEED, self.cars["progress"] / length)


@kernel
def run_trials(
    cars: Records,
    scores: Records,
    genes: Records,
    senses: Senses,
    specs: Records,
    samples: Records,
    dynamic: bool,
    steps: int,
) -> None:
    for index in range(len(cars)):
        car, road = cars[index], road_of(cars[index], samples)
        for _ in range(steps):
            if not car.active:
                break
            before = car.progress
            _drive(car, specs[0], road, dynamic, genes[index], senses)
            _judge(car, scores[index], before)


@kernel
def _drive(
    car: Row, spec: Spec, road: Records, dynamic: bool, genes: Records, senses: Senses
) -> None:
    cast_rays(car, road, senses.fan, senses.rays, senses.queue)
    curve, pedal = decide(car, spec, dynamic, 0.0, genes, senses.fan, senses.rays, senses.neurons)
    car.steer = steer_for(car, spec, curve, dynamic)
    car.throttle, car.brake = split_pedal(car, spec, pedal, dynamic)
    step_alone(car, spec, road, dynamic)


@kernel
def _judge(car: Row, score: Row, before: float) -> None:
    score.time += STEP
    beyond = car.progress - car.sample_count * car.spacing
    if beyond >= 0:
        score.time -= STEP * beyond / (car.progress - before)
        score.finished = True
    late = score.time - GRACE
    stalled = late > 0 and (car.speed < STALLED or car.progress < LEAST_PACE * (late - 1))
    # One wheel off is out, so that a champion has a margin before its center leaves the road.
    car.active = not (score.finished or stalled or car.wheels_off or abs(car.angle) > ASKEW)

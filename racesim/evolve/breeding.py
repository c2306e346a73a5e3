"""From one generation's genomes to the next: selection, crossover, mutation and elitism."""

import math

import numpy as np

from racesim.drivers.built_in.brains import neural, sensor
from racesim.evolve.config import Config
from racesim.sim.sensors import DEFAULT_RAY_ANGLES
from racesim.track.geometry import Floats

FIRST_SPREAD = 0.5  # of the first generation's genomes
WIDEST_FACTOR = 4.0  # powers of e by which a sensor gene may differ from its default


def ray_angles(config: Config) -> list[float]:
    return neural.ray_angles(config.rays) if config.brain == "neural" else list(DEFAULT_RAY_ANGLES)


def genome_length(config: Config) -> int:
    if config.brain == "sensor":
        return len(sensor.SensorGenes())
    return config.hidden * neural.genes_per_neuron(config.rays)


def express(config: Config, genomes: Floats) -> Floats:
    """Genomes as genes. The sensor's factors differ in size, so they evolve as logarithms."""
    if config.brain == "neural":
        return genomes
    return np.array(sensor.SensorGenes()) * np.exp(genomes.clip(-WIDEST_FACTOR, WIDEST_FACTOR))


def first_generation(config: Config, rng: np.random.Generator) -> Floats:
    return rng.normal(0, FIRST_SPREAD, (config.population, genome_length(config)))


def select(config: Config, ranked: Floats) -> Floats:
    """The fittest share become parents."""
    return ranked[: math.ceil(config.selection * len(ranked))]


def breed(config: Config, parents: Floats, generation: int, rng: np.random.Generator) -> Floats:
    elites = parents[: min(config.elites, config.population - 1)]
    children = cross(parents, config.population - len(elites), config.mates, rng)
    return np.concatenate([elites, mutate(config, children, generation, rng)])


def cross(parents: Floats, children: int, mates: int, rng: np.random.Generator) -> Floats:
    """A child is the mean of some parents, which keeps what they share and cancels their luck."""
    return parents[rng.integers(len(parents), size=(children, mates))].mean(axis=1)


def mutate(config: Config, genomes: Floats, generation: int, rng: np.random.Generator) -> Floats:
    """Bold at first, and then ever finer."""
    youth = 0.5 ** (generation / config.mutation_half_life)
    size = config.last_mutation + youth * (config.first_mutation - config.last_mutation)
    changed = rng.random(genomes.shape) < config.mutation_rate
    return genomes + changed * rng.normal(0, size, genomes.shape)

"""Noise on observations, which depends only on an episode's own seed and its step."""

import math

from racesim.envs.scoring import Episode
from racesim.jit.compiled import entry_point, kernel
from racesim.jit.records import Array, Ints, Table
from racesim.sim.maths import between
from racesim.track.geometry import Floats

WORD = 2**32


@entry_point
def add_noise(
    episodes: Table[Episode],
    races: Ints,
    observations: Array,
    deviations: Floats,
    scale: float,
    bounds: tuple[float, float],
    rounding: float,
) -> None:
    """`observations` has a row for each episode, and `deviations` one for each race.

    `rounding` is 0.5 for whole numbers, which storing cuts off.
    """
    agents = episodes.shape[1]
    for race in races:
        deviation = scale * deviations[race]
        for agent in range(agents):
            episode, figures = episodes[race, agent], observations[race * agents + agent]
            key = _scrambled(episode.noise_seed ^ _scrambled(episode.steps))
            for index in range(len(figures)):
                noisy = figures[index] + deviation * _normal(_scrambled(key ^ _scrambled(index)))
                figures[index] = between(noisy + rounding, bounds[0], bounds[1])


@kernel
def _normal(word: int) -> float:
    """By the Box–Muller transform."""
    radius = math.sqrt(-2 * math.log((word + 1) / WORD))
    angle = math.tau * _scrambled(word) / WORD
    return radius * math.cos(angle)


@kernel
def _scrambled(word: int) -> int:
    """Each bit of a 32-bit word moves about half of the result's. No product needs 64 bits."""
    word = int(word) + 1
    for _ in range(2):
        word = (word ^ word >> 16) * 0x45D9F3B % WORD
    return word ^ word >> 16

"""Who races whom, and from where on the grid.

Grids come in pairs, the second the reverse of the first. So after every second race all drivers
have the same mean slot, and each has started ahead of each other as often as behind.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from racesim.jit.records import Array, Ints
from racesim.tournament.heats import mixed_heats

MOST_EVENING_ROUNDS = 24  # over which an uneven past is made up for
REARRANGEMENTS = 20


class Heat(NamedTuple):
    """One race. Drivers that share a round, and so a track, are ranked against each other."""

    name: str
    round: int
    grid: tuple[int, ...]
    """Places in the list of drivers, pole position first."""


class Draw(NamedTuple):
    """The grids from a round on, for a tournament of so many. One that grows has another draw."""

    first_round: int
    rounds: int


def schedule(drivers: int, draws: Sequence[Draw], seed: int, heat_size: int) -> list[Heat]:
    rounds, grids = range(draws[-1].rounds), list[tuple[int, tuple[int, ...]]]()
    if heat_size == 1:
        grids = [(each, (driver,)) for each in rounds for driver in range(drivers)]
    elif heat_size < drivers:
        mixes = zip(rounds, mixed_heats(drivers, heat_size, seed), strict=False)
        grids = [(each, grid) for each, heats in mixes for grid in heats]
    else:
        slots = _slots(drivers, draws, seed)
        grids = list(enumerate(map(tuple, np.argsort(slots, axis=1).tolist())))
    return [Heat(f"race-{count:04}", *each) for count, each in enumerate(grids, start=1)]


def _slots(drivers: int, draws: Sequence[Draw], seed: int) -> list[Ints]:
    """For each round, each driver's slot. Before the first draw, they are as version 1 had them."""
    slots = [(np.arange(drivers) - number) % drivers for number in range(draws[0].first_round)]
    for first, rounds in draws:
        del slots[first:]
        rng = np.random.default_rng([seed, first])
        totals = np.sum([np.zeros(drivers, np.int64), *slots], axis=0)
        if np.ptp(totals) > 1:
            left = rounds - first
            slots += _evening_out(totals, min(left, MOST_EVENING_ROUNDS + left % 2), rng)
        while (left := rounds - len(slots)) > 0:
            pair = _pair(drivers, seed, len(slots) // 2)
            slots += _three(rng.permutation(drivers)) if left == 3 else pair[:left]
    return slots


def _pair(drivers: int, seed: int, number: int) -> list[Ints]:
    """Zigzags round a circle of the drivers, which share no neighbors and take every slot in turn.

    These are the rows of a Williams design.
    """
    starts = drivers if drivers % 2 else drivers // 2
    circle, order = _shuffled(drivers, starts, seed, number // starts)
    steps = np.arange(drivers)
    zigzag = (steps + 1) // 2 * np.where(steps % 2, 1, -1)
    slots = circle[(order[number % starts] + zigzag) % drivers].argsort()
    return [slots, drivers - 1 - slots]


@lru_cache(maxsize=1)
def _shuffled(drivers: int, starts: int, seed: int, cycle: int) -> tuple[Ints, Ints]:
    rng = np.random.default_rng([seed, cycle, drivers])
    return rng.permutation(drivers), rng.permutation(starts)


def _three(first: Ints) -> list[Ints]:
    """For the end of an odd number of rounds: slots whose sums differ by one at the most."""
    second = (first + len(first) // 2) % len(first)
    return [first, second, _ranks(-first - second)]


def _evening_out(totals: Ints, rounds: int, rng: np.random.Generator) -> list[Ints]:
    """In turn, each grid puts in front whoever has had the worst of all the others."""
    slots = [rng.permutation(len(totals)) for _ in range(rounds)]
    for number in list(range(rounds)) * REARRANGEMENTS:
        others = totals + np.sum(slots, axis=0) - slots[number]
        slots[number] = _ranks(rng.random(len(totals)) - others)
    return slots


def _ranks(values: Array) -> Ints:
    return values.argsort(kind="stable").argsort()

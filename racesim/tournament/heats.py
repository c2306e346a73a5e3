"""Splitting a large field into heats, so that all meet about equally often, from fair grids."""

from collections.abc import Iterator

import numpy as np

from racesim.jit.records import Array, Ints

TRIES = 4  # splits that are improved, of which the best is raced
FIRST_MEETING_WORTH = 3  # meetings: that two never meet is worse than that two meet often


def mixed_heats(drivers: int, most: int, seed: int) -> Iterator[list[tuple[int, ...]]]:
    """The grids of round after round. Each depends only on those before it."""
    rng, count = np.random.default_rng([seed, drivers, most]), -(-drivers // most)
    meetings, setbacks = np.zeros((drivers, drivers)), np.zeros(drivers)
    while True:
        # Those who have started farthest back now start in front. Each slot has one in each heat.
        worst_off = np.lexsort([rng.random(drivers), -setbacks.round(6)])
        slots = worst_off.argsort() // count
        costs = meetings + FIRST_MEETING_WORTH * (meetings > 0)
        firsts = (np.lexsort([rng.random(drivers), slots]).argsort() % count for _ in range(TRIES))
        splits = [_improved(heat_of, slots, costs) for heat_of in firsts]
        heat_of = min(splits, key=lambda each: costs[each[:, None] == each].sum())
        meetings += (heat_of[:, None] == heat_of) & ~np.eye(drivers, dtype=bool)
        setbacks += slots - slots.mean()
        yield [tuple(worst_off[heat_of[worst_off] == heat].tolist()) for heat in range(count)]


def _improved(heat_of: Ints, slots: Ints, costs: Array) -> Ints:
    """Swap the two drivers of one slot whose swap gains most, for as long as any does."""
    drivers = np.arange(len(heat_of))
    while True:
        by_heat = costs @ (heat_of[:, None] == np.arange(heat_of.max() + 1))
        moves = by_heat[:, heat_of] - by_heat[drivers, heat_of][:, None]
        changes = (moves + moves.T - 2 * costs) * (slots[:, None] == slots)
        one, other = np.unravel_index(changes.argmin(), changes.shape)
        if changes[one, other] >= 0:
            return heat_of
        heat_of[one], heat_of[other] = heat_of[other], heat_of[one]

"""The order of those who finished, in which a penalty can outweigh a lap."""

from collections.abc import Sequence
from typing import NamedTuple

LEAST_GAP = 0.001  # s


class Finish(NamedTuple):
    laps: int
    time: float
    """At the line, without the penalty."""
    penalty: float


def full_distance_times(finishes: Sequence[Finish]) -> list[float]:
    """What each car would have taken over the leader's laps, with its penalty. The least wins.

    Cars on the same lap are all given the same time for the laps that they lack: what the first of
    them would have needed at its pace. Only a penalty changes the order at the flag.
    """
    lap_counts = sorted({each.laps for each in finishes}, reverse=True)
    added, last_home = {}, 0.0
    for laps in lap_counts:
        times = [each.time for each in finishes if each.laps == laps]
        first = min(times)
        added[laps] = max(first * (lap_counts[0] / laps - 1), last_home - first)
        last_home = max(times) + added[laps] + LEAST_GAP
    return [each.time + added[each.laps] + each.penalty for each in finishes]

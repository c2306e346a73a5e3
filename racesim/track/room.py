"""How much ground there is beside the road, and where the barriers stand on it, at full size."""

from collections.abc import Sequence

import numpy as np
import shapely

from racesim.track.filters import running_max, running_mean, running_min
from racesim.track.geometry import SAMPLE_SPACING, Floats, Points, normals, shorter_way, to_xy
from racesim.track.ground import Words
from racesim.track.nearness import lines_between, pairs_within

RUN_OFF = 11.0  # m of grass between the road and the barrier, where there is room
LOOSE_RUN_OFF = 5.0  # m beside dirt and snow
LEAST_RUN_OFF = 0.5  # m
BARRIER_SETBACK = 2.0  # m short of the room's end, so the inside of a corner is never a point
BARRIER_EASING = 11  # samples over which a barrier moves in or out
FARTHEST_LOOK = 16.0  # m beyond the road's edge: nothing of ours is built farther out
BRIDGE_REACH = 70.0  # m either side of a crossover in which the two levels ignore each other


def find_crossovers(loop: Points) -> list[tuple[int, int]]:
    """The pairs of samples, the earlier first, after which the center line crosses itself."""
    if shapely.LinearRing(to_xy(loop)).is_simple:
        return []
    pieces = lines_between(loop, np.roll(loop, -1))
    first, second = shapely.STRtree(pieces).query(pieces, predicate="intersects")
    apart = (first < second) & (abs(shorter_way(second - first, len(loop))) > 1)
    return sorted(zip(first[apart].tolist(), second[apart].tolist(), strict=True))


def measure_room(loop: Points, widths: Floats, crossovers: Sequence[tuple[int, int]]) -> Floats:
    """How far to the left and right of each sample the ground is nearest to that sample.

    That is the radius of the largest circle that touches the center line there and holds no
    other part of it. It ends at the middle of a corner, or halfway to another stretch.
    """
    farthest = widths.max() + FARTHEST_LOOK
    first, second = pairs_within(loop, 2 * farthest)
    for lower, upper in crossovers:
        reach = min(BRIDGE_REACH / SAMPLE_SPACING, (upper - lower) / 3)
        below, above = (
            abs(shorter_way(np.arange(len(loop), dtype=np.float64) - middle, len(loop))) < reach
            for middle in (lower, upper)
        )
        same_level = ~(below[first] & above[second] | above[first] & below[second])
        first, second = first[same_level], second[same_level]

    left = normals(loop)
    inverse_chords = 1 / (loop[second] - loop[first])
    leftmost, rightmost = np.full(len(loop), 1 / farthest), np.full(len(loop), -1 / farthest)
    for samples, sign in ((first, 2), (second, -2)):
        circle_curvatures = sign * (left[samples] * inverse_chords).real
        np.maximum.at(leftmost, samples, circle_curvatures)
        np.minimum.at(rightmost, samples, circle_curvatures)
    return np.column_stack([1 / leftmost, -1 / rightmost])


def place_barriers(
    widths: Floats, room: Floats, paved: Floats, surfaces: Words, edges: Words
) -> Floats:
    """The barriers' distances from the center line, clear of everything that is `paved`."""
    has_wall = (edges == "wall")[:, None]
    run_off = np.where(surfaces == "asphalt", RUN_OFF, LOOSE_RUN_OFF)[:, None] * ~has_wall
    limits = np.minimum(widths + run_off, room - BARRIER_SETBACK)
    # An average of minima over the same window never exceeds the limit at its middle.
    lowest = running_min(limits, BARRIER_EASING)
    eased = running_mean(lowest, BARRIER_EASING)
    barriers = np.maximum(eased, paved + LEAST_RUN_OFF)
    if not has_wall.any():
        return barriers
    # A wall opens a little before the pit lane does, so that no car clips it on the way in.
    lane = np.where(paved > widths, paved - widths + LEAST_RUN_OFF, 0)
    opening = running_max(lane, BARRIER_EASING)
    return np.where(has_wall, widths + opening, barriers)

"""Stages that mend a polygon: crossings, pointless corners and narrow angles."""

import math
from itertools import combinations
from random import Random

import numpy as np

from racesim.track.geometry import Points, cross, perimeter, turns, unit

SLIGHTEST_TURN = math.radians(16)  # a vertex that turns less is no corner
SHARPEST_TURN = math.radians(125)  # one that turns more becomes a hairpin
HAIRPIN_SPAN = (1.7, 7.5)  # between a hairpin's legs, in tightest diameters
MAIN_STRAIGHT_KEPT = 0.65  # of the longest that is allowed
HAIRPIN_DEPTH = 0.45  # the most that it may span, as a share of its shorter leg


def cut_loops(polygon: Points) -> Points:
    """Wherever two edges cross, cut off the shorter of the two loops at the crossing."""
    for _ in range(len(polygon)):
        crossing = _first_crossing(polygon.tolist())
        if crossing is None:
            break
        first, second, point = crossing
        between = np.r_[point, polygon[first + 1 : second + 1]]
        around = np.r_[polygon[: first + 1], point, polygon[second + 1 :]]
        polygon = max(between, around, key=perimeter)
    return polygon


def _first_crossing(vertices: list[complex]) -> tuple[int, int, complex] | None:
    steps = [end - start for start, end in zip(vertices, vertices[1:] + vertices[:1], strict=True)]
    for first, second in combinations(range(len(vertices)), 2):
        skew = cross(steps[first], steps[second])
        if skew == 0 or second - first in (1, len(vertices) - 1):
            continue
        apart = vertices[second] - vertices[first]
        along_first = cross(apart, steps[second]) / skew
        if 0 < along_first < 1 and 0 < cross(apart, steps[first]) / skew < 1:
            return first, second, vertices[first] + along_first * steps[first]
    return None


def straighten(polygon: Points) -> Points:
    """Drop the vertices that hardly turn, which joins short edges into long straights."""
    while len(polygon) > 3:
        bends = abs(turns(polygon))
        if bends.min() >= SLIGHTEST_TURN:
            break
        polygon = np.delete(polygon, bends.argmin())
    return polygon


def open_narrow_angles(rng: Random, polygon: Points, least_radius: float) -> Points:
    """Spread each needle-sharp vertex into two, a hairpin's width apart.

    The first edge, which is the main straight, stays the first.
    """
    vertices: list[complex] = []
    for index, turn in enumerate(turns(polygon)):
        tip = polygon[index]
        if abs(turn) <= SHARPEST_TURN:
            vertices.append(tip)
            continue
        legs = np.array([polygon[index - 1], polygon[(index + 1) % len(polygon)]]) - tip
        narrowest, widest = (2 * least_radius * span for span in HAIRPIN_SPAN)
        span = narrowest * (widest / narrowest) ** rng.random()
        span = max(narrowest, min(span, HAIRPIN_DEPTH * abs(legs).min()))
        across = unit(np.diff(unit(legs)))[0] * span / 2
        vertices += [tip - across, tip + across]
    first_was_split = abs(turns(polygon)[0]) > SHARPEST_TURN
    return np.roll(vertices, -int(first_was_split))


def shorten_main_straight(polygon: Points, longest: float) -> Points:
    """One that is too long becomes two edges, so that the second can take a feature."""
    step = polygon[1] - polygon[0]
    if abs(step) <= longest:
        return polygon
    return np.insert(polygon, 1, polygon[0] + step / abs(step) * MAIN_STRAIGHT_KEPT * longest)

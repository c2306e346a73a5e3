"""The stage that sizes the corners, and works chicanes, esses and sweepers into plain edges."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from racesim.track.geometry import Floats, Points, edge_lengths, edges, turns

# A vertex to add, as meters along the edge + i × meters to its side, and its corner's radius.
Bend = tuple[complex, float]

TIGHT, MEDIUM, FAST = (10.0, 30.0), (38.0, 110.0), (120.0, 420.0)  # m of corner radius
MEDIUM_PACE, FAST_PACE = 0.35, 0.75  # where those classes begin on a corner's random pace
ALL_THE_EDGE = 2000.0  # m: a radius so large that the corner takes all the edge it can get
U_EDGE, U_TURN = 160.0, math.radians(135)  # corners this close that turn this far make one U

MIDDLE = (0.38, 0.65)  # where a chicane or a sweeper's apex lies, as a share of the edge
CHICANE_RADIUS = (12.0, 24.0)  # m
STEP_CHICANES = 0.65  # the share of chicanes that step aside once; the rest step back too
STEP_LENGTH, STEP_SHIFT = (20.0, 32.0), (22.0, 38.0)  # m along and across
BUS_STOP_LENGTH, BUS_STOP_SHIFT = (76.0, 104.0), (20.0, 32.0)  # m along and across
ESS_PITCH = (80.0, 125.0)  # m from one apex to the next
ESS_SWING = (0.20, 0.32)  # sideways, as a share of the pitch
MOST_ESSES = 4
SLALOM_PITCH, SLALOM_SWING, MOST_SLALOM_GATES = (62.0, 74.0), (0.18, 0.22), 6  # as for esses
SWEEPER_BULGE = (0.10, 0.24)  # sideways, as a share of the edge


@dataclass(frozen=True)
class Layout:
    """A polygon whose first edge is the main straight, and the radius wanted at each vertex."""

    vertices: Points
    radii: Floats
    features: frozenset["Feature"]


@dataclass(frozen=True)
class Feature:
    make: Callable[[Random, float], list[Bend]]
    shortest_edge: float  # m
    chance: tuple[float, float]  # on each such edge, at a flow of 0 and of 1
    most_per_lap: float
    is_required: bool = False


def add_features(rng: Random, polygon: Points, flow: float, features: Sequence[Feature]) -> Layout:
    """Give every corner a size, and some edges a feature.

    `flow` runs from stop-and-go, 0, to fast and flowing, 1.
    """
    radii = _corner_radii(rng, polygon, flow)
    used: Counter[Feature] = Counter()
    bends: list[Bend] = [(polygon[0], radii[0])]
    for start, step, radius in zip(polygon[1:], edges(polygon)[1:], radii[1:], strict=True):
        bends.append((start, radius))
        if feature := _choose_feature(rng, abs(step), flow, features, used):
            used[feature] += 1
            mirrored = rng.random() < 0.5
            bends += [
                (start + (place.conjugate() if mirrored else place) * step / abs(step), size)
                for place, size in feature.make(rng, abs(step))
            ]
    vertices, all_radii = zip(*bends, strict=True)
    return Layout(np.array(vertices), np.array(all_radii), frozenset(used))


def _corner_radii(rng: Random, polygon: Points, flow: float) -> Floats:
    turn = turns(polygon)
    radii = np.empty(len(polygon))
    for index, bend in enumerate(abs(turn)):
        # Slight bends are mostly fast, and sharp ones mostly slow.
        pace = rng.random() + flow - bend / math.pi
        low, high = FAST if pace > FAST_PACE else MEDIUM if pace > MEDIUM_PACE else TIGHT
        radii[index] = low * (high / low) ** rng.random()
    starts_u = (edge_lengths(polygon) < U_EDGE) & (abs(turn + np.roll(turn, -1)) > U_TURN)
    radii[starts_u | np.roll(starts_u, 1)] = U_EDGE
    return radii


def _choose_feature(
    rng: Random, length: float, flow: float, features: Sequence[Feature], used: Counter[Feature]
) -> Feature | None:
    for feature in features:
        fits = length >= feature.shortest_edge and used[feature] < feature.most_per_lap
        if fits and rng.random() < np.interp(flow, (0, 1), feature.chance):
            return feature
    return None


def chicane(rng: Random, length: float) -> list[Bend]:
    """A quick step sideways, from which the road drifts back, or steps back like a bus stop."""
    middle, radius = length * rng.uniform(*MIDDLE), rng.uniform(*CHICANE_RADIUS)
    if rng.random() < STEP_CHICANES:
        step = complex(rng.uniform(*STEP_LENGTH), rng.uniform(*STEP_SHIFT))
        return [(middle - step / 2, radius), (middle + step / 2, radius)]
    reach, apex = rng.uniform(*BUS_STOP_LENGTH) / 2, complex(middle, rng.uniform(*BUS_STOP_SHIFT))
    return [(middle - reach, 2 * radius), (apex, radius), (middle + reach, 2 * radius)]


def esses(rng: Random, length: float) -> list[Bend]:
    """Bends that flow into each other, left and right in turn."""
    return _weave(rng, length, rng.uniform(*ESS_PITCH), ESS_SWING, MOST_ESSES, fewest=2)


def slalom(rng: Random, length: float) -> list[Bend]:
    """The same, but more of them and closer together."""
    return _weave(rng, length, rng.uniform(*SLALOM_PITCH), SLALOM_SWING, MOST_SLALOM_GATES, 5)


def _weave(
    rng: Random, length: float, pitch: float, swing: tuple[float, float], most: int, fewest: int
) -> list[Bend]:
    count = max(fewest, min(most, int(length / pitch) - 2))
    first = (length - (count - 1) * pitch) / 2
    return [
        (complex(first + apex * pitch, (-1) ** apex * pitch * rng.uniform(*swing)), pitch)
        for apex in range(count)
    ]


def sweeper(rng: Random, length: float) -> list[Bend]:
    """The whole edge bowed into one long curve."""
    return [(length * complex(rng.uniform(*MIDDLE), rng.uniform(*SWEEPER_BULGE)), ALL_THE_EDGE)]

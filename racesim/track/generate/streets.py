"""The repair that makes a lap follow a town's grid of streets."""

import math
from random import Random

import numpy as np

from racesim.track.generate.infield import has_clearance
from racesim.track.generate.repair import straighten
from racesim.track.geometry import Floats, Points, edges, turns, unit

BLOCK = 48.0  # m
AVENUES = 0.2  # share of the slanting edges that stay so
SQUARE = math.radians(1)  # from a right angle
STREET_CORNER = (11.0, 19.0)  # m of radius


def follow_streets(rng: Random, polygon: Points, clearance: float) -> Points:
    """Move each vertex to a crossroads, and lead slanting edges round the block instead.

    The grid lies along the first edge, which stays the first.
    """
    block = BLOCK * unit(edges(polygon))[0]
    crossroads = ((polygon - polygon[0]) / block).round()
    crossroads = crossroads[edges(crossroads) != 0]
    for index in range(len(crossroads) - 1, 0, -1):
        start, step = crossroads[index], edges(crossroads)[index]
        ways = [start + step.real, start + 1j * step.imag][:: rng.choice((1, -1))]
        if not (step.real and step.imag) or rng.random() <= AVENUES:
            continue
        for corner in ways:
            squared = np.insert(crossroads, index + 1, corner)
            if corner not in crossroads and has_clearance(squared, clearance / BLOCK):
                crossroads = squared
                break
    streets = straighten(polygon[0] + block * crossroads)
    streets = streets[edges(streets) != 0]  # where it went up a street and came straight back
    return np.roll(streets, -int(abs(edges(streets)).argmax()))


def right_angles(polygon: Points) -> Floats:
    """Whether each vertex is one."""
    return np.asarray(abs(abs(turns(polygon)) - math.pi / 2) < SQUARE)


def with_street_corners(rng: Random, polygon: Points, radii: Floats) -> Floats:
    return np.where(right_angles(polygon), [rng.uniform(*STREET_CORNER) for _ in radii], radii)

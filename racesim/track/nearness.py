"""How near places are to a line, or to each other."""

import numpy as np
import shapely
from scipy.spatial import KDTree

from racesim.track.geometry import Floats, Indices, Points, to_xy

PROBES = 200


def probes_of(line: Points) -> Points:
    """A few of its points, spread all along it, to measure in place of them all."""
    return line[:: 1 + len(line) // PROBES]


def distances_to(loop: Points, places: Points) -> Floats:
    ring = shapely.linearrings(to_xy(loop))
    return np.asarray(shapely.distance(ring, shapely.points(to_xy(places))))


def nearest_of(points: Points, places: Points) -> tuple[Floats, Indices]:
    """For each place, how far it is to the nearest of the points, and which that is."""
    distances, indices = KDTree(to_xy(points)).query(to_xy(places))
    return np.asarray(distances), np.asarray(indices)


def lines_between(starts: Points, ends: Points) -> np.ndarray:
    """As shapely's, for its trees to search."""
    return np.asarray(shapely.linestrings(to_xy(np.column_stack([starts, ends]))))

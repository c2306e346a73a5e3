"""How near places are to a line, or to each other."""

import numpy as np
import scipy  # its parts load when they are first used
import shapely

from racesim.track.geometry import Floats, Indices, Points, to_xy

PROBES = 200
RUN = 8  # points of a line that are searched for as one


def probes_of(line: Points) -> Points:
    """A few of its points, spread all along it, to measure in place of them all."""
    return line[:: 1 + len(line) // PROBES]


def distances_to(loop: Points, places: Points) -> Floats:
    ring = shapely.linearrings(to_xy(loop))
    return np.asarray(shapely.distance(ring, shapely.points(to_xy(places))))


def nearest_of(points: Points, places: Points) -> tuple[Floats, Indices]:
    """For each place, how far it is to the nearest of the points, and which that is."""
    distances, indices = scipy.spatial.KDTree(to_xy(points)).query(to_xy(places))
    return np.asarray(distances), np.asarray(indices)


def pairs_within(line: Points, reach: float) -> tuple[Indices, Indices]:
    """Each two of its points that are no farther apart than that, the earlier first."""
    runs = np.pad(line, (0, -len(line) % RUN), constant_values=np.nan).reshape(-1, RUN)
    corners = to_xy(runs)
    low, high = np.fmin.reduce(corners, 1) - reach / 2, np.fmax.reduce(corners, 1) + reach / 2
    boxes = shapely.box(*low.T, *high.T)
    near = shapely.STRtree(boxes).query(boxes)
    earlier, later = near[:, near[0] <= near[1]]
    chords = runs[earlier, :, None] - runs[later, None, :]
    pair, first, second = np.nonzero(chords.real**2 + chords.imag**2 <= reach**2)
    first, second = RUN * earlier[pair] + first, RUN * later[pair] + second
    return first[first < second], second[first < second]


def lines_between(starts: Points, ends: Points) -> np.ndarray:
    """As shapely's, for its trees to search."""
    return np.asarray(shapely.linestrings(to_xy(np.column_stack([starts, ends]))))

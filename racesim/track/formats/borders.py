"""A road that is given by its two edges: as lines, or as cones."""

import numpy as np
import shapely
from scipy.ndimage import median_filter, uniform_filter1d
from scipy.spatial import KDTree

from racesim.support.errors import InputError
from racesim.track import geometry
from racesim.track.geometry import Points, from_xy, to_xy
from racesim.track.survey import Survey

LEAST_POINTS, MOST_CONES = 3, 5000  # on one side
IN_PAIRS = 2.5  # times the usual width, within which every row's two points must lie
ACROSS = 0.15  # the cosine between the road and the line joining a pair, at the median
SHUFFLED = 1.8  # times as long as steps to the nearest cone would be
NEIGHBORS = 12
MOST_STRAYS = 0.05  # share of the cones that an order may leave out
WIDTH_EASING = 5  # points
SAME_PLACE = 1e-6


def between_borders(first: Points, second: Points) -> Survey:
    """In the order of the first one's points, whichever side that is."""
    if min(len(first), len(second)) < LEAST_POINTS:
        raise InputError(f"each border needs at least {LEAST_POINTS} points")
    if not _are_paired(first, second):
        second = _nearest_on(second, first)
    widths = abs(first - second)
    if len(widths) > 8 * WIDTH_EASING:
        without_spikes = median_filter(widths, WIDTH_EASING, mode="wrap")
        widths = uniform_filter1d(without_spikes, WIDTH_EASING, mode="wrap")
    return Survey("", (first + second) / 2, np.column_stack([widths / 2] * 2))


def between_cones(left: Points, right: Points) -> Survey:
    """They may come in any order. The way round is that which has the left ones on the left."""
    if not LEAST_POINTS <= min(len(left), len(right)) <= max(len(left), len(right)) <= MOST_CONES:
        raise InputError(f"each side of the road needs from {LEAST_POINTS} to {MOST_CONES:,} cones")
    left, right = _in_order(left), _in_order(right)
    if ((_nearest_on(right, left) - left) * geometry.edges(left).conj()).imag.sum() > 0:
        left = np.roll(left[::-1], 1)
    return between_borders(left, _nearest_on(right, left))


def _are_paired(first: Points, second: Points) -> bool:
    if len(first) != len(second):
        return False
    spans, steps = first - second, geometry.edges(first + second)
    skews = abs((spans * steps.conj()).real) / np.maximum(abs(spans * steps), SAME_PLACE)
    return bool(abs(spans).max() <= IN_PAIRS * np.median(abs(spans)) and np.median(skews) < ACROSS)


def _nearest_on(border: Points, places: Points) -> Points:
    closed = to_xy(np.append(border, border[0]))
    pieces = np.asarray(shapely.linestrings(np.stack([closed[:-1], closed[1:]], axis=1)))
    points = shapely.points(to_xy(places))
    nearest = np.take(pieces, shapely.STRtree(pieces).nearest(points))
    return from_xy(shapely.get_coordinates(shapely.shortest_line(nearest, points))[::2])


def _in_order(cones: Points) -> Points:
    """As they are, if that is an order; or else from each to the next that is near and ahead."""
    ranks = list(range(2, 2 + min(NEIGHBORS, len(cones) - 1)))
    distances, neighbors = map(np.asarray, KDTree(to_xy(cones)).query(to_xy(cones), ranks))
    if geometry.perimeter(cones) <= SHUFFLED * distances[:, :2].mean(axis=1).sum():
        return cones
    order, unused, heading = [0], np.arange(len(cones)) > 0, 0j
    while True:
        near = neighbors[order[-1]]
        near = near[unused[near]]
        if not len(near):
            break
        steps = cones[near] - cones[order[-1]]
        best = np.argmin(2 * abs(steps) - (steps * heading.conjugate()).real)
        order.append(near[best])
        unused[near[best]] = False
        heading = steps[best] / max(abs(steps[best]), SAME_PLACE)
    if unused.mean() > MOST_STRAYS:
        raise InputError("the cones are in no order that can be followed: list them along the road")
    return cones[order]

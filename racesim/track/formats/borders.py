"""A road that is given by its two edges."""

import numpy as np
import scipy  # its parts load when they are first used
import shapely

from racesim.support.errors import InputError
from racesim.track import geometry
from racesim.track.geometry import Points, from_xy, to_xy
from racesim.track.nearness import lines_between
from racesim.track.repair.survey import Survey

LEAST_POINTS = 3  # on one side
IN_PAIRS = 2.5  # times the usual width, within which every row's two points must lie
ACROSS = 0.15  # the cosine between the road and the line joining a pair, at the median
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
        without_spikes = scipy.ndimage.median_filter(widths, WIDTH_EASING, mode="wrap")
        widths = scipy.ndimage.uniform_filter1d(without_spikes, WIDTH_EASING, mode="wrap")
    return Survey("", (first + second) / 2, np.column_stack([widths / 2] * 2))


def _are_paired(first: Points, second: Points) -> bool:
    if len(first) != len(second):
        return False
    spans, steps = first - second, geometry.edges(first + second)
    skews = abs((spans * steps.conj()).real) / np.maximum(abs(spans * steps), SAME_PLACE)
    return bool(abs(spans).max() <= IN_PAIRS * np.median(abs(spans)) and np.median(skews) < ACROSS)


def _nearest_on(border: Points, places: Points) -> Points:
    pieces = lines_between(border, np.roll(border, -1))
    points = shapely.points(to_xy(places))
    nearest = np.take(pieces, shapely.STRtree(pieces).nearest(points))
    return from_xy(shapely.get_coordinates(shapely.shortest_line(nearest, points))[::2])

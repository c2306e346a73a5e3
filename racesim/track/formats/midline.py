"""The way between two sets of points that come in no order, such as cones or walls."""

import numpy as np
import scipy  # its parts load when they are first used

from racesim.support.errors import InputError
from racesim.track import geometry
from racesim.track.geometry import Indices, Points, to_xy
from racesim.track.repair.survey import MOST_POINTS, PlacedError

FINE = 8  # points of a center line in each width of its road
EASING = 0.4  # widths of the road over which the line is smoothed


def gates_between(left: Points, right: Points) -> tuple[Indices, Indices]:
    """Pairs of a left point and a right one, in the order in which a lap passes between them.

    Triangles that have corners on both sides pave the road, and each is left by the one edge
    across it that it was not entered by.
    """
    points = np.append(left, right)
    try:
        paving = scipy.spatial.Delaunay(to_xy(points - points.mean()))
    except scipy.spatial.QhullError:
        raise InputError("both sides of the road lie in one line") from None
    is_left = paving.simplices < len(left)
    is_exit = np.roll(is_left, 1, axis=1) & ~np.roll(is_left, -1, axis=1)  # facing each corner
    triangles, corners = np.nonzero(is_exit)
    onward = dict(
        zip(triangles.tolist(), paving.neighbors[triangles, corners].tolist(), strict=True)
    )
    way = np.searchsorted(triangles, _longest_way(onward))
    lefts, rights = (paving.simplices[triangles[way], (corners[way] + each) % 3] for each in (2, 1))
    if onward[int(triangles[way[-1]])] < 0:
        end = (points[lefts[-1]] + points[rights[-1]]) / 2
        raise PlacedError("the road closes no loop: it ends at {place}", end)
    return lefts.astype(np.intp), rights.astype(np.intp) - len(left)


def _longest_way(onward: dict[int, int]) -> list[int]:
    """Through triangles that each lead to another, or to -1 at the outside."""
    unseen, ways = set(onward), []
    entered = set(onward.values())
    for triangle in sorted(onward, key=entered.__contains__):
        ways.append(way := list[int]())
        while triangle in unseen:
            unseen.remove(triangle)
            way.append(triangle)
            triangle = onward[triangle]
    return max(ways, key=len)


def line_between(left: Points, right: Points) -> Points:
    """A smooth loop midway between two sets of close points, with the first on its left."""
    lefts, rights = gates_between(left, right)
    middles, width = (left[lefts] + right[rights]) / 2, np.median(abs(left[lefts] - right[rights]))
    count = min(geometry.perimeter(middles) * FINE / float(width), MOST_POINTS)
    fine = geometry.resample(middles, float(count * geometry.SAMPLE_SPACING))
    blurred = scipy.ndimage.gaussian_filter1d(fine, EASING * FINE, mode="wrap")
    # A blur shrinks every bend. Adding the blur of what it took away restores them.
    return blurred + scipy.ndimage.gaussian_filter1d(fine - blurred, EASING * FINE, mode="wrap")

"""The stage that rounds each vertex with a cubic Bezier curve, and leaves straights between."""

import numpy as np

from racesim.track.geometry import Floats, Points, edge_lengths, edges, turns, unit

FILLET_STEP = 0.2  # m between the points of a curve: much finer than a track's samples
MOST_FILLET_POINTS = 400  # a curve that would need more is gentle enough without


def plan_cuts(polygon: Points, radii: Floats, least_radius: float) -> Floats | None:
    """How far before and after each vertex its curve reaches; None if the corners cannot fit.

    Every corner gets its least radius, and neighbors share what is left of the edge between.
    """
    slopes = np.tan(abs(turns(polygon)) / 2)
    lengths = edge_lengths(polygon)
    needed = least_radius * slopes
    spare = lengths - needed - np.roll(needed, -1)
    if spare.min() < 0:
        return None
    # No wish beyond the shorter edge, or a sweeper would starve the corners at its ends.
    longest = np.minimum(lengths, np.roll(lengths, 1))
    extra = np.clip(np.minimum(radii * slopes, longest) - needed, 1e-9, None)
    granted = np.minimum(1, spare / (extra + np.roll(extra, -1)))
    return needed + extra * np.minimum(granted, np.roll(granted, 1))


def rounded_length(polygon: Points, cuts: Floats) -> float:
    """The length of the polygon once rounded, taking each curve as a circular arc."""
    halves = abs(turns(polygon)) / 2
    arc_over_cuts = np.sinc(halves / np.pi) ** -1 * np.cos(halves)
    return float(edge_lengths(polygon).sum() - (2 * cuts * (1 - arc_over_cuts)).sum())


def round_corners(polygon: Points, cuts: Floats) -> Points:
    """Fine points on the curve at each vertex in turn, from the start of the first one's."""
    leaving = unit(edges(polygon))
    arriving = np.roll(leaving, 1)
    # Handles of this length make a cubic Bezier curve all but a circular arc.
    handles = cuts * 2 / 3 * (1 - np.tan(turns(polygon) / 4) ** 2)
    start, end = polygon - cuts * arriving, polygon + cuts * leaving
    controls = np.array([start, start + handles * arriving, end - handles * leaving, end])

    counts = np.clip(2 * cuts / FILLET_STEP, 2, MOST_FILLET_POINTS).astype(int)
    corner = np.repeat(np.arange(len(polygon)), counts)
    t = (np.arange(len(corner)) - (counts.cumsum() - counts)[corner]) / (counts - 1)[corner]
    return bezier(controls[:, corner], t)


def bezier(controls: Points, t: Floats) -> Points:
    """A point on each of some cubic curves, whose four control points are a column."""
    u = 1 - t
    weights = np.array([u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t])
    return (weights * controls).sum(axis=0)

"""Stage 3: wrap a polygon anticlockwise round the points."""

import cmath

import numpy as np

from racesim.track.geometry import Points

NEIGHBORS = 3


def convex_hull(points: Points) -> Points:
    """Gift wrapping: always go on to the point that lies farthest to the right."""
    return _wrap(points, len(points))


def concave_hull(points: Points) -> Points:
    """The k-nearest-neighbor hull of Moreira and Santos: gift wrapping with short sight.

    It may cross itself, which the next stage repairs. If it loses its way home, it sets out
    again seeing one neighbor more.
    """
    hulls = (_wrap(points, neighbors) for neighbors in range(NEIGHBORS, len(points) + 1))
    return next(hull for hull in hulls if len(hull))


def _wrap(points: Points, neighbors: int) -> Points:
    """The walk round the points from the lowest; empty if it never comes back there."""
    unvisited: list[complex] = points.tolist()
    home = min(unvisited, key=lambda point: point.imag)
    unvisited.remove(home)
    hull, heading = [home], 1 + 0j
    while unvisited:
        here = hull[-1]
        choices = [*unvisited, home] if len(hull) > 2 else unvisited
        nearest = sorted(choices, key=lambda point: abs(point - here))[:neighbors]
        chosen = min(nearest, key=lambda point: cmath.phase((point - here) / heading))
        if chosen == home:
            return np.array(hull)
        unvisited.remove(chosen)
        hull.append(chosen)
        heading = chosen - here
    return np.array(hull if neighbors >= len(points) else [])

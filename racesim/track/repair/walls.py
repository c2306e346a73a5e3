"""The widths of a road, measured to its true borders."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy  # its parts load when they are first used
import shapely
from numpy.typing import NDArray

from racesim.track import geometry
from racesim.track.geometry import SAMPLE_SPACING, Floats, Points, to_xy
from racesim.track.nearness import lines_between
from racesim.track.room import LEAST_RUN_OFF, measure_room

WIDEST_SIDE = 1.25  # times the road's usual width: any more is a room or a side road
PARTS = 4  # of the way from one sample to the next, at each of which a wall is looked for
STEEPEST = 1.5  # m by which a side may widen in each m, which is enough for a square corner


def measure_widths(loop: Points, borders: Sequence[Points]) -> Floats:
    """From each point of a center line to the first border on its left, and on its right."""
    return _measure(loop, geometry.normals(loop), borders)


def _measure(loop: Points, normals: Points, borders: Sequence[Points]) -> Floats:
    starts = np.concatenate(borders)
    pieces = np.concatenate([*map(geometry.edges, borders)])
    tree = shapely.STRtree(lines_between(starts, starts + pieces))
    _, nearest = tree.query_nearest(shapely.points(to_xy(loop)), return_distance=True)
    reach = WIDEST_SIDE * 2 * float(np.median(nearest))
    widths = np.full((2, len(loop)), reach)
    for side, outward in zip(widths, (normals, -normals), strict=True):
        point, piece = tree.query(lines_between(loop, loop + reach * outward), "intersects")
        seen, along = (starts[piece] - loop[point]) / outward[point], pieces[piece] / outward[point]
        with np.errstate(all="ignore"):  # a piece may lie along the ray
            np.fmin.at(side, point, abs(seen.real - seen.imag * along.real / along.imag))
    return widths.T


def widths_inside(loop: Points, borders: Sequence[Points]) -> Floats:
    """For evenly spaced samples. No corner of a wall juts into the road between two of them."""
    measured = _measure(_blended(loop), _blended(geometry.normals(loop)), borders)
    widths = without_steps(measured[::PARTS])
    juts = (_blended(widths) - measured).reshape(-1, PARTS, 2).max(axis=1)
    return widths - np.maximum(juts, np.roll(juts, 1, axis=0)).clip(0)


def _blended(values: NDArray[Any]) -> NDArray[Any]:
    """Round a loop, with more of them evenly between each and the next."""
    shares = np.arange(PARTS) / PARTS
    steps = np.multiply.outer(shares, np.roll(values, -1, axis=0) - values)
    return (values + steps).swapaxes(0, 1).reshape(-1, *values.shape[1:])


def corridor_within(loop: Points, walls: Sequence[Points]) -> Floats:
    """The widths of a road that holds no wall and shares no ground, for evenly spaced samples."""
    normals, corners = geometry.normals(loop), np.concatenate(walls)
    widths = measure_widths(loop, walls)
    room = measure_room(loop, widths, ())
    widths = np.minimum(widths, np.maximum(room - LEAST_RUN_OFF, room / 2))
    sides = [
        _short_of(corners, loop, outward, side)
        for side, outward in zip(widths.T, (normals, -normals), strict=True)
    ]
    return without_steps(np.column_stack(sides))


def _short_of(corners: Points, loop: Points, outward: Points, side: Floats) -> Floats:
    """A corner that juts in between two samples narrows the road at both."""
    border = loop + side * outward
    cells = np.column_stack([loop, np.roll(loop, -1), np.roll(border, -1), border])
    tree = shapely.STRtree(np.asarray(shapely.points(to_xy(corners))))
    cell, corner = tree.query(shapely.polygons(to_xy(cells)), "contains")
    ahead = geometry.unit(geometry.edges(loop))
    offsets = abs(((corners[corner] - loop[cell]) / ahead[cell]).imag)
    side = side.copy()
    for end in (cell, (cell + 1) % len(loop)):
        np.minimum.at(side, end, offsets)
    return side


def without_steps(widths: Floats, steepest: float = STEEPEST) -> Floats:
    """Of evenly spaced samples. A doorway or a gap in a wall becomes a shallow recess."""
    rise = steepest * SAMPLE_SPACING
    reach = int(np.ptp(widths) / rise) + 1
    wedge = -rise * abs(np.arange(-reach, reach + 1.0))
    return scipy.ndimage.grey_erosion(widths, structure=wedge[:, None], mode="wrap")

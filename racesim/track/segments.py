"""The track as TORCS robots know one: a ring of straights and circular turns."""

import math
from itertools import pairwise
from typing import Literal

import msgspec
import numpy as np
import shapely

from racesim.track.geometry import Floats, Indices, Points, edges, runs

STRAIGHT_RADIUS = 3000.0  # m: anything gentler is straight
HEADING_TOLERANCE = 0.004  # rad by which a turn's direction may differ from the center line's
CORNER_RADIUS = 200.0  # m: a corner is tighter than this
CORNER_ARC = math.radians(20)  # and turns at least this far


class Segment(msgspec.Struct, frozen=True):
    """A piece of road with one radius. Each starts in the direction that the last one ended in."""

    kind: Literal["straight", "left", "right"]
    start: float
    """Meters along the lap."""
    length: float
    width: float
    radius: float
    """Of the center line, in meters; infinite on a straight."""
    arc: float
    """The angle turned, in radians; never negative."""


def fit_segments(
    loop: Points, widths: Floats, spacing: float, straight_radius: float = STRAIGHT_RADIUS
) -> tuple[Segment, ...]:
    knots, turns = fit_turns(loop, spacing, straight_radius)
    return tuple(
        _segment(first * spacing, (last - first) * spacing, float(widths[first:last].mean()), turn)
        for (first, last), turn in zip(pairwise(knots.tolist()), turns.tolist(), strict=True)
    )


def fit_turns(
    loop: Points, spacing: float, straight_radius: float = STRAIGHT_RADIUS
) -> tuple[Indices, Floats]:
    """The samples at which segments start and end, and the angle that each turns to the left.

    Arcs are lines in a graph of heading against distance, so simplify that graph.
    """
    tangents = edges(loop) + np.roll(edges(loop), 1)
    headings = np.unwrap(np.angle(np.append(tangents, tangents[0])))
    straight = np.append(abs(np.diff(headings)) < spacing / straight_radius, False)

    ends = {0, len(loop)}
    for run in runs(straight):
        first, last = int(run[0]), int(run[-1]) + 1
        headings[first : last + 1] = headings[first : last + 1].mean()
        ends |= {first, last}
    samples = np.array(sorted([*range(1, len(loop)), *ends]))
    pieces = np.cumsum(np.diff(samples, prepend=-1) == 0)  # a shared end starts the next piece
    graphs = shapely.linestrings(samples, headings[samples], indices=pieces)
    kept = shapely.simplify(graphs, HEADING_TOLERANCE, preserve_topology=False)
    knots = np.unique(shapely.get_coordinates(kept)[:, 0].astype(int))
    return knots, np.diff(headings[knots])


def _segment(start: float, length: float, width: float, turn: float) -> Segment:
    if turn == 0:
        return Segment("straight", start, length, width, math.inf, 0.0)
    kind: Literal["left", "right"] = "left" if turn > 0 else "right"
    return Segment(kind, start, length, width, length / abs(turn), abs(turn))


def find_corners(curvature: Floats, spacing: float) -> list[Indices]:
    """The samples of each, in driving order."""
    corners = [
        run
        for bend in (curvature, -curvature)
        for run in runs(bend > 1 / CORNER_RADIUS)
        if bend[run].sum() * spacing >= CORNER_ARC
    ]
    return sorted(corners, key=lambda run: run[0])

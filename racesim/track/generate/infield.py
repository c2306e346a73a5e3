"""Stages that lay out the lap: a main straight, and sections that reach into the infield."""

import math
from random import Random

import numpy as np
import shapely

from racesim.track.geometry import Points, edge_lengths, edges, perimeter, to_xy, turns

MOST_SECTIONS = 8
SECTION_POINTS = (2, 4.6)  # how many points one section takes in
CHOICES = 14  # detours tried for each point
LONGEST_DETOUR = 0.22  # as a share of the lap so far
SIDEWAYS_REACH = 1.1  # in edge lengths from an edge's middle, along it, that a point may lie


def lead_with_main_straight(polygon: Points, share: float) -> Points:
    """Start with the longest edge, and let it swallow neighbors until it is `share` of the lap.

    That edge is the main straight, which later stages leave alone.
    """
    polygon = np.roll(polygon, -int(edge_lengths(polygon).argmax()))
    while len(polygon) > 4 and abs(polygon[1] - polygon[0]) < share * perimeter(polygon):
        without_end, without_start = np.delete(polygon, 1), np.roll(polygon[1:], 1)
        polygon = max(without_end, without_start, key=lambda rest: abs(rest[1] - rest[0]))
    return polygon


def grow_infield(
    rng: Random, polygon: Points, points: Points, turning: float, clearance_share: float
) -> Points | None:
    """Pull chains of the polygon inward, through points that the hull passed by.

    Sections are added until the lap makes `turning` full turns; None if it never does.
    """
    for _ in range(MOST_SECTIONS):
        open_edges = list(range(1, len(polygon)))
        for _ in range(int(rng.uniform(*SECTION_POINTS))):
            detour = _choose_detour(rng, polygon, points, open_edges, clearance_share)
            if detour is None:
                break
            edge, polygon = detour
            open_edges = [edge, edge + 1]
        if abs(turns(polygon)).sum() >= turning * math.tau:
            return polygon
        if len(open_edges) > 2:  # not even one detour fits
            break
    return None


def _choose_detour(
    rng: Random, polygon: Points, points: Points, open_edges: list[int], clearance_share: float
) -> tuple[int, Points] | None:
    """An edge and the polygon with that edge led through a point inside; deep ones are likelier."""
    inside = points[shapely.contains_xy(shapely.Polygon(to_xy(polygon)), points.real, points.imag)]
    starts = polygon[open_edges, None]
    steps = edges(polygon)[open_edges, None]
    added = abs(inside - starts) + abs(inside - starts - steps) - abs(steps)
    along = ((inside - starts) / steps).real
    lap = perimeter(polygon)
    facing = (abs(along - 0.5) < SIDEWAYS_REACH) & (added < LONGEST_DETOUR * lap)
    ranked = sorted(
        ((added[row, column] * rng.random(), row, column) for row, column in np.argwhere(facing)),
        reverse=True,
    )
    for _, row, column in ranked[:CHOICES]:
        edge = open_edges[row]
        grown = np.concatenate([polygon[: edge + 1], [inside[column]], polygon[edge + 1 :]])
        if has_clearance(grown, clearance_share * (lap + added[row, column])):
            return edge, grown
    return None


def has_clearance(polygon: Points, clearance: float) -> bool:
    """Whether no edges cross, and every vertex is this far from all edges but its own."""
    ring = shapely.linearrings(polygon.real, polygon.imag)
    return bool(shapely.is_simple(ring) and shapely.minimum_clearance(ring) >= clearance)

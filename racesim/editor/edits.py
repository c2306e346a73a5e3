"""What can be done to a design. Each edit returns another, or says why it cannot."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from racesim.editor.design import (
    LEAST_APART,
    LEAST_POINTS,
    MOST_POINTS,
    ControlPoint,
    Design,
    PitSide,
)
from racesim.support.errors import InputError, require_within
from racesim.track import geometry
from racesim.track.generate.traits import TRAITS
from racesim.track.geometry import Indices, Points
from racesim.track.repair.survey import FULL_SIZE_LAP, FULL_SIZE_ROAD, LONGEST_LAP, WIDEST_ROAD
from racesim.track.styles import STYLES, StyleName
from racesim.track.themes import LANDSCAPES

PULL, LONGEST_PULL = 30.0, 250.0  # m along the lap that follow a drag: at first, and at most
PULL_GROWTH = 2.0  # m more for each m dragged
CORNER_RADIUS = 600.0  # m: anything gentler is no corner
CORNER_REACH = 20  # samples from a point in which a corner is looked for
HAIRPIN = np.radians(140)
SAME_POINT = 6.0  # m along the lap
OTHER_SIDE: dict[PitSide, PitSide] = {"left": "right", "right": "left"}


def with_points(design: Design, points: Iterable[ControlPoint]) -> Design:
    changed = replace(design, points=tuple(points))
    if not LEAST_POINTS <= len(changed.points) <= MOST_POINTS:
        raise InputError(f"A track has from {LEAST_POINTS} to {MOST_POINTS:,} points")
    lengths = geometry.edge_lengths(changed.places)
    if lengths.min() < min(LEAST_APART, geometry.edge_lengths(design.places).min()):
        raise InputError("Two points would be in one place")
    if not FULL_SIZE_LAP / 2 < lengths.sum() < 2 * LONGEST_LAP:
        shortest, longest = design.lap_limits
        raise InputError(
            f"At this size, a lap is from {shortest:.0f} m to {longest / 1000:.3g} km long"
        )
    return changed


def drag(design: Design, index: int, place: complex, alone: bool = False) -> Design:
    """Unless it moves `alone`, the points near it along the lap follow part of the way."""
    shift, distances = place - design.places[index], design.line.distances
    apart = abs(geometry.shorter_way(distances[:-1] - distances[index], design.line.length))
    if alone:
        reach = LEAST_APART / 2
    else:
        reach = min(PULL + PULL_GROWTH * abs(shift), LONGEST_PULL, design.line.length / 3)
    shares = np.cos(np.minimum(apart / reach, 1) * np.pi / 2) ** 2 * (apart < reach)
    return _moved(design, design.places + shares * shift, np.flatnonzero(shares))


def _moved(design: Design, places: Points, which: Indices) -> Design:
    """Each of those points turns as much as the line through its neighbors does."""
    with np.errstate(all="ignore"):
        headings = design.headings * _natural_headings(places) / _natural_headings(design.places)
    points = list(design.points)
    for index in which:
        heading = headings[index] if np.isfinite(headings[index]) else None
        points[index] = points[index].at(places[index], heading)
    return with_points(design, points)


def _natural_headings(places: Points) -> Points:
    """Of the circle through each point and its neighbors."""
    leaving = geometry.edges(places)
    return geometry.unit(leaving / abs(leaving) ** 2 + np.roll(leaving / abs(leaving) ** 2, 1))


def add_point(design: Design, distance: float) -> tuple[Design, int]:
    """The design with a point there, and its index. A point that is there already will do."""
    distances, distance = design.line.distances, distance % design.line.length
    if abs(distances - distance).min() < SAME_POINT:
        return design, int(abs(distances - distance).argmin()) % len(design.points)
    index, points = int(np.searchsorted(distances, distance)), design.points
    return with_points(design, [*points[:index], design.point_at(distance), *points[index:]]), index


def delete_points(design: Design, indices: Collection[int]) -> Design:
    kept = (point for index, point in enumerate(design.points) if index not in indices)
    return with_points(design, kept)


def straighten(design: Design, stretch: Sequence[int]) -> Design:
    """From the first of some points in a row to the last; or from a single one to the next."""
    first = stretch[0]
    last = stretch[-1] if len(stretch) > 1 else (first + 1) % len(design.points)
    points, chord = list(design.points), design.places[last] - design.places[first]
    for index in (first, last):
        points[index] = points[index].at(design.places[index], chord)
    return delete_points(replace(design, points=tuple(points)), stretch[1:-1])


def resize_corner(design: Design, index: int, factor: float) -> Design:
    """Multiply the radius of the corner at a point. The straights keep their lines if they can."""
    spacing = design.line.length / len(design.line.loop)
    run = _corner_at(design, index)
    turn = abs(geometry.turns(design.line.loop)[run].sum())
    start, end = run[0] * spacing, run[-1] * spacing
    marked, _ = add_point(design, start)
    marked, _ = add_point(marked, end)
    first, last = (add_point(marked, distance)[1] for distance in (start, end))
    count, places, headings = len(marked.points), marked.places, marked.headings
    inside = [(first + each) % count for each in range((last - first) % count + 1)]
    if not 1 < len(inside) < count - 1:
        raise InputError("This corner cannot be resized. Drag its points instead")
    skew = geometry.cross(headings[first], headings[last])
    if turn < HAIRPIN and skew:
        # Where the straights before and after the corner would meet.
        chord_skew = geometry.cross(places[last] - places[first], headings[last])
        pivot = places[first] + headings[first] * chord_skew / skew
    else:
        pivot = design.line.loop[run[len(run) // 2]]
    points = list(marked.points)
    for each in inside:
        points[each] = points[each].at(pivot + factor * (places[each] - pivot))
    swallowed = _overrun(points, first, -1) | _overrun(points, last, 1)
    return delete_points(replace(marked, points=tuple(points)), swallowed)


def _corner_at(design: Design, index: int) -> Indices:
    curvature, sample = geometry.curvatures(design.line.loop), design.line.samples[index]
    near = (sample + np.arange(-CORNER_REACH, CORNER_REACH + 1)) % len(curvature)
    apex = near[np.argmax(abs(curvature[near]) * np.hanning(len(near)))]
    least = max(1 / CORNER_RADIUS, abs(curvature[apex]) / 5)
    for run in geometry.runs(curvature * np.sign(curvature[apex]) > least):
        if apex in run:
            return run
    raise InputError("There is no corner at this point")


def _overrun(points: list[ControlPoint], end: int, way: int) -> set[int]:
    """The points beyond one end of a corner that it has grown over."""
    swallowed = set[int]()
    for step in range(1, len(points) // 2):
        index = (end + way * step) % len(points)
        beyond = way * ((points[index].place - points[end].place) / points[end].heading).real
        if beyond > SAME_POINT:
            return swallowed
        if index == 0 or step > 2:
            break
        swallowed.add(index)
    raise InputError("There is no room for a wider corner here")


def widen(design: Design, indices: Collection[int], meters: float) -> Design:
    """The `meters` are at full size."""
    least = max(FULL_SIZE_ROAD, design.narrowest_road)

    def widened(point: ControlPoint) -> ControlPoint:
        across = point.left + point.right
        factor = max(least + 1e-6, min(WIDEST_ROAD - 1e-6, across + meters)) / across
        return point._replace(left=point.left * factor, right=point.right * factor)

    points = (
        widened(point) if index in indices else point for index, point in enumerate(design.points)
    )
    return replace(design, points=tuple(points))


def set_ground(design: Design, indices: Collection[int], **ground: Any) -> Design:
    """Give the road after each of some points a `surface`, an `edge`, or both."""
    points = (
        point._replace(**ground) if index in indices else point
        for index, point in enumerate(design.points)
    )
    return replace(design, points=tuple(points))


def restyle(design: Design, name: StyleName) -> Design:
    """With the size, the road, the looks and the car of a style."""
    style, traits, everywhere = STYLES[name], TRAITS[name], range(len(design.points))
    surface, theme = traits.grounds[0]
    design = replace(design, style=name, size=style.size, theme=theme or LANDSCAPES[0])
    usual_width = float(np.median(design.line.widths.sum(axis=1)))
    design = widen(design, everywhere, style.width / style.size - usual_width)
    return set_ground(design, everywhere, surface=surface, edge=traits.edge)


def start_at(design: Design, index: int) -> Design:
    return replace(design, points=design.points[index:] + design.points[:index])


def reverse(design: Design) -> Design:
    order = (design.points[0], *design.points[:0:-1])
    points = (
        each.at(each.place, -each.heading)._replace(
            left=each.right, right=each.left, surface=following.surface, edge=following.edge
        )
        for each, following in pairwise((*order, order[0]))
    )
    pit_side = OTHER_SIDE.get(design.pit_side, design.pit_side)
    return replace(design, points=tuple(points), pit_side=pit_side)


def set_length(design: Design, length: float) -> Design:
    """It grows or shrinks about the origin, and keeps its width."""
    shortest, longest = design.lap_limits
    require_within("At this size, the lap", length, (round(shortest), round(longest)), " m")
    factor = length / design.true_length
    return replace(design, points=tuple(each.at(each.place * factor) for each in design.points))

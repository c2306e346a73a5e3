"""A track as control points on its center line, joined by curves that are as round as can be."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

import numpy as np
from msgspec import Meta

from racesim.track import geometry
from racesim.track.generate.smoothing import bezier
from racesim.track.geometry import SAMPLE_SPACING, Floats, Indices, Points
from racesim.track.ground import Edge, Surface
from racesim.track.outline import Outline
from racesim.track.repair.survey import FULL_SIZE_LAP, LONGEST_LAP, NARROWEST_ROAD, SHORTEST_LAP
from racesim.track.styles import StyleName
from racesim.track.themes import ThemeName

PitSide = Literal["either", "left", "right", "none"]
Meters = Annotated[float, Meta(ge=-1e8, le=1e8)]
Width = Annotated[float, Meta(gt=0, le=60)]

LEAST_POINTS, MOST_POINTS = 3, 4000
LEAST_APART = 2.0  # m between neighbors
FINE_STEP = 0.5  # m between the points of a curve
MOST_FINE_POINTS = 1000  # a curve that would need more is gentle enough without


class ControlPoint(NamedTuple):
    x: Meters
    y: Meters
    direction: Annotated[float, Meta(ge=-7, le=7)]
    """Of the road, in radians."""
    left: Width
    right: Width
    surface: Surface = "asphalt"
    """This and the edge hold as far as the next point."""
    edge: Edge = "run-off"

    @property
    def place(self) -> complex:
        return complex(self.x, self.y)

    @property
    def heading(self) -> complex:
        return complex(np.exp(1j * self.direction))

    def at(self, place: complex, heading: complex | None = None) -> "ControlPoint":
        direction = self.direction if heading is None else float(np.angle(heading))
        return self._replace(x=float(place.real), y=float(place.imag), direction=direction)


class SampledRoad(NamedTuple):
    """A design's road, sampled as a track is."""

    loop: Points
    widths: Floats
    distances: Floats
    """How far along the lap each control point lies, and then the lap's length."""

    @property
    def length(self) -> float:
        return self.distances[-1]

    @property
    def samples(self) -> Indices:
        """The one at or just before each control point."""
        return (self.distances[:-1] / self.length * len(self.loop)).astype(int)


@dataclass(frozen=True)
class Design:
    """It never changes: an edit makes another. The first point is on the start line.

    Its points are at full size, so that every tool works alike on a track of any `size`.
    """

    points: Annotated[
        tuple[ControlPoint, ...], Meta(min_length=LEAST_POINTS, max_length=MOST_POINTS)
    ]
    name: str = ""
    pit_side: PitSide = "either"
    theme: ThemeName | None = None
    size: Annotated[float, Meta(ge=0.001, le=1)] = 1.0
    style: StyleName | None = None

    @cached_property
    def places(self) -> Points:
        return np.array([point.place for point in self.points])

    @cached_property
    def headings(self) -> Points:
        return np.exp(1j * np.array([point.direction for point in self.points]))

    @cached_property
    def line(self) -> SampledRoad:
        ends = np.roll(self.places, -1), np.roll(self.headings, -1)
        fine, firsts = curves(self.places, self.headings, *ends)
        along = geometry.distances_along(fine)
        loop, distances = geometry.resample(fine), along[np.append(firsts, -1)]
        wanted = np.linspace(0, along[-1], len(loop), endpoint=False)
        sides = np.transpose(
            [(point.left, point.right) for point in (*self.points, self.points[0])]
        )
        widths = np.column_stack([np.interp(wanted, distances, side) for side in sides])
        return SampledRoad(loop, widths, distances)

    @property
    def true_length(self) -> float:
        return self.size * self.line.length

    @cached_property
    def outline(self) -> Outline:
        """At full size."""
        loop, widths, distances = self.line
        middles = (np.arange(len(loop)) + 0.5) * self.line.length / len(loop)
        surfaces, edges = np.array([(each.surface, each.edge) for each in self.points]).T
        owners = np.searchsorted(distances, middles) - 1
        return Outline(loop, widths, surfaces[owners], edges[owners], style=self.style)

    @cached_property
    def true_outline(self) -> Outline:
        return self.outline.resized(self.size)

    @property
    def lap_limits(self) -> tuple[float, float]:
        """The shortest and the longest true length that it may have."""
        shortest = max(SHORTEST_LAP, self.size * FULL_SIZE_LAP) + self.size * SAMPLE_SPACING
        return math.ceil(shortest), self.size * LONGEST_LAP

    @property
    def narrowest_road(self) -> float:
        """At full size."""
        return NARROWEST_ROAD / self.size

    def point_at(self, distance: float) -> ControlPoint:
        """One that would leave the road as it is."""
        loop, widths, _ = self.line
        sample = round(distance / self.line.length * len(loop)) % len(loop)
        before = self.points[
            np.searchsorted(self.line.distances[1:-1], distance % self.line.length)
        ]
        return point_on(loop, widths, sample)._replace(surface=before.surface, edge=before.edge)

    def distance_near(self, place: complex) -> tuple[float, float]:
        """How far along the lap the road comes nearest to a place, and how near."""
        misses = abs(self.line.loop - place)
        return float(misses.argmin() / len(misses) * self.line.length), float(misses.min())


def point_on(loop: Points, widths: Floats, sample: int) -> ControlPoint:
    heading = loop[(sample + 1) % len(loop)] - loop[sample - 1]
    left, right = widths[sample].tolist()
    return ControlPoint(0, 0, 0, left, right).at(loop[sample], heading)


def curves(
    starts: Points, leaving: Points, ends: Points, arriving: Points
) -> tuple[Points, Indices]:
    """Fine points on a Bezier curve from each start to just short of its end; and each one's first.

    Where the two headings allow a circular arc, or a straight, the curve is all but that.
    """
    chords = ends - starts
    bends = abs(np.angle(leaving * chords.conj())), abs(np.angle(arriving * chords.conj()))
    handles = abs(chords) / 3 / np.cos(np.minimum(sum(bends) / 4, np.pi / 4)) ** 2
    controls = np.array([starts, starts + handles * leaving, ends - handles * arriving, ends])
    counts = np.clip(abs(chords) / FINE_STEP, 4, MOST_FINE_POINTS).astype(int)
    firsts = counts.cumsum() - counts
    curve = np.repeat(np.arange(len(starts)), counts)
    shares = (np.arange(len(curve)) - firsts[curve]) / counts[curve]
    return bezier(controls[:, curve], shares), firsts

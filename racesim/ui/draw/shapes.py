"""Flat shapes in meters, and drawing those that are in sight."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame
import shapely
from numpy.typing import ArrayLike

from racesim.jit.compiled import expect
from racesim.jit.records import Array, Rows, rows
from racesim.track.geometry import Indices, Points, from_xy, to_xy, unit
from racesim.ui.draw import raster
from racesim.ui.draw.glows import Glow, paint_glows
from racesim.ui.draw.raster import Lens

PIECE = 32  # samples in one shape, so that most of the lap can be culled
TOLERANCE = 0.03  # m that a simplified outline may stray
DETAIL = 1.6  # pixels for each meter from which small things are drawn
RECTANGLE: Points = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]) / 2
CIRCLE: Points = np.exp(2j * np.pi * np.arange(16) / 16)

Shade = tuple[int, ...]  # red, green, blue, and perhaps alpha


class Shape(NamedTuple):
    """A filled polygon; or, with a width, a line."""

    points: Points
    color: Shade
    width: float = 0.0
    least_scale: float = 0.0
    """Pixels for each meter below which it is too small to draw."""

    def outline(self) -> Points:
        if not self.width:
            return self.points
        padded = np.concatenate([self.points[:1], self.points, self.points[-1:]])
        side = 0.5j * self.width * unit(padded[2:] - padded[:-2])  # `np.gradient` is far slower
        return np.concatenate([self.points + side, (self.points - side)[::-1]])


def stretched(points: Points, along: float, across: float) -> Points:
    return np.add(along * points.real, 1j * across * points.imag)


def slab(center: complex, heading: complex, length: float, width: float, color: Shade) -> Shape:
    """A rectangle. `heading` is the unit vector along its length."""
    return Shape(np.add(center, heading * stretched(RECTANGLE, length, width)), color)


def disc(center: complex, radius: float, color: Shade) -> Shape:
    return Shape(center + radius * CIRCLE, color)


def placed(shapes: Iterable[Shape], middle: complex, heading: complex) -> Iterator[Shape]:
    """Moved from the origin, and turned and sized by `heading`."""
    for shape in shapes:
        yield shape._replace(
            points=middle + heading * shape.points, width=abs(heading) * shape.width
        )


def from_scale(least_scale: float, shapes: Iterable[Shape]) -> Iterator[Shape]:
    """Left out of a picture with fewer pixels for each meter."""
    return (shape._replace(least_scale=least_scale) for shape in shapes)


def pieces(run: Array, size: int = PIECE) -> Iterator[Array]:
    """They overlap, since two smooth edges that only meet leave a seam."""
    return (run[first : first + size + 2] for first in range(0, len(run) - 1, size))


def band(left: Points, right: Points, color: Shade) -> Iterator[Shape]:
    """The ground between two lines of any length, which have as many points as each other."""
    for one, other in zip(pieces(left), pieces(right), strict=True):
        yield Shape(np.concatenate([_simplified(one), _simplified(other)[::-1]]), color)


def line(points: Points, color: Shade, width: float) -> Iterator[Shape]:
    """Of any length."""
    return (Shape(_simplified(piece), color, width) for piece in pieces(points))


def _simplified(points: Points) -> Points:
    few = shapely.simplify(shapely.linestrings(to_xy(points)), TOLERANCE, preserve_topology=False)
    return from_xy(shapely.get_coordinates(few))


class Painting:
    """Shapes from the bottom up, packed so that one call culls, places and fills them all."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        shapes = shapes or [Shape(RECTANGLE, (0, 0, 0, 0))]
        outlines = [shape.outline() for shape in shapes]
        counts = np.array([len(outline) for outline in outlines])
        if counts.max() > raster.MOST_CORNERS:
            raise ValueError(f"a shape has {counts.max()} corners: draw it in pieces")
        colors = np.array([(*shape.color, 255)[:4] for shape in shapes])
        self._pack(np.concatenate(outlines), counts, colors, [each.least_scale for each in shapes])

    def _pack(self, places: Points, counts: Indices, colors: Array, least_scale: ArrayLike) -> None:
        self._places, self._colors = places.astype(complex), colors
        self._polygons = polygons = rows(raster.Polygon, len(counts))
        polygons["first"], polygons["count"] = counts.cumsum() - counts, counts
        polygons["bounds"] = _bounds(self._places, polygons["first"])
        polygons["least_scale"], polygons["color"] = least_scale, colors
        self._clusters = _bounds(self._places, polygons["first"][:: raster.CLUSTER])

    def light(self, color: Shade) -> None:
        """From now on it looks as it would in light of this color."""
        self._polygons["color"] = self._colors * [*color, 255] // 255

    def draw(self, surface: pygame.Surface, lens: Lens, opacity: float = 1.0) -> None:
        shapes = self._clusters, self._polygons, self._places
        raster.paint_polygons(_target(surface), lens, *shapes, float(opacity))


class Specks(Painting):
    """Thousands of small polygons, each a row of `outlines` and of `colors`."""

    def __init__(self, outlines: Points, colors: Array, least_scale: float) -> None:
        self._pack(outlines.ravel(), np.full(*outlines.shape), colors, least_scale)


class Copies(Painting):
    """Many of a few designs. Each copy has a place, and a heading that turns and sizes it."""

    def __init__(
        self, designs: Sequence[Sequence[Shape]], kinds: Indices, places: Points, headings: Points
    ) -> None:
        sheet = Painting([shape for design in designs for shape in design])
        sizes = np.array([len(design) for design in designs], int)
        polygons = np.asarray(sheet._polygons)[
            _ranges((sizes.cumsum() - sizes)[kinds], sizes[kinds])
        ]
        corners = sheet._places[_ranges(polygons["first"], polygons["count"])]
        copy = np.arange(len(kinds)).repeat(sizes[kinds]).repeat(polygons["count"])
        placed = places[copy] + headings[copy] * corners
        self._pack(placed, polygons["count"], polygons["color"], polygons["least_scale"])


def _ranges(firsts: Indices, counts: Indices) -> Indices:
    """So many numbers from each of the `firsts` on, end to end."""
    return np.arange(counts.sum()) + (firsts + counts - counts.cumsum()).repeat(counts)


def _bounds(places: Points, firsts: Indices) -> Rows[raster.Circle]:
    """Round each run of places, from one of the `firsts` to the next."""
    circles, counts = rows(raster.Circle, len(firsts)), np.diff(firsts, append=len(places))
    circles["center"] = np.add.reduceat(places, firsts) / counts
    circles["radius"] = np.maximum.reduceat(abs(places - circles["center"].repeat(counts)), firsts)
    return circles


def clear(surface: pygame.Surface, color: Shade) -> None:
    """`Surface.fill` writes past the processor's cache, which slows all that is painted over it."""
    pygame.surfarray.pixels2d(surface).T.fill(surface.map_rgb(color) % 2**32)


def strokes(
    starts: ArrayLike, ends: ArrayLike, width: ArrayLike, color: ArrayLike
) -> Rows[raster.Stroke]:
    """Straight lines. The rest may be one value for all, and a color may leave out its alpha."""
    lines = rows(raster.Stroke, np.size(ends))
    lines["start"], lines["end"], lines["width"], lines["color"] = starts, ends, width, 255
    lines["color"][:, : np.shape(color)[-1]] = color
    return lines


def draw_strokes(surface: pygame.Surface, lens: Lens, lines: Rows[raster.Stroke]) -> None:
    raster.paint_strokes(_target(surface), lens, lines)


def glows(centers: ArrayLike, radius: ArrayLike, color: ArrayLike) -> Rows[Glow]:
    discs = rows(Glow, np.size(centers))
    discs["center"], discs["radius"], discs["color"] = centers, radius, color
    return discs


def draw_puffs(surface: pygame.Surface, lens: Lens, puffs: Rows[Glow]) -> None:
    paint_glows(_target(surface), lens, puffs, False)


def draw_lights(surface: pygame.Surface, lens: Lens, lights: Rows[Glow]) -> None:
    paint_glows(_target(surface), lens, lights, True)


def expect_kernels() -> None:
    """Have the rasterizer compiled along with the next race, or by `compile_expected`."""
    place, blank = (_target(pygame.Surface((1, 1), depth=32)), (0j, 1j)), Painting([])
    expect(raster.paint_polygons, *place, blank._clusters, blank._polygons, blank._places, 1.0)
    expect(raster.paint_strokes, *place, rows(raster.Stroke, 0))
    expect(paint_glows, *place, rows(Glow, 0), False)


def _target(surface: pygame.Surface) -> raster.Target:
    """It may be a part of another surface."""
    pixels = np.asarray(surface.get_abs_parent().get_buffer()).view(np.uint32)
    (x, y), pitch = surface.get_abs_offset(), surface.get_pitch() // 4
    layout = surface.width, pitch, surface.get_shifts()
    return raster.Target(pixels[y * pitch + x :], *layout, *_scratch(surface.height))


@lru_cache(maxsize=4)
def _scratch(height: int) -> tuple[Array, Array, Array]:
    crossings = np.zeros((raster.MOST_CORNERS, height), raster.Crossing.dtype)
    return np.zeros(raster.MOST_CORNERS, complex), crossings, np.zeros(height, np.int64)

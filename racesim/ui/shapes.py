"""Flat shapes in meters, and drawing those that are in sight."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pygame
import shapely

from racesim.track.geometry import Points, from_xy, to_xy, unit
from racesim.ui.camera import Shot
from racesim.ui.theme import Color

TOLERANCE = 0.03  # m that a simplified outline may stray
HAIRLINE, TWO_HAIRLINES = 1.4, 2.0  # pixels: the widest lines that these alone can draw


class Shape(NamedTuple):
    """A filled polygon; or, with a width, a line with smooth edges."""

    points: Points
    color: Color
    width: float = 0.0
    least_scale: float = 0.0
    """Pixels for each meter below which it is too small to draw."""


def simplified(points: Points) -> Points:
    line = shapely.simplify(shapely.linestrings(to_xy(points)), TOLERANCE, preserve_topology=False)
    return from_xy(shapely.get_coordinates(line))


class Painting:
    """Shapes from the bottom up, packed so that a frame culls and places them all at once.

    Pygame smooths only hairlines, so a line is a polygon with a hairline down each side.
    """

    def __init__(self, shapes: Sequence[Shape]) -> None:
        outlines, insets = zip(*map(_outline, shapes), strict=True)
        self._counts = np.array([len(outline) for outline in outlines])
        self._points, self._insets = np.concatenate(outlines), np.concatenate(insets)
        self._half_widths = np.repeat([shape.width / 2 for shape in shapes], self._counts)
        self._least_scales = np.array([shape.least_scale for shape in shapes])
        self._styles = [
            (pygame.Color(shape.color), shape.width, len(outline))
            for shape, outline in zip(shapes, outlines, strict=True)
        ]
        firsts = self._counts.cumsum() - self._counts
        self._centers = np.add.reduceat(self._points, firsts) / self._counts
        from_center = abs(self._points - np.repeat(self._centers, self._counts))
        self._radii = np.maximum.reduceat(from_center + self._half_widths, firsts)

    def draw(self, surface: pygame.Surface, shot: Shot) -> None:
        seen = shot.sees(self._centers, self._radii) & (self._least_scales <= shot.scale)
        used = np.flatnonzero(np.repeat(seen, self._counts))
        # A hairline is itself a pixel wide.
        spread = np.maximum(0, self._half_widths[used] - 0.5 / shot.scale)
        pixels = shot.to_screen(self._points[used] + self._insets[used] * spread)
        exact = list(zip(pixels.real.tolist(), pixels.imag.tolist(), strict=True))
        rounded = list(zip(pixels.real.round().tolist(), pixels.imag.round().tolist(), strict=True))
        last = 0
        for index in np.flatnonzero(seen).tolist():
            color, width, count = self._styles[index]
            first, last, thickness = last, last + count, width * shot.scale
            if not width or thickness > TWO_HAIRLINES:
                pygame.draw.polygon(surface, color, rounded[first:last])
            if thickness > HAIRLINE:
                pygame.draw.aalines(surface, color, True, exact[first:last])
            elif width:
                pygame.draw.aalines(surface, color, False, exact[first : first + count // 2])


def _outline(shape: Shape) -> tuple[Points, Points]:
    """A shape's points, there and back if it is a line, and the way that each moves to widen it."""
    if not shape.width:
        return shape.points, np.zeros_like(shape.points)
    left = 1j * unit(np.gradient(shape.points))
    return np.concatenate([shape.points, shape.points[::-1]]), np.concatenate([left, -left[::-1]])

"""Flat shapes in meters, and drawing those that are in sight."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pygame
import shapely

from racesim.track.geometry import Points, from_xy, to_xy, unit
from racesim.ui.camera import Shot
from racesim.ui.theme import Color

TOLERANCE = 0.02  # m that a simplified outline may stray
HAIRLINE_PITCH = 0.75  # pixels between the smooth hairlines that make up a thick line


class Shape(NamedTuple):
    """A filled polygon; or, with a width, a line."""

    points: Points
    color: Color
    width: float = 0.0
    smooth: bool = False
    """Whether a polygon's edge is worth the cost of smoothing."""
    least_scale: float = 0.0
    """Pixels for each meter below which it is too small to draw."""


def simplified(points: Points) -> Points:
    line = shapely.simplify(shapely.linestrings(to_xy(points)), TOLERANCE, preserve_topology=False)
    return from_xy(shapely.get_coordinates(line))


class Painting:
    """Shapes from the bottom up, packed so that a frame culls and places them all at once."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self._shapes = shapes
        self._counts = np.array([len(shape.points) for shape in shapes])
        self._least_scales = np.array([shape.least_scale for shape in shapes])
        self._points = np.concatenate([shape.points for shape in shapes])
        firsts = self._counts.cumsum() - self._counts
        self._centers = np.add.reduceat(self._points, firsts) / self._counts
        from_center = abs(self._points - np.repeat(self._centers, self._counts))
        self._radii = np.maximum.reduceat(from_center, firsts) + 1
        self._normals = [_normals(shape.points) if shape.width else None for shape in shapes]

    def draw(self, surface: pygame.Surface, shot: Shot) -> None:
        seen = shot.sees(self._centers, self._radii) & (self._least_scales <= shot.scale)
        pixels = shot.to_screen(self._points[np.repeat(seen, self._counts)])
        exact, rounded = to_xy(pixels).tolist(), to_xy(pixels).round().tolist()
        last = 0
        for index in np.flatnonzero(seen).tolist():
            shape, normals = self._shapes[index], self._normals[index]
            first, last = last, last + len(shape.points)
            if normals is not None:
                across = (normals * shot.turn).conjugate()
                _thick_line(surface, shape.color, pixels[first:last], across, shape.width * shot.scale)
                continue
            pygame.draw.polygon(surface, shape.color, rounded[first:last])
            if shape.smooth:
                pygame.draw.aalines(surface, shape.color, True, exact[first:last])


def _normals(line: Points) -> Points:
    return 1j * unit(np.gradient(line))


def _thick_line(
    surface: pygame.Surface, color: Color, pixels: Points, across: Points, width: float
) -> None:
    """Pygame smooths only hairlines, so lay them side by side."""
    spread = max(0.0, width - 1)
    count = 1 + round(spread / HAIRLINE_PITCH)
    shifts = (np.arange(count) - (count - 1) / 2) * (spread / max(1, count - 1))
    lines = pixels + shifts[:, None] * across
    for line in lines.view(float).reshape(count, -1, 2).tolist():
        pygame.draw.aalines(surface, color, False, line)

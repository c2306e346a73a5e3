"""What a car meets at the barrier: rails, banks, fences, and walls of concrete, tires or ducts."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from racesim.track.geometry import Points
from racesim.track.layers import FACE_WIDTH, Line
from racesim.ui.draw import palette
from racesim.ui.draw.palette import Color
from racesim.ui.draw.shapes import CIRCLE, DETAIL, Shape, band, line
from racesim.ui.world.themes import Theme

TIRE, TIRES_ALIKE = 1.3, 4  # m across; and how many in a row have one color
DUCT, RIB_PITCH, DUCT_METAL = 1.5, 1.1, (188, 194, 202)  # m
BLOCK = 3.0  # m of a fence in one color


def wall_shapes(wall: Line, theme: Theme) -> Iterator[Shape]:
    match wall.kind, theme.walls:
        case "bank" | "snow bank", _:
            return _bank(wall, theme.colors()[wall.kind])
        case "fence", _:
            return _fence(wall)
        case "wall", "tires":
            return _tires(wall)
        case "wall", "ducts":
            return _duct(wall, theme.curb if wall.side > 0 else DUCT_METAL)
    return _rail(wall, theme.wall)


def _behind(wall: Line, depth: float) -> Points:
    return wall.beside(wall.side * depth)


def _rail(wall: Line, color: Color) -> Iterator[Shape]:
    if wall.kind == "wall":
        yield from line(_behind(wall, -FACE_WIDTH), palette.SHADOW, 2 * FACE_WIDTH)
    face = _behind(wall, FACE_WIDTH / 2)
    yield from band(face, _behind(wall, wall.width), color)
    yield from line(face, palette.RAIL, FACE_WIDTH)


def _bank(wall: Line, color: Color) -> Iterator[Shape]:
    yield from band(wall.points, _behind(wall, wall.width), color)
    yield from line(wall.points, palette.shade(color, 0.74), 2 * FACE_WIDTH)


def _fence(wall: Line) -> Iterator[Shape]:
    """Of red and white blocks, so that no one takes it for paint."""
    middle = _behind(wall, wall.width / 2)
    yield from line(middle, palette.GAUGE, 1.3 * wall.width)
    for number, block in enumerate(pairwise(_spaced(middle, BLOCK))):
        yield Shape(
            np.array(block), palette.CURB_RED if number % 2 else palette.PAINT, 0.8 * wall.width
        )


def _tires(wall: Line) -> Iterator[Shape]:
    middle, colors = _behind(wall, TIRE / 2), (palette.CURB_RED, palette.PAINT)
    yield from line(middle, palette.BLACK, 0.7 * TIRE)
    for number, place in enumerate(_spaced(middle, TIRE)):
        color = colors[number // TIRES_ALIKE % len(colors)]
        yield Shape(place + TIRE / 2 * CIRCLE[::2], color, 0, DETAIL)
        yield Shape(place + TIRE / 4 * CIRCLE[::2], palette.BLACK, 0, 2 * DETAIL)


def _duct(wall: Line, color: Color) -> Iterator[Shape]:
    middle = _behind(wall, DUCT / 2)
    for light, share in ((0.62, 1.0), (1.0, 0.72), (1.18, 0.26)):
        yield from line(middle, palette.shade(color, light), share * DUCT)
    places = _spaced(middle, RIB_PITCH)
    for place, step in zip(places, np.diff(places), strict=False):
        rib = place + 0.5j * DUCT * step / abs(step) * np.array([-1, 1])
        yield Shape(rib, palette.SHADOW, FACE_WIDTH / 2, 2 * DETAIL)


def _spaced(points: Points, pitch: float) -> Points:
    along = np.r_[0, abs(np.diff(points)).cumsum()]
    return np.asarray(np.interp(np.arange(0, np.nan_to_num(along[-1]), pitch), along, points))

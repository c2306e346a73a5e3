"""A track in its theme's colors, as polygons for a browser to fill."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from racesim.track.geometry import Floats, Indices, runs
from racesim.track.gravel import gravel_edges
from racesim.track.ground import Mask
from racesim.track.model import Track
from racesim.track.room import BRIDGE_REACH
from racesim.ui.draw import palette
from racesim.ui.draw.palette import Color
from racesim.ui.world.themes import Theme

LOOSE: dict[str, Color] = {"dirt": (158, 120, 82), "snow": (236, 242, 250)}
# In m at full size
WALL, EDGE_LINE, CURB, CURB_RADIUS, START_LINE = 0.9, 0.25, 1.1, 120.0, 1.2

Layer = tuple[str, list[Floats]]  # a color, and its polygons


def css(color: Color) -> str:
    return "#{:02x}{:02x}{:02x}".format(*color)


def layers_of(track: Track, theme: Theme) -> Iterator[Layer]:
    """From the bottom up."""
    yield from _stretch(track, theme, np.ones(len(track.widths), bool))
    for _, upper in track.bridges:
        on_deck = (
            abs(np.vectorize(track.gap)(upper, track.distances)) < BRIDGE_REACH * track.size / 2
        )
        yield from _stretch(track, theme, on_deck)
    left, right = track.widths[0]
    corners = (
        (0, left),
        (START_LINE * track.size, left),
        (START_LINE * track.size, -right),
        (0, -right),
    )
    yield css(palette.PAINT), [np.array([track.point_at(*corner) for corner in corners])]


def _stretch(track: Track, theme: Theme, is_shown: Mask) -> Iterator[Layer]:
    def band(color: Color, left: Any, right: Any, is_there: Any = True) -> Layer:
        sides = track.offset_line(left), track.offset_line(right)
        return css(color), [_strip(sides, run) for run in runs(is_shown & is_there)]

    size, (left, right), (far_left, far_right) = track.size, track.widths.T, track.barriers.T
    yield band(
        palette.RAIL if track.is_plain else theme.wall,
        far_left + WALL * size,
        -far_right - WALL * size,
    )
    yield band(theme.verge[0], far_left, -far_right)
    for side, begins, ends in zip((1, -1), gravel_edges(track).T, track.barriers.T, strict=True):
        yield band(theme.gravel, side * np.minimum(begins, ends), side * ends, begins < ends)
    near, far = track.pit_offsets.T
    yield band(palette.PIT_ASPHALT, near, far, far != 0)
    is_asphalt = track.surfaces == "asphalt"
    has_curb = (
        is_asphalt & (track.edges == "run-off") & (abs(track.curvature) * size > 1 / CURB_RADIUS)
    )
    yield band(palette.PAINT, left + CURB * size, -right - CURB * size, has_curb)
    yield band(
        theme.curb,
        left + CURB * size,
        -right - CURB * size,
        has_curb & (np.arange(len(left)) % 2 == 0),
    )
    yield band(palette.PAINT, left, -right, is_asphalt)
    yield band(theme.asphalt, left - EDGE_LINE * size, EDGE_LINE * size - right)
    for surface, color in LOOSE.items():
        yield band(color, left, -right, track.surfaces == surface)


def _strip(sides: tuple[Floats, Floats], samples: Indices) -> Floats:
    """As far as the sample after the last."""
    one, other = (side.take(np.append(samples, samples[-1] + 1), 0, mode="wrap") for side in sides)
    return np.concatenate([one, other[::-1]])

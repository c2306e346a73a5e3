"""What a car meets at the barrier: rails, banks, fences, and walls of concrete, tires or ducts."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from racesim.track.geometry import Floats, Indices, Points
from racesim.ui.draw import palette
from racesim.ui.draw.shapes import CIRCLE, Shape
from racesim.ui.world.ribbon import DETAIL, Ribbon, stretches
from racesim.ui.world.site import Site
from racesim.ui.world.themes import Theme

RAIL_WIDTH, WALL_WIDTH = 0.25, 1.0  # m: a barrier's bright face, and the whole of it
HOARDING, HOARDING_RADIUS = 3, 170.0  # samples; and m of the corners that have them
TIRE, TIRES_ALIKE = 1.3, 4  # m across; and how many in a row have one color
DUCT, RIB_PITCH, DUCT_METAL = 1.5, 1.1, (188, 194, 202)  # m
BANK, BLOCK = 1.6, 3.0  # m wide; and m of a fence in one color
SNOW_BANK = (250, 252, 255)


class WallShapes:
    def __init__(self, site: Site, theme: Theme) -> None:
        self._track, self._theme, self._ribbon = site.track, theme, Ribbon(site)

    def __call__(self, samples: Indices) -> Iterator[Shape]:
        track = self._track
        walls = {"concrete": self._concrete, "tires": self._tires, "ducts": self._duct}
        is_open, is_paved = track.edges == "run-off", track.surfaces == "asphalt"
        for holds, draw in (
            (is_open & is_paved, self._rail),
            (is_open & ~is_paved, self._bank),
            (track.edges == "wall", walls[self._theme.walls]),
            (track.edges == "cones", self._fence),
        ):
            for stretch in stretches(samples, holds):
                for barrier, side in zip((track.barriers * [1, -1]).T, (1, -1), strict=True):
                    yield from draw(stretch, barrier, side)

    def _rail(self, samples: Indices, barrier: Floats, side: int) -> Iterator[Shape]:
        face = barrier + side * RAIL_WIDTH / 2
        yield from self._ribbon.band(samples, face, barrier + side * WALL_WIDTH, self._theme.wall)
        yield from self._ribbon.line(samples, face, palette.RAIL, RAIL_WIDTH)
        yield from self._hoardings(samples, barrier + side * (RAIL_WIDTH + WALL_WIDTH) / 2, side)

    def _concrete(self, samples: Indices, barrier: Floats, side: int) -> Iterator[Shape]:
        shade = barrier - side * RAIL_WIDTH
        yield from self._ribbon.line(samples, shade, palette.SHADOW, 2 * RAIL_WIDTH)
        yield from self._rail(samples, barrier, side)

    def _hoardings(self, samples: Indices, offsets: Floats, side: int) -> Iterator[Shape]:
        """Colored boards on the wall, where the cameras look: outside the corners."""
        is_outside = side * self._track.curvature.take(samples, mode="wrap") < -1 / HOARDING_RADIUS
        colors = self._theme.curb, palette.PAINT, palette.ACCENT, palette.PAINT
        for first in samples[is_outside & (samples % HOARDING == 0)]:
            color = colors[first // HOARDING % len(colors)]
            board = self._ribbon.along(first + np.arange(HOARDING + 1), offsets)
            yield Shape(board, color, WALL_WIDTH - RAIL_WIDTH, DETAIL)

    def _bank(self, samples: Indices, barrier: Floats, side: int) -> Iterator[Shape]:
        is_snow = self._track.surfaces.take(samples[0], mode="wrap") == "snow"
        color = SNOW_BANK if is_snow else self._theme.wall
        yield from self._ribbon.band(samples, barrier, barrier + side * BANK, color)
        yield from self._ribbon.line(samples, barrier, palette.shade(color, 0.74), 2 * RAIL_WIDTH)

    def _fence(self, samples: Indices, barrier: Floats, side: int) -> Iterator[Shape]:
        """Of concrete blocks, so that no one takes it for paint."""
        middle = barrier + side * WALL_WIDTH / 2
        yield from self._ribbon.line(samples, middle, palette.GAUGE, 1.3 * WALL_WIDTH)
        for number, block in enumerate(
            pairwise(_spaced(self._ribbon.along(samples, middle), BLOCK))
        ):
            color = palette.CONCRETE if number % 2 else palette.RAIL
            yield Shape(np.array(block), color, 0.8 * WALL_WIDTH)

    def _tires(self, samples: Indices, barrier: Floats, side: int) -> Iterator[Shape]:
        middle = barrier + side * TIRE / 2
        yield from self._ribbon.line(samples, middle, palette.BLACK, 0.7 * TIRE)
        colors = palette.CURB_RED, palette.PAINT
        for number, place in enumerate(_spaced(self._ribbon.along(samples, middle), TIRE)):
            color = colors[number // TIRES_ALIKE % len(colors)]
            yield Shape(place + TIRE / 2 * CIRCLE[::2], color, 0, DETAIL)
            yield Shape(place + TIRE / 4 * CIRCLE[::2], palette.BLACK, 0, 2 * DETAIL)

    def _duct(self, samples: Indices, barrier: Floats, side: int) -> Iterator[Shape]:
        middle, color = barrier + side * DUCT / 2, self._theme.curb if side > 0 else DUCT_METAL
        for light, share in ((0.62, 1.0), (1.0, 0.72), (1.18, 0.26)):
            yield from self._ribbon.line(samples, middle, palette.shade(color, light), share * DUCT)
        places = _spaced(self._ribbon.along(samples, middle), RIB_PITCH)
        for place, step in zip(places, np.diff(places), strict=False):
            rib = place + 0.5j * DUCT * step / abs(step) * np.array([-1, 1])
            yield Shape(rib, palette.SHADOW, RAIL_WIDTH / 2, 2 * DETAIL)


def _spaced(line: Points, pitch: float) -> Points:
    along = np.r_[0, abs(np.diff(line)).cumsum()]
    return np.asarray(np.interp(np.arange(0, np.nan_to_num(along[-1]), pitch), along, line))

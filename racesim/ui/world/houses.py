"""Houses from above. Each lies along x with its front toward −y, and `sun` points to the sun."""

from collections.abc import Callable, Iterator

import numpy as np

from racesim.ui.draw import palette
from racesim.ui.draw.palette import Color, shade
from racesim.ui.draw.shapes import RECTANGLE, Shape, disc, from_scale, placed, slab, stretched
from racesim.ui.world.crowds import SHIRTS, round_tent

SUN = np.exp(2.2j)
DETAIL = 4.0  # pixels for each meter from which tiles and chimneys show
SHADOW_FALL = 1.7  # m
COURSE = 1.5  # m from one row of tiles to the next
BRICK, GLASS, PANEL = (168, 92, 72), (168, 214, 236), (38, 62, 116)
POOL, DECK, SHRUB = (70, 190, 226), (190, 146, 98), (62, 132, 62)

Shapes = Iterator[Shape]
Roof = Callable[[float, float, Color, complex], Shapes]


def cottage(middle: complex, heading: complex, length: float, width: float, tiles: Color) -> Shapes:
    return placed(gabled(length, width, tiles, SUN / heading), middle, heading)


def hipped(length: float, width: float, tiles: Color, sun: complex) -> Shapes:
    """Four faces, and a skylight."""
    yield _shadow(length, width, sun)
    eaves = stretched(RECTANGLE, length, width)
    ridge = np.sign(eaves.real) * (length - 0.8 * width) / 2
    yield Shape(eaves, shade(tiles, 0.8))
    for corner, outward in enumerate((1, 1j, -1, -1j)):
        pair = [corner - 1, corner]
        yield from _face(eaves[pair], ridge[pair], _sunlit(tiles, outward, sun))
    yield from _skylight(-0.27j * width)


def gabled(length: float, width: float, tiles: Color, sun: complex) -> Shapes:
    """Two faces, and a chimney."""
    yield _shadow(length, width, sun)
    ridge = np.array([-0.5, 0.5]) * length
    for outward in (1j, -1j):
        yield from _face(ridge + 0.5 * width * outward, ridge, _sunlit(tiles, outward, sun))
    yield slab(0, 1, length, 0.3, shade(tiles, 1.22))
    yield from _chimney(complex(0.28 * length, 0.16 * width), sun)


def with_dormers(length: float, width: float, tiles: Color, sun: complex) -> Shapes:
    yield from gabled(length, width, tiles, sun)
    for middle in (-0.24 * length, 0.24 * length):
        yield slab(middle - 0.39j * width, 1, 1.9, 0.5, palette.PAINT)
        for side in (1, -1):
            face = np.array(
                [
                    -0.08j * width,
                    side * 1.1 - 0.2j * width,
                    side * 1.1 - 0.38j * width,
                    -0.38j * width,
                ]
            )
            yield Shape(middle + face, shade(_sunlit(tiles, side, sun), 1.08))


def with_panels(length: float, width: float, tiles: Color, sun: complex) -> Shapes:
    yield from gabled(length, width, tiles, sun)
    yield slab(-0.25j * width, 1, 6.3, 2.6, palette.RAIL)
    for middle in np.arange(-2.25, 3, 1.5):
        yield slab(middle - 0.25j * width, 1, 1.35, 2.3, PANEL)


def end_on(length: float, width: float, tiles: Color, sun: complex) -> Shapes:
    """Two narrow houses, with their gables to the street."""
    for side, light in ((1, 1.0), (-1, 0.86)):
        narrow = gabled(width, length / 2, shade(tiles, light), sun / 1j)
        yield from placed(narrow, side * length / 4 * np.sign(-sun.real or 1), 1j)


def offices(length: float, width: float, color: Color, sun: complex) -> Shapes:
    """A flat roof, with air coolers and a stair head."""
    yield from _flat(length, width, color, sun)
    yield from _block(complex(-0.2 * length, 0.18 * width), 3.4, 2.6, shade(color, 1.12), sun)
    for place in (0.26 * length + 0.2j * width, 0.26 * length):
        yield from _block(place, 1.5, 1.5, palette.RAIL, sun)
        yield disc(place, 0.55, palette.GAUGE)._replace(least_scale=DETAIL)
    yield from _skylight(complex(-0.15 * length, -0.22 * width))


def terrace(length: float, width: float, color: Color, sun: complex) -> Shapes:
    """A flat roof, with a pool, a parasol and shrubs in pots."""
    yield from _flat(length, width, color, sun)
    yield slab(-0.16 * length, 1, 0.5 * length, 0.72 * width, DECK)
    yield slab(-0.16 * length, 1, 0.34 * length, 0.52 * width, POOL)
    yield from from_scale(DETAIL, round_tent(complex(0.27 * length, -0.18 * width), 1.4, SHIRTS[0]))
    for aside in (0.12j, 0.3j):
        yield disc(0.33 * length + aside * width, 0.65, SHRUB)._replace(least_scale=DETAIL)


def awning(length: float, width: float, color: Color) -> Shapes:
    """Over the sidewalk in front of a shop."""
    middle = -1j * (width / 2 + 0.7)
    yield slab(middle, 1, 0.8 * length, 1.7, color)
    for stripe in np.linspace(-0.3, 0.3, 4) * length:
        yield slab(middle + stripe, 1, 0.09 * length, 1.7, palette.PAINT)._replace(
            least_scale=DETAIL
        )


def _sunlit(tiles: Color, outward: complex, sun: complex) -> Color:
    return shade(tiles, 0.95 + 0.17 * (outward / sun).real)


def _face(eaves: np.ndarray, ridge: np.ndarray, color: Color) -> Shapes:
    """Every other row of its tiles is a little darker."""
    yield Shape(np.concatenate([eaves, ridge[::-1]]), color)
    rows = max(2, round(abs(ridge.mean() - eaves.mean()) / COURSE))
    for row in range(1, rows, 2):
        lower, upper = (eaves + (ridge - eaves) * each / rows for each in (row, row + 1))
        yield Shape(np.concatenate([lower, upper[::-1]]), shade(color, 0.93), 0, DETAIL)


def _flat(length: float, width: float, color: Color, sun: complex) -> Shapes:
    yield _shadow(length, width, sun)
    yield slab(0, 1, length, width, palette.mix(color, palette.WHITE, 0.5))
    yield slab(0, 1, length - 0.8, width - 0.8, shade(color, 0.72))
    yield slab(-0.2 * sun, 1, length - 1.15, width - 1.15, color)


def _shadow(length: float, width: float, sun: complex) -> Shape:
    """Only what shows beside the two walls that face away from the sun: blending is slow."""
    corners = stretched(RECTANGLE, length, width)
    darkest = int((RECTANGLE / sun).real.argmin())
    walls = corners.take([darkest - 1, darkest, darkest + 1], mode="wrap")
    return Shape(np.concatenate([walls, walls[::-1] - SHADOW_FALL * sun]), palette.SHADOW)


def _block(middle: complex, length: float, width: float, color: Color, sun: complex) -> Shapes:
    shadow = slab(middle - 0.45 * sun, 1, length, width, palette.SHADOW)
    return from_scale(DETAIL, (shadow, slab(middle, 1, length, width, color)))


def _chimney(middle: complex, sun: complex) -> Shapes:
    yield from _block(middle, 1.2, 0.9, BRICK, sun)
    yield slab(middle, 1, 0.7, 0.4, palette.BLACK)._replace(least_scale=DETAIL)


def _skylight(middle: complex) -> Shapes:
    frame, pane = slab(middle, 1, 1.7, 1.3, palette.PAINT), slab(middle, 1, 1.35, 0.95, GLASS)
    return from_scale(DETAIL, (frame, pane))

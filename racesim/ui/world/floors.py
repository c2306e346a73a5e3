"""What a lap is laid out on: an airfield's runway, or a sports hall's boards."""

from collections.abc import Iterator

import numpy as np

from racesim.ui.draw import palette
from racesim.ui.draw.palette import Color
from racesim.ui.draw.shapes import Shape, slab
from racesim.ui.world.site import Site
from racesim.ui.world.themes import Theme

RUNWAY, OVERRUN, DASH = 44.0, 110.0, 12.0  # m wide; m beyond the lap at each end; and m of its line
TARMAC, KEYS = (150, 150, 152), 10  # and the stripes across its threshold
HALL_MARGIN, BOARD, HALL_WALL, COURT_LINE = 6.5, 0.35, 0.4, 0.05  # true m
MOST_STRIPS = 400
TAXI_LINE, COURT_LINES = (240, 200, 50), ((240, 240, 236), (200, 60, 50))
CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 49))


def runway(site: Site) -> Iterator[Shape]:
    """Through the middle of the lap, and parallel to its start."""
    way = site.heading(0)
    along = (site.center / way).real
    middle = way * complex((along.min() + along.max()) / 2, (site.center / way).imag.mean())
    length = np.ptp(along) + 2 * OVERRUN
    yield slab(middle, way, length, RUNWAY, TARMAC)
    for side in (1, -1):
        yield slab(middle + 0.46j * side * RUNWAY * way, way, length, 0.8, TAXI_LINE)
        for aside in _strips(0.8 * RUNWAY, 0.8 * RUNWAY / KEYS):
            key = middle + way * complex(side * (length / 2 - 1.5 * DASH), aside)
            yield slab(key, way, 2 * DASH, 0.04 * RUNWAY, palette.PAINT)
    for place in _strips(length - 6 * DASH, 2 * DASH):
        yield slab(middle + way * place, way, DASH, 1.2, palette.PAINT)
    for place in _strips(length, DASH):
        site.take(middle + way * place, RUNWAY / 2)


def hall(site: Site, theme: Theme) -> Iterator[Shape]:
    middle, length, width = _extent(site, HALL_MARGIN)
    color = theme.verge[0]
    yield slab(middle, 1, length + 2 * HALL_WALL, width + 2 * HALL_WALL, palette.RAIL)
    yield slab(middle, 1, length, width, color)
    boards = _strips(width, BOARD)
    for place, light in zip(boards, site.rng.uniform(0.92, 1.07, len(boards)), strict=True):
        yield slab(
            middle + 1j * place, 1, length, boards[1] - boards[0], palette.shade(color, light)
        )
    for share, paint in zip((0.86, 0.5), COURT_LINES, strict=True):
        yield from _court(middle, share * length, share * width, paint)


def _court(middle: complex, length: float, width: float, paint: Color) -> Iterator[Shape]:
    for side in (-0.5, 0.5):
        yield slab(middle + side * length, 1j, width, COURT_LINE, paint)
        yield slab(middle + side * width * 1j, 1, length, COURT_LINE, paint)
    yield slab(middle, 1j, width, COURT_LINE, paint)
    yield Shape(middle + min(length, width) / 6 * CIRCLE, paint, COURT_LINE)


def _extent(site: Site, margin: float) -> tuple[complex, float, float]:
    """The middle, the length and the width of the ground round the lap."""
    low, high = site.true_track.centerline.min(axis=0), site.true_track.centerline.max(axis=0)
    length, width = (high - low + 2 * (margin + site.true_track.widths.max())).tolist()
    return complex(*(low + high) / 2), length, width


def _strips(across: float, pitch: float) -> list[float]:
    """The middle of each, from that of them all."""
    count = min(MOST_STRIPS, max(2, round(across / pitch)))
    return (((np.arange(count) + 0.5) / count - 0.5) * across).tolist()

"""Streets and buildings at night."""

from collections.abc import Iterator

import numpy as np

from racesim.ui.draw.palette import Color, mix, shade
from racesim.ui.draw.shapes import RECTANGLE, Shape, disc, slab, stretched
from racesim.ui.world.site import Site

BLOCK, STREET, REACH = 30.0, 7.0, 135.0  # m
MOST_BLOCKS = 1500
LEAST_SIDE, SIDEWALK = 8.0, 1.6  # m
STOREY = 0.45 + 0.9j  # m that a wall leans for each storey, as seen from above
STOREYS = (2, 6)
WINDOW_PITCH, WINDOWS_LIT = 2.2, 0.6  # m, and a share
PARK_SHARE, NEON_SHARE = 0.1, 0.35
PAVEMENT, LAWN, ROAD_MARK = (52, 56, 78), (26, 56, 52), (120, 120, 124)
ROOFS = ((66, 74, 108), (80, 74, 108), (56, 80, 104), (88, 84, 100))
WINDOWS = ((255, 214, 120), (255, 236, 180), (150, 214, 255))
NEON = ((255, 70, 170), (60, 226, 255), (255, 176, 50), (150, 110, 255))
DETAIL = 2.0  # pixels for each meter from which small things are drawn


def blocks(site: Site) -> Iterator[Shape]:
    """On a grid that lies along the start straight. Near the track they are smaller."""
    along = site.heading(0)
    centers = site.scatter(BLOCK, REACH, along, jitter=0)
    rooms = site.room(centers)
    nearest = np.argsort(np.where(rooms > LEAST_SIDE, rooms, np.inf))[:MOST_BLOCKS]
    plots = nearest[rooms[nearest] > LEAST_SIDE]
    for index in sorted(plots, key=lambda each: -(centers[each] / along).imag):
        center, side = centers[index], min(BLOCK - STREET, 1.35 * rooms[index])
        yield slab(center, along, side, side, PAVEMENT)
        if side == BLOCK - STREET:
            for way in (along, 1j * along):
                for dash in (-8, 0, 8):
                    mark = slab(center + way * (dash + 0.5j * BLOCK), way, 3, 0.2, ROAD_MARK)
                    yield mark._replace(least_scale=DETAIL)
        if site.rng.random() < PARK_SHARE:
            yield slab(center, along, side - SIDEWALK, side - SIDEWALK, LAWN)
        else:
            site.take(center, 0.6 * side)
            for shape in _building(side - 2 * SIDEWALK, site.rng):
                yield shape._replace(points=center + along * shape.points)


def _building(side: float, rng: np.random.Generator) -> Iterator[Shape]:
    """Two of its walls show, as they would from an aircraft."""
    storeys = int(rng.integers(STOREYS[0], max(STOREYS[0] + 1, min(STOREYS[1], int(side / 3.5)))))
    lean, roof = storeys * STOREY, _pick(ROOFS, rng)
    length, width = side - lean.real, side - lean.imag
    foot = stretched(RECTANGLE, length, width) - lean / 2
    for start, end, light in ((foot[1], foot[2], 0.5), (foot[2], foot[3], 0.66)):
        yield Shape(np.array([start, end, end + lean, start + lean]), shade(roof, light))
        count = int(abs(end - start) / WINDOW_PITCH)
        step, glow = (end - start) / count, _pick(WINDOWS, rng)
        pane = np.array([0.2 * step, 0.8 * step, 0.8 * step + STOREY / 2, 0.2 * step + STOREY / 2])
        for storey, bay in np.argwhere(rng.random((storeys, count)) < WINDOWS_LIT).tolist():
            yield Shape(start + bay * step + (storey + 0.25) * STOREY + pane, glow, 0, DETAIL)
    middle, has_neon = lean / 2, rng.random() < NEON_SHARE
    yield slab(middle, 1, length, width, _pick(NEON, rng) if has_neon else shade(roof, 1.35))
    yield slab(middle, 1, length - 0.6, width - 0.6, roof)
    yield from _on_roof(middle, min(length, width), roof, rng)


def _on_roof(
    middle: complex, side: float, roof: Color, rng: np.random.Generator
) -> Iterator[Shape]:
    kind = rng.integers(6)
    if kind == 0:  # a helipad
        yield disc(middle, 0.36 * side, mix(roof, WINDOWS[0], 0.6))
        yield disc(middle, 0.33 * side, shade(roof, 0.8))
        for aside, length, width in ((-0.1, 0.04, 0.32), (0.1, 0.04, 0.32), (0, 0.2, 0.04)):
            yield slab(middle + aside * side, 1, length * side, width * side, (200, 204, 220))
    elif kind == 1:  # a pool
        yield slab(middle, 1, 0.62 * side, 0.4 * side, shade(roof, 1.7))
        yield slab(middle, 1, 0.54 * side, 0.32 * side, (36, 170, 214))
    else:
        for x, y, size in rng.uniform((-0.3, -0.3, 0.1), (0.3, 0.3, 0.24), (3, 3)) * side:
            yield slab(middle + complex(x, y) + 0.3 - 0.3j, 1, size, 0.7 * size, shade(roof, 0.7))
            yield slab(middle + complex(x, y), 1, size, 0.7 * size, shade(roof, 1.3))


def _pick(colors: tuple[Color, ...], rng: np.random.Generator) -> Color:
    return colors[rng.integers(len(colors))]

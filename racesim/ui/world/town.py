"""Houses by day: a row along each side of the street, and blocks of them behind."""

from collections.abc import Iterator

import numpy as np

from racesim.ui.draw import palette
from racesim.ui.draw.palette import Color
from racesim.ui.draw.shapes import RECTANGLE, Shape, slab, stretched
from racesim.ui.world.site import Site

FRONT, SIDEWALK, BLOCK, REACH = 13.0, 4.0, 19.0, 110.0  # m
SQUARES = 0.12  # share of the plots that stay open
ROOFS = ((196, 98, 62), (208, 118, 72), (178, 84, 60), (214, 142, 92), (120, 128, 144))
SUN = np.exp(2.2j)


def houses(site: Site) -> Iterator[Shape]:
    samples = range(0, len(site.center), round(FRONT / site.track.spacing) + 1)
    row = [(each, side) for each in samples for side in (1, -1)]
    places = np.array([site.beside(*each, SIDEWALK + FRONT / 2) for each in row])
    yield from _build(site, places, np.array([site.heading(each) for each, _ in row]))
    places = site.scatter(BLOCK, REACH, site.heading(0), jitter=0.05)
    yield from _build(site, places, np.full(len(places), site.heading(0)))


def house(
    middle: complex, heading: complex, length: float, width: float, roof: Color
) -> Iterator[Shape]:
    """A hipped roof, whose four faces catch the sun."""
    yield slab(middle + 0.14 * width * (1 - 1j), heading, length, width, palette.SHADOW)
    eaves = stretched(RECTANGLE, length, width)
    ridge = np.sign(eaves.real) * (length - 0.8 * width) / 2
    yield Shape(middle + heading * eaves, palette.shade(roof, 0.8))
    for corner in range(len(eaves)):
        face = np.array([eaves[corner - 1], eaves[corner], ridge[corner], ridge[corner - 1]])
        outward = heading * (eaves[corner - 1] + eaves[corner])
        light = 0.95 + 0.18 * (outward / abs(outward) / SUN).real
        yield Shape(middle + heading * face, palette.shade(roof, light))


def _build(site: Site, places: np.ndarray, headings: np.ndarray) -> Iterator[Shape]:
    is_free = (site.room(places) > 0.72 * FRONT) & (site.rng.random(len(places)) > SQUARES)
    built = np.full(len(places), np.inf, complex)
    for plot in np.flatnonzero(is_free):
        if abs(built - places[plot]).min() > FRONT:
            built[plot] = places[plot]
            site.take(places[plot], FRONT / 2)
            roof, depth = ROOFS[site.rng.integers(len(ROOFS))], site.rng.uniform(0.75, 0.95)
            yield from house(places[plot], headings[plot], FRONT, depth * FRONT, roof)

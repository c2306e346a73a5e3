"""What is left of a wrecked car. Lengths are in car lengths, with the nose along x."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import pygame

from racesim.sim.car import Car
from racesim.track.geometry import Points
from racesim.ui.draw import palette
from racesim.ui.draw.palette import Color
from racesim.ui.draw.raster import Lens
from racesim.ui.draw.shapes import CIRCLE, Painting, Shape, disc, placed, slab, stretched
from racesim.ui.world.bodywork import BARE_METAL, TIRE, car_shapes
from racesim.ui.world.figures import Figure

FIRE = 0.22  # ahead of the center
FLAMES = ((0.25, (226, 58, 22)), (0.18, (255, 150, 30)), (0.1, (255, 236, 130)))  # and their radii
FLICKERS, FLICKER_RATE = 5, 12.0  # pictures of the fire, and how many pass in a second
OIL, CHAR, SHARD = (12, 10, 14, 130), (26, 22, 24), (170, 220, 240)
BURN = 0.3  # share of the paint that has turned to soot
CRUSH, BEND, BUCKLE = (
    0.38,
    0.75,
    0.022,
)  # share of the nose; rad at its tip; and how far panels stray
DEBRIS = 22  # pieces
PEACEFUL = 4.0  # m/s under which its pieces have come to rest round it


def draw_wreck(surface: pygame.Surface, lens: Lens, figure: Figure) -> None:
    if abs(figure.view.speed) < PEACEFUL:
        _debris(figure.paint).draw(surface, lens, 1 - abs(figure.view.speed) / PEACEFUL)
    _hulk(figure.true_view.car, figure.paint, figure.number).draw(surface, lens)
    _fire(int(figure.view.time * FLICKER_RATE) % FLICKERS).draw(surface, lens)


@lru_cache(maxsize=64)
def _hulk(car: Car, paint: Color, number: int) -> Painting:
    rng = np.random.default_rng(number)
    shapes = car_shapes(car, palette.mix(paint, CHAR, BURN), number, braking=False, dents=3)
    burnt = Shape(FIRE + stretched(_jagged(rng), 0.3, 0.5 * car.width / car.length), CHAR)
    return Painting([each._replace(points=_crumpled(each.points)) for each in (*shapes, burnt)])


def _crumpled(points: Points) -> Points:
    """The nose is pushed in and bent aside, and no edge stays straight."""
    nose = np.maximum(0, points.real)
    ripples = np.sin(31 * points.imag + 17 * points.real) + 1j * np.sin(29 * points.real)
    return np.asarray((points - CRUSH * nose + BUCKLE * ripples) * np.exp(1j * BEND * nose))


@lru_cache(maxsize=64)
def _debris(paint: Color) -> Painting:
    rng = np.random.default_rng(0)
    stain = Shape(0.1 + stretched(CIRCLE * rng.uniform(0.8, 1, len(CIRCLE)), 0.72, 0.5), OIL)
    places = 0.15 + rng.uniform(0.45, 0.9, DEBRIS) * np.exp(1j * rng.normal(0, 1.3, DEBRIS))
    pieces = [
        Shape(
            place + rng.uniform(0.03, 0.08) * _jagged(rng)[::5], (paint, SHARD, BARE_METAL)[n % 3]
        )
        for n, place in enumerate(places)
    ]
    wing = slab(0, 1, 0.4, 0.09, BARE_METAL), slab(0, 1, 0.37, 0.06, paint)
    return Painting(
        [stain, *pieces, *placed(wing, -0.62 + 0.36j, np.exp(0.7j)), *_wheel(0.5 - 0.52j)]
    )


def _wheel(place: complex) -> Iterator[Shape]:
    """Torn off, and lying flat."""
    for radius, color in (
        (0.115, palette.CONCRETE),
        (0.1, TIRE),
        (0.055, BARE_METAL),
        (0.02, TIRE),
    ):
        yield disc(place, radius, color)


@lru_cache
def _fire(flicker: int) -> Painting:
    rng = np.random.default_rng(flicker)
    glow = disc(FIRE, 0.3, (*FLAMES[1][1], 50))
    return Painting([glow, *(Shape(FIRE + size * _jagged(rng), color) for size, color in FLAMES)])


def _jagged(rng: np.random.Generator) -> Points:
    reach = np.resize([1, 0.66], len(CIRCLE)) * rng.uniform(0.7, 1, len(CIRCLE))
    return np.asarray(CIRCLE * reach * np.exp(1j * rng.uniform(0, np.pi)))

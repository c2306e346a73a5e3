"""Cones, standing and flying."""

import cmath
import math
from functools import lru_cache

import numpy as np
import pygame

from racesim.drivers.view import View
from racesim.track.geometry import from_xy
from racesim.track.shape import LEFT
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.palette import Color
from racesim.ui.draw.shapes import Painting, Shape, disc, slab
from racesim.ui.world.site import Site

BLUE, YELLOW = (28, 92, 255), (255, 214, 20)
RADIUS, LEAST_PIXELS = 0.72, 1.6  # m, which is larger than life; and pixels
FLIGHT_TIME, LYING_TIME = 0.45, 5.0  # s in which it slows, and until it is put back
SPINS = 9.0  # rad in its flight


class Cones:
    def __init__(self, site: Site) -> None:
        self._from_race, self._places = site.from_race, from_xy(site.track.cones)
        self._blues = len(site.track.cone_rows[LEFT].places)
        self._fallen: dict[int, tuple[float, complex]] = {}  # when, and at what velocity

    def clear(self) -> None:
        self._fallen.clear()

    def knock_over(self, view: View) -> None:
        """The one that lies nearest to the car's outline."""
        heading = cmath.rect(1, view.yaw)
        seen = (self._places - self._from_race(complex(view.x, view.y))) / heading
        corner = self._from_race(complex(view.car.length, view.car.width) / 2)
        gaps = np.maximum(abs(seen.real) - corner.real, abs(seen.imag) - corner.imag)
        if len(gaps):
            aside = math.copysign(0.4, seen[cone := int(gaps.argmin())].imag)
            velocity = self._from_race(view.speed * heading * complex(0.9, aside))
            self._fallen[cone] = view.time, velocity

    def draw(self, surface: pygame.Surface, shot: Shot, time: float = 0.0) -> None:
        radius = max(RADIUS, LEAST_PIXELS / shot.scale)
        for cone in {*np.flatnonzero(shot.sees(self._places, radius)).tolist(), *self._fallen}:
            fell, velocity = self._fallen.get(cone, (math.inf, 0j))
            is_down = 0 <= time - fell < LYING_TIME
            share = -math.expm1((fell - time) / FLIGHT_TIME) if is_down else 0.0
            place = self._places[cone] + velocity * FLIGHT_TIME * share
            painting = _painting(BLUE if cone < self._blues else YELLOW, is_down)
            painting.draw(surface, shot.lens_at(place, cmath.rect(radius, SPINS * share)))


@lru_cache
def _painting(color: Color, is_down: bool) -> Painting:
    stripe, foot = palette.PAINT if color == BLUE else palette.BLACK, palette.shade(color, 0.8)
    if is_down:
        side = Shape(np.array([-0.9 + 0.7j, 1.5, -0.9 - 0.7j]), color)
        return Painting([side, slab(0.2, 1, 0.4, 0.75, stripe), slab(-1, 1, 0.3, 1.8, foot)])
    shadow = slab(0.3 - 0.3j, 1, 1.8, 1.8, palette.SHADOW)
    rings = disc(0, 0.75, color), disc(0, 0.46, stripe), disc(0, 0.28, color)
    return Painting([shadow, slab(0, 1, 1.8, 1.8, foot), *rings])

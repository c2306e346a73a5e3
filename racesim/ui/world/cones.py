"""Cones, standing and flying."""

import cmath
import math
from functools import lru_cache

import numpy as np
import pygame

from racesim.drivers.view import View
from racesim.track.geometry import from_xy, to_xy, unit
from racesim.track.shape import LEFT
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.shapes import CIRCLE, Painting, Shape, stretched
from racesim.ui.world.site import Site

BLUE, YELLOW = (28, 92, 255), (255, 214, 20)
RADIUS, LEAST_PIXELS = 0.64, 1.6  # m, which is larger than life; and pixels
SPRITE_REACH = 1.7  # radii from the middle of its picture to the edge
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
        if not len(self._places):
            return
        radius = max(RADIUS, LEAST_PIXELS / shot.scale)
        is_standing = shot.sees(self._places, 2 * radius)
        for cone, (fell, velocity) in self._fallen.items():
            if 0 <= time - fell < LYING_TIME:
                is_standing[cone], share = False, -math.expm1((fell - time) / FLIGHT_TIME)
                place = self._places[cone] + velocity * FLIGHT_TIME * share
                lens = shot.lens_at(place, cmath.rect(radius, SPINS * share) / shot.turn)
                _painting(cone < self._blues, is_down=True).draw(surface, lens)
        cones, half = np.flatnonzero(is_standing), round(SPRITE_REACH * radius * shot.scale)
        corners = to_xy(shot.to_screen(self._places[cones]) - half * (1 + 1j)).round().tolist()
        sprites = (_sprite(cone < self._blues, half) for cone in cones.tolist())
        surface.fblits(zip(sprites, corners, strict=True), pygame.BLEND_PREMULTIPLIED)


@lru_cache(maxsize=128)
def _sprite(is_blue: bool, half: int) -> pygame.Surface:
    sprite = pygame.Surface((2 * half, 2 * half), pygame.SRCALPHA)
    _painting(is_blue, is_down=False).draw(sprite, (half * (1 + 1j), complex(half / SPRITE_REACH)))
    return sprite


@lru_cache
def _painting(is_blue: bool, is_down: bool) -> Painting:
    """Seen from a little to the side, since from straight above a cone is only a ring."""
    color, stripe = (BLUE, palette.PAINT) if is_blue else (YELLOW, palette.BLACK)
    base = stretched(CIRCLE, 1, 0.22 if is_down else 0.6) - 0.3j
    side = np.array(
        [-0.62 - 0.3j, -0.3 - 0.52j, 0.3 - 0.52j, 0.62 - 0.3j, 0.13 + 1.5j, -0.13 + 1.5j]
    )
    return Painting(
        [
            Shape(base + 0.35 - 0.2j, palette.SHADOW),
            *(
                Shape(outline + 0.14 * unit(outline - outline.mean()), stripe)
                for outline in (base, side)
            ),
            Shape(base, palette.shade(color, 0.72)),
            Shape(side, color),
            Shape(np.array([-0.41 + 0.45j, 0.41 + 0.45j, 0.3 + 0.85j, -0.3 + 0.85j]), stripe),
        ]
    )

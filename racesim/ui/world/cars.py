"""Cars, seen from above."""

import cmath
import math
from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache
from itertools import product

import numpy as np
import pygame

from racesim.sim.car import Car
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.palette import Color
from racesim.ui.draw.raster import Lens
from racesim.ui.draw.shapes import Painting, Shape
from racesim.ui.world.bodywork import car_shapes, roundel_of
from racesim.ui.world.figures import Figure
from racesim.ui.world.wrecks import draw_wreck

SMALLEST_CAR = 1 / 65  # of the window's shorter side, however far the camera is
BRAKE_LIGHT_PEDAL = 0.08
DENTS = (120, 900, 2500)  # points of damage from which each shows
LEAST_ROUNDEL = 8  # pixels
BEAM_LENGTHS = (3.5, 6.0, 9.0, 12.5)  # m of cones that lie on each other, so that a beam fades
BEAM_SPREAD, BEAM_TOE = 0.13, 0.03  # rad to either side of its middle, and of that outward
HEADLIGHT = (255, 240, 180, 21)


@lru_cache(maxsize=256)
def car_painting(
    car: Car, paint: Color, number: int, braking: bool = False, dents: int = 0
) -> Painting:
    return Painting(car_shapes(car, paint, number, braking, dents))


def room_of(shot: Shot, figure: Figure) -> pygame.FRect:
    """The square of pixels that a car stays within, whichever way it points."""
    car, center = figure.view.car, shot.to_screen(figure.pose[0])
    side = _scale_of(shot, car) * math.hypot(car.length, car.width)
    return pygame.FRect(center.real - side / 2, center.imag - side / 2, side, side)


def _scale_of(shot: Shot, car: Car) -> float:
    return max(shot.scale, SMALLEST_CAR * min(shot.size) / car.length)


def draw_car(surface: pygame.Surface, shot: Shot, figure: Figure) -> None:
    view, (place, yaw), car = figure.view, figure.pose, figure.true_view.car
    center, reach = shot.to_screen(place), _scale_of(shot, view.car) * view.car.length
    if -reach < center.real < shot.size[0] + reach and -reach < center.imag < shot.size[1] + reach:
        lens = shot.lens_at(place, cmath.rect(reach / shot.scale, yaw))
        if figure.is_wreck:
            draw_wreck(surface, lens, figure)
            return
        state = view.brake > BRAKE_LIGHT_PEDAL, bisect(DENTS, view.damage)
        car_painting(car, figure.paint, figure.number, *state).draw(surface, lens, figure.opacity)
        if figure.opacity == 1:
            draw_number(surface, lens, car, figure.number)


def draw_number(
    surface: pygame.Surface, lens: Lens, car: Car, number: int, share: float = 1.0
) -> None:
    """Upright, whichever way the car points. `lens` is that of the car's painting."""
    ahead, width = roundel_of(car)
    pixel = lens[0] + lens[1] * ahead
    if number and (size := round(share * width * abs(lens[1]))) >= LEAST_ROUNDEL:
        roundel = _roundel(number, size)
        surface.blit(roundel, roundel.get_rect(center=(round(pixel.real), round(pixel.imag))))


@lru_cache(maxsize=512)
def _roundel(number: int, size: int) -> pygame.Surface:
    roundel = pygame.Surface((size + 2, size + 2), pygame.SRCALPHA)
    roundel.fill((*palette.WHITE, 0))
    pygame.draw.aacircle(roundel, palette.WHITE, roundel.get_rect().center, size // 2)
    points = round(size * (1 if number < 10 else 0.82))
    digits = palette.lettering(str(number), points, palette.BLACK)
    digits = digits.subsurface(digits.get_bounding_rect())
    roundel.blit(digits, digits.get_rect(center=roundel.get_rect().center))
    return roundel


def draw_headlights(surface: pygame.Surface, shot: Shot, figures: Sequence[Figure]) -> None:
    for view, (place, yaw), *_ in figures:
        if shot.sees(np.array(place), BEAM_LENGTHS[-1] + view.car.length):
            _beams(view.car).draw(surface, shot.lens_at(place, cmath.rect(1, yaw)))


@lru_cache(maxsize=16)
def _beams(car: Car) -> Painting:
    shapes = []
    for side, length in product((1, -1), BEAM_LENGTHS):
        lamp = complex(0.46 * car.length, side * 0.33 * car.width)
        turns = side * BEAM_TOE + BEAM_SPREAD * np.linspace(-1, 1, 5)
        far_end = lamp + length * (1 - 2 * turns**2) * np.exp(1j * turns)
        near_end = lamp + 0.08j * car.width * np.array([1, -1])
        shapes.append(Shape(np.concatenate([near_end, far_end]), HEADLIGHT))
    return Painting(shapes)

"""Cars, seen from above."""

import cmath
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import pygame

from racesim.sim.car import Car
from racesim.track.geometry import Points
from racesim.ui.draw import theme
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.shapes import Painting, Shape
from racesim.ui.draw.theme import Color

SMALLEST_CAR = 1 / 65  # of the window's shorter side, however far the camera is
GHOST_OPACITY = 0.4
OPEN_WHEELER_MASS = 900  # kg: a lighter car is drawn as a single-seater
GLASS, TIRE, CARBON = (26, 36, 52), (18, 18, 20), (34, 36, 42)
HEADLIGHT, TAIL_LIGHT, BRAKE_LIGHT = (255, 250, 214), (120, 16, 16), (255, 48, 32)
SHADOW, BRAKE_GLOW = (0, 0, 0, 60), (*BRAKE_LIGHT, 70)

Pose = tuple[complex, float]  # a place and a yaw

# The left half of a part, from tail to nose, as shares of the car's length and half width.
Half = list[tuple[float, float]]
Parts = list[tuple[tuple[int, ...], Half]]


def _closed_car(paint: Color, trim: Color) -> Parts:
    body = [(0.02, 0.7), (0.07, 0.94), (0.28, 0.98), (0.42, 0.88), (0.62, 0.88), (0.74, 0.97),
            (0.88, 0.92), (0.97, 0.66), (1.0, 0.3)]  # fmt: skip
    return [
        (SHADOW, [(-0.03, 0.9), (0.05, 1.18), (0.9, 1.16), (1.04, 0.6)]),
        (TIRE, [(0.13, 1.03), (0.29, 1.03)]),
        (TIRE, [(0.70, 1.03), (0.85, 1.03)]),
        (theme.shade(paint, 0.62), body),
        (paint, [(x * 0.98 + 0.005, y * 0.86) for x, y in body]),
        (trim, [(0.03, 0.17), (0.99, 0.17)]),
        (GLASS, [(0.19, 0.44), (0.30, 0.68), (0.60, 0.74), (0.69, 0.6), (0.72, 0.25)]),
        (theme.shade(paint, 1.1), [(0.31, 0.5), (0.34, 0.56), (0.55, 0.58), (0.58, 0.4)]),
        (trim, [(0.31, 0.17), (0.58, 0.17)]),
        (CARBON, [(0.035, 0.96), (0.11, 0.96)]),
    ]


def _open_wheeler(paint: Color, trim: Color) -> Parts:
    body = [(0.06, 0.14), (0.24, 0.3), (0.34, 0.66), (0.54, 0.72), (0.59, 0.3), (0.98, 0.1)]
    return [
        (SHADOW, [(0.0, 0.7), (0.1, 1.08), (0.6, 0.95), (0.84, 1.08), (1.02, 0.6)]),
        (CARBON, [(0.17, 0.8), (0.19, 0.8)]),
        (CARBON, [(0.76, 0.8), (0.78, 0.8)]),
        (CARBON, [(0.24, 0.5), (0.3, 0.8), (0.6, 0.8), (0.64, 0.3)]),
        (theme.shade(paint, 0.8), [(0.89, 0.95), (0.95, 0.95), (1.0, 0.2)]),
        (paint, body),
        (trim, [(0.1, 0.06), (0.42, 0.14)]),
        (GLASS, [(0.45, 0.14), (0.5, 0.21), (0.6, 0.17), (0.64, 0.05)]),
        (theme.PAINT, [(0.48, 0.06), (0.5, 0.13), (0.53, 0.13), (0.55, 0.06)]),
        (theme.shade(paint, 0.8), [(0.03, 0.6), (0.12, 0.6)]),
    ]


def _pair(
    color: tuple[int, ...], tail: float, nose: float, inner: float, outer: float
) -> Iterator[tuple[tuple[int, ...], Points]]:
    """A rectangle on each side of the car."""
    for side in (1j, -1j):
        across = side * np.array([inner, inner, outer, outer])
        yield color, np.array([tail, nose, nose, tail]) + across


@lru_cache(maxsize=256)
def _drawing(paint: Color, car: Car, braking: bool) -> Painting:
    open_wheeled = car.mass < OPEN_WHEELER_MASS
    trim = CARBON if sum(paint) > 480 else theme.PAINT
    parts = []
    for color, half in (_open_wheeler if open_wheeled else _closed_car)(paint, trim):
        left = np.array([complex(*corner) for corner in half])
        parts.append((color, np.concatenate([left, left[::-1].conjugate()])))
    lamp = BRAKE_LIGHT if braking else TAIL_LIGHT
    if open_wheeled:
        parts += [*_pair(TIRE, 0.1, 0.26, 0.6, 1.0), *_pair(TIRE, 0.7, 0.84, 0.64, 1.0)]
        parts += _pair(lamp, -0.02, 0.04, 0, 0.25)
    else:
        parts += [*_pair(HEADLIGHT, 0.91, 0.955, 0.42, 0.7), *_pair(lamp, 0, 0.04, 0.25, 0.8)]
    if braking:
        parts += _pair(BRAKE_GLOW, -0.09, 0.05, 0.1, 0.45 if open_wheeled else 0.95)
    return Painting(
        [
            Shape((points.real - 0.5) * car.length + 0.5j * points.imag * car.width, color)
            for color, points in parts
        ]
    )


def draw_car(
    surface: pygame.Surface,
    shot: Shot,
    car: Car,
    pose: Pose,
    paint: Color,
    *,
    braking: bool = False,
    opacity: float = 1.0,
) -> None:
    scale = max(shot.scale, SMALLEST_CAR * min(shot.size) / car.length)
    center, reach = shot.to_screen(pose[0]), scale * car.length
    if -reach < center.real < shot.size[0] + reach and -reach < center.imag < shot.size[1] + reach:
        zoom = (shot.turn * cmath.rect(scale, pose[1])).conjugate()
        _drawing(paint, car, braking).draw(surface, (center, zoom), opacity)

"""Cars, seen from above. Each is drawn once, large, and shrunk for every frame."""

import cmath
import math
from functools import lru_cache

import pygame

from racesim.sim.car import Car
from racesim.ui import theme
from racesim.ui.camera import Shot
from racesim.ui.theme import Color

LENGTH, WIDTH, MARGIN = 320, 140, 24  # pixels of the large drawing
SMALLEST_CAR = 1 / 65  # of the window's shorter side, however far the camera is
GHOST_ALPHA = 110
OPEN_WHEELER_MASS = 900  # kg: a lighter car is drawn as a single-seater
GLASS, TIRE, CARBON = (26, 36, 52), (18, 18, 20), (34, 36, 42)
HEADLIGHT, TAIL_LIGHT, BRAKE_LIGHT = (255, 250, 214), (120, 16, 16), (255, 48, 32)

# The left half of a part, from tail to nose, as shares of the car's length and half width.
Half = list[tuple[float, float]]


def _closed_car(paint: Color, trim: Color) -> list[tuple[Color, Half]]:
    body = [(0.02, 0.7), (0.07, 0.94), (0.28, 0.98), (0.42, 0.88), (0.62, 0.88), (0.74, 0.97),
            (0.88, 0.92), (0.97, 0.66), (1.0, 0.3)]  # fmt: skip
    return [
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


def _open_wheeler(paint: Color, trim: Color) -> list[tuple[Color, Half]]:
    body = [(0.06, 0.14), (0.24, 0.3), (0.34, 0.66), (0.54, 0.72), (0.59, 0.3), (0.98, 0.1)]
    return [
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


def _pixels(half: Half, side: int) -> list[tuple[float, float]]:
    return [(MARGIN + x * LENGTH, MARGIN + WIDTH / 2 * (1 + side * y)) for x, y in half]


@lru_cache(maxsize=96)
def _large_car(paint: Color, open_wheeled: bool, braking: bool) -> pygame.Surface:
    sprite = pygame.Surface((LENGTH + 2 * MARGIN, WIDTH + 2 * MARGIN), pygame.SRCALPHA)
    for spread, alpha in ((14, 24), (7, 48), (1, 40 if open_wheeled else 90)):
        shadow = pygame.Rect(MARGIN, MARGIN, LENGTH, WIDTH).inflate(2 * spread, 2 * spread)
        pygame.draw.rect(sprite, (0, 0, 0, alpha), shadow, border_radius=44)

    trim = CARBON if sum(paint) > 480 else theme.PAINT
    for color, half in (_open_wheeler if open_wheeled else _closed_car)(paint, trim):
        pygame.draw.polygon(sprite, color, _pixels(half, 1) + _pixels(half[::-1], -1))
    lamp = BRAKE_LIGHT if braking else TAIL_LIGHT
    if open_wheeled:
        pairs = [
            (TIRE, 0.1, 0.26, 0.6, 1.0),
            (TIRE, 0.7, 0.84, 0.64, 1.0),
            (lamp, -0.02, 0.04, 0, 0.25),
        ]
    else:
        pairs = [(HEADLIGHT, 0.91, 0.955, 0.42, 0.7), (lamp, -0.02 * braking, 0.04, 0.25, 0.8)]
    for color, tail, nose, inner, outer in pairs:
        for side in (1, -1):
            corners = [(tail, inner), (nose, inner), (nose, outer), (tail, outer)]
            pygame.draw.polygon(sprite, color, _pixels(corners, side))
    return sprite


@lru_cache(maxsize=256)
def _sized_car(
    paint: Color, open_wheeled: bool, braking: bool, size: tuple[int, int]
) -> pygame.Surface:
    return pygame.transform.smoothscale(_large_car(paint, open_wheeled, braking), size)


def draw_car(
    surface: pygame.Surface,
    shot: Shot,
    car: Car,
    pose: tuple[complex, float],
    paint: Color,
    *,
    braking: bool = False,
    alpha: int = 255,
) -> None:
    """`pose` is the car's place and yaw."""
    length = max(car.length * shot.scale, SMALLEST_CAR * min(shot.size))
    center = shot.to_screen(pose[0])
    if (
        not surface.get_rect()
        .inflate(2 * length, 2 * length)
        .collidepoint(center.real, center.imag)
    ):
        return
    # Turning smooths only a little, so start from a drawing that is at most half as large again.
    drawn = 1.5 ** math.ceil(math.log(length, 1.5))
    breadth = drawn * car.width / car.length
    size = round(drawn * (1 + 2 * MARGIN / LENGTH)), round(breadth * (1 + 2 * MARGIN / WIDTH))
    sprite = _sized_car(paint, car.mass < OPEN_WHEELER_MASS, braking, size)
    angle = math.degrees(pose[1] + cmath.phase(shot.turn))
    sprite = pygame.transform.rotozoom(sprite, angle, length / drawn)
    sprite.set_alpha(alpha)
    surface.blit(sprite, sprite.get_rect(center=(round(center.real), round(center.imag))))

"""Trees and rocks from above, each in a square of side 1 that is lit from the top left."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame

from racesim.track.geometry import Points, to_xy
from racesim.ui.draw.palette import SHADOW, Color, mix, shade
from racesim.ui.draw.shapes import CIRCLE, Shade

LARGE = 256  # pixels
MIDDLE, SHADOW_FALL = 0.45 + 0.45j, 0.1 + 0.1j
SNOW = (240, 246, 252)

Parts = Iterator[tuple[Shade, Points]]


class Plant(NamedTuple):
    parts: Callable[[Color, np.random.Generator], Parts]
    color: Color
    size: float = 1.0
    """As a share of a large tree's."""


def _around(count: int, rng: np.random.Generator, unevenness: float = 0.3) -> Points:
    turns = np.arange(count) + rng.uniform(-unevenness, unevenness, count) + rng.random()
    return np.exp(1j * math.tau * turns / count)


def leafy(color: Color, rng: np.random.Generator) -> Parts:
    for light, lean, ring, blob in (
        (0.78, 0, 0.27, 0.16),
        (1, 0.02, 0.2, 0.14),
        (1.2, 0.05, 0.11, 0.1),
    ):
        for center in np.append(_around(9, rng) * ring, 0) - lean * (1 + 1j):
            yield shade(color, light), center + CIRCLE * blob * rng.uniform(0.85, 1)


def conifer(color: Color, rng: np.random.Generator) -> Parts:
    for tier, radius in enumerate((0.43, 0.32, 0.21, 0.11)):
        points = np.resize([radius, 0.68 * radius], 22) * _around(22, rng, 0.15)
        star: Points = points - 0.012 * tier * (1 + 1j)
        yield shade(color, 0.8 + 0.16 * tier), star
        if tier:
            yield mix(color, SNOW, 0.85), np.subtract(star * 0.8, 0.015 * (1 + 1j))


def palm(color: Color, rng: np.random.Generator) -> Parts:
    frond = np.array([0, 0.3 + 0.15j, 0.65 + 0.16j, 1 - 0.06j, 0.62 - 0.08j, 0.3 - 0.09j])
    for light, reach, count in ((0.8, 0.43, 8), (1.1, 0.33, 7)):
        for way in _around(count, rng, 0.2):
            yield shade(color, light * rng.uniform(0.92, 1.08)), frond * way * reach
    yield (110, 82, 44), CIRCLE * 0.035


def cactus(color: Color, rng: np.random.Generator) -> Parts:
    for center, radius in (*((way * 0.25, 0.12) for way in _around(3, rng)), (0, 0.19)):
        ribs = CIRCLE * np.resize([1, 0.82], len(CIRCLE))
        yield shade(color, 0.8), center + radius * ribs
        yield shade(color, 1.15), center + 0.6 * radius * ribs - 0.02 * (1 + 1j)


def rock(color: Color, rng: np.random.Generator) -> Parts:
    foot = _around(8, rng) * rng.uniform(0.3, 0.43, 8)
    top = 0.55 * foot - 0.04 * (1 + 1j)
    for corner in range(len(foot)):
        face = np.array([foot[corner - 1], foot[corner], top[corner], top[corner - 1]])
        outward = face.mean() / abs(face.mean())
        yield shade(color, 0.9 - 0.16 * (outward.real + outward.imag)), face
    yield shade(color, 1.1), top


@lru_cache(maxsize=512)
def sprite(plant: Plant, size: int, light: Color) -> pygame.Surface:
    small = pygame.transform.smoothscale(_large(plant), (size, size))
    small.fill(light, special_flags=pygame.BLEND_RGB_MULT)
    return small


@lru_cache(maxsize=32)
def _large(plant: Plant) -> pygame.Surface:
    large = pygame.Surface((LARGE, LARGE), pygame.SRCALPHA)
    parts = list(plant.parts(plant.color, np.random.default_rng(plant.color)))
    for color, outline in [*((SHADOW, each + SHADOW_FALL) for _, each in parts), *parts]:
        pygame.draw.polygon(large, color, to_xy((outline + MIDDLE) * LARGE).tolist())
    return large

"""Rain in the air, and water on the road."""

import numpy as np
import pygame

from racesim.ui.draw import palette
from racesim.ui.draw.palette import Color
from racesim.ui.draw.shapes import CIRCLE, Specks, draw_strokes, strokes
from racesim.ui.world.site import Site

OVERCAST = (168, 180, 204)  # the light on a soaked world
LIGHT_STEPS = 24  # from dry to soaked
DROPS = 150  # in a square of the picture's height, at the most
FALL, STREAK = 0.35 + 1.5j, 0.022  # heights of the picture each second, and s
DROP, PUDDLE = (214, 228, 250, 120), (170, 200, 240, 20)
PUDDLE_SPACING = 5.0  # m
PUDDLE_SIZES = ((2.5, 0.3), (8.0, 0.9))  # m along and across: the least, and the most
LEAST_PUDDLE_SCALE = 2.0  # pixels for each meter

_STARTS = np.random.default_rng(0).random((4 * DROPS, 3))


def light_under_rain(wetness: float) -> Color:
    return palette.mix(palette.WHITE, OVERCAST, round(wetness * LIGHT_STEPS) / LIGHT_STEPS)


def puddles(site: Site) -> Specks:
    """They gather toward the edges of the road."""
    track, rng, count = site.track, site.rng, round(site.track.length / PUDDLE_SPACING)
    samples = rng.integers(len(site.center), size=(count, 1))
    columns = rng.integers(2, size=(count, 1))
    lengths, widths = np.hsplit(rng.uniform(*PUDDLE_SIZES, (count, 2)), 2)
    lengths /= 1 + 60 * abs(track.curvature[samples])
    offsets = (
        (track.widths[samples, columns] - 1.6) * rng.random((count, 1)) ** 0.4 * (-1) ** columns
    )
    outlines = (lengths * CIRCLE.real + 1j * widths * CIRCLE.imag) * rng.uniform(
        0.85, 1, (count, len(CIRCLE))
    )
    points = site.center[samples] + site.normals[samples] * (offsets - 1j * outlines)
    return Specks(points, np.tile(PUDDLE, (count, 1)), LEAST_PUDDLE_SCALE)


def draw_rain(surface: pygame.Surface, wetness: float, time: float) -> None:
    width, height = surface.size
    x, y, nearness = _STARTS[: round(DROPS * wetness * width / height)].T
    fall = FALL * height * (0.7 + 0.6 * nearness)
    heads = (x * width + fall.real * time) % width + 1j * ((y * height + fall.imag * time) % height)
    streaks = strokes(heads.conj(), (heads - STREAK * fall).conj(), max(1, height / 700), DROP)
    draw_strokes(surface, (0j, 1 + 0j), streaks)

"""The start gantry, and its lights."""

import math
from collections.abc import Iterator

import pygame

from racesim.track.model import Track
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.palette import Color
from racesim.ui.draw.shapes import Painting, Shape, disc, draw_puffs, glows, slab

LIGHTS = 5
LIGHT_INTERVAL, GREEN_TIME = 0.55, 0.8  # s
PAST_LINE, OVERHANG, DEPTH, LIGHT_PITCH = 5.0, 2.2, 1.5, 1.5  # m
STEEL, UNLIT = (176, 184, 196), (52, 56, 66)


def lit_lights(time: float) -> int:
    """How many of the start lights are on."""
    return max(0, min(LIGHTS, math.ceil(time / LIGHT_INTERVAL) + LIGHTS))


def light_colors(time: float) -> list[Color]:
    if time >= 0:
        return [palette.GOOD if time <= GREEN_TIME else UNLIT] * LIGHTS
    return [palette.BAD if light < lit_lights(time) else UNLIT for light in range(LIGHTS)]


class Gantry:
    def __init__(self, track: Track) -> None:
        widths = track.widths[track.sample_at(PAST_LINE)] + OVERHANG
        left, right = (complex(*track.point_at(PAST_LINE, each)) for each in widths * [1, -1])
        middle, across = (left + right) / 2, (right - left) / abs(right - left)
        self._lights = [
            middle + across * LIGHT_PITCH * (each - LIGHTS // 2) for each in range(LIGHTS)
        ]
        self._frame = Painting(list(self._shapes(middle, across, abs(right - left))))

    def draw(self, surface: pygame.Surface, shot: Shot, time: float) -> None:
        self._frame.draw(surface, shot.lens)
        for place, color in zip(self._lights, light_colors(time), strict=True):
            if color != UNLIT:
                halo = glows([place] * 3, [1.7, 0.8, 0.7], [(*color, 120), *[(*color, 255)] * 2])
                draw_puffs(surface, shot.lens, halo)

    def _shapes(self, middle: complex, across: complex, span: float) -> Iterator[Shape]:
        yield slab(middle + 1.6 - 1.6j, across, span, DEPTH, palette.SHADOW)
        bays = round(span / DEPTH)
        for bay in range(bays):
            brace = across * complex(span / bays, DEPTH * (-1) ** bay)
            center = middle + across * span * ((bay + 0.5) / bays - 0.5)
            yield slab(center, brace / abs(brace), abs(brace), 0.14, STEEL)
        for side in (1, -1):
            yield slab(middle + 0.5j * side * DEPTH * across, across, span, 0.22, STEEL)
            yield slab(middle + side * across * span / 2, across, 1.2, DEPTH + 0.8, palette.ACCENT)
        yield slab(middle, across, LIGHTS * LIGHT_PITCH + 0.4, DEPTH + 0.2, palette.BLACK)
        yield from (disc(place, 0.52, UNLIT) for place in self._lights)

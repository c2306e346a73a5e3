"""Panels and text, laid out in units that grow with the window."""

from bisect import bisect
from functools import lru_cache

import numpy as np
import pygame
from numpy.typing import ArrayLike
from PIL import Image

from racesim.support.text import printable
from racesim.ui.draw import palette
from racesim.ui.draw.palette import Color
from racesim.ui.draw.shapes import draw_strokes, strokes

# What a canvas measures in its own units: usually, and at the least, so that text stays legible
DESIGN_SIZE, LEAST_SIZE = (1180, 720), (960, 600)
LEGIBLE_UNIT = 0.9  # pixels
CORNER = 7
LEAST_TEXT, SHRINKING = 11, 0.6  # units, and a share of its size, down to which text is set to fit
NARROWEST = 0.6  # share of its width to which it is then squeezed
MOST_LINES = 8
DIMMED = 70  # of 255

Box = pygame.FRect


@lru_cache(maxsize=64)
def _panel(size: tuple[int, int], color: tuple[int, ...], radius: int) -> pygame.Surface:
    panel = pygame.Surface(size, pygame.SRCALPHA)
    pygame.draw.rect(panel, color, panel.get_rect(), border_radius=radius)
    return panel


@lru_cache(maxsize=256)
def _dot(radius: int, color: Color) -> pygame.Surface:
    dot = pygame.Surface((2 * radius + 3, 2 * radius + 3), pygame.SRCALPHA)
    dot.fill((*color, 0))
    pygame.draw.aacircle(dot, color, dot.get_rect().center, radius)
    return dot


@lru_cache(maxsize=128)
def _squeezed(letters: pygame.Surface, width: int) -> pygame.Surface:
    return pygame.transform.smoothscale(letters, (width, letters.height))


def _unit_for(width: int, height: int) -> float:
    usual, most = (min(width / across, height / up) for across, up in (DESIGN_SIZE, LEAST_SIZE))
    return max(usual, min(most, LEGIBLE_UNIT))


class Canvas:
    def __init__(self, surface: pygame.Surface, unit: float | None = None) -> None:
        self.surface = surface
        self.unit = unit or _unit_for(surface.width, surface.height)
        self.box = Box(0, 0, surface.width / self.unit, surface.height / self.unit)

    def layer(self, width: float, height: float) -> "Canvas":
        """A clear canvas with the same unit."""
        size = self.pixels(Box(0, 0, width, height)).size
        return Canvas(pygame.Surface(size, pygame.SRCALPHA), self.unit)

    def place(self, width: float, height: float, **anchor: tuple[float, float]) -> Box:
        """A box with one of its points, named as for a `Rect`, at a place."""
        return Box(0, 0, width, height).move_to(**anchor)

    def pixels(self, box: Box) -> pygame.Rect:
        unit = self.unit
        return pygame.Rect(box.x * unit, box.y * unit, round(box.w * unit), round(box.h * unit))

    def units(self, pixels: pygame.FRect) -> Box:
        return Box([each / self.unit for each in pixels])

    def point(self, pixel: tuple[int, int]) -> tuple[float, float]:
        return pixel[0] / self.unit, pixel[1] / self.unit

    def dim(self) -> None:
        self.surface.fill((DIMMED,) * 3, special_flags=pygame.BLEND_MULT)

    def lines(self, starts: ArrayLike, ends: ArrayLike, width: float, color: ArrayLike) -> None:
        """Between places given as x + iy."""
        lines = strokes(np.conj(starts), np.conj(ends), max(width, 1 / self.unit), color)
        draw_strokes(self.surface, (0j, complex(self.unit)), lines)

    def panel(self, box: Box, color: tuple[int, ...] = palette.PANEL) -> None:
        rect = self.pixels(box)
        self.surface.blit(_panel(rect.size, color, round(CORNER * self.unit)), rect)

    def bar(self, box: Box, color: Color) -> None:
        self.surface.fill(color, self.pixels(box))

    def gauge(self, box: Box, share: float, color: Color) -> None:
        self.bar(box, palette.GAUGE)
        self.bar(Box(box.topleft, (box.width * max(0.0, min(1.0, share)), box.height)), color)

    def dot(self, center: tuple[float, float], radius: float, color: Color) -> None:
        dot = _dot(round(radius * self.unit), color)
        self.surface.blit(dot, dot.get_rect(center=(center[0] * self.unit, center[1] * self.unit)))

    def measure(self, text: str, size: float, bold: bool = False) -> float:
        letters = palette.lettering(printable(text), self._points(size), palette.TEXT, bold)
        return letters.width / self.unit

    def text(
        self,
        text: str,
        size: float,
        color: Color = palette.TEXT,
        *,
        bold: bool = False,
        room: float | None = None,
        **anchor: tuple[float, float],
    ) -> None:
        """One line, anchored like a `Rect`. To fit `room` it is shrunk, squeezed, then cut."""
        text, least = printable(text), max(LEAST_TEXT, SHRINKING * size)
        while room and size - 1 >= least and self.measure(text, size, bold) > room:
            size -= 1
        while (
            room and len(text) > 1 and (width := NARROWEST * self.measure(text, size, bold)) > room
        ):
            text = text[: min(len(text) - 2, int(len(text) * room / width))] + "…"
        letters = palette.lettering(text, self._points(size), color, bold)
        if room and letters.width > room * self.unit:
            letters = _squeezed(letters, max(1, int(room * self.unit)))
        ((name, (x, y)),) = anchor.items()
        self.surface.blit(letters, letters.get_rect(**{name: (x * self.unit, y * self.unit)}))

    def wrap(self, text: str, size: float, room: float, most: int = MOST_LINES) -> list[str]:
        """In lines that fit the room, but for the last of the `most`, which has all the rest."""
        lines: list[str] = []
        rest = " ".join(text.split())
        while len(lines) < most - 1 and len(rest) > 1 and self.measure(rest, size) > room:
            end = self._letters_within(rest, size, room)
            space = rest.rfind(" ", 0, end + 1)
            end = space if space > 0 else end  # a long path is broken anywhere
            lines.append(rest[:end])
            rest = rest[end:].lstrip()
        return [*lines, rest]

    def _letters_within(self, text: str, size: float, room: float) -> int:
        ends = range(1, len(text))
        return max(1, bisect(ends, room, key=lambda end: self.measure(text[:end], size)))

    def _points(self, size: float) -> int:
        return max(1, round(size * self.unit))


def as_image(surface: pygame.Surface) -> Image.Image:
    """For Pillow to save: pygame does not notice when a write fails."""
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))

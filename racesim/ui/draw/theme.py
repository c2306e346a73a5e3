"""Colors and type."""

import colorsys
from functools import lru_cache

import pygame

from racesim.support.files import bundled

Color = tuple[int, int, int]

MEADOW = (72, 126, 62)
VERGE = (96, 152, 74), (88, 143, 69)
TUFTS = ((56, 104, 50), (104, 158, 80), (62, 112, 54), (84, 140, 68))
ASPHALT, RUBBER, PIT_ASPHALT, CONCRETE = (66, 69, 76), (60, 63, 69), (80, 84, 92), (150, 153, 156)
PAINT, CURB_RED, BLACK = (236, 238, 235), (212, 52, 46), (24, 25, 28)
RAIL, WALL = (208, 214, 220), (40, 62, 42)
GRAVEL, PEBBLES = (206, 188, 142), ((180, 160, 116), (226, 212, 172))
ROOF = (222, 226, 230), (196, 202, 210)

PANEL = (14, 18, 24, 232)
NIGHT, GAUGE, HIGHLIGHT = (14, 18, 24), (58, 66, 78), (255, 255, 255, 40)
TILE, RULE = (255, 255, 255, 14), (48, 55, 66)
TEXT, FAINT_TEXT = (244, 246, 248), (156, 167, 180)
ACCENT, GOOD, BAD, BEST = (255, 202, 58), (88, 214, 128), (255, 84, 72), (200, 140, 255)

RAY, GHOST, TRAFFIC = (120, 226, 255), (190, 232, 255), (126, 132, 140)

FIRST_LIVERIES = (
    (232, 54, 48),
    (44, 132, 245),
    (255, 206, 40),
    (240, 242, 245),
    (255, 132, 30),
    (170, 92, 240),
    (40, 212, 200),
    (255, 116, 184),
    (156, 226, 60),
    (176, 124, 84),
)
TONES = ((0.36, 1.0), (0.95, 0.66), (0.4, 0.64))  # saturation and value: pale, deep and dusty
HUE_STRIDE = 0.3  # of the color wheel, which with ten hues to a tone visits each once


@lru_cache
def livery(index: int) -> Color:
    """Each car's color: ten bright ones, and then ten hues in each of the other tones."""
    round_of_ten, place = divmod(index, len(FIRST_LIVERIES))
    if round_of_ten == 0:
        return FIRST_LIVERIES[place]
    tone = TONES[(round_of_ten - 1) % len(TONES)]
    red, green, blue = colorsys.hsv_to_rgb((place + 0.5 * round_of_ten) * HUE_STRIDE % 1, *tone)
    return round(255 * red), round(255 * green), round(255 * blue)


def shade(color: Color, factor: float) -> Color:
    red, green, blue = (min(255, round(channel * factor)) for channel in color)
    return red, green, blue


def mix(first: Color, second: Color, share: float) -> Color:
    red, green, blue = (round(a + share * (b - a)) for a, b in zip(first, second, strict=True))
    return red, green, blue


@lru_cache(maxsize=64)
def _font(size: int, bold: bool) -> pygame.Font:
    pygame.font.init()
    if not _font.cache_info().currsize:
        pygame.register_quit(_font.cache_clear)  # a font does not outlive `pygame.quit`
    style = "BoldItalic" if bold else "SemiBold"
    return pygame.Font(bundled("assets") / "fonts" / f"BarlowSemiCondensed-{style}.ttf", size)


@lru_cache(maxsize=1024)
def lettering(text: str, size: int, color: Color = TEXT, bold: bool = False) -> pygame.Surface:
    return _font(size, bold).render(text, True, color)

"""Colors and type."""

import colorsys
from functools import lru_cache

import pygame

from racesim.game.looks import FIRST_PRIZE
from racesim.support.files import ASSETS

Color = tuple[int, int, int]

PIT_ASPHALT, CONCRETE, RAIL = (80, 84, 92), (150, 153, 156), (208, 214, 220)
PAINT, CURB_RED, BLACK = (236, 238, 235), (212, 52, 46), (24, 25, 28)
WHITE, SHADOW = (255, 255, 255), (8, 12, 28, 72)
ROOF = (222, 226, 230), (196, 202, 210)

PANEL = (14, 18, 24, 232)
NIGHT, GAUGE, HIGHLIGHT = (14, 18, 24), (58, 66, 78), (255, 255, 255, 40)
TILE, RULE = (255, 255, 255, 14), (48, 55, 66)
TEXT, FAINT_TEXT = (244, 246, 248), (156, 167, 180)
ACCENT, GOOD, BAD, BEST = (255, 202, 58), (88, 214, 128), (255, 84, 72), (200, 140, 255)

BLUE_FLAG = (52, 124, 255)
RAY, GHOST, TRAFFIC = (120, 226, 255), (190, 232, 255), (126, 132, 140)

MEDALS = {"gold": (255, 202, 58), "silver": (205, 214, 226), "bronze": (214, 138, 78)}

# In the order of `ColorName`. They stay apart under each of the three kinds of color blindness.
NAMED_PAINTS = (
    (192, 27, 16),  # red
    (33, 58, 255),  # blue
    (255, 222, 20),  # yellow
    (242, 255, 251),  # white
    (242, 117, 26),  # orange
    (114, 46, 156),  # purple
    (73, 164, 255),  # sky
    (226, 136, 183),  # pink
    (155, 255, 136),  # mint
    (0, 112, 93),  # green
    (96, 26, 26),  # maroon
    (21, 18, 43),  # black
)
PRIZE_PAINTS = (
    (0, 200, 196),  # teal
    (196, 255, 0),  # lime
    (255, 40, 130),  # rose
    (20, 40, 112),  # navy
    (124, 132, 52),  # olive
    (190, 104, 58),  # copper
    (186, 194, 206),  # silver
    (218, 170, 44),  # gold
)
TONES = ((0.36, 1.0), (0.95, 0.66), (0.4, 0.64))  # saturation and value: pale, deep and dusty
HUE_STRIDE = 0.3  # of the color wheel, which with ten hues to a tone visits each once
GAMMA = 2.2  # of a screen
DARK = 0.31  # of white's light: a paint that gives off less is lost on asphalt


@lru_cache
def paint(color: int) -> Color:
    """A livery's color: those with names, and then ten hues in each of the other tones."""
    if color < len(NAMED_PAINTS):
        return NAMED_PAINTS[color]
    if color - FIRST_PRIZE in range(len(PRIZE_PAINTS)):
        return PRIZE_PAINTS[color - FIRST_PRIZE]
    round_of_ten, place = divmod(color - len(NAMED_PAINTS) + 10, 10)
    tone = TONES[(round_of_ten - 1) % len(TONES)]
    red, green, blue = colorsys.hsv_to_rgb((place + 0.5 * round_of_ten) * HUE_STRIDE % 1, *tone)
    return round(255 * red), round(255 * green), round(255 * blue)


def shade(color: Color, factor: float) -> Color:
    red, green, blue = (min(255, round(channel * factor)) for channel in color)
    return red, green, blue


def lit(color: Color, light: Color) -> Color:
    red, green, blue = (own * share // 255 for own, share in zip(color, light, strict=True))
    return red, green, blue


def is_pale(color: Color) -> bool:
    return 3 * color[0] + 6 * color[1] + color[2] > 1300


def is_dark(color: Color) -> bool:
    red, green, blue = ((channel / 255) ** GAMMA for channel in color)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue < DARK


def rim_of(paint: Color) -> Color:
    """Either the paint or its rim stands out from any ground."""
    return mix(paint, WHITE, 0.88) if is_dark(paint) else shade(paint, 0.12)


def mix(first: Color, second: Color, share: float) -> Color:
    red, green, blue = (round(a + share * (b - a)) for a, b in zip(first, second, strict=True))
    return red, green, blue


@lru_cache(maxsize=128)
def _font(size: int, bold: bool) -> pygame.Font:
    pygame.font.init()
    if not _font.cache_info().currsize:
        pygame.register_quit(_font.cache_clear)  # a font does not outlive `pygame.quit`
    style = "BoldItalic" if bold else "SemiBold"
    return pygame.Font(ASSETS / "fonts" / f"BarlowSemiCondensed-{style}.ttf", size)


@lru_cache(maxsize=1024)
def lettering(text: str, size: int, color: Color = TEXT, bold: bool = False) -> pygame.Surface:
    return _font(size, bold).render(text, True, color)

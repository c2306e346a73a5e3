"""What appears over the middle of the window: start lights, banners and help."""

import math
from collections.abc import Sequence

import numpy as np

from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.palette import Color
from racesim.ui.hud.panels import COLUMN, MARGIN
from racesim.ui.world.gantry import GREEN_TIME, LIGHTS, light_colors

CARD = (*palette.NIGHT, 240)
LEAST_BANNER_ROOM = 420
HELP_ROWS, HELP_WIDTH = 16, 445


def draw_start_lights(canvas: Canvas, time: float) -> None:
    if time > GREEN_TIME:
        return
    box = canvas.place(52 * LIGHTS + 16, 64, midtop=(canvas.box.centerx, MARGIN))
    canvas.panel(box, CARD)
    for light, color in enumerate(light_colors(time)):
        canvas.dot((box.left + 34 + 52 * light, box.centery), 20, color)


def draw_banner(canvas: Canvas, text: str, y: float, color: Color = palette.TEXT) -> None:
    """Long ones are set smaller, to fit between the panels."""
    room = max(LEAST_BANNER_ROOM, canvas.box.width - 2 * (COLUMN + 2 * MARGIN) - 32)
    size = max(15.0, min(19.0, 19 * room / max(1.0, canvas.measure(text, 19)) - 0.5))
    width = min(room, canvas.measure(text, size))
    box = canvas.place(width + 32, 36, center=(canvas.box.centerx, y))
    canvas.panel(box)
    canvas.text(text, size, color, room=room, center=box.center)


def draw_note(canvas: Canvas, text: str, color: Color, **anchor: tuple[float, float]) -> Box:
    """As narrow as the panels, to stand beside the road. Returns its box."""
    lines = canvas.wrap(text, 16, COLUMN - 20, most=4)
    box = canvas.place(COLUMN, 14 + 19 * len(lines), **anchor)
    canvas.panel(box)
    for row, line in enumerate(lines):
        canvas.text(
            line, 16, color, room=COLUMN - 16, center=(box.centerx, box.top + 16 + 19 * row)
        )
    return box


def draw_blue_flag(canvas: Canvas, center: tuple[float, float], time: float) -> None:
    canvas.panel(canvas.place(84, 62, center=center))
    along = np.linspace(0, 1, 24)
    cloth = complex(*center) - 26 + 56 * along - 4j + 4j * along * np.sin(7 * along - 12 * time)
    canvas.lines(cloth - 17j, cloth + 17j, 3.5, palette.BLUE_FLAG)
    canvas.lines([cloth[0] - 2 - 19j], [cloth[0] - 2 + 30j], 3, palette.TEXT)


def draw_headline(canvas: Canvas, title: str, note: str, color: Color, y: float = 210) -> None:
    box = canvas.place(380, 92, center=(canvas.box.centerx, y))
    ink = palette.NIGHT if palette.is_pale(color) else palette.TEXT
    canvas.panel(box, (*color, 240))
    canvas.text(title, 44, ink, bold=True, room=350, center=(box.centerx, box.top + 34))
    canvas.text(note, 17, ink, room=350, center=(box.centerx, box.top + 72))


def draw_card(canvas: Canvas, title: str, footer: str, width: float, height: float) -> Box:
    """Draw a card's frame, and return the box for its content."""
    card = canvas.place(width + 48, height + 112, center=canvas.box.center)
    canvas.panel(card, CARD)
    corner = card.left + 24, card.top + 34
    canvas.text(title, 30, palette.ACCENT, bold=True, room=width, midleft=corner)
    canvas.text(footer, 16, palette.FAINT_TEXT, room=width, center=(card.centerx, card.bottom - 24))
    return Box(card.left + 24, card.top + 64, width, height)


def draw_help(canvas: Canvas, keys: Sequence[tuple[str, str]]) -> None:
    columns = math.ceil(len(keys) / HELP_ROWS)
    rows = math.ceil(len(keys) / columns)
    canvas.dim()
    box = draw_card(canvas, "KEYS", "H closes this", HELP_WIDTH * columns, 28 * rows)
    for index, (key, effect) in enumerate(keys):
        x, y = box.left + HELP_WIDTH * (index // rows), box.top + 28 * (index % rows + 0.5)
        canvas.text(key, 18, palette.ACCENT, room=135, midright=(x + 135, y))
        canvas.text(effect, 18, room=HELP_WIDTH - 155, midleft=(x + 150, y))

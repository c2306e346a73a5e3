"""What appears over the middle of the window: start lights, banners and help."""

import math
from collections.abc import Sequence

import numpy as np

from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.palette import Color
from racesim.ui.hud.space import COLUMN, Stack, frame
from racesim.ui.world.gantry import GREEN_TIME, LIGHTS, light_colors

CARD = (*palette.NIGHT, 240)
CARD_FRAME = (48, 112)  # units that a card is wider and taller than its content
HEADLINE_SIZE = (380, 92)
HELP_ROW, HELP_WIDTH = 28, 440


def draw_start_lights(stack: Stack, time: float) -> None:
    if time > GREEN_TIME:
        return
    canvas, box = stack.canvas, stack.place(52 * LIGHTS + 16, 64)
    canvas.panel(box, CARD)
    for light, color in enumerate(light_colors(time)):
        canvas.dot((box.left + 34 + 52 * light, box.centery), 20, color)


def draw_banner(stack: Stack, text: str, color: Color = palette.TEXT) -> None:
    """In as many lines as it needs. Beside the road it is smaller, and fills its column."""
    canvas, is_aside = stack.canvas, stack.width <= COLUMN
    size, padding = (16, 10) if is_aside else (19, 16)
    room, pitch = stack.width - 2 * padding, size + 3
    lines = canvas.wrap(text, size, room)
    width = room if is_aside else min(room, max(canvas.measure(line, size) for line in lines))
    box = stack.place(width + 2 * padding, 14 + pitch * len(lines))
    canvas.panel(box)
    for row, line in enumerate(lines):
        center = box.centerx, box.top + 7 + pitch * (row + 0.5)
        canvas.text(line, size, color, room=room, center=center)


def draw_blue_flag(stack: Stack, time: float) -> None:
    canvas, box = stack.canvas, stack.place(84, 62)
    canvas.panel(box)
    along = np.linspace(0, 1, 24)
    cloth = complex(*box.center) - 26 + 56 * along - 4j + 4j * along * np.sin(7 * along - 12 * time)
    canvas.lines(cloth - 17j, cloth + 17j, 3.5, palette.BLUE_FLAG)
    canvas.lines([cloth[0] - 2 - 19j], [cloth[0] - 2 + 30j], 3, palette.TEXT)


def draw_headline(stack: Stack, title: str, note: str, color: Color) -> None:
    """Where there is no room for one, it is a banner."""
    canvas, (least_width, height) = stack.canvas, HEADLINE_SIZE
    if stack.width < least_width:
        draw_banner(stack, f"{title} · {note}")
        return
    box = stack.place(min(stack.width, max(least_width, canvas.measure(note, 17) + 30)), height)
    ink, room = palette.NIGHT if palette.is_pale(color) else palette.TEXT, box.width - 28
    canvas.panel(box, (*color, 240))
    canvas.text(title, 44, ink, bold=True, room=room, center=(box.centerx, box.top + 34))
    canvas.text(note, 17, ink, room=room, center=(box.centerx, box.top + 72))


def room_on_card(within: Box) -> tuple[float, float]:
    """The most content that a card there can have."""
    return within.width - CARD_FRAME[0], within.height - CARD_FRAME[1]


def draw_card(
    canvas: Canvas, within: Box, title: str, footer: str, size: tuple[float, float]
) -> Box:
    """Draw a card's frame round content of a size, and return the box for that."""
    width = min(room_on_card(within)[0], max(size[0], canvas.measure(footer, 16)))
    card = canvas.place(width, size[1], center=canvas.box.center).inflate(CARD_FRAME).clamp(within)
    canvas.panel(card, CARD)
    corner = card.left + 24, card.top + 34
    canvas.text(title, 30, palette.ACCENT, bold=True, room=width, midleft=corner)
    canvas.text(footer, 16, palette.FAINT_TEXT, room=width, center=(card.centerx, card.bottom - 24))
    return canvas.place(*size, midtop=(card.centerx, card.top + 64))


def draw_help(
    canvas: Canvas, keys: Sequence[tuple[str, str]], players: Sequence[Sequence[str]] = ()
) -> None:
    """In as many columns as it needs and the window has room for, and then in closer rows.

    Above the `keys` stands any table of `players`: its headings, and a row for each of them.
    """
    width, height = room_on_card(frame(canvas))
    top = HELP_ROW * (len(players) + 0.5) if players else 0.0
    wanted = max(math.ceil(HELP_ROW * len(keys) / (height - top)), 2 if players else 1)
    columns = min(wanted, int(width // HELP_WIDTH))
    rows = math.ceil(len(keys) / columns)
    pitch = min(HELP_ROW, (height - top) / rows)
    canvas.dim()
    size, title = (HELP_WIDTH * columns, top + pitch * rows), "KEYS FOR TWO" if players else "KEYS"
    box = draw_card(canvas, frame(canvas), title, "H closes this", size)
    for row, cells in enumerate(players):
        room, y = box.width / len(cells), box.top + HELP_ROW * (row + 0.5)
        for column, cell in enumerate(cells):
            color = palette.ACCENT if row and column else palette.TEXT
            center = box.left + room * (column + 0.5), y
            canvas.text(cell, 18 if row else 16, color, room=room - 8, center=center)
    for index, (key, effect) in enumerate(keys):
        x, y = box.left + HELP_WIDTH * (index // rows), box.top + top + pitch * (index % rows + 0.5)
        canvas.text(key, 18, palette.ACCENT, room=135, midright=(x + 135, y))
        canvas.text(effect, 18, room=HELP_WIDTH - 155, midleft=(x + 150, y))

"""What appears over the middle of the window: start lights, banners, help and the splash."""

import math
from collections.abc import Sequence

from racesim.drivers.view import View
from racesim.ui.draw import theme
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.theme import Color
from racesim.ui.hud.panels import MARGIN

CARD = (*theme.NIGHT, 240)
LIGHTS, LIGHT_INTERVAL, GREEN_TIME = 5, 0.55, 0.8  # and s
WRONG_WAY = math.radians(110)
BANNER_ROOM = 690  # the most that fits between the panels
PROGRESS_WIDTH = 420
HELP_ROWS, HELP_WIDTH = 11, 470


def lit_lights(time: float) -> int:
    """How many of the start lights are on."""
    return max(0, min(LIGHTS, math.ceil(time / LIGHT_INTERVAL) + LIGHTS))


def draw_start_lights(canvas: Canvas, time: float) -> None:
    if time > GREEN_TIME:
        return
    box = canvas.place(52 * LIGHTS + 16, 64, midtop=(canvas.box.centerx, MARGIN))
    canvas.panel(box, CARD)
    for light in range(LIGHTS):
        color = theme.GOOD if time >= 0 else theme.BAD if light < lit_lights(time) else theme.GAUGE
        canvas.dot((box.left + 34 + 52 * light, box.centery), 20, color)


def draw_banner(canvas: Canvas, text: str, y: float, color: Color = theme.TEXT) -> None:
    width = min(BANNER_ROOM, canvas.measure(text, 19))
    box = canvas.place(width + 32, 36, center=(canvas.box.centerx, y))
    canvas.panel(box)
    canvas.text(text, 19, color, room=BANNER_ROOM, center=box.center)


def warn_of_wrong_way(canvas: Canvas, view: View) -> None:
    if abs(view.angle) > WRONG_WAY and view.status == "running":
        box = canvas.place(340, 92, center=(canvas.box.centerx, 200))
        canvas.panel(box, (*theme.CURB_RED, 235))
        canvas.text("WRONG WAY", 46, bold=True, center=(box.centerx, box.top + 34))
        canvas.text("Backspace turns you round", 17, center=(box.centerx, box.top + 72))


def draw_card(canvas: Canvas, title: str, footer: str, width: float, height: float) -> Box:
    """Draw a card's frame, and return the box for its content."""
    card = canvas.place(width + 48, height + 112, center=canvas.box.center)
    canvas.panel(card, CARD)
    corner = card.left + 24, card.top + 34
    canvas.text(title, 30, theme.ACCENT, bold=True, room=width, midleft=corner)
    canvas.text(footer, 16, theme.FAINT_TEXT, center=(card.centerx, card.bottom - 24))
    return Box(card.left + 24, card.top + 64, width, height)


def draw_help(canvas: Canvas, keys: Sequence[tuple[str, str]]) -> None:
    columns = math.ceil(len(keys) / HELP_ROWS)
    rows = math.ceil(len(keys) / columns)
    canvas.dim()
    box = draw_card(canvas, "KEYS", "H closes this", HELP_WIDTH * columns, 28 * rows)
    for index, (key, effect) in enumerate(keys):
        x, y = box.left + HELP_WIDTH * (index // rows), box.top + 28 * (index % rows + 0.5)
        canvas.text(key, 18, theme.ACCENT, midright=(x + 150, y))
        canvas.text(effect, 18, midleft=(x + 170, y))


def draw_splash(canvas: Canvas, message: str, progress: float | None = None) -> None:
    x, y = canvas.box.center
    canvas.surface.fill(theme.NIGHT)
    canvas.text("RACESIM", 84, theme.ACCENT, bold=True, center=(x, y - 30))
    canvas.text(message, 20, theme.FAINT_TEXT, center=(x, y + 44))
    if progress is not None:
        canvas.gauge(Box(x - PROGRESS_WIDTH / 2, y + 80, PROGRESS_WIDTH, 6), progress, theme.ACCENT)

"""What appears over the middle of a race: start lights, notices, help and results."""

import math
from collections.abc import Sequence

from racesim.race.results import Results
from racesim.race.view import View
from racesim.text import clock
from racesim.ui import theme
from racesim.ui.canvas import Box, Canvas
from racesim.ui.hud import KMH, LOW_FUEL, MARGIN
from racesim.ui.theme import Color

CARD = (*theme.NIGHT, 240)
LIGHTS, LIGHT_INTERVAL, GREEN_TIME = 5, 0.55, 0.8  # and s
HEAVY_DAMAGE = 5000  # points
WRONG_WAY = math.radians(110)
RESULT_ROWS, RESULT_WIDTH = 20, 560


def draw_start_lights(canvas: Canvas, time: float) -> None:
    if time > GREEN_TIME:
        return
    box = canvas.place(52 * LIGHTS + 16, 64, midtop=(canvas.box.centerx, MARGIN))
    canvas.panel(box, CARD)
    for light in range(LIGHTS):
        is_lit = time > (light - LIGHTS) * LIGHT_INTERVAL
        color = theme.GOOD if time >= 0 else theme.BAD if is_lit else theme.GAUGE
        canvas.dot((box.left + 34 + 52 * light, box.centery), 20, color)


def draw_banner(canvas: Canvas, text: str, y: float, color: Color = theme.TEXT) -> None:
    room = RESULT_WIDTH + 120
    box = canvas.place(min(room, canvas.measure(text, 19)) + 32, 36, center=(canvas.box.centerx, y))
    canvas.panel(box)
    canvas.text(text, 19, color, room=room, center=box.center)


def advice(view: View) -> str | None:
    """What a person at the wheel most needs to be told."""
    lane = view.track.pit_lane
    if view.status != "running":
        return "Your race is over · Enter skips to the results"
    if view.time < 0:
        return "Drive with the arrow keys, WASD or ZQSD"
    if view.service_time_left:
        return f"Pit stop · {view.service_time_left:.1f} s"
    if abs(view.angle) > WRONG_WAY:
        return "Wrong way · Backspace puts you back on the road"
    if lane is None or view.pit_box is None:
        return None
    limit = f"{lane.speed_limit * KMH:.0f} km/h"
    to_box = view.track.gap(view.distance, view.pit_box)
    if view.in_pit_lane and to_box > -view.car.length:
        return f"Limit {limit} · stop in the marked box, {max(0, to_box):.0f} m on"
    if not view.in_pit_lane and (
        view.fuel < LOW_FUEL * view.car.tank or view.damage > HEAVY_DAMAGE
    ):
        to_entry = (lane.entry - view.distance) % view.track.length
        return f"Pit lane on the {lane.side} in {round(to_entry, -1):,.0f} m · enter at {limit}"
    return None


def _card(canvas: Canvas, title: str, footer: str, width: float, height: float) -> Box:
    """Draw a card's frame, and return the box for its content."""
    card = canvas.place(width + 48, height + 112, center=canvas.box.center)
    canvas.panel(card, CARD)
    canvas.text(
        title, 30, theme.ACCENT, bold=True, room=width, midleft=(card.left + 24, card.top + 34)
    )
    canvas.text(footer, 15, theme.FAINT_TEXT, center=(card.centerx, card.bottom - 24))
    return Box(card.left + 24, card.top + 64, width, height)


def draw_help(canvas: Canvas, keys: Sequence[tuple[str, str]]) -> None:
    box = _card(canvas, "KEYS", "H closes this", 440, 26 * len(keys))
    for row, (key, effect) in enumerate(keys):
        y = box.top + 26 * (row + 0.5)
        canvas.text(key, 18, theme.ACCENT, midright=(box.left + 150, y))
        canvas.text(effect, 18, midleft=(box.left + 170, y))


def draw_results(canvas: Canvas, results: Results, liveries: dict[str, Color]) -> None:
    cars = results.cars
    columns = math.ceil(len(cars) / RESULT_ROWS)
    rows = math.ceil(len(cars) / columns)
    title = f"RESULTS · {results.track['name'].upper()}"
    footer = "R races again · N takes a new track · Esc quits"
    box = _card(canvas, title, footer, RESULT_WIDTH * columns, 26 * (rows + 1))
    fastest = min((car.best_lap_s for car in cars if car.best_lap_s), default=None)
    for column in range(columns):
        left = box.left + column * RESULT_WIDTH
        for heading, x in (("TIME", 330), ("BEST LAP", 425), ("STOPS", 485), ("HITS", 540)):
            canvas.text(heading, 13, theme.FAINT_TEXT, midright=(left + x, box.top + 13))
        for row, car in enumerate(cars[column * rows : (column + 1) * rows], start=1):
            y = box.top + 26 * (row + 0.5)
            canvas.text(str(car.position), 18, theme.FAINT_TEXT, midright=(left + 22, y))
            canvas.bar(Box(left + 32, y - 8, 6, 16), liveries[car.name])
            canvas.text(car.name, 18, room=170, midleft=(left + 46, y))
            color = theme.TEXT if car.status == "finished" else theme.BAD
            canvas.text(results.outcome(car), 18, color, midright=(left + 330, y))
            color = theme.BEST if fastest and car.best_lap_s == fastest else theme.TEXT
            canvas.text(clock(car.best_lap_s), 18, color, midright=(left + 425, y))
            canvas.text(str(car.pit_stops), 18, midright=(left + 485, y))
            canvas.text(str(car.contacts), 18, midright=(left + 540, y))


def draw_splash(canvas: Canvas, message: str) -> None:
    x, y = canvas.box.center
    canvas.surface.fill(theme.NIGHT)
    canvas.text("RACESIM", 84, theme.ACCENT, bold=True, center=(x, y - 30))
    canvas.text(message, 20, theme.FAINT_TEXT, center=(x, y + 44))

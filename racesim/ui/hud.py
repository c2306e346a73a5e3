"""The panels round the edge of a race: leaderboard, times, instruments and map."""

import pygame

from racesim.race.gaps import Gaps
from racesim.race.view import View
from racesim.sim.body import WRECKED
from racesim.text import clock, counted
from racesim.ui import theme
from racesim.ui.canvas import Box, Canvas
from racesim.ui.minimap import draw_minimap
from racesim.ui.theme import Color

MARGIN, PADDING, COLUMN = 14, 12, 196
ROW, MOST_ROWS = 22, 20
BOARD_INTERVAL = 0.25  # s: gaps that changed in every frame would only flicker
KMH = 3.6
LOW_FUEL = 0.15  # share of the tank
REV_LIGHTS = 14
RETIREMENTS = {
    "wrecked": "WRECK",
    "out_of_fuel": "FUEL",
    "timed_out": "OUT",
    "driver_error": "ERROR",
}


class Hud:
    def __init__(self, gaps: Gaps) -> None:
        self._gaps = gaps
        self._board = pygame.Surface((0, 0))
        self._board_shows: object = None

    def draw(self, canvas: Canvas, views: list[View], followed: int) -> None:
        frame, view = canvas.box.inflate(-2 * MARGIN, -2 * MARGIN), views[followed]
        shows = (view.time // BOARD_INTERVAL, followed, canvas.unit)
        if shows != self._board_shows:
            self._board, self._board_shows = (
                _leaderboard(canvas, views, followed, self._gaps),
                shows,
            )
        canvas.surface.blit(self._board, canvas.pixels(frame))
        _times(canvas, canvas.place(COLUMN, 138, topright=frame.topright), view, len(views))
        instruments = canvas.place(COLUMN, 150, bottomright=frame.bottomright)
        _instruments(canvas, instruments, view, theme.livery(followed))
        draw_minimap(
            canvas, canvas.place(COLUMN, 150, bottomleft=frame.bottomleft), views, followed
        )


def _leaderboard(window: Canvas, views: list[View], followed: int, gaps: Gaps) -> pygame.Surface:
    order = sorted(range(len(views)), key=lambda index: views[index].position)
    first = max(0, min(order.index(followed) - MOST_ROWS // 2, len(order) - MOST_ROWS))
    shown = order[first : first + MOST_ROWS]
    canvas = window.layer(COLUMN, 56 + ROW * len(shown))
    box = canvas.box
    left, right, track = box.left + PADDING, box.right - PADDING, views[0].track
    canvas.panel(box)
    canvas.text(track.name.upper(), 19, bold=True, room=right - left, midleft=(left, box.top + 18))
    about = f"{track.length:,.0f} m · {views[0].car.name} · H for help"
    canvas.text(about, 13, theme.FAINT_TEXT, room=right - left, midleft=(left, box.top + 37))
    for row, index in enumerate(shown):
        view, y = views[index], box.top + 50 + ROW * (row + 0.5)
        if index == followed:
            canvas.panel(canvas.place(COLUMN - 8, ROW, center=(box.centerx, y)), theme.HIGHLIGHT)
        canvas.text(str(first + row + 1), 15, theme.FAINT_TEXT, midright=(left + 14, y))
        canvas.bar(Box(left + 21, y - 7, 5, 14), theme.livery(index))
        canvas.text(view.name, 16, room=84, midleft=(left + 33, y))
        canvas.text(*_gap(view, gaps), midright=(right, y))
    return canvas.surface


def _gap(view: View, gaps: Gaps) -> tuple[str, float, Color]:
    if view.status != "running":
        finished = view.status == "finished"
        return ("FLAG", 13, theme.GOOD) if finished else (RETIREMENTS[view.status], 13, theme.BAD)
    if view.in_pit_lane:
        return "PIT", 13, theme.ACCENT
    if laps := gaps.laps_behind(view):
        return f"+{counted(laps, 'lap')}", 15, theme.FAINT_TEXT
    seconds = gaps.behind(view)
    return "" if view.position == 1 or seconds is None else f"+{seconds:.1f}", 15, theme.FAINT_TEXT


def _times(canvas: Canvas, box: Box, view: View, cars: int) -> None:
    left, right = box.left + PADDING, box.right - PADDING
    canvas.panel(box)
    canvas.text("POSITION", 12, theme.FAINT_TEXT, midleft=(left, box.top + 15))
    canvas.text(
        f"{view.position}/{cars}", 30, theme.ACCENT, bold=True, midleft=(left, box.top + 38)
    )
    canvas.text("LAP", 12, theme.FAINT_TEXT, midright=(right, box.top + 15))
    size = 30 if view.laps < 100 else 19
    canvas.text(f"{view.lap}/{view.laps}", size, bold=True, midright=(right, box.top + 38))
    now = max(0.0, view.lap_time) if view.status == "running" else None
    rows = (
        ("NOW", now, theme.TEXT),
        ("LAST", view.last_lap, theme.TEXT),
        ("BEST", view.best_lap, theme.BEST),
    )
    for row, (label, seconds, color) in enumerate(rows):
        y = box.top + 74 + ROW * row
        canvas.text(label, 13, theme.FAINT_TEXT, midleft=(left, y))
        # Anchored on the left, so that running digits do not shake the rest.
        canvas.text(clock(seconds), 19, color, midleft=(right - 70, y))


def _instruments(canvas: Canvas, box: Box, view: View, livery: Color) -> None:
    left, right, car = box.left + PADDING, box.right - PADDING, view.car
    canvas.panel(box)
    canvas.bar(Box(left, box.top + 11, 5, 14), livery)
    canvas.text(view.name, 16, room=right - left - 12, midleft=(left + 12, box.top + 18))
    pitch = (right - left + 3) / REV_LIGHTS
    for light in range(REV_LIGHTS):
        share = (light + 0.5) / REV_LIGHTS
        lit = theme.GOOD if share < 0.65 else theme.ACCENT if share < 0.86 else theme.BAD
        color = lit if view.rpm >= share * car.redline_rpm else theme.GAUGE
        canvas.bar(Box(left + light * pitch, box.top + 34, pitch - 3, 7), color)
    canvas.text(f"{abs(view.speed) * KMH:.0f}", 50, bold=True, midright=(left + 84, box.top + 70))
    canvas.text("km/h", 14, theme.FAINT_TEXT, midleft=(left + 88, box.top + 83))
    gear = {-1: "R", 0: "N"}.get(view.gear, str(view.gear))
    canvas.text(gear, 50, theme.ACCENT, bold=True, midright=(right, box.top + 70))

    fuel = view.fuel / car.tank
    gauges = (
        ("FUEL", fuel, theme.GOOD if fuel > LOW_FUEL else theme.BAD, f"{view.fuel:.1f} L"),
        ("DAMAGE", view.damage / WRECKED, theme.BAD, f"{min(1, view.damage / WRECKED):.0%}"),
    )
    for row, (label, share, color, reading) in enumerate(gauges):
        y = box.top + 112 + 20 * row
        canvas.text(label, 12, theme.FAINT_TEXT, midleft=(left, y))
        canvas.gauge(Box(left + 50, y - 3, 78, 7), share, color)
        canvas.text(reading, 14, midright=(right, y))

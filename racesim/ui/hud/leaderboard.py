"""The order of the race, with gaps."""

from collections.abc import Sequence

import pygame

from racesim.drivers.view import View
from racesim.game.looks import Livery
from racesim.race.gaps import Gaps
from racesim.support.text import counted
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.palette import Color
from racesim.ui.hud import panels
from racesim.ui.hud.minimap import MAP_HEIGHT
from racesim.ui.hud.panels import PADDING, ROW
from racesim.ui.hud.space import COLUMN, Space, frame

HEADING = 50
INTERVAL = 0.25  # s: gaps that changed in every frame would only flicker
RETIREMENTS = {
    "wrecked": "WRECK",
    "out_of_fuel": "FUEL",
    "timed_out": "OUT",
    "retired": "OUT",
    "driver_error": "ERROR",
}


class Leaderboard:
    def __init__(self, liveries: Sequence[Livery], for_watchers: bool) -> None:
        self._liveries, self._for_watchers = liveries, for_watchers
        self._picture, self._box, self._rows = pygame.Surface((0, 0)), Box(), list[int]()
        self._shows: object = None

    def draw(self, space: Space, views: list[View], followed: int, gaps: Gaps) -> None:
        order = sorted(range(len(views)), key=lambda car: views[car].position)
        canvas, whole = space.canvas, frame(space.canvas)
        shows = (views[0].time // INTERVAL, order, followed, canvas.unit, whole)
        if shows != self._shows:
            room = whole.height - HEADING - MAP_HEIGHT - 2 * PADDING
            self._rows = _rows_to_show(order, followed, int(room / ROW))
            height = HEADING + 6 + ROW * len(self._rows)
            self._box.height, layer = height, canvas.layer(COLUMN, height)
            self._paint(layer, views, followed, gaps, order[0])
            self._picture, self._shows = layer.surface, shows
        self._box = space.corner("topleft", self._box.height)
        canvas.surface.blit(self._picture, canvas.pixels(self._box))

    def car_at(self, point: tuple[float, float]) -> int | None:
        row = int((point[1] - self._box.top - HEADING) // ROW)
        is_on_a_row = self._box.collidepoint(point) and 0 <= row < len(self._rows)
        return self._rows[row] if is_on_a_row else None

    def _paint(
        self, canvas: Canvas, views: list[View], followed: int, gaps: Gaps, leader: int
    ) -> None:
        box = canvas.box
        left, right = box.left + PADDING, box.right - PADDING
        canvas.panel(box)
        panels.draw_heading(canvas, box, views[followed], self._for_watchers)
        for row, car in enumerate(self._rows):
            view, y = views[car], box.top + HEADING + ROW * (row + 0.5)
            if car == followed:
                highlight = canvas.place(COLUMN - 8, ROW, center=(box.centerx, y))
                canvas.panel(highlight, palette.HIGHLIGHT)
            canvas.text(str(view.position), 15, palette.FAINT_TEXT, midright=(left + 12, y))
            panels.draw_badge(canvas, self._liveries[car], (left + 29, y))
            gap, size, color = _gap(views, car, leader, gaps)
            room = right - left - 50 - canvas.measure(gap, size)
            canvas.text(view.name, 16, room=room, midleft=(left + 46, y))
            if view.penalty:
                canvas.dot((box.right - 6, y), 2.5, palette.BAD)
            canvas.text(gap, size, color, midright=(right, y))


def _rows_to_show(order: list[int], followed: int, most: int) -> list[int]:
    """The leader, and then those nearest to the followed car."""
    own = order.index(followed)
    nearest = sorted(range(len(order)), key=lambda place: place and abs(place - own))
    return [order[place] for place in sorted(nearest[:most])]


def _gap(views: list[View], car: int, leader: int, gaps: Gaps) -> tuple[str, float, Color]:
    view = views[car]
    if view.status == "finished":
        return "FLAG", 13, palette.GOOD
    if view.status != "running":
        return RETIREMENTS[view.status], 13, palette.BAD
    if view.in_pit_lane:
        return "PIT", 13, palette.ACCENT
    if (laps := int((views[leader].progress - view.progress) / view.track.length)) > 0:
        return f"+{counted(laps, 'lap')}", 15, palette.FAINT_TEXT
    seconds = None if car == leader else gaps.between(views, car, leader)
    return "" if seconds is None else f"+{seconds:.1f}", 15, palette.FAINT_TEXT


def neighbors(views: list[View], car: int, gaps: Gaps) -> list[panels.Line]:
    """The gaps to the cars one place ahead and one behind, for a picture without a leaderboard."""
    by_place, own, lines = {view.position: each for each, view in enumerate(views)}, views[car], []
    for word, places, sign, color in (
        ("AHEAD", -1, "+", palette.BAD),
        ("BEHIND", 1, "−", palette.GOOD),
    ):
        if (other := by_place.get(own.position + places)) is not None:
            gap = gaps.between(views, *((car, other) if places < 0 else (other, car)))
            reading = "–" if gap is None else f"{sign}{gap:.1f}"
            lines.append((f"{word} {views[other].name}", reading, color))
    return lines

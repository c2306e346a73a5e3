"""The order of the race, with gaps."""

import pygame

from racesim.drivers.view import View
from racesim.race.gaps import Gaps
from racesim.support.text import counted
from racesim.ui.draw import theme
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.theme import Color
from racesim.ui.hud import panels
from racesim.ui.hud.panels import COLUMN, PADDING, ROW

MOST_ROWS = 20
INTERVAL = 0.25  # s: gaps that changed in every frame would only flicker
RETIREMENTS = {
    "wrecked": "WRECK",
    "out_of_fuel": "FUEL",
    "timed_out": "OUT",
    "driver_error": "ERROR",
}


class Leaderboard:
    def __init__(self) -> None:
        self._picture = pygame.Surface((0, 0))
        self._shows: object = None

    def draw(self, canvas: Canvas, views: list[View], followed: int, gaps: Gaps) -> None:
        shows = (views[0].time // INTERVAL, followed, canvas.unit)
        if shows != self._shows:
            self._picture, self._shows = _picture(canvas, views, followed, gaps), shows
        canvas.surface.blit(self._picture, canvas.pixels(panels.frame(canvas)))


def _picture(window: Canvas, views: list[View], followed: int, gaps: Gaps) -> pygame.Surface:
    order = sorted(range(len(views)), key=lambda index: views[index].position)
    first = max(0, min(order.index(followed) - MOST_ROWS // 2, len(order) - MOST_ROWS))
    shown = order[first : first + MOST_ROWS]
    canvas = window.layer(COLUMN, 56 + ROW * len(shown))
    box = canvas.box
    left, right = box.left + PADDING, box.right - PADDING
    canvas.panel(box)
    panels.draw_heading(canvas, box, views[0])
    for row, index in enumerate(shown):
        view, y = views[index], box.top + 50 + ROW * (row + 0.5)
        if index == followed:
            canvas.panel(canvas.place(COLUMN - 8, ROW, center=(box.centerx, y)), theme.HIGHLIGHT)
        canvas.text(str(first + row + 1), 15, theme.FAINT_TEXT, midright=(left + 14, y))
        canvas.bar(Box(left + 21, y - 7, 5, 14), theme.livery(index))
        canvas.text(view.name, 16, room=90, midleft=(left + 33, y))
        canvas.text(*_gap(view, views[order[0]], gaps), midright=(right, y))
    return canvas.surface


def _gap(view: View, leader: View, gaps: Gaps) -> tuple[str, float, Color]:
    if view.status != "running":
        finished = view.status == "finished"
        return ("FLAG", 13, theme.GOOD) if finished else (RETIREMENTS[view.status], 13, theme.BAD)
    if view.in_pit_lane:
        return "PIT", 13, theme.ACCENT
    if (laps := int((leader.progress - view.progress) / view.track.length)) > 0:
        return f"+{counted(laps, 'lap')}", 15, theme.FAINT_TEXT
    seconds = gaps.behind(view)
    return "" if view is leader or seconds is None else f"+{seconds:.1f}", 15, theme.FAINT_TEXT

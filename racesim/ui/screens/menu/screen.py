"""Showing a menu's pages, and working them by keys, mouse or gamepad."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, cast

import pygame

from racesim.support.errors import InputError
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.platform.window import Window
from racesim.ui.screens.menu.rows import BACK, Action, Button, Page, Row, Selector, Typed
from racesim.ui.screens.screen import NO_GHOSTS_HERE, Command, Result, Screen, on

WIDTH, EDGE = 420, 28  # of the panel on the left, and round all content
ROW_WIDTH = WIDTH - 2 * EDGE
ROWS_TOP, FOOT, START_HEIGHT = 96, 84, 50
ROW_HEIGHTS, ARROW_ROOM = (29, 48), 30  # the least and the most
MEDAL_ROOM = 24
NOTE_SIZE, NOTE_PITCH, NOTE_LINES = 16, 19, 2  # and the lines that the foot always has room for
REPEAT_DELAY, REPEAT_INTERVAL = 0.35, 0.07  # s
REPEATING_KEYS = (pygame.K_UP, pygame.K_DOWN, pygame.K_LEFT, pygame.K_RIGHT)
PRESS_KEYS = (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE)
GUIDE = "Arrows choose · Enter confirms"

Backdrop = Callable[[pygame.Surface, float], object]  # it is told the seconds that have passed


@dataclass
class _Visit:
    page: Page[Any]
    selected: Row | None = None
    first: int = 0  # of the rows in sight

    @property
    def rows(self) -> list[Row]:
        """Those that can be selected."""
        rows = [row for row in self.page.rows() if row.hint or type(row) is not Row]
        return [*rows, *filter(None, [self.page.start])]


class MenuScreen(Screen[Result]):
    escape = "Back"

    def __init__(
        self, window: Window, backdrop: Backdrop, page: Page[Result], trouble: str = ""
    ) -> None:
        super().__init__(window)
        self.trouble = trouble
        self.on_ghosts: Callable[[list[Path]], Result] | None = None
        self._backdrop, self._visits = backdrop, list[_Visit]()
        self._held: pygame.Event | None = None
        self._repeats_in = 0.0
        self.open(page)

    @property
    def page(self) -> Page[Any]:
        return self._visits[-1].page

    @property
    def selected(self) -> Row | None:
        return self._visits[-1].selected

    def run(self) -> Result | None:
        try:
            return super().run()
        finally:
            self.window.keyboard.take_text(False)

    def open(self, page: Page[Any]) -> None:
        start = None if page.starts_on_row else page.start
        self._visits.append(_Visit(page, start or next(iter(page.rows()), None)))

    def select(self, label: str) -> None:
        visit = self._visits[-1]
        visit.selected = next((row for row in visit.rows if row.label == label), visit.selected)

    def own_commands(self) -> list[Command]:
        moves = on(lambda: self._move(-1), pygame.K_UP) | on(lambda: self._move(1), pygame.K_DOWN)
        steps = on(lambda: self._step(-1), pygame.K_LEFT)
        steps |= on(lambda: self._step(1), pygame.K_RIGHT)
        back = self.exit_key(None, pygame.K_BACKSPACE)
        return [
            Command("Up, Down", "Choose a row; or point at it", moves),
            Command("Left, Right", "Change it; or click its arrows", steps),
            Command("Enter", "Confirm", on(self._press, *PRESS_KEYS)),
            Command("Backspace", "Back; or a right click", back),
        ]

    def leave(self, result: Result | None = None) -> None:
        if result is None and len(self._visits) > 1:
            self._visits.pop()
        else:
            super().leave(result)

    def handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            repeats = event.type == pygame.KEYDOWN and event.key in REPEATING_KEYS
            self._held = event if repeats else None
            self._repeats_in = REPEAT_DELAY
        if event.type == pygame.KEYDOWN and self.selected and self.selected.take(event):
            return
        super().handle(event)
        if event.type == pygame.MOUSEWHEEL:
            self._move(-event.y, wraps=False)
        elif event.type == pygame.MOUSEMOTION:
            self._point(event.pos, clicks=False)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._point(event.pos, clicks=True)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
            self.leave()
        elif event.type == pygame.DROPFILE and (on_drop := self.page.on_drop):
            self._do(lambda: on_drop(event.file))

    def take_ghosts(self, paths: list[Path]) -> None:
        self.trouble = NO_GHOSTS_HERE
        if self.on_ghosts:
            self._do(partial(self.on_ghosts, paths))

    def play(self, seconds: float) -> None:
        self._repeat_key(seconds)
        self.window.keyboard.take_text(isinstance(self.selected, Typed))
        canvas, page = Canvas(self.window.surface), self.page
        left = canvas.pixels(Box(0, 0, WIDTH, 0)).width
        width, height = canvas.surface.size
        self._backdrop(canvas.surface.subsurface(left, 0, width - left, height), seconds)
        if page.picture:
            canvas.dim()
            beside = Box(WIDTH, 0, canvas.box.width - WIDTH, canvas.box.height)
            page.picture(canvas, beside.inflate(-2 * EDGE, -2 * EDGE))
        canvas.bar(Box(0, 0, WIDTH, canvas.box.height + 1), palette.NIGHT)
        canvas.bar(Box(WIDTH - 1, 0, 3, canvas.box.height + 1), palette.ACCENT)
        title = page.title.upper()
        canvas.text(title, 42, palette.ACCENT, bold=True, room=ROW_WIDTH, midleft=(EDGE, 52))
        for row, box in self.layout(canvas):
            _draw_row(canvas, box, row, row is self.selected, row is page.start)
        self._draw_foot(canvas)

    def layout(self, canvas: Canvas) -> Iterator[tuple[Row, Box]]:
        """The rows in sight. A long list scrolls to keep the selected one among them."""
        visit, start = self._visits[-1], self.page.start
        rows, bottom = list(self.page.rows()), canvas.box.bottom - FOOT
        room = bottom - ROWS_TOP - (START_HEIGHT + 6 if start else 0)
        height = max(ROW_HEIGHTS[0], min(ROW_HEIGHTS[1], room / max(1, len(rows))))
        # A long note takes the last rows' room, but moves no row from under the pointer.
        growth = NOTE_PITCH * (len(self._note(canvas)) - NOTE_LINES)
        bottom, count = bottom - growth, int((room - growth) / height + 1e-6)
        if visit.selected in rows:
            place = rows.index(visit.selected)
            visit.first = max(min(visit.first, place), place - count + 1)
        visit.first = max(0, min(visit.first, len(rows) - count))
        for place, row in enumerate(rows[visit.first : visit.first + count]):
            yield row, Box(EDGE, ROWS_TOP + place * height, ROW_WIDTH, height - 4)
        if start:
            yield start, Box(EDGE, bottom - START_HEIGHT, ROW_WIDTH, START_HEIGHT)

    def _repeat_key(self, seconds: float) -> None:
        """pygame's own repeats pile up behind a slow frame, such as one that draws a new track."""
        self._repeats_in -= seconds
        if self._held and self._repeats_in < 0 and self.window.keyboard.holds(self._held.scancode):
            self.handle(self._held)
            self._repeats_in = REPEAT_INTERVAL

    def _note(self, canvas: Canvas) -> list[str]:
        """The lines under the rows."""
        note = self.trouble or (self.selected.hint if self.selected else "")
        lines = canvas.wrap(note, NOTE_SIZE, ROW_WIDTH)
        return lines + [""] * (NOTE_LINES - len(lines))

    def _draw_foot(self, canvas: Canvas) -> None:
        color = palette.BAD if self.trouble else palette.TEXT
        bottom = canvas.box.bottom
        for line, text in enumerate(reversed(self._note(canvas))):
            place = EDGE, bottom - 47 - NOTE_PITCH * line
            canvas.text(text, NOTE_SIZE, color, room=ROW_WIDTH, midleft=place)
        rows = self.page.rows()
        is_long = len(rows) + bool(self.page.start) > len(list(self.layout(canvas)))
        guide = GUIDE
        if is_long and self.selected in rows:
            guide = f"{rows.index(self.selected) + 1} of {len(rows)}"
        canvas.text(guide, 14, palette.FAINT_TEXT, midleft=(EDGE, bottom - 18))
        canvas.text("Esc  Back", 14, palette.FAINT_TEXT, midright=(WIDTH - EDGE, bottom - 18))

    def _move(self, places: int, wraps: bool = True) -> None:
        visit = self._visits[-1]
        if rows := visit.rows:
            place = (rows.index(visit.selected) if visit.selected in rows else 0) + places
            visit.selected = rows[place % len(rows) if wraps else max(0, min(len(rows) - 1, place))]
            self.trouble = ""

    def _step(self, steps: int) -> None:
        if self.selected:
            self.selected.step(steps)
            self.trouble = ""
            self.window.fit_screen()
            if self.page.on_step:
                self.page.on_step()

    def _press(self) -> None:
        button = self.selected if isinstance(self.selected, Button) else self.page.start
        if button:
            self._do(button.action)
        elif isinstance(self.selected, Typed):
            self._move(1)
        else:
            self._step(1)

    def _do(self, action: Action) -> None:
        try:
            outcome, self.trouble = action(), ""
        except InputError as error:
            outcome, self.trouble = None, str(error)
        if isinstance(outcome, Page):
            if outcome.title == self.page.title:
                self._visits.pop()
            self.open(outcome)
        elif outcome is not None:
            self.leave(None if outcome is BACK else cast(Result, outcome))

    def _point(self, pixel: tuple[int, int], clicks: bool) -> None:
        canvas = Canvas(self.window.surface)
        x, y = canvas.point(pixel)
        if clicks and Box(WIDTH - 120, canvas.box.bottom - 32, 120, 32).collidepoint(x, y):
            self.leave()
        for row, box in list(self.layout(canvas)):
            if box.collidepoint(x, y) and row in self._visits[-1].rows:
                self._visits[-1].selected = row
                if clicks and isinstance(row, Button):
                    self._press()
                elif clicks:
                    self._step(-1 if x < _value_box(box).left + ARROW_ROOM else 1)


def _value_box(row: Box) -> Box:
    return Box(row.centerx - 24, row.top, row.width / 2 + 24, row.height)


def _draw_choice(canvas: Canvas, box: Box, row: Selector, ink: palette.Color) -> None:
    value = _value_box(box)
    canvas.text(row.label, 19, ink, midleft=(box.left + 14, box.centery))
    canvas.text(row.reading, 19, room=value.width - 2 * ARROW_ROOM, center=value.center)
    for x, way in ((value.left + 14, -1), (value.right - 14, 1)):
        tip = complex(x, box.centery)
        tail = tip - 6 * way
        canvas.lines([tip + 0.7j, tip - 0.7j], [tail - 6j, tail + 6j], 2, ink)


def _draw_row(canvas: Canvas, box: Box, row: Row, is_selected: bool, is_start: bool) -> None:
    is_lit = is_selected and isinstance(row, Button)
    fill: tuple[int, ...]
    if is_lit:
        ink, fill = palette.NIGHT, palette.ACCENT
    elif is_selected or is_start:
        ink, fill = palette.ACCENT, palette.HIGHLIGHT
    else:
        ink, fill = palette.TEXT, palette.TILE
    if type(row) is not Row:
        canvas.panel(box, fill)
    if is_start:
        canvas.text(row.label.upper(), 26, ink, bold=True, room=box.width - 20, center=box.center)
    elif isinstance(row, Selector):
        _draw_choice(canvas, box, row, ink if is_selected else palette.FAINT_TEXT)
    else:
        room = box.width - 36 - canvas.measure(row.reading, 17)
        if isinstance(row, Button) and row.medal:
            room -= MEDAL_ROOM
            canvas.dot((box.left + room + 30, box.centery), 9, palette.NIGHT)
            canvas.dot((box.left + room + 30, box.centery), 7, row.medal)
        canvas.text(row.label, 20, ink, room=room, midleft=(box.left + 14, box.centery))
        note_ink = ink if is_lit else palette.FAINT_TEXT
        canvas.text(row.reading, 17, note_ink, midright=(box.right - 14, box.centery))

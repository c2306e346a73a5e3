"""The menu: setting up a race, a time trial or a training run, by keyboard or mouse."""

import secrets
from collections.abc import Iterator

import pygame

from racesim.game.settings import Choices
from racesim.support.errors import InputError
from racesim.track import plan
from racesim.track.options import RANDOM_SEEDS, TrackOptions
from racesim.ui.draw import theme
from racesim.ui.draw.camera import whole_track
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.platform.window import Window
from racesim.ui.screens.menu_rows import Row, player_rows, race_rows
from racesim.ui.screens.screen import Command, Exit, Screen, on
from racesim.ui.world.scenery import Scenery

SIZE, ROW_SIZE, GUTTER = (1100, 660), (420, 40), 36
PREVIEW_HEIGHT, PREVIEW_FILL = 372, (0.92, 0.86)
ARROW_ROOM = 34
KEY_REPEAT = (350, 70)  # ms until a held key repeats, and between repeats
SEED_DIGITS = 18
HINT = "Arrows or the mouse choose · Enter starts · Esc goes back"


class MenuScreen(Screen):
    """Changes `choices` and the window's player. It is left with "start" to act on them."""

    def __init__(
        self, window: Window, choices: Choices, where: TrackOptions, trouble: str = ""
    ) -> None:
        """`where` is the last race's track, whose kind the generated ones take after."""
        super().__init__(window)
        self._choices, self._last, self._trouble = choices, where, trouble
        if choices.seed is None:
            choices.seed, choices.track = where.seed or 0, choices.track or where.track or ""
        self._race_rows = race_rows(choices, where.track)
        self._player_rows = player_rows(window.player)
        self._selected: Row | None = self._race_rows[0]  # or else the button
        self._is_typing = False
        self._preview: tuple[object, pygame.Surface, str] = None, pygame.Surface((0, 0)), ""

    @property
    def where(self) -> TrackOptions:
        choices = self._choices
        return self._last.moved(choices.track if choices.mode != "train" else "", choices.seed or 0)

    def own_commands(self) -> list[Command]:
        moves = on(lambda: self._move(-1), pygame.K_UP) | on(lambda: self._move(1), pygame.K_DOWN)
        steps = on(lambda: self._step(-1), pygame.K_LEFT)
        steps |= on(lambda: self._step(1), pygame.K_RIGHT)
        starts = on(lambda: self.leave("start"), pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE)
        return [
            Command("Up, Down", "Choose a row", moves),
            Command("Left, Right", "Change it", steps),
            Command("N", "A new seed; or type one", on(self._new_seed, pygame.K_n)),
            Command("Enter", "Start", starts),
            Command("M", "Back", self.exit_key("back", pygame.K_m)),
        ]

    def run(self) -> Exit:
        pygame.key.set_repeat(*KEY_REPEAT)
        try:
            return super().run()
        finally:
            pygame.key.set_repeat()

    def handle(self, event: pygame.Event) -> None:
        super().handle(event)
        if event.type == pygame.KEYDOWN:
            self._type(event)
        elif event.type == pygame.MOUSEWHEEL:
            self._step(event.y)
        elif event.type == pygame.MOUSEMOTION:
            self._point(event.pos, clicks=False)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._point(event.pos, clicks=True)

    def play(self, seconds: float) -> None:
        canvas = Canvas(self.window.surface)
        frame = _frame(canvas)
        canvas.surface.fill(theme.NIGHT)
        canvas.text("RACESIM", 52, theme.ACCENT, bold=True, midleft=(frame.left, frame.top + 28))
        canvas.text(HINT, 17, theme.FAINT_TEXT, midright=(frame.right, frame.top + 36))
        self._draw_preview(canvas, frame)
        for row, box in self._layout(frame):
            if row:
                _draw_row(canvas, box, row, row is self._selected)
            else:
                canvas.panel(box, theme.TEXT if self._selected is None else theme.ACCENT)
                canvas.text("START", 28, theme.NIGHT, bold=True, center=box.center)
        note = self._trouble or (self._selected.hint if self._selected else "")
        color = theme.BAD if self._trouble else theme.FAINT_TEXT
        canvas.text(note, 18, color, room=frame.width, midleft=(frame.left, frame.bottom - 12))

    def _layout(self, frame: Box) -> Iterator[tuple[Row | None, Box]]:
        """The rows that apply to the mode, the button, and then the player's options."""
        choices, (width, height), top = self._choices, ROW_SIZE, frame.top + 76
        rows = [row for row in self._race_rows if choices.mode in row.modes]
        rows = [row for row in rows if row.key != "seed" or self.where.track is None]
        for place, row in enumerate(rows):
            yield row, Box(frame.left, top + place * (height + 3), width, height)
        yield None, Box(frame.left, frame.bottom - 96, width, 54)
        left = frame.left + width + GUTTER
        half = (frame.right - left - 8) / 2
        for place, row in enumerate(self._player_rows):
            y = frame.bottom - 168 + place % 3 * (height + 3)
            yield row, Box(left + place // 3 * (half + 8), y, half, height)

    def _draw_preview(self, canvas: Canvas, frame: Box) -> None:
        left = frame.left + ROW_SIZE[0] + GUTTER
        box = Box(left, frame.top + 76, frame.right - left, PREVIEW_HEIGHT)
        rect = canvas.pixels(box)
        if self._preview[0] != (key := (self.where, rect.size)):
            self._preview = key, *_picture(self.where, rect.size)
        _, picture, caption = self._preview
        canvas.surface.blit(picture, rect)
        canvas.text(caption, 18, room=box.width, midleft=(box.left, box.bottom + 20))

    def _move(self, places: int) -> None:
        rows = [row for row, _ in self._layout(Box(0, 0, *SIZE))]
        place = next((index for index, row in enumerate(rows) if row is self._selected), 0)
        self._selected, self._is_typing = rows[(place + places) % len(rows)], False

    def _step(self, steps: int) -> None:
        if self._selected:
            self._selected.step(steps)
            self._trouble, self._is_typing = "", False
            self.window.fit_screen()

    def _point(self, pixel: tuple[int, int], clicks: bool) -> None:
        canvas = Canvas(self.window.surface)
        point = canvas.point(pixel)
        for row, box in list(self._layout(_frame(canvas))):
            if box.collidepoint(point):
                self._selected = row
                if clicks and row:
                    self._step(-1 if point[0] < _value_box(box).left + ARROW_ROOM else 1)
                elif clicks:
                    self.leave("start")

    def _type(self, event: pygame.Event) -> None:
        typed = str(self._choices.seed) if self._is_typing else ""
        if event.key == pygame.K_BACKSPACE:
            self._set_seed(int(str(self._choices.seed)[:-1] or 0))
        elif event.unicode.isdecimal() and len(typed) < SEED_DIGITS:
            self._set_seed(int(typed + event.unicode))

    def _new_seed(self) -> None:
        self._set_seed(secrets.randbelow(RANDOM_SEEDS))
        self._is_typing = False

    def _set_seed(self, seed: int) -> None:
        self._choices.seed, self._choices.track, self._is_typing = seed, "", True
        self._selected = next(row for row in self._race_rows if row.key == "seed")


def _frame(canvas: Canvas) -> Box:
    return canvas.place(*SIZE, center=canvas.box.center)


def _value_box(row: Box) -> Box:
    return Box(row.centerx - 10, row.top, row.width / 2 + 10, row.height)


def _draw_row(canvas: Canvas, box: Box, row: Row, is_selected: bool) -> None:
    value, color = _value_box(box), theme.ACCENT if is_selected else theme.FAINT_TEXT
    canvas.panel(box, theme.HIGHLIGHT if is_selected else theme.TILE)
    canvas.text(row.label, 19, color, midleft=(box.left + 14, box.centery))
    canvas.text(row.reading, 20, room=value.width - 2 * ARROW_ROOM, center=value.center)
    for x, way in ((value.left + 14, -1), (value.right - 14, 1)):
        tip = complex(x, box.centery)
        canvas.lines([tip + 0.7j, tip - 0.7j], [tip - 6 * way - 6j, tip - 6 * way + 6j], 2, color)


def _picture(where: TrackOptions, size: tuple[int, int]) -> tuple[pygame.Surface, str]:
    """The track from above, and a line about it."""
    picture = pygame.Surface(size, depth=32)
    try:
        track = where.build()
    except InputError as error:
        return picture, str(error)
    scenery, shot = Scenery(track, 1), whole_track(track, size, PREVIEW_FILL)
    scenery.draw_ground(picture, shot)
    scenery.draw_decks(picture, shot)
    return picture, f"{track.name} · {plan.caption(track)}"

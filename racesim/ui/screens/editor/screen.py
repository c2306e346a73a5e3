"""Editing a track with the mouse and the keys."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import pygame

from racesim.editor import tools
from racesim.editor.design import Design
from racesim.editor.workbench import Workbench
from racesim.support.errors import InputError
from racesim.support.text import clock
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Canvas
from racesim.ui.hud import editor_panels as panels
from racesim.ui.platform.window import Window
from racesim.ui.screens.editor.drawing_board import DrawingBoard
from racesim.ui.screens.editor.mouse import Mouse
from racesim.ui.screens.screen import Action, Command, Screen, on, toggle

CORNER_STEP, ZOOM_STEP = 1.25, 1.25  # factors
WIDTH_STEP = 1.0  # m at full size
PAN_STEP = 80  # pixels
PANS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1, pygame.K_UP: 1j, pygame.K_DOWN: -1j}
CLICKS = (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT)
NEED_A_POINT = ("T", "W", "I", "F")
HINT = "Drag a point or the road · click a point to select it · H lists the keys · Esc leaves"
DRAWING_HINT = "Hold the left button, and draw a loop all the way round · Esc cancels"
MOUSE_HELP = (
    ("Drag a point", "Move the road; with Alt, only that point"),
    ("Click the road", "Add a point"),
    ("Click a point", "Select it; with Shift, a stretch"),
    ("Right-click", "Delete a point"),
    ("Drag the land", "Pan; the wheel zooms"),
    ("Drop a file", "Open a track, or trace a picture"),
)

Wish = Literal["race", "watch", "save", "file", "length", "open"]


class ToolButton(NamedTuple):
    key: str
    label: str
    effect: str
    action: Action


class EditorScreen(Screen[Wish | Path]):
    """It ends with whatever needs another screen, or with a file that was dropped on it."""

    def __init__(self, window: Window, bench: Workbench) -> None:
        super().__init__(window)
        self.bench, self.board = bench, DrawingBoard(bench)
        self.mouse = Mouse(bench, self.board)
        self.note: tuple[str, palette.Color] | None = None
        self.trouble: tuple[Design, complex] | None = None
        """A place to mark, for as long as the design stays the same."""
        self.shows_line = False
        self._buttons = self._make_buttons()
        self.show_all()

    @property
    def clear(self) -> pygame.Rect:
        canvas = Canvas(self.window.surface)
        return canvas.pixels(panels.clear_box(canvas))

    def show_all(self) -> None:
        self._fitted_size = self.window.surface.size
        self.board.show_all(self._fitted_size, self.clear)

    def own_commands(self) -> list[Command]:
        buttons = (
            Command(key, effect, on(partial(self._attempt, action), ord(key.lower())))
            for key, _, effect, action in self._buttons
        )
        delete = partial(self._attempt, partial(tools.delete, self.bench))
        deletes = on(delete, pygame.K_DELETE, pygame.K_BACKSPACE)
        moves = on(partial(self._zoom, ZOOM_STEP), pygame.K_PLUS, pygame.K_EQUALS)
        moves |= on(partial(self._zoom, 1 / ZOOM_STEP), pygame.K_MINUS)
        moves |= {key: partial(self._pan, way) for key, way in PANS.items()}
        return [
            *(Command(*each, {}) for each in MOUSE_HELP),
            *buttons,
            Command("Delete", "Delete the selected points", deletes),
            Command("Arrows, + −", "Pan and zoom", moves),
            Command("Home", "Show the whole track", on(self.show_all, pygame.K_HOME)),
        ]

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN:
            cancels = event.key == pygame.K_ESCAPE and self.mouse.cancel()
            if not (cancels or self.mouse.is_busy):
                super().handle(event)
        elif event.type == pygame.DROPFILE:
            self.leave(Path(event.file))
        elif not (event.type == pygame.MOUSEBUTTONDOWN and self._takes_click(event)):
            try:
                self.mouse.handle(event, Canvas(self.window.surface))
            except InputError as error:
                self.note = str(error), palette.BAD

    def play(self, seconds: float) -> None:
        canvas, layout, mouse = Canvas(self.window.surface), self.bench.layout, self.mouse
        if canvas.surface.size != self._fitted_size:
            self.show_all()
        if not mouse.is_busy:
            with suppress(InputError):  # saving and racing say what is wrong
                self.board.catch_up()
        shot = self.board.shot(canvas.surface.size)
        self.board.draw(canvas.surface, shot, self.shows_line, shows_road=not mouse.draws)
        note, color = self.note or (DRAWING_HINT if mouse.draws else HINT, palette.TEXT)
        note_box = panels.note_box(canvas, note)
        if mouse.draws:
            panels.draw_line(canvas, shot, mouse.stroke, 6, palette.ACCENT)
        else:
            panels.draw_faults(canvas, shot, layout)
            panels.draw_points(canvas, shot, layout, self.bench.selection, mouse.hovered)
            panels.draw_labels(canvas, shot, self._labels(), note_box)
        panels.draw_tools(
            canvas, list(map(self._look_of, self._buttons)), canvas.point(mouse.pixel)
        )
        title = layout.road.name + ("" if self.bench.is_saved else " *")
        panels.draw_status(canvas, title, self._figures())
        panels.draw_note(canvas, note_box, note, color)

    def _make_buttons(self) -> list[ToolButton]:
        def use(tool: Callable[..., object], *arguments: float) -> Action:
            return partial(tool, self.bench, *arguments)

        def ask(wish: Wish) -> Action:
            return partial(self.leave, wish)

        tighten, ease = (use(tools.resize_corner, CORNER_STEP**power) for power in (-1, 1))
        narrow, broaden = (use(tools.widen, sign * WIDTH_STEP) for sign in (-1, 1))
        return [
            ToolButton("D", "Draw a new loop", "Draw a loop freehand", toggle(self.mouse, "draws")),
            ToolButton("T", "Tighter corner", "Tighten the selected corner", tighten),
            ToolButton("W", "Wider corner", "Widen the selected corner", ease),
            ToolButton("I", "Straight", "Straighten the selected stretch", use(tools.straighten)),
            ToolButton("N", "Narrower road", "Narrow the selected road, or all", narrow),
            ToolButton("B", "Broader road", "Broaden the selected road, or all", broaden),
            ToolButton(
                "U", "Surface", "Asphalt, dirt or snow: there, or all", use(tools.next_surface)
            ),
            ToolButton("J", "Edge", "Run-off, walls or cones: there, or all", use(tools.next_edge)),
            ToolButton(
                "F", "Start line here", "Start at the selected point", use(tools.move_start)
            ),
            ToolButton("V", "Reverse", "Drive the other way round", use(tools.reverse)),
            ToolButton("P", "Pit side", "Move the pits, or have none", use(tools.next_pit_side)),
            ToolButton("E", "Theme", "The next theme", use(tools.next_theme)),
            ToolButton("G", "Style", "The next style, with its car", use(tools.next_style)),
            ToolButton("K", "Size", "Shrink all of it, as far as 1:10", use(tools.next_size)),
            ToolButton("M", "Lap length…", "Set the lap's length", ask("length")),
            ToolButton("L", "Racing line", "Show the racing line", toggle(self, "shows_line")),
            ToolButton("Z", "Undo", "Undo", self._undo),
            ToolButton("Y", "Redo", "Redo", self.bench.redo),
            ToolButton("R", "Drive it", "Drive it, and come back", ask("race")),
            ToolButton("A", "Watch a race", "Watch a race on it", ask("watch")),
            ToolButton("O", "Open…", "Open a track, or a picture", ask("open")),
            ToolButton("S", "Save", "Save it among your tracks", ask("save")),
            ToolButton("C", "Save as…", "Save a copy; or rename or delete it", ask("file")),
        ]

    def _look_of(self, button: ToolButton) -> panels.Tool:
        is_lit = {"D": self.mouse.draws, "L": self.shows_line}.get(button.key, False)
        is_ready = bool(self.bench.selection) or button.key not in NEED_A_POINT
        return panels.Tool(button.label, button.key, is_lit, is_ready)

    def _takes_click(self, event: pygame.Event) -> bool:
        """Whether it closes the help or presses a button."""
        if event.button not in CLICKS or self.mouse.is_busy:
            return False
        canvas, self.note = Canvas(self.window.surface), None
        if self.shows_help:
            self.shows_help = False
            return True
        boxes = panels.tool_boxes(canvas, len(self._buttons))
        for button, box in zip(self._buttons, boxes, strict=True):
            if box.inflate(12, 3).collidepoint(canvas.point(event.pos)):
                self._attempt(button.action)
                return True
        return False

    def _figures(self) -> list[tuple[str, str]]:
        road, points = self.bench.layout.road, self.bench.design.points
        chosen = [points[index] for index in self.bench.selection] or points
        size = self.bench.design.size
        widths = sorted({round(size * (each.left + each.right), int(size < 1)) for each in chosen})
        pace = self.board.lap_seconds_a_meter
        return [
            ("Length", f"{size * road.length:,.0f} m"),
            ("Corners", str(road.corners)),
            ("Width", f"{widths[0]:g}–{widths[-1]:g} m" if widths[1:] else f"{widths[0]:g} m"),
            ("Pits", self._pits()),
            ("Ace's lap", clock(pace * road.length)[:-2] if pace else "–"),
        ]

    def _pits(self) -> str:
        if not self.mouse.is_busy:
            with suppress(InputError):
                if lane := self.bench.layout.track.pit_lane:
                    return lane.side
                return "none" if self.bench.design.pit_side == "none" else "no room"
        return "–"

    def _labels(self) -> list[tuple[complex, str]]:
        design, faults = self.bench.design, self.bench.layout.faults
        labels = [(design.line.loop[where[len(where) // 2]], reason) for reason, where in faults]
        if self.trouble and self.trouble[0].points == design.points:
            labels.insert(0, (self.trouble[1], "The file's trouble is here"))
        return labels

    def _attempt(self, action: Action) -> None:
        """Run an action, and show the text that it returns or the reason that it fails."""
        try:
            news = action()
            self.note = (news, palette.ACCENT) if isinstance(news, str) else None
        except InputError as error:
            self.note = str(error), palette.BAD

    def _undo(self) -> None:
        if pygame.key.get_mods() & pygame.KMOD_SHIFT:
            self.bench.redo()
        else:
            self.bench.undo()

    def _zoom(self, factor: float) -> None:
        self.board.zoom(factor, self.board.center)

    def _pan(self, way: complex) -> None:
        self.board.center += way * PAN_STEP / self.board.scale

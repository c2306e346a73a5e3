"""Editing a track with the mouse and the keys."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar, get_args

import pygame

from racesim.editor import edits
from racesim.editor.design import Design, PitSide
from racesim.editor.workbench import Workbench
from racesim.support.errors import InputError
from racesim.support.text import clock
from racesim.track.themes import THEME_NAMES
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Canvas
from racesim.ui.hud import editor_panels as panels
from racesim.ui.hud.editor_panels import Tool
from racesim.ui.platform.window import Window
from racesim.ui.screens.editor.drawing_board import DrawingBoard
from racesim.ui.screens.editor.mouse import Mouse
from racesim.ui.screens.screen import Command, Screen, on, toggle

Choice = TypeVar("Choice")

CORNER_STEP, WIDTH_STEP, ZOOM_STEP, PAN_STEP = 1.25, 1.0, 1.25, 80  # times, m, times and pixels
HINT = "Drag a point or the road · click a point to select it · H lists the keys"
DRAWING_HINT = "Hold the left button, and draw a loop all the way round · Esc cancels"
MOUSE_HELP = (
    ("Drag a point", "Move it; with Alt, it alone"),
    ("Click the road", "Add a point"),
    ("Click a point", "Select it; with Shift, a stretch"),
    ("Right-click", "Delete a point"),
    ("Drag the land", "Pan; the wheel zooms"),
    ("Drop a file", "Open a track, or trace a picture"),
)


class Button(NamedTuple):
    label: str
    key: str
    effect: str
    action: Callable[[], object]


class EditorScreen(Screen):
    """It is left for whatever needs another screen, with that in `wish`."""

    escape = "Leave", "back"

    def __init__(self, window: Window, bench: Workbench) -> None:
        super().__init__(window)
        self.bench, self.board = bench, DrawingBoard(bench.layout)
        self.mouse = Mouse(bench, self.board)
        self.wish: str | Path = ""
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
        self.board.show_all(self.bench.design, self.window.surface.size, self.clear)

    def own_commands(self) -> list[Command]:
        pans = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1, pygame.K_UP: 1j, pygame.K_DOWN: -1j}
        zooms = on(partial(self._zoom, ZOOM_STEP), pygame.K_PLUS, pygame.K_EQUALS)
        zooms |= on(partial(self._zoom, 1 / ZOOM_STEP), pygame.K_MINUS)
        delete = partial(self._attempt, partial(self._edit_selected, edits.delete_points))
        return [
            *(Command(*each, {}) for each in MOUSE_HELP),
            *(
                Command(
                    each.key,
                    each.effect,
                    on(partial(self._attempt, each.action), ord(each.key.lower())),
                )
                for each in self._buttons
            ),
            Command(
                "Delete",
                "Delete the selected points",
                on(delete, pygame.K_DELETE, pygame.K_BACKSPACE),
            ),
            Command(
                "Arrows, + −",
                "Pan and zoom",
                zooms | {key: partial(self._pan, way) for key, way in pans.items()},
            ),
            Command("Home", "Show the whole track", on(self.show_all, pygame.K_HOME)),
        ]

    def handle(self, event: pygame.Event) -> None:
        canvas = Canvas(self.window.surface)
        if event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE and self.mouse.cancel():
            return
        if event.type == pygame.KEYDOWN and self.mouse.is_busy:
            return
        super().handle(event)
        if event.type == pygame.MOUSEBUTTONDOWN and event.button in (
            pygame.BUTTON_LEFT,
            pygame.BUTTON_RIGHT,
        ):
            was_help, self.shows_help, self.note = self.shows_help, False, None
            for button, box in zip(
                self._buttons, panels.tool_boxes(canvas, len(self._buttons)), strict=True
            ):
                if box.inflate(12, 3).collidepoint(canvas.point(event.pos)) and not was_help:
                    self._attempt(button.action)
                    return
            if was_help:
                return
        if event.type == pygame.DROPFILE:
            self._ask(Path(event.file))
        try:
            self.mouse.handle(event, canvas)
        except InputError as error:
            self.note = str(error), palette.BAD

    def play(self, seconds: float) -> None:
        canvas, layout, mouse = Canvas(self.window.surface), self.bench.layout, self.mouse
        if not mouse.is_busy:
            with suppress(InputError):  # saving and racing say what is wrong
                self.board.catch_up(layout)
        shot = self.board.shot(canvas.surface.size)
        self.board.draw(canvas.surface, layout, self.shows_line, shows_road=not mouse.draws)
        if mouse.draws:
            panels.draw_line(canvas, shot, mouse.stroke, 6, palette.ACCENT)
        else:
            panels.draw_faults(canvas, shot, layout)
            panels.draw_points(canvas, shot, layout, self.bench.selection, mouse.hovered)
            panels.draw_labels(canvas, shot, self._labels())
        lit = {"D": mouse.draws, "L": self.shows_line}
        panels.draw_tools(
            canvas,
            [Tool(each.label, each.key, lit.get(each.key, False)) for each in self._buttons],
            canvas.point(mouse.pixel),
        )
        panels.draw_status(
            canvas, layout.road.name + ("" if self.bench.is_saved else " *"), self._figures()
        )
        panels.draw_note(
            canvas, *self.note or (DRAWING_HINT if mouse.draws else HINT, palette.TEXT)
        )

    def _make_buttons(self) -> list[Button]:
        bench, ask = self.bench, partial(partial, self._ask)
        return [
            Button("Draw a new loop", "D", "Draw a loop freehand", toggle(self.mouse, "draws")),
            Button(
                "Tighter corner",
                "T",
                "Tighten the selected corner",
                partial(self._resize_corner, 1 / CORNER_STEP),
            ),
            Button(
                "Wider corner",
                "W",
                "Open the selected corner",
                partial(self._resize_corner, CORNER_STEP),
            ),
            Button(
                "Straight",
                "I",
                "Straighten the selected stretch",
                partial(self._edit_selected, edits.straighten),
            ),
            Button(
                "Narrower road",
                "N",
                "Narrow the selected road, or all",
                partial(self._widen, -WIDTH_STEP),
            ),
            Button("Broader road", "B", "Broaden it", partial(self._widen, WIDTH_STEP)),
            Button("Start line here", "F", "Start at the selected point", self._move_start),
            Button("Reverse", "V", "Drive the other way round", self._reverse),
            Button("Pit side", "P", "Either side, left, right or none", self._next_pit_side),
            Button("Theme", "E", "The next theme", self._next_theme),
            Button("Lap length…", "M", "Set the lap's length", ask("length")),
            Button("Racing line", "L", "Show the racing line", toggle(self, "shows_line")),
            Button("Undo", "Z", "Undo", self._undo),
            Button("Redo", "Y", "Redo", bench.redo),
            Button("Drive it", "R", "Drive it, and come back", ask("race")),
            Button("Watch a race", "A", "Watch a race on it", ask("watch")),
            Button("Open…", "O", "Open a track, or a picture", ask("open")),
            Button("Save", "S", "Save it among your tracks", ask("save")),
        ]

    def _figures(self) -> list[tuple[str, str]]:
        layout, pace = self.bench.layout, self.board.lap_seconds_a_meter
        chosen = [
            layout.design.points[each] for each in self.bench.selection
        ] or layout.design.points
        narrowest, widest = (
            round(end(each.left + each.right for each in chosen)) for end in (min, max)
        )
        pits = "–"
        if not (layout.faults or self.mouse.is_busy):
            with suppress(InputError):
                lane = layout.track.pit_lane
                pits = (
                    lane.side if lane else "none" if layout.design.pit_side == "none" else "no room"
                )
        return [
            ("Length", f"{layout.road.length:,.0f} m"),
            ("Corners", str(layout.road.corners)),
            ("Width", f"{narrowest} m" if narrowest == widest else f"{narrowest}–{widest} m"),
            ("Pits", pits),
            ("Ace's lap", clock(pace * layout.road.length)[:-2] if pace else "–"),
        ]

    def _labels(self) -> list[tuple[complex, str]]:
        layout, trouble = self.bench.layout, self.trouble
        labels = [
            (layout.design.line.loop[each.samples[len(each.samples) // 2]], each.reason)
            for each in layout.faults
        ]
        is_marked = trouble and trouble[0].points == layout.design.points
        return (
            [(trouble[1], "The file's trouble is here"), *labels]
            if trouble and is_marked
            else labels
        )

    def _attempt(self, action: Callable[[], object]) -> None:
        self.note = None
        try:
            action()
        except InputError as error:
            self.note = str(error), palette.BAD

    def _ask(self, wish: str | Path) -> None:
        self.wish = wish
        self.leave("go on")

    def _edit_selected(self, edit: Callable[[Design, Sequence[int]], Design]) -> None:
        if not self.bench.selection:
            raise InputError("Click a point first, to say where")
        self.bench.commit(edit(self.bench.design, self.bench.selection))

    def _resize_corner(self, factor: float) -> None:
        """The corner stays selected, so that the key can be pressed again."""
        bench, before = self.bench, self.bench.design
        middle = bench.selection[len(bench.selection) // 2] if bench.selection else 0
        self._edit_selected(lambda design, _: edits.resize_corner(design, middle, factor))
        moved = [
            index for index, each in enumerate(bench.design.points) if each not in before.points
        ]
        bench.select(
            min(
                moved or [0],
                key=lambda index: abs(bench.design.places[index] - before.places[middle]),
            )
        )

    def _widen(self, meters: float) -> None:
        design = self.bench.design
        self.bench.commit(
            edits.widen(design, self.bench.selection or range(len(design.points)), meters)
        )

    def _move_start(self) -> None:
        self._edit_selected(lambda design, selection: edits.start_at(design, selection[0]))
        self.bench.select(0)

    def _reverse(self) -> None:
        self.bench.commit(edits.reverse(self.bench.design))
        self.bench.selection = []

    def _undo(self) -> None:
        (self.bench.redo if pygame.key.get_mods() & pygame.KMOD_SHIFT else self.bench.undo)()

    def _next_pit_side(self) -> None:
        side = _after(self.bench.design.pit_side, get_args(PitSide))
        self.bench.commit(replace(self.bench.design, pit_side=side))
        self.note = "No pit lane" if side == "none" else f"Pit lane: {side} side", palette.ACCENT

    def _next_theme(self) -> None:
        theme = _after(self.board.theme_of(self.bench.design), THEME_NAMES)
        self.bench.commit(replace(self.bench.design, theme=theme))
        self.note = f"Theme: {theme}", palette.ACCENT

    def _zoom(self, factor: float) -> None:
        self.board.zoom(factor, self.board.center)

    def _pan(self, way: complex) -> None:
        self.board.center += way * PAN_STEP / self.board.scale


def _after(current: Choice, choices: Sequence[Choice]) -> Choice:
    return choices[(choices.index(current) + 1) % len(choices)]

"""Watching or driving one race: its keys, and how the clock on the wall drives its steps."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple

import pygame

from racesim.drivers.person import Person
from racesim.sim.state import STEP
from racesim.ui import cards, theme
from racesim.ui.broadcast import Broadcast
from racesim.ui.canvas import Canvas
from racesim.ui.keyboard import Keyboard
from racesim.ui.window import Window, WindowClosed

Next = Literal["restart", "new track", "quit"]

PACES = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0)
STEPPING_BUDGET = 0.03  # s of a frame; a slow machine gets a slower race, not a frozen window
ZOOM_STEP = 1.2


class Command(NamedTuple):
    label: str
    effect: str
    actions: dict[int, Callable[[], None]]


class RaceScreen:
    def __init__(
        self, window: Window, broadcast: Broadcast, after_step: Callable[[], None], stays: bool
    ) -> None:
        """Unless the screen `stays`, it is done as soon as the race is."""
        self.paused = False
        self._window, self._broadcast, self._race = window, broadcast, broadcast.race
        self._after_step, self._stays = after_step, stays
        self._keyboard = Keyboard()
        self._commands = self._make_commands()
        self._pace = 1.0
        self._shows_help = False
        self._owed = 0.0  # s of race time not yet stepped
        self._next: Next | None = None

    def run(self) -> Next:
        seconds = 0.0
        with suppress(WindowClosed):
            while self._next is None:
                self.frame(seconds)
                seconds = self._window.show()
        return self._next or "quit"

    def frame(self, seconds: float) -> None:
        """Read the keys, race on by some seconds of the wall clock, and draw."""
        for event in self._window.events():
            self._handle(event)
        race_seconds = 0.0 if self.paused or self._shows_help else seconds * self._pace
        self._advance(race_seconds)
        self._broadcast.draw(self._window.surface, self._owed / STEP, race_seconds)
        self._draw_state(Canvas(self._window.surface))

    def _make_commands(self) -> list[Command]:
        show, camera = self._broadcast, self._broadcast.camera

        def toggle(owner: object, name: str) -> Callable[[], None]:
            return lambda: setattr(owner, name, not getattr(owner, name))

        def keys(action: Callable[[], None], *codes: int) -> dict[int, Callable[[], None]]:
            return dict.fromkeys(codes, action)

        zoom = keys(
            lambda: camera.zoom_by(ZOOM_STEP), pygame.K_PLUS, pygame.K_EQUALS, pygame.K_KP_PLUS
        )
        zoom |= keys(lambda: camera.zoom_by(1 / ZOOM_STEP), pygame.K_MINUS, pygame.K_KP_MINUS)
        pace = keys(lambda: self._change_pace(1), pygame.K_PERIOD, pygame.K_PAGEUP)
        pace |= keys(lambda: self._change_pace(-1), pygame.K_COMMA, pygame.K_PAGEDOWN)
        return [
            Command("Arrows, WASD, ZQSD", "Drive (with --drive)", {}),
            Command(
                "Backspace", "Back onto the road, for 3 s", keys(self._rescue, pygame.K_BACKSPACE)
            ),
            Command("C", "Camera: follow, chase, whole track", keys(camera.next_mode, pygame.K_c)),
            Command(
                "Tab", "Next car; with Shift, the one ahead", keys(self._next_car, pygame.K_TAB)
            ),
            Command("+  −  wheel", "Zoom", zoom),
            Command("V", "Rays", keys(toggle(show, "shows_rays"), pygame.K_v)),
            Command("I", "What the driver intends", keys(toggle(show, "shows_intent"), pygame.K_i)),
            Command("Space, P", "Pause", keys(toggle(self, "paused"), pygame.K_SPACE, pygame.K_p)),
            Command("Comma, period", "Slower, faster", pace),
            Command("Enter", "Skip to the results", keys(self._skip, pygame.K_RETURN)),
            Command("R", "Restart", keys(lambda: self._leave("restart"), pygame.K_r)),
            Command("N", "New track", keys(lambda: self._leave("new track"), pygame.K_n)),
            Command("H, F1", "Help", keys(toggle(self, "_shows_help"), pygame.K_h, pygame.K_F1)),
            Command("Esc", "Quit", {}),
        ]

    def _handle(self, event: pygame.Event) -> None:
        self._keyboard.handle(event)
        if event.type == pygame.KEYDOWN:
            for command in self._commands:
                if action := command.actions.get(event.key):
                    action()
        elif event.type == pygame.MOUSEWHEEL:
            self._broadcast.camera.zoom_by(ZOOM_STEP**event.y)
        elif event.type == pygame.WINDOWFOCUSLOST and self._person_is_racing:
            self.paused = True

    @property
    def _person_is_racing(self) -> bool:
        person = self._broadcast.person
        return person is not None and self._race.views[person].status == "running"

    def _advance(self, seconds: float) -> None:
        for driver in self._race.drivers:
            if isinstance(driver, Person):
                driver.keys = self._keyboard.keys
        self._owed += seconds
        deadline = time.perf_counter() + STEPPING_BUDGET
        while self._owed >= STEP and time.perf_counter() < deadline:
            self._owed -= STEP
            was_over = self._race.finished
            self._race.step()
            self._broadcast.observe()
            if not was_over:
                self._after_step()
        self._owed %= STEP
        if self._race.finished:
            self._pace = 1.0
            self._next = self._next if self._stays else "quit"

    def _draw_state(self, canvas: Canvas) -> None:
        if self._shows_help:
            cards.draw_help(canvas, [(command.label, command.effect) for command in self._commands])
        elif self.paused:
            cards.draw_banner(canvas, "Paused · Space goes on", 108, theme.ACCENT)
        elif self._pace != 1:
            cards.draw_banner(canvas, f"{self._pace:g} × speed", 108, theme.ACCENT)

    def _change_pace(self, steps: int) -> None:
        self._pace = PACES[max(0, min(len(PACES) - 1, PACES.index(self._pace) + steps))]

    def _skip(self) -> None:
        if not self._person_is_racing:
            self._pace, self.paused = PACES[-1], False

    def _next_car(self) -> None:
        self._broadcast.follow_next(-1 if pygame.key.get_mods() & pygame.KMOD_SHIFT else 1)

    def _rescue(self) -> None:
        if self._broadcast.person is not None:
            self._race.rescue(self._broadcast.person)

    def _leave(self, choice: Next) -> None:
        self._next = choice

"""Screens that show cars in motion: how the clock on the wall drives their steps."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pygame

from racesim.sim.state import STEP
from racesim.support.errors import InputError
from racesim.ui.draw.camera import Camera
from racesim.ui.platform.window import Window
from racesim.ui.screens.screen import NO_GHOSTS_HERE, Command, Result, Screen, on, toggle

PACES = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0)
STEPPING_BUDGET = 0.03  # s of a frame; a slow machine gets a slower race, not a frozen window
ZOOM_STEP = 1.2
FLASH_TIME = 4.0  # s


class Viewer(Screen[Result]):
    usual_pace = 1.0

    def __init__(self, window: Window, cameras: Sequence[Camera]) -> None:
        super().__init__(window)
        self.cameras = cameras
        self.paused, self.pace = False, self.usual_pace
        self._owed = 0.0  # s of race time not yet stepped
        self._single_steps = 0
        self._flash, self._flash_ends = "", 0.0

    @property
    def between(self) -> float:
        """How far the picture is from the last step but one toward the last."""
        return self._owed / STEP

    @property
    def may_slow(self) -> bool:
        return True

    def race_seconds(self, seconds: float) -> float:
        steps, self._single_steps = self._single_steps, 0
        return steps * STEP if self.paused else seconds * self.pace

    def due_steps(self, race_seconds: float) -> Iterator[None]:
        self._owed += race_seconds
        deadline = time.perf_counter() + STEPPING_BUDGET
        while self._owed >= STEP and time.perf_counter() < deadline:
            self._owed -= STEP
            yield
        self._owed %= STEP

    def flash(self, message: str) -> None:
        self._flash, self._flash_ends = message, time.monotonic() + FLASH_TIME

    @contextmanager
    def flashing_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.flash(str(error))

    def state(self) -> str:
        """What the viewer should know about the showing itself."""
        if time.monotonic() < self._flash_ends:
            return self._flash
        if self.paused:
            return "Paused · Space goes on" + (" · F takes one step" if self.may_slow else "")
        return "" if self.pace == self.usual_pace else f"{self.pace:g} × speed"

    def own_commands(self) -> list[Command]:
        closer = on(lambda: self._zoom(1), pygame.K_PLUS, pygame.K_EQUALS, pygame.K_KP_PLUS)
        farther = on(lambda: self._zoom(-1), pygame.K_MINUS, pygame.K_KP_MINUS)
        faster = on(lambda: self._change_pace(1), pygame.K_PERIOD, pygame.K_PAGEUP)
        slower = on(lambda: self._change_pace(-1), pygame.K_COMMA, pygame.K_PAGEDOWN)
        return [
            Command("C", "Next camera", on(self.next_camera, pygame.K_c)),
            Command("+  −  wheel", "Zoom", closer | farther),
            Command("Space, P", "Pause", on(toggle(self, "paused"), pygame.K_SPACE, pygame.K_p)),
            Command("F", "One step, while paused", on(self._step_once, pygame.K_f)),
            Command("Comma, period", "Slower, faster", faster | slower),
        ]

    def handle(self, event: pygame.Event) -> None:
        super().handle(event)
        if event.type == pygame.MOUSEWHEEL:
            self._zoom(event.y)

    def take_ghosts(self, paths: list[Path]) -> None:
        self.flash(NO_GHOSTS_HERE)

    def next_camera(self, viewpoint: int = 0) -> None:
        self.cameras[viewpoint].next_mode()
        self.flash(self.cameras[viewpoint].mode.value)

    def _step_once(self) -> None:
        if self.paused and self.may_slow:
            # The picture then shows just that step, and rounding cannot lose it.
            self._single_steps, self._owed = self._single_steps + 1, 0.999 * STEP

    def _zoom(self, steps: int) -> None:
        for camera in self.cameras:
            camera.zoom_by(ZOOM_STEP**steps)

    def _change_pace(self, steps: int) -> None:
        least = 0 if self.may_slow else PACES.index(1.0)
        self.pace = PACES[max(least, min(len(PACES) - 1, PACES.index(self.pace) + steps))]
        self._flash_ends = 0.0

"""What all screens share: a loop of frames, commands on keys, and the card that lists them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import pygame

from racesim.game.ghosts import is_ghost
from racesim.ui.draw.canvas import Canvas
from racesim.ui.hud import cards
from racesim.ui.platform.window import Window

Action = Callable[[], object]
Result = TypeVar("Result")
NO_GHOSTS_HERE = "To race a ghost, drop it on the main menu"


class Command(NamedTuple):
    label: str
    effect: str
    actions: dict[int, Action]


def on(action: Action, *keys: int) -> dict[int, Action]:
    return dict.fromkeys(keys, action)


def toggle(owner: object, name: str) -> Action:
    return lambda: setattr(owner, name, not getattr(owner, name))


class Screen(ABC, Generic[Result]):
    """Screens stack as calls do: whoever runs one waits for its result, and then goes on."""

    escape = "Leave"
    """What the help calls the Esc key."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self.shows_help = False
        self._is_left = False
        self._result: Result | None = None

    @abstractmethod
    def play(self, seconds: float) -> None:
        """Move on by some seconds of the wall clock, and draw."""

    def own_commands(self) -> list[Command]:
        return []

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN:
            for command in self._commands:
                if action := command.actions.get(event.key):
                    action()

    def take_ghosts(self, paths: list[Path]) -> None:
        """They have been dropped on the window."""

    def run(self) -> Result | None:
        """Esc gives `None`, and a closed window raises `WindowClosed`. It can be run again."""
        self._is_left, seconds = False, 0.0
        try:
            while not self._is_left:
                self.frame(seconds)
                seconds = self.window.show()
        finally:
            self.window.speaker.hush()
        return self._result

    def frame(self, seconds: float) -> None:
        ghosts = []
        for event in self.window.events(escape_closes=False):
            if event.type == pygame.DROPFILE and is_ghost(event.file):
                ghosts.append(Path(event.file))
            elif not self._is_left:
                self.handle(event)
        if ghosts:
            self.take_ghosts(ghosts)
        self.play(0.0 if self.shows_help else seconds)
        self.window.preferences.save()
        if self.shows_help:
            self.draw_help(Canvas(self.window.surface), self._commands)

    def draw_help(self, canvas: Canvas, commands: list[Command]) -> None:
        cards.draw_help(canvas, [each[:2] for each in commands])

    def leave(self, result: Result | None = None) -> None:
        self._is_left, self._result = True, result

    def exit_key(self, result: Result | None, key: int) -> dict[int, Action]:
        return on(lambda: self.leave(result), key)

    @cached_property
    def _commands(self) -> list[Command]:
        return [
            *self.own_commands(),
            Command("F11", "Fullscreen", on(self.window.toggle_fullscreen, pygame.K_F11)),
            Command("H, F1", "Help", on(toggle(self, "shows_help"), pygame.K_h, pygame.K_F1)),
            Command("Esc", self.escape, on(self._escape, pygame.K_ESCAPE)),
        ]

    def _escape(self) -> None:
        if not self.shows_help:
            self.leave()
        self.shows_help = False

"""What all screens share: a loop of frames, commands on keys, and the card that lists them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Literal, NamedTuple

import pygame

from racesim.ui.draw.canvas import Canvas
from racesim.ui.hud import cards
from racesim.ui.platform.window import Window, WindowClosed

Action = Callable[[], object]
Exit = Literal[
    "quit",
    "back",
    "pause",
    "resume",
    "menu",
    "restart",
    "new track",
    "join",
    "replay",
    "race",
    "go on",
    "leave season",
    "training",
    "editor",
    "edit",
]


class Command(NamedTuple):
    label: str
    effect: str
    actions: dict[int, Action]


def on(action: Action, *keys: int) -> dict[int, Action]:
    return dict.fromkeys(keys, action)


def toggle(owner: object, name: str) -> Action:
    return lambda: setattr(owner, name, not getattr(owner, name))


class Screen(ABC):
    escape: tuple[str, Exit] = "Leave", "back"
    """What the help calls the Esc key, and where it leads."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self.shows_help = False
        self._exit: Exit | None = None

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

    def run(self) -> Exit:
        """Until the screen is left. It can be run again, and goes on where it was."""
        self._exit, seconds = None, 0.0
        try:
            while self._exit is None:
                self.frame(seconds)
                seconds = self.window.show()
        except WindowClosed:
            return "quit"
        finally:
            self.window.speaker.hush()
        return self._exit

    def frame(self, seconds: float) -> None:
        for event in self.window.events(escape_closes=False):
            self.handle(event)
        self.play(0.0 if self.shows_help else seconds)
        if self.shows_help:
            cards.draw_help(Canvas(self.window.surface), [each[:2] for each in self._commands])

    def leave(self, way: Exit) -> None:
        self._exit = way

    def exit_key(self, way: Exit, key: int) -> dict[int, Action]:
        return on(lambda: self.leave(way), key)

    @cached_property
    def _commands(self) -> list[Command]:
        return [
            *self.own_commands(),
            Command("F11", "Fullscreen", on(self.window.toggle_fullscreen, pygame.K_F11)),
            Command("H, F1", "Help", on(toggle(self, "shows_help"), pygame.K_h, pygame.K_F1)),
            Command("Esc", self.escape[0], on(self._escape, pygame.K_ESCAPE)),
        ]

    def _escape(self) -> None:
        if not self.shows_help:
            self.leave(self.escape[1])
        self.shows_help = False

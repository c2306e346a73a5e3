"""What a page of a menu is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

import pygame

from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.palette import Color
from racesim.ui.screens.screen import Result

BACK = object()
SWITCH = (False, True)
SWITCH_WORDS = {False: "Off", True: "On"}

Action = Callable[[], object]
"""It returns a page to open, `BACK`, `None` to stay, or its page's result."""
Picture = Callable[[Canvas, Box], None]


def leads_to(outcome: object) -> Action:
    return lambda: outcome


@dataclass(eq=False)
class Row:
    """By itself, a line of text."""

    label: str
    hint: str

    @property
    def reading(self) -> str:
        return ""

    def step(self, steps: int) -> None:
        """Left or right."""

    def take(self, press: pygame.Event) -> bool:
        """Returns whether it has used a key that was pressed while it was selected."""
        return False


@dataclass(eq=False)
class Button(Row):
    action: Action
    note: str = ""
    medal: Color | None = None

    @property
    def reading(self) -> str:
        return self.note


@dataclass(eq=False)
class Selector(Row):
    """One attribute of an object, and the values that it steps through."""

    owner: object
    name: str
    values: Sequence[Any] = SWITCH
    words: Mapping[Any, str] = field(default_factory=dict)
    """For values that do not read well as they are."""
    pattern: str = "{}"

    @property
    def value(self) -> Any:
        return getattr(self.owner, self.name)

    @property
    def reading(self) -> str:
        words = SWITCH_WORDS if self.values is SWITCH else self.words
        text = words.get(self.value) or self.pattern.format(self.value)
        return text[:1].upper() + text[1:]

    def step(self, steps: int) -> None:
        place = self.values.index(self.value) if self.value in self.values else -(steps > 0)
        setattr(self.owner, self.name, self.values[(place + steps) % len(self.values)])


def spoken(name: str) -> str:
    return name.replace("_", " ").capitalize()


def row_for(owner: object, name: str, hint: str, *values: Any, **more: Any) -> Selector:
    """Labeled with its attribute's name."""
    return Selector(spoken(name), hint, owner, name, *values, **more)


@dataclass(eq=False)
class Typed(Selector):
    """Text or a whole number. Its `values` are suggestions, for someone with a gamepad."""

    longest: int = 18
    _is_begun: bool = False

    @property
    def reading(self) -> str:
        return self.words.get(self.value) or str(self.value)

    def step(self, steps: int) -> None:
        """Typed text joins the suggestions, so that a stray step does not lose it."""
        if isinstance(self.value, str) and self.value not in self.values:
            self.values = [self.value, *self.values]
        super().step(steps)

    def take(self, press: pygame.Event) -> bool:
        """A number is typed afresh; text goes on from what is there."""
        is_number, text = isinstance(self.value, int), str(self.value)
        fits = str.isdecimal if is_number else str.isprintable
        if press.key == pygame.K_BACKSPACE and not hasattr(press, "gamepad"):
            text = text[:-1]
        elif press.unicode and fits(press.unicode):
            text = ("" if is_number and not self._is_begun else text) + press.unicode
        else:
            self._is_begun = False
            return False
        self._is_begun, text = True, text[: self.longest]
        setattr(self.owner, self.name, int(text or 0) if is_number else text)
        return True


@dataclass
class Page(Generic[Result]):
    title: str
    rows: Callable[[], Sequence[Row]]
    """Asked in every frame, since one choice may show or hide another."""
    start: Button | None = None
    """A large button under the rows, which Enter presses from any choice."""
    picture: Picture | None = None
    """For the rest of the window."""
    on_drop: Callable[[str], object] | None = None
    """For a file that is dropped on the window."""
    on_step: Callable[[], object] | None = None
    """To save a choice that is not among the preferences, as soon as it is changed."""
    starts_on_row: bool = False
    """Whether it opens on its first row, and not on `start`."""


def second_thoughts(label: str, loss: str, action: Action, refusal: object = BACK) -> Page[Any]:
    """A question before something is thrown away. A hasty Enter answers no."""
    rows = [Button("No", "", leads_to(refusal)), Button(label, loss, action)]
    return Page("Are you sure?", lambda: rows)

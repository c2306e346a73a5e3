"""Keys on any layout. Driving goes by where a key is, and a command by what it types."""

import string
from collections.abc import Sequence

import pygame

from racesim.drivers.person import Keys
from racesim.game.players import KEY_FIELDS, Profile

SCANCODES = {
    name.removeprefix("KSCAN_").capitalize(): code
    for name, code in vars(pygame).items()
    if name.startswith("KSCAN_") and code
}
KEY_NAMES = {code: name for name, code in SCANCODES.items()}
# The keys with the letters of ZQSD, on a keyboard where those are not in the places of WASD
SPARE_KEYS = {"accelerate": pygame.KSCAN_Z, "left": pygame.KSCAN_Q}

# What each key types on a US keyboard, as far as commands need to know.
US_LAYOUT = {getattr(pygame, f"KSCAN_{each.upper()}"): ord(each) for each in string.ascii_lowercase}
US_LAYOUT |= {pygame.KSCAN_COMMA: pygame.K_COMMA, pygame.KSCAN_PERIOD: pygame.K_PERIOD}
# SDL names a key by what it types without Shift, and AZERTY's top row by its digits.
AZERTY_SIGNS = {pygame.K_SEMICOLON: pygame.K_PERIOD, pygame.K_6: pygame.K_MINUS}


def as_command(event: pygame.Event) -> pygame.Event:
    """Give a key press the `key` that commands know it by. Another alphabet's goes by its place."""
    if event.type == pygame.KEYDOWN and 0 < event.key < 128:
        event.key = AZERTY_SIGNS.get(event.key, event.key)
    elif event.type == pygame.KEYDOWN:
        event.key = US_LAYOUT.get(event.scancode, event.key)
    return event


Bindings = dict[str, set[int]]  # the scancodes for each of `KEY_FIELDS`


def bindings_of(profiles: Sequence[Profile]) -> Bindings:
    """For one player who has the keys of all these. A name that is no key's binds nothing."""
    bindings = {
        field: {SCANCODES.get(getattr(each, field).capitalize(), -1) for each in profiles}
        for field in KEY_FIELDS
    }
    if len(profiles) > 1:
        for field, spare in SPARE_KEYS.items():
            if not any(spare in codes for codes in bindings.values()):
                bindings[field].add(spare)
    return bindings


def describe_keys(profile: Profile) -> str:
    names = profile.accelerate, profile.left, profile.brake, profile.right
    keys = [name.capitalize() for name in names]
    if keys == ["Up", "Left", "Down", "Right"]:
        return "the arrow keys"
    return "".join(keys) if len("".join(keys)) == len(keys) else ", ".join(keys)


class Keyboard:
    def __init__(self) -> None:
        self._held: set[int] = set()
        self._takes_text = True

    def take_text(self, wanted: bool) -> None:
        """Only a text field does: an input method for Chinese or Japanese would swallow WASD."""
        if wanted != self._takes_text:
            (pygame.key.start_text_input if wanted else pygame.key.stop_text_input)()
        self._takes_text = wanted

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self._held.add(event.scancode)
        elif event.type == pygame.KEYUP:
            self._held.discard(event.scancode)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._held.clear()

    def holds(self, scancode: int) -> bool:
        return bool(scancode) and scancode in self._held

    def keys(self, bindings: Bindings) -> Keys:
        return Keys(
            *(bool(self._held & bindings[field]) for field in KEY_FIELDS[: len(Keys._fields)])
        )

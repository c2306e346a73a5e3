"""Keys on any layout. Driving goes by where a key is, and a command by what it types."""

import string

import pygame

from racesim.drivers.person import Keys

UP = {pygame.KSCAN_UP, pygame.KSCAN_W, pygame.KSCAN_Z}
DOWN = {pygame.KSCAN_DOWN, pygame.KSCAN_S}
LEFT = {pygame.KSCAN_LEFT, pygame.KSCAN_A, pygame.KSCAN_Q}
RIGHT = {pygame.KSCAN_RIGHT, pygame.KSCAN_D}
DRIVING = UP | DOWN | LEFT | RIGHT

# What each key types on a US keyboard, as far as commands need to know.
US_LAYOUT = {getattr(pygame, f"KSCAN_{each.upper()}"): ord(each) for each in string.ascii_lowercase}
US_LAYOUT |= {pygame.KSCAN_COMMA: pygame.K_COMMA, pygame.KSCAN_PERIOD: pygame.K_PERIOD}
SIGNS = frozenset(",.+-=")


def as_command(event: pygame.Event) -> pygame.Event:
    """Give a key press the `key` that commands know it by.

    SDL names a key by what it types without Shift, and AZERTY's top row by its digits, so a sign
    goes by what was really typed. A letter of another alphabet goes by where its key is.
    """
    if event.type == pygame.KEYDOWN:
        if event.unicode in SIGNS:
            event.key = ord(event.unicode)
        elif not 0 < event.key < 128:
            event.key = US_LAYOUT.get(event.scancode, event.key)
    return event


class Keyboard:
    def __init__(self) -> None:
        self._held: set[int] = set()

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self._held.add(event.scancode)
        elif event.type == pygame.KEYUP:
            self._held.discard(event.scancode)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._held.clear()

    @property
    def keys(self) -> Keys:
        return Keys(*(bool(self._held & group) for group in (UP, DOWN, LEFT, RIGHT)))

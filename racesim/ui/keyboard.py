"""The driving keys. They go by where a key is, so WASD and ZQSD are the same four."""

import pygame

from racesim.drivers.person import Keys

UP = {pygame.KSCAN_UP, pygame.KSCAN_W, pygame.KSCAN_Z}
DOWN = {pygame.KSCAN_DOWN, pygame.KSCAN_S}
LEFT = {pygame.KSCAN_LEFT, pygame.KSCAN_A, pygame.KSCAN_Q}
RIGHT = {pygame.KSCAN_RIGHT, pygame.KSCAN_D}
DRIVING = UP | DOWN | LEFT | RIGHT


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

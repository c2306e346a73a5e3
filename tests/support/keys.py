"""Input for the real event loop, on SDL's invisible display."""

import pygame


def press(key=0, scancode=0):
    text = chr(key) if key < 128 else ""
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, scancode=scancode, unicode=text))

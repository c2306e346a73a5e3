"""Input for the real event loop, on SDL's invisible display."""

import time
from contextlib import contextmanager
from unittest.mock import patch

import pygame

from racesim.ui.draw.canvas import Canvas
from racesim.ui.screens.menu.screen import MenuScreen
from racesim.ui.screens.screen import Screen


@contextmanager
def scripted(script, patience=60):
    """Each time the script yields, a frame passes and it is sent the screen."""
    frame, steps, deadline = Screen.frame, script(), time.monotonic() + patience
    next(steps)

    def scripted_frame(screen, _):
        assert time.monotonic() < deadline
        frame(screen, 0.1)
        try:
            steps.send(screen)
        except StopIteration:
            pygame.event.post(pygame.Event(pygame.QUIT))

    with patch.object(Screen, "frame", scripted_frame):
        yield
    assert steps.gi_frame is None, "the window closed before the script's end"


def press(key=0, scancode=0):
    text = chr(key) if key < 128 else ""
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, scancode=scancode, unicode=text))


def drop(*paths):
    """Files on the window."""
    for path in paths:
        pygame.event.post(pygame.Event(pygame.DROPFILE, file=str(path)))


def drag(*pixels, button=pygame.BUTTON_LEFT):
    """With one pixel, it is a click."""
    pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=pixels[0], button=button))
    for pixel in pixels[1:]:
        pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=pixel, rel=(0, 0)))
    pygame.event.post(pygame.Event(pygame.MOUSEBUTTONUP, pos=pixels[-1], button=button))


def until(kind, *keys, ready=lambda screen: True):
    """Press some keys, and wait for a screen of a kind."""
    for key in keys:
        press(key)
    yield
    while not (isinstance(screen := (yield), kind) and ready(screen)):
        pass
    return screen


def pick(*labels, by_mouse=False):
    """Press rows of the menu that is open, or about to. Returns the menu."""
    menu = yield from until(MenuScreen)
    for label in labels:
        menu = yield from until(MenuScreen)
        if by_mouse:
            canvas = Canvas(menu.window.surface)
            box = next(box for row, box in menu.layout(canvas) if row.label == label)
            pixel = canvas.pixels(box).midright[0] - 9, canvas.pixels(box).centery
            pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=pixel, button=1))
        else:
            while menu.selected.label != label:
                yield from until(MenuScreen, pygame.K_DOWN)
            press(pygame.K_RETURN)
    return menu

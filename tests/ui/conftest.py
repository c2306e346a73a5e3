import time

import pygame
import pytest

from racesim.cli import main
from racesim.ui.platform.window import Window
from racesim.ui.screens.screen import Screen

PATIENCE = 60  # s


@pytest.fixture
def window():
    window = Window()
    pygame.event.clear()
    yield window
    window.close()


@pytest.fixture
def play(monkeypatch, tmp_path):
    """Runs a command. Each time the script yields, a frame passes and it is sent the screen."""
    frame = Screen.frame
    monkeypatch.chdir(tmp_path)

    def run(script, *arguments):
        steps, deadline = script(), time.monotonic() + PATIENCE
        next(steps)

        def scripted_frame(screen, _):
            assert time.monotonic() < deadline
            frame(screen, 0.1)
            try:
                steps.send(screen)
            except StopIteration:
                pygame.event.post(pygame.Event(pygame.QUIT))

        monkeypatch.setattr(Screen, "frame", scripted_frame)
        if arguments and callable(arguments[0]):
            assert arguments[0]()
        else:
            assert main([*map(str, arguments)]) == 0
        assert steps.gi_frame is None, "the window closed before the script's end"

    return run

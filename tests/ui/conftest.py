import pygame
import pytest

from racesim.cli import main
from racesim.ui.platform.window import Window
from tests.support.keys import scripted


@pytest.fixture
def window():
    window = Window()
    pygame.event.clear()
    yield window
    window.close()


@pytest.fixture
def play(monkeypatch, tmp_path):
    """Runs a command, or a function that opens the window, under a script."""
    monkeypatch.chdir(tmp_path)

    def run(script, *arguments):
        with scripted(script):
            if arguments and callable(arguments[0]):
                assert arguments[0]()
            else:
                assert main([*map(str, arguments)]) == 0

    return run

import pygame
import pytest

from racesim.ui.platform.window import Window


@pytest.fixture
def window():
    window = Window()
    pygame.event.clear()
    yield window
    window.close()

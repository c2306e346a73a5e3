"""A picture of a race, with no need of a display."""

from pathlib import Path

import pygame

from racesim.files import replacing
from racesim.ui.broadcast import Broadcast

SIZE = (1920, 1080)


def save_screenshot(broadcast: Broadcast, path: Path) -> None:
    surface = pygame.Surface(SIZE, depth=32)
    broadcast.draw(surface)
    with replacing(path) as temporary:
        pygame.image.save(surface, temporary)

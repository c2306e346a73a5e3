"""Boxes on the road."""

import pygame

from racesim.sim.state import CarState
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.shapes import Painting, slab

ORANGE = (255, 112, 28)
LEAST_PIXELS = 5  # of a side, however far the camera is
BOX = Painting(
    [
        slab(0.12 - 0.12j, 1, 1, 1, palette.SHADOW),
        slab(0, 1, 1, 1, palette.shade(ORANGE, 0.6)),
        slab(0, 1, 0.86, 0.86, ORANGE),
        *(slab(0, (1 + way) / 2**0.5, 1.05, 0.15, palette.PAINT) for way in (1j, -1j)),
    ]
)


def draw_obstacle(surface: pygame.Surface, shot: Shot, box: CarState) -> None:
    place, side = complex(box.x, box.y), max(box.car_width, LEAST_PIXELS / shot.scale)
    BOX.draw(surface, shot.lens_at(place, side * box.heading))

"""Labels over the cars in the shot."""

from collections.abc import Sequence
from functools import lru_cache

import pygame

from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.palette import Color
from racesim.ui.world.cars import Figure

RISE, LEAST_RISE = 2.9, 9  # m from a car's center, and units
HEIGHT, ROOM = 19, 110
MOST_TAGS = 10


def draw_name_tags(canvas: Canvas, shot: Shot, figures: Sequence[Figure], tags_first: bool) -> None:
    """The followed car is the first. A tag that would hide a car or another tag is left out."""
    frame, size = canvas.surface.get_rect(), 3.2 * shot.scale
    pixels = [shot.to_screen(each.pose[0]) for each in figures]
    taken = [pygame.Rect(0, 0, size, size).move_to(center=(at.real, at.imag)) for at in pixels]
    seen = [each for each in zip(figures, taken, strict=True) if frame.contains(each[1])]
    rise = max(RISE * shot.scale, LEAST_RISE * canvas.unit)
    star = figures[0]
    for figure, car in seen[:MOST_TAGS]:
        if figure is star and not tags_first:
            continue
        tag = _tag(
            figure.view.name, figure.view.position, figure.paint, figure is star, canvas.unit
        )
        above = tag.get_rect(midbottom=(car.centerx, car.centery - rise))
        below = tag.get_rect(midtop=(car.centerx, car.centery + rise))
        free = [place for place in (above, below) if place.collidelist(taken) < 0]
        if free or figure is star:
            taken.append(canvas.surface.blit(tag, (*free, above)[0]))


@lru_cache(maxsize=128)
def _tag(name: str, position: int, paint: Color, is_followed: bool, unit: float) -> pygame.Surface:
    ruler = Canvas(pygame.Surface((1, 1)), unit)
    words, ink = f"P{position}  {name}", palette.NIGHT if is_followed else palette.TEXT
    canvas = ruler.layer(min(ROOM, ruler.measure(words, 14)) + 20, HEIGHT)
    canvas.panel(canvas.box, (*palette.TEXT, 240) if is_followed else (*palette.NIGHT, 190))
    canvas.bar(Box(5, 4, 4, HEIGHT - 8), paint)
    canvas.text(words, 14, ink, room=ROOM, midleft=(13, HEIGHT / 2))
    return canvas.surface

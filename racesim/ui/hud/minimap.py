"""The whole lap in a corner of the window."""

from collections.abc import Sequence
from functools import lru_cache

import pygame

from racesim.track.geometry import from_xy
from racesim.track.model import Track
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot, whole_track
from racesim.ui.draw.palette import Color
from racesim.ui.hud.space import Space
from racesim.ui.world.figures import Figure

MAP_HEIGHT = 150  # units
OVERSAMPLING = 3
FILL = (0.88, 0.84)
ROAD_RADIUS = 1 / 90  # of the map's height


def draw_minimap(
    space: Space, figures: list[Figure], stars: list[Figure], ghosts: Sequence[Figure] = ()
) -> None:
    """Between the halves of a split screen, and otherwise on the left."""

    def mark(car: Figure, radius: float, color: Color) -> None:
        pixel = (shot.to_screen(car.pose[0]) + complex(*rect.topleft)) / canvas.unit
        canvas.dot((pixel.real, pixel.imag), radius, color)

    box = space.corner("midbottom" if len(stars) > 1 else "bottomleft", MAP_HEIGHT)
    canvas, rect = space.canvas, space.canvas.pixels(box)
    picture, shot = _picture(stars[0].view.track, rect.size)
    canvas.panel(box)
    canvas.surface.blit(picture, rect)
    for car in figures:
        if palette.is_dark(car.paint):
            mark(car, 4.4, palette.rim_of(car.paint))
        mark(car, 3.4, car.paint)
    for ghost in ghosts:
        mark(ghost, 6.0, palette.NIGHT)
        mark(ghost, 4.6, ghost.paint)
    for star in stars:
        mark(star, 6.5, palette.TEXT)
        mark(star, 5.0, star.paint)


@lru_cache(maxsize=1)
def _picture(track: Track, size: tuple[int, int]) -> tuple[pygame.Surface, Shot]:
    large = pygame.Surface([OVERSAMPLING * side for side in size], pygame.SRCALPHA)
    large.fill((*palette.FAINT_TEXT, 0))
    shot = whole_track(track, large.size, FILL)
    radius = ROAD_RADIUS * large.height
    for pixel in shot.pixels(from_xy(track.centerline)):
        pygame.draw.circle(large, palette.FAINT_TEXT, pixel, radius)
    ends = [shot.pixel(*track.point_at(0, side * 3 * radius / shot.scale)) for side in (1, -1)]
    pygame.draw.line(large, palette.TEXT, ends[0], ends[1], round(1.5 * radius))
    return pygame.transform.smoothscale(large, size), whole_track(track, size, FILL)

"""Labels beside the cars in the shot, and the mark on a player's own."""

import cmath
from collections.abc import Mapping, Sequence
from functools import lru_cache

import pygame

from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.palette import Color
from racesim.ui.hud.panels import COLUMN, MARGIN
from racesim.ui.world.cars import Figure

CAR_SIZE, REACH, LEAST_REACH = 4.2, 3.2, 14  # m, m from a car's center, and units
SIDES = {-1j: "midbottom", 1j: "midtop", 1: "midleft", -1: "midright"}  # and the tag's anchor
STEEP = 1.4  # the slope on the screen from which a road has its tags to the left and right
HEIGHT, ROOM = 19, 110
MOST_TAGS = 8


def draw_name_tags(
    canvas: Canvas, shot: Shot, figures: Sequence[Figure], subtitles: Mapping[str, str]
) -> None:
    """The followed car is the first. A tag that would hide a car or another tag is left out."""
    between_panels = canvas.pixels(canvas.box.inflate(-2 * (COLUMN + MARGIN), 0))
    scale = shot.scale * figures[0].view.size
    size, reach = CAR_SIZE * scale, max(REACH * scale, LEAST_REACH * canvas.unit)
    pixels = [shot.to_screen(each.pose[0]) for each in figures]
    taken = [pygame.Rect(0, 0, size, size).move_to(center=_xy(pixel)) for pixel in pixels]
    for figure, pixel in zip(figures[:MOST_TAGS], pixels, strict=False):
        name = figure.view.name
        tag = _tag(name, subtitles.get(name, ""), figure.paint, figure is figures[0], canvas.unit)
        for way in _sides_of(figure, shot):
            place = tag.get_rect(**{SIDES[way]: _xy(pixel + way * reach)})
            if between_panels.contains(place) and place.collidelist(taken) < 0:
                start, end = ((pixel + share * way * reach) / canvas.unit for share in (0.45, 1))
                canvas.lines([start], [end], 1.5, palette.TEXT)
                taken.append(canvas.surface.blit(tag, place))
                break


def draw_own_mark(canvas: Canvas, shot: Shot, figure: Figure) -> None:
    """A chevron under a player's car. Tags would hide the road from one who is driving."""
    tip = (
        shot.to_screen(figure.pose[0]) + 1j * REACH * figure.view.size * shot.scale
    ) / canvas.unit
    for width, color in ((7, palette.NIGHT), (4, figure.paint)):
        canvas.lines([tip + 1, tip - 1], [tip - 10 + 9j, tip + 10 + 9j], width, color)


def draw_ghost_name(canvas: Canvas, shot: Shot, figure: Figure, name: str) -> None:
    pixel = shot.to_screen(figure.pose[0]) + REACH / 2 * figure.view.size * shot.scale
    tag = _tag(name, "", figure.paint, False, canvas.unit)
    canvas.surface.blit(tag, tag.get_rect(midleft=_xy(pixel)))


def _sides_of(figure: Figure, shot: Shot) -> list[complex]:
    """Beside the road, and not along it. Each car prefers one side, so that its tag stays put."""
    place, yaw = figure.pose
    heading = shot.to_screen(place + cmath.rect(1, yaw)) - shot.to_screen(place)
    way = 1 if abs(heading.imag) > STEEP * abs(heading.real) else 1j
    return [way, -way] if figure.number % 2 else [-way, way]


def _xy(pixel: complex) -> tuple[float, float]:
    return pixel.real, pixel.imag


@lru_cache(maxsize=128)
def _tag(name: str, subtitle: str, paint: Color, is_followed: bool, unit: float) -> pygame.Surface:
    ruler = Canvas(pygame.Surface((1, 1)), unit)
    end = min(ROOM, ruler.measure(name, 14)) + 18
    canvas = ruler.layer(end + (ruler.measure(subtitle, 12) + 6 if subtitle else 2), HEIGHT)
    canvas.panel(canvas.box, (*palette.TEXT, 240) if is_followed else (*palette.NIGHT, 190))
    canvas.bar(Box(5, 4, 4, HEIGHT - 8), paint)
    ink = palette.NIGHT if is_followed else palette.TEXT
    canvas.text(name, 14, ink, room=ROOM, midleft=(13, HEIGHT / 2))
    faint = palette.GAUGE if is_followed else palette.FAINT_TEXT
    canvas.text(subtitle, 12, faint, midleft=(end, HEIGHT / 2 + 1))
    return canvas.surface

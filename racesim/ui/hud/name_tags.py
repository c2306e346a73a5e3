"""Labels beside the cars in the shot, and the mark on a player's own."""

import cmath
from collections.abc import Sequence
from functools import lru_cache

import pygame

from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.palette import Color
from racesim.ui.hud.space import Space
from racesim.ui.world.figures import Figure

CAR_SIZE, REACH, LEAST_REACH = 4.2, 3.2, 14  # m, m from a car's center, and units
SIDES = {-1j: "midbottom", 1j: "midtop", 1: "midleft", -1: "midright"}  # and the tag's anchor
STEEP = 1.4  # the slope on the screen from which a road has its tags to the left and right
LEADER_START = 0.45  # share of the way from a car to its tag, at which the line between begins
HEIGHT, ROOM = 19, 110
MOST_TAGS = 8

Name = tuple[Figure, str, str]  # a car, and its name and subtitle


def draw_name_tags(
    space: Space, pane: Canvas, shot: Shot, names: Sequence[Name], cars: Sequence[Figure]
) -> None:
    """Last of all, since a tag that would hide a panel, a car or another tag is left out.

    The followed car is the first of the `cars`.
    """
    left, top = pane.surface.get_offset()
    scale, clear = shot.scale, pane.pixels(pane.box)
    size, reach = CAR_SIZE * scale, max(REACH * scale, LEAST_REACH * pane.unit)
    panels = [pane.pixels(box).move(-left, -top) for box in space.taken]
    taken = panels + [pane.pixels(box).move(-left, -top) for box in space.cars]
    square = pygame.Rect(0, 0, size, size)
    taken += [square.move_to(center=shot.pixel(*_xy(each.pose[0]))) for each in cars]
    tags, leaders = [], []
    for figure, name, subtitle in names[:MOST_TAGS]:
        pixel = shot.to_screen(figure.pose[0])
        tag = _tag(name, subtitle, figure.paint, figure is cars[0], pane.unit)
        for way in _sides_of(figure, shot):
            start, end = pixel + LEADER_START * way * reach, pixel + way * reach
            place, leader = tag.get_rect(**{SIDES[way]: _xy(end)}), (_xy(start), _xy(end))
            is_free = clear.contains(place) and place.collidelist(taken) < 0
            if is_free and not any(each.clipline(leader) for each in panels):
                tags.append((tag, place))
                leaders.append((start / pane.unit, end / pane.unit))
                panels.append(place)
                taken.append(place)
                break
    if tags:
        starts, ends = zip(*leaders, strict=True)
        pane.lines(starts, ends, 1.5, palette.TEXT)
        pane.surface.fblits(tags)


def draw_own_mark(canvas: Canvas, shot: Shot, figure: Figure) -> None:
    """A chevron under a player's car. It needs no tag."""
    tip = (shot.to_screen(figure.pose[0]) + 1j * REACH * shot.scale) / canvas.unit
    for width, color in ((7, palette.rim_of(figure.paint)), (4, figure.paint)):
        canvas.lines([tip + 1, tip - 1], [tip - 10 + 9j, tip + 10 + 9j], width, color)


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

"""What a menu shows beside its rows: a track from above, a car, and a trophy."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pygame

from racesim.game.circuit_names import full_name
from racesim.game.looks import Livery
from racesim.sim.car import RPM, Car, load_car
from racesim.support.errors import InputError
from racesim.track import plan
from racesim.track.geometry import from_xy
from racesim.track.options import TrackOptions
from racesim.track.themes import ThemeName, theme_for
from racesim.ui.draw import palette
from racesim.ui.draw.camera import whole_track
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.shapes import CIRCLE, Painting, Shape, draw_strokes, slab, strokes
from racesim.ui.world.cars import car_painting, draw_number
from racesim.ui.world.scenery import Scenery
from racesim.ui.world.themes import THEMES

PREVIEW_FILL, CAPTION = (0.92, 0.88), 64
FULL_MARKS = {"POWER": 650.0, "GRIP": 1.9, "DOWNFORCE": 3.0}  # W/kg; and as in a car's file

_car_named = lru_cache(maxsize=4)(load_car)


def draw_track(
    canvas: Canvas,
    box: Box,
    where: TrackOptions,
    theme: ThemeName | None,
    name_of: Callable[[str], str] = full_name,
) -> None:
    rect = canvas.pixels(Box(box.topleft, (box.width, box.height - CAPTION)))
    picture, name, caption = _track_picture(where, theme, rect.size)
    canvas.panel(box.inflate(12, 12))
    canvas.surface.blit(picture, rect)
    left, room = box.left + 10, box.width - 20
    canvas.text(name_of(name).upper(), 24, bold=True, room=room, midleft=(left, box.bottom - 40))
    canvas.text(caption, 17, palette.FAINT_TEXT, room=room, midleft=(left, box.bottom - 14))


@lru_cache(maxsize=4)
def _track_picture(
    where: TrackOptions, theme: ThemeName | None, size: tuple[int, int]
) -> tuple[pygame.Surface, str, str]:
    picture = pygame.Surface(size, depth=32)
    try:
        track = where.build()
    except InputError as error:
        return picture, "No track", str(error)
    shot, center = whole_track(track, size, PREVIEW_FILL), from_xy(track.centerline)
    Scenery(track, THEMES[theme or theme_for(track.name, dict(track.recipe))]).draw(picture, shot)
    line = strokes(center, np.roll(center, -1), size[1] / 260 / shot.scale, palette.ACCENT)
    draw_strokes(picture, shot.lens, line)
    return picture, track.name, plan.caption(track)


def draw_showroom_car(
    canvas: Canvas, center: tuple[float, float], length: float, car: Car, livery: Livery
) -> None:
    lens = complex(*center) * canvas.unit, complex(length * canvas.unit)
    car_painting(car, palette.paint(livery.color), livery.number).draw(canvas.surface, lens)
    draw_number(canvas.surface, lens, car, livery.number, share=0.62)


def draw_car_card(canvas: Canvas, box: Box, name: str, livery: Livery) -> None:
    """The car that has been chosen, and what it is good at."""
    try:
        car = _car_named(name)
    except InputError:  # starting the race says what is wrong
        return
    card = canvas.place(min(box.width, 560), min(box.height, 440), center=box.center)
    canvas.panel(card)
    title = (car.name or name).upper()
    canvas.text(title, 30, bold=True, room=card.width - 48, midleft=(card.left + 24, card.top + 38))
    draw_showroom_car(canvas, (card.centerx, card.centery - 36), 0.62 * card.width, car, livery)
    revs = np.linspace(0, car.redline_rpm * RPM, len(car.torque))
    power = (revs * car.torque).max() / car.mass / car.scale**0.5
    for row, (label, figure) in enumerate(
        zip(FULL_MARKS, (power, car.grip, car.downforce), strict=True)
    ):
        y = card.bottom - 100 + 32 * row
        canvas.text(label, 17, palette.FAINT_TEXT, midleft=(card.left + 24, y))
        bar = Box(card.left + 130, y - 5, card.width - 154, 10)
        canvas.gauge(bar, figure / FULL_MARKS[label], palette.ACCENT)


def draw_trophy(canvas: Canvas, foot: tuple[float, float], height: float, position: int) -> None:
    lens = complex(*foot) * canvas.unit, complex(height * canvas.unit)
    _trophy(list(palette.MEDALS.values())[position - 1]).draw(canvas.surface, lens)


@lru_cache
def _trophy(metal: palette.Color) -> Painting:
    """Of height 1, standing on the origin."""
    turn = np.linspace(0, np.pi / 2, 12)
    bowl = 0.04 + 0.26 * np.sin(turn) + 1j * (0.96 - 0.52 * np.cos(turn))
    side = np.array([0.2 + 0.13j, 0.05 + 0.2j, 0.04 + 0.4j, *bowl])
    shaded_side = np.concatenate([side, 0.5 * side.real[::-1] + 1j * side.imag[::-1]])
    handle = 0.3 + 0.72j + 0.14 * np.append(CIRCLE, CIRCLE[:2])
    dull, bright = palette.shade(metal, 0.72), palette.mix(metal, palette.WHITE, 0.6)
    return Painting(
        [
            *(Shape(each, dull, 0.05) for each in (handle, -handle.conj())),
            Shape(np.concatenate([side, -side[::-1].conj()]), metal),
            Shape(shaded_side, palette.shade(metal, 0.86)),
            slab(-0.16 + 0.78j, 1, 0.045, 0.24, bright),
            slab(0.97j, 1, 0.66, 0.06, bright),
            slab(0.065j, 1, 0.5, 0.13, (62, 44, 36)),
            slab(0.065j, 1, 0.22, 0.06, metal),
        ]
    )

"""The people by the track: marshals with their flags, and pit crews."""

import cmath
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
import pygame

from racesim.drivers.view import View
from racesim.track.model import Track
from racesim.track.pit_lane import BOX_LENGTH
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.palette import Color
from racesim.ui.draw.shapes import CIRCLE, Painting, Shape, disc, slab, stretched
from racesim.ui.world.figures import Figure
from racesim.ui.world.site import Site

POST_SPACING, POST_SETBACK, POST_ROOM = 190.0, 3.6, 3.0  # m
WARNING_REACH = 250.0  # m after a post in which it warns of a stranded car
STRANDED = 7.0  # m/s
UNDER_WAY = 8.0  # s after the start, before which no car counts as stranded
OVERALLS, YELLOW_FLAG = (255, 128, 24), (255, 226, 30)
WAVE_RATE, WAVE_SWING = 9.0, 0.7  # rad/s, and rad
WORK_POSES, WORK_RATE = 6, 7.0  # of a crew at work, and poses a second
TIRE_DISCS = ((0.42, palette.BLACK), (0.2, palette.RAIL))  # the radius in m, and the color
LEAST_SCALE = 3.0  # pixels for each meter


def person(place: complex, facing: complex, clothes: Color, reach: float = 0.3) -> Iterator[Shape]:
    """Half as large again as life, to be seen at all. `reach` is that of the hands, in meters."""
    yield disc(place + 0.2 - 0.2j, 0.45, palette.SHADOW)
    for side in (1j, -1j):
        arm = place + facing * (0.34 * side + reach / 2)
        yield slab(arm, facing, reach, 0.2, palette.shade(clothes, 0.8))
    yield Shape(place + facing * stretched(CIRCLE, 0.26, 0.48), clothes)
    helmet = palette.BLACK if palette.is_pale(clothes) else palette.PAINT
    yield disc(place + 0.05 * facing, 0.22, helmet)


class Marshals:
    """They wave yellow for a car in trouble ahead, and the first one waves the checkered flag."""

    def __init__(self, site: Site, on_duty: bool) -> None:
        track, lane = site.track, site.track.pit_lane
        self._site, self.shapes = site, list[Shape]()
        self._posts: list[tuple[float, complex, complex]] = []  # each with the way that it faces
        if not on_duty:
            return
        for distance in np.arange(0, track.length - POST_SPACING / 2, POST_SPACING):
            sample = track.sample_at(distance)
            if lane and track.pit_offsets[sample, 1]:
                side = -lane.sign
            else:
                side = 1 if track.curvature[sample] > 0 else -1
            hut, facing = site.beside(sample, side, POST_SETBACK), -side * site.normals[sample]
            if not distance:
                edge = side * (track.widths[sample, int(side < 0)] + 3)
                rostrum = complex(*track.point_at(0, edge))
                self._posts.append((0.0, rostrum, facing))
                self.shapes.append(slab(rostrum, facing, 1.8, 1.8, palette.CONCRETE))
                self.shapes += person(rostrum, facing, palette.PAINT)
            elif site.room(np.array([hut])).item() > POST_ROOM:
                site.take(hut, POST_ROOM)
                self._posts.append((distance, hut + facing * (1.8 + 1.2j), facing))
                self.shapes += _post(hut, facing)

    def draw_flags(self, surface: pygame.Surface, shot: Shot, views: Sequence[View]) -> None:
        troubles = [self._site.from_race(view.distance) for view in views if _is_in_trouble(view)]
        is_won = any(view.status == "finished" for view in views)
        if not (troubles or is_won):
            return
        swing = cmath.rect(1, WAVE_SWING * math.sin(WAVE_RATE * views[0].time))
        for distance, place, facing in self._posts:
            is_checkered = is_won and not distance
            ahead = ((trouble - distance) % self._site.track.length for trouble in troubles)
            if is_checkered or any(each < WARNING_REACH for each in ahead):
                _flag(is_checkered).draw(surface, shot.lens_at(place, facing * swing))


def _is_in_trouble(view: View) -> bool:
    is_racing = view.status == "running" and view.time > UNDER_WAY and not view.in_pit_lane
    return is_racing and view.speed < STRANDED


def _post(hut: complex, facing: complex) -> Iterator[Shape]:
    yield slab(hut + 0.5 * facing, facing, 4.2, 5.0, palette.CONCRETE)
    yield slab(hut - 0.3 * facing + 0.5 - 0.5j, facing, 2.4, 3.2, palette.SHADOW)
    yield slab(hut - 0.3 * facing, facing, 2.4, 3.2, OVERALLS)
    yield slab(hut - 0.3 * facing, facing, 2.4, 1.0, palette.PAINT)
    for aside in (1.2j, -1.1j):
        yield from person(hut + facing * (1.8 + aside), facing, OVERALLS)


@lru_cache
def _flag(is_checkered: bool) -> Painting:
    cloth = [slab(1.7 + 0.75j, 1, 2.0, 1.5, palette.PAINT if is_checkered else YELLOW_FLAG)]
    squares = [(x, y) for x in range(4) for y in range(3) if (x + y) % 2 and is_checkered]
    cloth += [
        slab(0.95 + 0.25j + complex(*each) / 2, 1, 0.5, 0.5, palette.BLACK) for each in squares
    ]
    return Painting([slab(1.4, 1, 2.7, 0.1, palette.BLACK), *cloth])


def draw_pit_crews(surface: pygame.Surface, shot: Shot, figures: Sequence[Figure]) -> None:
    """Round a car in a stop; or else waiting at the back of its box."""
    track = figures[0].view.track
    if shot.scale < LEAST_SCALE or track.pit_lane is None:
        return
    sight = math.hypot(*shot.size) / 2 / shot.scale + BOX_LENGTH
    for figure in figures:
        view, (place, yaw) = figure.view, figure.pose
        if view.service_time_left:
            pose = int(view.time * WORK_RATE) % WORK_POSES
            crew = _working_crew(figure.paint, view.car.wheelbase, view.car.width, pose)
            crew.draw(surface, shot.lens_at(place, cmath.rect(1, yaw)))
        elif (box := view.pit_box) is not None:
            wall, facing = _back_of_box(track, box)
            if abs(wall - shot.center) < sight:
                _waiting_crew(figure.paint).draw(surface, shot.lens_at(wall, facing))


@lru_cache(maxsize=64)
def _back_of_box(track: Track, box: float) -> tuple[complex, complex]:
    """The place, and the way from there to the road."""
    back = track.pit_offsets[track.sample_at(box), 1]
    wall, road = (complex(*track.point_at(box, offset)) for offset in (back, 0))
    return wall, (road - wall) / abs(road - wall)


@lru_cache(maxsize=64)
def _waiting_crew(clothes: Color) -> Painting:
    tires = [
        disc(0.5 + aside, radius, color) for aside in (5.4j, -5.4j) for radius, color in TIRE_DISCS
    ]
    people = (person(0.45 + 1j * aside, 1, clothes) for aside in (-4.3, -3.2, 3.2, 4.3))
    return Painting([*tires, *(shape for each in people for shape in each)])


@lru_cache(maxsize=128)
def _working_crew(clothes: Color, wheelbase: float, width: float, pose: int) -> Painting:
    """One at each wheel, and one on each jack."""
    stations = [
        (complex(x * wheelbase / 2, y * (width / 2 + 0.75)), -1j * y)
        for x in (1, -1)
        for y in (1, -1)
    ]
    stations += [(x * (wheelbase + 0.6), complex(-x)) for x in (1, -1)]
    shapes: list[Shape] = []
    for number, (place, facing) in enumerate(stations):
        effort = math.sin(math.tau * pose / WORK_POSES + 2 * number)
        shapes += person(place + 0.14 * effort * facing, facing, clothes, 0.62 + 0.12 * effort)
    return Painting(shapes)

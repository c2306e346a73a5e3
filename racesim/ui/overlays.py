"""Marks on the ground about the followed car: its rays, its intentions, and its pit box."""

import cmath
from itertools import pairwise

import numpy as np
import pygame

from racesim.race.driver import Driver, Sketch
from racesim.race.view import View
from racesim.track.geometry import from_xy, to_xy
from racesim.track.pit_lane import BOX_LENGTH, BOX_WIDTH
from racesim.ui import theme
from racesim.ui.camera import Shot
from racesim.ui.canvas import Canvas
from racesim.ui.hud import KMH

RAY, PATH = (120, 226, 255), (120, 255, 170)
TAG_RISE = 3.4  # m above a car, on the screen


def draw_rays(
    surface: pygame.Surface, shot: Shot, view: View, driver: Driver, place: complex
) -> None:
    origin = shot.pixel(place.real, place.imag)
    for angle, reach in zip(driver.ray_angles, view.rays, strict=False):
        end = complex(view.x, view.y) + cmath.rect(reach, view.yaw + angle)
        pygame.draw.aaline(surface, RAY, origin, shot.pixel(end.real, end.imag))
        pygame.draw.aacircle(surface, RAY, shot.pixel(end.real, end.imag), surface.height / 360)


def draw_sketch(surface: pygame.Surface, shot: Shot, sketch: Sketch) -> None:
    thickness = max(2, surface.height // 400)
    for line in sketch.lines:
        pixels = shot.pixels(from_xy(np.asarray(line)))
        for start, end in pairwise(pixels):
            pygame.draw.aaline(surface, PATH, start, end, thickness)
    for point in sketch.points:
        pygame.draw.aacircle(surface, theme.ACCENT, shot.pixel(*point), 2.5 * thickness)


def describe(sketch: Sketch) -> str:
    speed = sketch.target_speed
    parts = (sketch.label, "" if speed is None else f"target {speed * KMH:.0f} km/h")
    return " · ".join(filter(None, parts)) or "This driver draws nothing"


def draw_own_box(surface: pygame.Surface, shot: Shot, view: View) -> None:
    track, box = view.track, view.pit_box
    if track.pit_lane is None or box is None:
        return
    back = track.pit_offsets[int(box / track.spacing), 1]
    front, half = back - track.pit_lane.sign * BOX_WIDTH, BOX_LENGTH / 3
    corners = (box - half, front), (box + half, front), (box + half, back), (box - half, back)
    pixels = [shot.pixel(*track.point_at(*corner)) for corner in corners]
    pygame.draw.lines(surface, theme.ACCENT, True, pixels, max(2, round(0.4 * shot.scale)))


def draw_pointer(canvas: Canvas, shot: Shot, place: complex) -> None:
    """A small arrow over the followed car."""
    tip = shot.to_screen(place) - 1j * max(TAG_RISE * shot.scale, 10 * canvas.unit)
    corners = to_xy(tip + canvas.unit * np.array([0, -6 - 9j, 6 - 9j])).tolist()
    pygame.draw.polygon(canvas.surface, theme.TEXT, corners)
    pygame.draw.aalines(canvas.surface, theme.NIGHT, True, corners)

"""What shows speed: grit on the ground that smears as it streams past, and air behind the cars."""

import cmath
import math
from collections.abc import Sequence

import numpy as np
import pygame

from racesim.drivers.view import View
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.shapes import draw_strokes, strokes
from racesim.ui.world.figures import Figure

SPEEDS = (8.0, 50.0)  # m/s: where they begin, and where they are strongest
PITCH, WIDTH = 7.0, 0.12  # m from one grain to the next, and across one
EXPOSURE = 0.06  # s of travel that a grain is smeared over
WIDEST_SHOT = 190.0  # m from corner to corner, beyond which grains are too small to matter
TILE = 32  # grains along each side of the pattern, which repeats
GRAINS = np.random.default_rng(0).random((TILE, TILE, 3))  # each one's place in its cell, and tone
TONES = np.array([(255, 255, 255, 74), (0, 0, 0, 66)])
WAKE_TIMES, WAKE_ALPHAS, WAKE_WIDTH = (0.0, 0.035, 0.08), (110, 50), 0.09  # s; and m


def draw_streaming_ground(surface: pygame.Surface, shot: Shot, view: View) -> None:
    """As seen by a camera that keeps up with this car."""
    strength, reach = _strength(view), math.hypot(*shot.size) / 2 / shot.scale
    if not strength or 2 * reach > WIDEST_SHOT:
        return
    around = np.arange(-int(reach / PITCH) - 1, int(reach / PITCH) + 2)
    x, y = np.meshgrid(
        around + int(shot.center.real // PITCH), around + int(shot.center.imag // PITCH)
    )
    across, up, tone = GRAINS[x % TILE, y % TILE].reshape(-1, 3).T
    places = PITCH * (x.ravel() + across + 1j * (y.ravel() + up))
    smear = _velocity(view) * EXPOSURE * (0.5 + tone) / 2
    colors = TONES[(tone > 0.5).astype(int)] * (1, 1, 1, strength)
    draw_strokes(surface, shot.lens, strokes(places - smear, places + smear, WIDTH, colors))


def draw_wakes(surface: pygame.Surface, shot: Shot, figures: Sequence[Figure]) -> None:
    """Two fading lines from the tail of each car that is quick."""
    starts, ends, alphas = list[complex](), list[complex](), []
    for view, (place, yaw), *_ in figures:
        if (strength := _strength(view)) and view.solid:
            behind = -_velocity(view)
            for side in (1j, -1j):
                corner = place + cmath.rect(1, yaw) * (
                    side * 0.42 * view.car.width - view.car.length / 2
                )
                marks = [corner + behind * time for time in WAKE_TIMES]
                starts, ends = starts + marks[:-1], ends + marks[1:]
                alphas += [strength**2 * alpha for alpha in WAKE_ALPHAS]
    if starts:
        colors = np.column_stack([np.full((len(alphas), 3), 255), alphas])
        draw_strokes(surface, shot.lens, strokes(starts, ends, WAKE_WIDTH, colors))


def _strength(view: View) -> float:
    speed = abs(view.speed)
    return max(0.0, min(1.0, (speed - SPEEDS[0]) / (SPEEDS[1] - SPEEDS[0])))


def _velocity(view: View) -> complex:
    return complex(view.speed, view.side_speed) * cmath.rect(1, view.yaw)

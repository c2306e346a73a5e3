"""The world without any panels: scenery, cars, and what they throw up and leave behind."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import pygame

from racesim.drivers.view import View
from racesim.track.model import Track
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.theme import Color
from racesim.ui.world.effects import Effects
from racesim.ui.world.scenery import Scenery
from racesim.ui.world.sprites import GHOST_OPACITY, Pose, draw_car

BRAKE_LIGHT_PEDAL = 0.08
JUMP = 8.0  # m in one step: a rescue, which is not to be glided through


class Figure(NamedTuple):
    """A car as it is drawn."""

    view: View
    pose: Pose
    paint: Color
    opacity: float = 1.0


def figure(before: View, after: View, share: float, paint: Color) -> Figure:
    """A car some share of the way from one step to the next."""
    start, end = complex(before.x, before.y), complex(after.x, after.y)
    share = 1.0 if abs(end - start) > JUMP else share
    turn = math.remainder(after.yaw - before.yaw, math.tau)
    pose = start + share * (end - start), before.yaw + share * turn
    return Figure(after, pose, paint, 1.0 if after.solid else GHOST_OPACITY)


class Stage:
    def __init__(self, track: Track, grid: int) -> None:
        self.track = track
        self.effects = Effects()
        self._scenery = Scenery(track, grid)

    def draw_ground(self, surface: pygame.Surface, shot: Shot) -> None:
        self._scenery.draw_ground(surface, shot)
        self.effects.draw_marks(surface, shot)

    def draw_cars(
        self, surface: pygame.Surface, shot: Shot, figures: list[Figure], time: float
    ) -> None:
        """The later ones on top, and those on a bridge over those below it."""
        is_on_deck = self._scenery.is_on_deck
        _draw(surface, shot, (each for each in figures if not is_on_deck(each.view.distance)))
        self._scenery.draw_decks(surface, shot)
        _draw(surface, shot, (each for each in figures if is_on_deck(each.view.distance)))
        self.effects.draw_particles(surface, shot, time)


def _draw(surface: pygame.Surface, shot: Shot, figures: Iterable[Figure]) -> None:
    for view, pose, paint, opacity in figures:
        braking = view.brake > BRAKE_LIGHT_PEDAL
        draw_car(surface, shot, view.car, pose, paint, braking=braking, opacity=opacity)

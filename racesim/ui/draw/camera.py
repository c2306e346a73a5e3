"""What part of the world the window shows."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
import pygame
from numpy.typing import ArrayLike

from racesim.drivers.view import View
from racesim.sim.maths import between, clamp
from racesim.track.geometry import Points, from_xy, to_xy
from racesim.track.layers import WALL_WIDTH
from racesim.track.model import Track
from racesim.ui.draw.raster import Lens

Place = TypeVar("Place", complex, Points)

CHASE_SPAN, FOLLOW_SPAN = (30.0, 0.64), (36.0, 0.74)  # m across the shorter side; s of travel more
TALLEST_CHASE = 1.4  # times its width: a taller picture shows more road, so that corners fit
CLOSEST = 30.0, 0.35  # m across it for the director; and s of travel more, or all would be a blur
WIDEST_GROUP = 125.0  # m across it, however far apart the cars are that the director wants
GROUP_ROOM, GROUP_SIGHT = 5.0, 0.2  # m round those cars, and s of travel ahead of them
CHASE_LEAD, FOLLOW_LEAD = 0.36, 0.28  # of the span, from the car to the middle of the picture
REAR_VIEW = 0.16  # of the span: so much more is seen behind a car that is being attacked
FOLLOW_SIGHT = 20.0, 1.0  # m, and s of travel, to the place that the follow camera looks toward
ZOOM_TIME, SWING_TIME, GLIDE_TIME = 0.9, 0.4, 0.6  # s
SMALL_CAR = 2.4  # m: a shorter one, as a model on a circuit is, gets a closer shot
ZOOMS = (0.2, 4.0)
TRACK_FILL = (0.62, 0.8)  # shares of the width and height; the rest is for the panels


class Mode(Enum):
    DIRECTOR = "Director"
    FOLLOW = "Follow camera"
    CHASE = "Chase camera"
    TRACK = "Whole track"


@dataclass(frozen=True)
class Shot:
    """One frame's mapping from meters to pixels."""

    size: tuple[int, int]
    center: complex
    scale: float
    """Pixels for each meter."""
    turn: complex = 1
    """The unit vector that the world is turned by."""

    @cached_property
    def lens(self) -> Lens:
        zoom = complex(self.turn * self.scale).conjugate()
        return complex(*self.size) / 2 - zoom * complex(self.center).conjugate(), zoom

    def scaled(self, factor: float) -> "Shot":
        """The same picture, of a world in which all is so many times as large."""
        return Shot(self.size, self.center * factor, self.scale / factor, self.turn)

    def keeping(self, subject: pygame.FRect, within: pygame.Rect) -> "Shot":
        """Moved as little as brings one part of the picture inside another."""
        shift = complex(*subject.clamp(within).center) - complex(*subject.center)
        return replace(self, center=self.center - shift.conjugate() / (self.turn * self.scale))

    def lens_at(self, place: complex, heading: complex) -> Lens:
        """For a painting that is set down at a place, and turned and sized by `heading`."""
        return self.to_screen(place), (self.turn * self.scale * heading).conjugate()

    def to_screen(self, place: Place) -> Place:
        """Pixels, as x + iy with y downward."""
        origin, zoom = self.lens
        return origin + zoom * place.conjugate()

    def pixels(self, places: Points) -> list[tuple[float, float]]:
        on_screen = self.to_screen(places)
        return list(zip(on_screen.real.tolist(), on_screen.imag.tolist(), strict=True))

    def pixel(self, x: float, y: float) -> tuple[float, float]:
        place = self.to_screen(complex(x, y))
        return place.real, place.imag

    def sees(self, centers: Points, radii: np.ndarray | float) -> np.ndarray:
        """Which of some circles reach into the frame."""
        places = (centers - self.center) * self.turn
        half_width, half_height = (side / 2 / self.scale for side in self.size)
        return (abs(places.real) < half_width + radii) & (abs(places.imag) < half_height + radii)


class Subject(NamedTuple):
    """What a camera is to show."""

    view: View
    place: complex
    """Where that car is drawn."""
    company: Sequence[complex] = ()
    """Other cars: for the director to keep in the picture, or those that attack a chased one."""
    clear: tuple[float, float] = (1.0, 1.0)
    """The shares of the width and the height, in the middle, that no panel covers."""


def framing(places: Points, size: tuple[int, int], fill: ArrayLike, margin: float = 0.0) -> Shot:
    """The places and a margin round them, in some share of the picture's width and height."""
    low, high = to_xy(places).min(axis=0) - margin, to_xy(places).max(axis=0) + margin
    scale = (np.multiply(size, fill) / (high - low)).min()
    return Shot(size, complex(*(low + high) / 2), float(scale))


def whole_track(track: Track, size: tuple[int, int], fill: tuple[float, float]) -> Shot:
    if track.walls:
        return framing(from_xy(np.concatenate(track.walls)), size, fill, track.size * WALL_WIDTH)
    return framing(from_xy(track.centerline), size, fill, float(track.barriers.max()))


class Camera:
    def __init__(self, mode: Mode) -> None:
        self.mode = mode
        self._zoom = 1.0
        self._span = CLOSEST[0]
        self._rear_view = 0.0
        self._bearing = 0.0
        self._offset = 0j  # from the followed car to the middle of the director's picture
        self._is_cut = True

    def next_mode(self) -> None:
        modes = list(Mode)
        self.mode, self._zoom = modes[(modes.index(self.mode) + 1) % len(modes)], 1.0
        self.cut()

    def zoom_by(self, factor: float) -> None:
        self._zoom = max(ZOOMS[0], min(ZOOMS[1], self._zoom * factor))

    def cut(self) -> None:
        """Jump to the next shot, not glide."""
        self._is_cut = True

    def hand_over(self, jump: complex) -> None:
        """To a car so far from the last. The director glides to one in the shot."""
        self._offset -= jump
        self._is_cut |= self.mode is not Mode.DIRECTOR or abs(jump) > self._span / 2

    def shoot(self, subject: Subject, size: tuple[int, int], seconds: float) -> Shot:
        """`seconds` of race time have passed since the last shot."""
        if self._is_cut:
            seconds, self._is_cut = math.inf, False
        if self.mode is Mode.TRACK:
            fill = min(TRACK_FILL[0], subject.clear[0]), TRACK_FILL[1]
            whole = whole_track(subject.view.track, size, fill)
            toward_car = max(0.0, 1 - 1 / self._zoom)
            center = whole.center + toward_car * (subject.place - whole.center)
            return Shot(size, center, whole.scale * self._zoom)
        frame = self._frame_group if self.mode is Mode.DIRECTOR else self._look_ahead
        return frame(subject, size, seconds)

    def _look_ahead(self, subject: Subject, size: tuple[int, int], seconds: float) -> Shot:
        view, place, is_chasing = subject.view, subject.place, self.mode is Mode.CHASE
        if is_chasing:
            wanted = view.yaw
        else:
            ahead = view.distance + FOLLOW_SIGHT[0] + FOLLOW_SIGHT[1] * view.speed
            wanted = cmath.phase(complex(*view.track.point_at(ahead)) - place)
        lag = math.remainder(self._bearing - wanted, math.tau)
        self._bearing = wanted + lag * math.exp(-seconds / SWING_TIME)
        bearing = cmath.rect(1, self._bearing)
        at_rest, travel = CHASE_SPAN if is_chasing else FOLLOW_SPAN
        span = self._ease_span(view, at_rest + travel * abs(view.speed), seconds)
        center = place + bearing * span * (CHASE_LEAD if is_chasing else FOLLOW_LEAD)
        if is_chasing:
            rear = REAR_VIEW if subject.company else 0.0
            self._rear_view = rear + (self._rear_view - rear) * math.exp(-seconds / ZOOM_TIME)
            center -= bearing * span * self._rear_view / 2
            span *= 1 + self._rear_view
        scale = (min(size[1], TALLEST_CHASE * size[0]) if is_chasing else min(size)) / span
        return Shot(size, center, scale, 1j / bearing if is_chasing else 1)

    def _frame_group(self, subject: Subject, size: tuple[int, int], seconds: float) -> Shot:
        """The cars stay where no panel hides them."""
        view = subject.view
        width, height = np.multiply(size, subject.clear) / min(size)
        places = np.array([0, *np.subtract(subject.company, subject.place)])
        places = np.append(places, places + cmath.rect(GROUP_SIGHT * view.speed, view.yaw))
        low, high = (complex(end(places.real), end(places.imag)) for end in (np.min, np.max))
        extent = high - low + GROUP_ROOM * (2 + 2j)
        closest = CLOSEST[0] + CLOSEST[1] * abs(view.speed)
        needed = between(max(extent.real / width, extent.imag / height), closest, WIDEST_GROUP)
        span = self._ease_span(view, needed, seconds)
        wanted = (low + high) / 2
        offset = wanted + (self._offset - wanted) * math.exp(-seconds / GLIDE_TIME)
        reach_x, reach_y = (max(0.0, span * side / 2 - view.car.length) for side in (width, height))
        self._offset = complex(clamp(offset.real, reach_x), clamp(offset.imag, reach_y))
        return Shot(size, subject.place + self._offset, min(size) / span)

    def _ease_span(self, view: View, wanted: float, seconds: float) -> float:
        self._span = wanted + (self._span - wanted) * math.exp(-seconds / ZOOM_TIME)
        return self._span * min(1.0, view.car.length / SMALL_CAR) / self._zoom

"""What part of the world the window shows."""

import cmath
import math
from dataclasses import dataclass
from enum import Enum
from typing import TypeVar

import numpy as np

from racesim.drivers.skills.handling import grip_limit
from racesim.drivers.view import View
from racesim.sim.state import GRAVITY
from racesim.track.geometry import Points, from_xy
from racesim.track.model import Track
from racesim.ui.draw.raster import Lens

Place = TypeVar("Place", complex, Points)

LEAD = 0.27  # how far behind the middle the followed car sits, as a share of the view's depth
SIGHT = 0.72  # share of that depth that the braking distance may take
WIDEST = 1.4  # of a wide window, this many heights count as depth; the panels have the rest
CLOSEST = 75.0  # m across the shorter side, at rest
SPARE_SIGHT = 22.0  # m beyond the braking distance
ZOOM_IN_TIME, SWING_TIME = 1.6, 0.45  # s
ZOOMS = (0.2, 4.0)
TRACK_FILL = (0.62, 0.8)  # shares of the width and height; the rest is for the panels


class Mode(Enum):
    DIRECTOR = "Director: the closest fight"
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

    @property
    def lens(self) -> Lens:
        return self.to_screen(0j), complex(self.turn * self.scale).conjugate()

    def to_screen(self, place: Place) -> Place:
        """Pixels, as x + iy with y downward."""
        middle = complex(*self.size) / 2
        return ((place - self.center) * (self.turn * self.scale)).conjugate() + middle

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


def whole_track(track: Track, size: tuple[int, int], fill: tuple[float, float]) -> Shot:
    reach = track.barriers.max()
    low, high = track.centerline.min(axis=0) - reach, track.centerline.max(axis=0) + reach
    scale = (np.multiply(size, fill) / (high - low)).min()
    return Shot(size, complex(from_xy((low + high) / 2)), float(scale))


def braking_distance(view: View) -> float:
    """To a halt, at the mean of the grip now and at rest. Drag makes the real one shorter."""
    return view.speed**2 / (view.car.grip * GRAVITY + grip_limit(view, view.car))


class Camera:
    def __init__(self, mode: Mode) -> None:
        self.mode = mode
        self._zoom = 1.0
        self._span = CLOSEST
        self._bearing: float | None = None

    def next_mode(self) -> None:
        modes = list(Mode)
        self.mode, self._zoom = modes[(modes.index(self.mode) + 1) % len(modes)], 1.0

    def zoom_by(self, factor: float) -> None:
        self._zoom = max(ZOOMS[0], min(ZOOMS[1], self._zoom * factor))

    def cut(self) -> None:
        """Jump to the next shot, not glide."""
        self._bearing, self._span = None, CLOSEST

    def shoot(self, view: View, place: complex, size: tuple[int, int], seconds: float) -> Shot:
        """Frame a car that is drawn at `place`, `seconds` of race time after the last shot."""
        if self.mode is Mode.TRACK:
            whole = whole_track(view.track, size, TRACK_FILL)
            toward_car = max(0.0, 1 - 1 / self._zoom)
            center = whole.center + toward_car * (place - whole.center)
            return Shot(size, center, whole.scale * self._zoom)

        sight = braking_distance(view) + SPARE_SIGHT
        wanted = view.yaw
        if self.mode is not Mode.CHASE:
            wanted = cmath.phase(complex(*view.track.point_at(view.distance + sight)) - place)
        lag = 0.0 if self._bearing is None else math.remainder(self._bearing - wanted, math.tau)
        self._bearing = wanted + lag * math.exp(-seconds / SWING_TIME)

        ahead = cmath.rect(1, self._bearing)
        turn = 1j / ahead if self.mode is Mode.CHASE else 1

        depth = _depth(size, ahead * turn)
        needed = max(CLOSEST, sight / SIGHT / depth)
        self._span = max(needed, needed + (self._span - needed) * math.exp(-seconds / ZOOM_IN_TIME))
        span = self._span / self._zoom
        return Shot(size, place + ahead * LEAD * span * depth, min(size) / span, turn)


def _depth(size: tuple[int, int], direction: complex) -> float:
    """How much more there is to see in a direction on the screen than across its shorter side."""
    width, height = (min(WIDEST, side / min(size)) for side in size)
    return 1 / math.hypot(direction.real / width, direction.imag / height)

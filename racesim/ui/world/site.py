"""The ground beside a track, and what of it is still free to build on."""

import math
import zlib
from collections.abc import Iterable, Iterator
from typing import TypeVar

import numpy as np
import shapely

from racesim.track.geometry import Floats, Points, from_xy, to_xy
from racesim.track.layers import Layers
from racesim.track.model import Track
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.shapes import Shape, placed
from racesim.ui.world.discs import Discs

MOST_SITES = 250_000
GARAGE_ROOM = 10.0  # m behind the pit lane's barrier
PLOTS_TRIED = 100
LARGEST_PLOT = 44.0  # m of radius: beside a model track, a harbor is a model too

Length = TypeVar("Length", float, complex)


class Site:
    """It is at its track's full size, and so is all that stands on it.

    A race has the size of its cars, which need not be its track's. So its lengths and shots are
    converted here.
    """

    def __init__(self, track: Track, size: float = 1.0) -> None:
        """`size` is that of the race."""
        self.true_track, self.race_track = track, track.enlarged(size)
        self._race_size = size / track.size
        self.track = track = track.full_size
        self.layers = Layers(track)
        self.center, self.normals = self.layers.center, self.layers.normals
        # The same track always gets the same woods and stands.
        seed = zlib.crc32(track.centerline.round().astype("<i8").tobytes())
        self.rng = np.random.default_rng(seed)
        self._samples = Discs(from_xy(track.centerline))
        has_garages = np.outer(track.pit_offsets[:, 1], [1, -1]) > 0
        self._bounds = track.barriers + GARAGE_ROOM * has_garages
        if self.layers.floor:
            outline = shapely.segmentize(self.layers.floor, track.spacing)
            self._wall_points = Discs(from_xy(shapely.get_coordinates(outline)))
        self._taken: list[tuple[float, float, float]] = []
        self.fans: list[tuple[complex, complex]] = []
        """Where each spectator is, and the way that they face."""

    def from_race(self, length: Length) -> Length:
        return length * self._race_size

    def shot(self, shot: Shot) -> Shot:
        return shot.scaled(self._race_size)

    def life_size(self, shapes: Iterable[Shape]) -> Iterator[Shape]:
        """For what is laid out round the `true_track`."""
        return placed(shapes, 0, 1 / self.true_track.size)

    def beside(self, sample: int, side: int, setback: float) -> complex:
        """The place so far behind the barrier on one side; 1 is the left."""
        sample %= len(self.center)
        offset = side * (self.track.barriers[sample, int(side < 0)] + setback)
        return self.center[sample] + self.normals[sample] * offset

    def heading(self, sample: int) -> complex:
        return -1j * self.normals[sample % len(self.center)]

    def take(self, place: complex, radius: float) -> None:
        self._taken.append((place.real, place.imag, radius))

    def seat(self, places: Points, facing: Points | complex) -> None:
        self.fans += zip(
            places.tolist(), np.broadcast_to(facing, places.shape).tolist(), strict=True
        )

    def on_free_plot(self, true_radius: float, shapes: Iterable[Shape]) -> Iterable[Shape]:
        """Right behind a barrier, if there is room. They are life size, with the road at −x."""
        radius = min(true_radius / self.true_track.size, LARGEST_PLOT)
        samples = self.rng.integers(len(self.center), size=PLOTS_TRIED)
        outward = self.rng.choice([1, -1], PLOTS_TRIED)
        places = np.array(
            [self.beside(*each, radius + 2) for each in zip(samples, outward, strict=True)]
        )
        free = np.flatnonzero(self.room(places) > radius)
        if not len(free):
            return ()
        place, way = places[free[0]], outward[free[0]] * self.normals[samples[free[0]]]
        self.take(place, radius)
        return placed(shapes, place, way * radius / true_radius)

    def room(self, places: Points) -> Floats:
        """From each to the nearest barrier, garage or taken plot; negative inside one."""
        distances, samples = self._samples.nearest(places)
        on_right = ((places - self.center[samples]) / self.normals[samples]).real < 0
        room = distances - self._bounds[samples, on_right.astype(int)]
        if self.layers.floor:
            to_wall, _ = self._wall_points.nearest(places)
            is_on_floor = shapely.contains_xy(self.layers.floor, to_xy(places))
            room = np.minimum(room, np.where(is_on_floor, -to_wall, to_wall))
        if not self._taken or not len(places):
            return room
        taken = np.array(self._taken)
        to_plot, _ = Discs(from_xy(taken), taken[:, 2]).nearest(places)
        return np.minimum(room, to_plot)

    def pitch_for(self, wanted: float) -> float:
        """A very long track gets fewer things to a hectare."""
        return max(wanted, math.sqrt(np.ptp(self.track.centerline, axis=0).prod() / MOST_SITES))

    def scatter(self, pitch: float, reach: float, turn: complex = 1, jitter: float = 0.4) -> Points:
        """A place in each square of a grid, as far as `reach` from the center line."""
        pitch, turned = self.pitch_for(pitch), to_xy(self.center / turn)
        low, extent = turned.min(axis=0) - reach, np.ptp(turned, axis=0) + 2 * reach
        cells = np.argwhere(np.ones((extent / pitch).astype(int) + 1))
        shifts = self.rng.uniform(-jitter, jitter, cells.shape)
        places = turn * from_xy(low + (cells + shifts) * pitch)
        distances, _ = self._samples.nearest(places, reach)
        return places[distances < reach]

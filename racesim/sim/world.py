"""The arrays of a simulation, and the way into its kernels from Python."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from scipy.ndimage import minimum_filter1d

from racesim.sim.barriers import POST_REACH
from racesim.sim.car import Car, pack_car
from racesim.sim.progress import place_car
from racesim.sim.sensors import LEAP, cast_all_rays
from racesim.sim.state import AUTOMATIC, ROW, SAMPLE, Records
from racesim.sim.step import step_cars
from racesim.support.errors import InputError
from racesim.track.geometry import Floats, Points, from_xy, normals
from racesim.track.model import Track

Physics = Literal["kinematic", "dynamic"]

Slot = tuple[float, float]  # a progress and an offset
DEFAULT_RAY_ANGLES = tuple(np.radians(np.linspace(-90, 90, 19)).tolist())


def pack_track(track: Track) -> Records:
    samples = np.zeros(len(track.centerline), SAMPLE)
    samples["center"] = from_xy(track.centerline)
    samples["tangent"] = -1j * normals(samples["center"])
    samples["left"], samples["right"] = from_xy(track.left_border), from_xy(track.right_border)
    samples["bulge"] = np.maximum(_bulge(samples["left"]), _bulge(samples["right"]))
    samples["left_width"], samples["right_width"] = track.widths.T
    samples["left_barrier"], samples["right_barrier"] = track.barriers.T
    nearest = track.barriers.min(axis=1)
    samples["clearance"] = minimum_filter1d(nearest, 2 * POST_REACH + 1, mode="wrap")
    samples["pit_low"], samples["pit_high"] = np.sort(track.pit_offsets, axis=1).T
    return samples


def pack_tracks(tracks: Sequence[Track]) -> Records:
    packed = {track: pack_track(track) for track in set(tracks)}
    return np.concatenate([packed[track] for track in tracks]).view(SAMPLE)


def _bulge(border: Points) -> Floats:
    """How far a border strays from its chord, over a ray's leap ahead or behind."""
    spans = sliding_window_view(np.append(border, border[:LEAP]), LEAP + 1)
    even = np.linspace(spans[:, 0], spans[:, -1], LEAP + 1, axis=1)
    ahead = abs(spans - even).max(axis=1)
    return np.maximum(ahead, np.roll(ahead, LEAP))


def make_fan(angles: ArrayLike) -> Records:
    """Ray angles as the unit vectors that kernels take."""
    return np.exp(1j * np.asarray(angles, dtype=float))


class World:
    """Cars of one class on any number of tracks. `cars` has a `ROW` for each."""

    def __init__(self, tracks: Sequence[Track], car: Car, physics: Physics, rows: int) -> None:
        if physics not in get_args(Physics):
            raise InputError(f"the physics must be kinematic or dynamic, not {physics!r}")
        self.tracks = list(tracks)
        self.dynamic = physics == "dynamic"
        self.specs = pack_car(car)
        self.samples = pack_tracks(self.tracks)
        self.cars = np.zeros(rows, ROW)
        self._new_car = new = np.zeros(1, ROW)[0]
        new.active = new.solid = True
        new.wanted_gear, new.rpm, new.fuel = AUTOMATIC, car.idle_rpm, car.tank
        self._first_samples = np.cumsum([0, *(len(track.centerline) for track in tracks)])

    def __getstate__(self) -> dict[str, Any]:
        """The samples are most of a world, and follow from its tracks."""
        return vars(self) | {"samples": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, samples=pack_tracks(state["tracks"]))

    def swap_track(self, index: int, track: Track) -> None:
        """Put a track in the place of one with as many samples, that no car is on."""
        first, end = self._first_samples[index : index + 2]
        self.samples[first:end], self.tracks[index] = pack_track(track), track

    def warm_up(self) -> None:
        """Compile the kernels, or load them, now and not in the middle of the first step."""
        step_cars(self.cars[:0], self.specs, self.samples, self.dynamic)
        self.cast_rays(self.cars[:0], make_fan(np.empty((0, 0))))

    def reset(
        self, row: int, track: int = 0, slot: Slot = (0.0, 0.0), *, group: int | None = None
    ) -> None:
        """Give a row a new car on one of the tracks, alone unless in a group."""
        self.cars[row] = self._new_car
        car = self.cars[row]  # by key, which is many times quicker than by attribute
        car["first_sample"] = self._first_samples[track]
        car["sample_count"] = len(self.tracks[track].centerline)
        car["spacing"] = self.tracks[track].spacing
        car["group"] = -1 - row if group is None else group
        self.place(row, *slot)

    def place(
        self, row: int, progress: float, offset: float = 0.0, speed: float = 0.0, angle: float = 0.0
    ) -> None:
        """Set a car down at track coordinates."""
        coordinates = map(float, (progress, offset, speed, angle))
        place_car(self.cars[row], self.specs[0], self.samples, *coordinates)

    def step(self) -> None:
        step_cars(self.cars, self.specs, self.samples, self.dynamic)

    def cast_rays(self, cars: Records, fans: Records) -> Floats:
        """The ranges of some rows, or of a copy of them: `fans` has each one's rays."""
        ranges = np.zeros(fans.shape)
        cast_all_rays(cars, self.samples, fans, ranges, np.empty(fans.shape[1], np.int64))
        return ranges

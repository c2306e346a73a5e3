"""A model with room for many tracks, in which new ones take the place of old."""

import math
from collections import OrderedDict
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from racesim.envs.courses import Course, Courses
from racesim.jit.compiled import CACHE_LINE
from racesim.jit.records import Array
from racesim.race.model import RaceModel, build_model, track_arrays
from racesim.race.setup import RaceSetup
from racesim.support.pickling import state_of

SPARE_TRACKS = 127  # besides one for each race; a default track takes about 0.7 MB
BY_SAMPLE = ("roads", "plans")  # the model's arrays whose last axis runs round the lap


class TrackCache:
    """Only the rows of a track that no race is on are ever written, so to a race none changes."""

    def __init__(self, courses: Courses, setup: RaceSetup, races: int) -> None:
        """`setup` is for the first course."""
        self._courses, self.setups = courses, [setup]
        self._capacity = courses.count(races + SPARE_TRACKS)
        if not courses.tracks:  # any race may be asked for a seed outside the range
            self._capacity = max(races, self._capacity) + 1
        self._places = OrderedDict({courses.first: 0})
        self.in_use: list[Course | None] = [None] * races
        self.place_of = [0] * races
        """Where each race's course is in the model."""
        self._masses: dict[int, float] = {}  # of the races that have specs of their own
        _ = self.model  # so that a field which the track cannot hold is refused now

    def __getstate__(self) -> dict[str, Any]:
        """The model is most of a cache, and follows from its setups."""
        return state_of(self, without=("model", "_rows"))

    @cached_property
    def model(self) -> RaceModel:
        read_only: dict[str, Any] = {name: array.view() for name, array in self._rows.items()}
        for array in read_only.values():
            array.flags.writeable = False
        return build_model(self.setups[0])._replace(**read_only)

    def take(self, race: int, course: Course) -> int:
        """Returns its index in the model."""
        if course not in self._places:
            self._add(course)
        self._places.move_to_end(course)
        self.in_use[race], self.place_of[race] = course, self._places[course]
        return self.place_of[race]

    def weigh(self, race: int, mass: float) -> int:
        """Give a race its course's cars, so many times as heavy. Returns their row of the specs."""
        self._masses[race] = mass
        self._store_specs(self._rows["specs"], race)
        return self._capacity + race

    def _store_specs(self, specs: Array, race: int) -> None:
        own = specs[self._capacity + race]
        own.view(np.uint8)[:] = specs[self.place_of[race]].view(np.uint8)
        own["mass"] *= self._masses[race]
        own["yaw_inertia"] *= self._masses[race]

    def _add(self, course: Course) -> None:
        first, track = self.setups[0], self._courses.build(course)
        car = self._courses.car_on(course, track)
        field = tuple(replace(entry, car=car) for entry in first.field)
        reserves = tuple(replace(entry, car=car) for entry in first.reserves)
        setup = replace(first, track=track, field=field, reserves=reserves)
        place = self._free_place()
        _store(self._rows, place, setup)
        self.setups[place : place + 1] = [setup]  # replaces one, or appends
        self._places[course] = place

    @cached_property
    def _rows(self) -> dict[str, Array]:
        rows = {}
        for name, array in track_arrays(self.setups[0]).items():
            shape = [self._capacity, *array.shape]
            if name in BY_SAMPLE and array.size:
                shape[-1] = self._courses.most_samples
            if name == "specs":
                shape[0] += len(self.in_use)
            if name == "walls":
                shape[-1] = self._courses.most_rails
            rows[name] = _aligned_zeros(shape, array.dtype)
        for place, setup in enumerate(self.setups):
            _store(rows, place, setup)
        for race in self._masses:
            self._store_specs(rows["specs"], race)
        return rows

    def _free_place(self) -> int:
        """A new one, or else that of the track which has been unused longest."""
        if len(self._places) < self._capacity:
            return len(self._places)
        in_use = set(self.in_use)
        oldest = next(course for course in self._places if course not in in_use)
        return self._places.pop(oldest)


def _aligned_zeros(shape: list[int], kind: np.dtype[Any]) -> Array:
    """They begin with a line of the cache, so that a road's samples do too."""
    memory = np.zeros(math.prod(shape) * kind.itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(shape, kind, memory, -memory.ctypes.data % CACHE_LINE)


def _store(rows: dict[str, Array], place: int, setup: RaceSetup) -> None:
    for name, array in track_arrays(setup).items():
        room: Any = (place, *map(slice, array.shape))
        rows[name][room] = array

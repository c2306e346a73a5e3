"""A model with room for many tracks, in which new ones take the place of old."""

from collections import Counter, OrderedDict
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from racesim.envs.options import Options
from racesim.race.model import RaceModel, build_model, track_arrays
from racesim.race.setup import RaceSetup, make_car
from racesim.track.formats.loading import load_track
from racesim.track.generate.pipeline import generate_track
from racesim.track.geometry import sample_count
from racesim.track.model import Track

SPARE_TRACKS = 127  # besides one for each race; a default track takes about 0.7 MB
NO_SEED = -1  # that of a fixed track
BY_SAMPLE = ("roads", "plans")  # the model's arrays whose last axis runs round the lap


class Course(NamedTuple):
    """What an episode draws: a track, and the class of all the cars on it."""

    seed: int
    length: float
    width: float
    track: int
    """With the next, among those of the options."""
    car: int


class Courses:
    def __init__(self, options: Options) -> None:
        self._options = options
        self.cars = [make_car(each) for each in options.values("car")]
        self.tracks = [
            each if isinstance(each, Track) else load_track(each)
            for each in options.values("track")
        ]
        self._spans = [options.values(name) for name in ("length", "width")]

    @property
    def first(self) -> Course:
        length, width = (span[0] for span in self._spans)
        return Course(NO_SEED if self.tracks else self._options.seeds[0], length, width, 0, 0)

    @property
    def most_samples(self) -> int:
        counts = [len(track.centerline) for track in self.tracks]
        return max(counts or [sample_count(self._spans[0][-1])])

    def count(self, most: int) -> int:
        """How many different ones there are, up to a limit."""
        if not self.tracks and any(span[0] < span[-1] for span in self._spans):
            return most
        return min(most, len(self.tracks or self._options.seeds[:most]) * len(self.cars))

    def draw(self, rng: np.random.Generator) -> Course:
        """Only what can vary takes a number from `rng`, but for the seed, as in version 0."""
        seeds = self._options.seeds
        seed = seeds[rng.integers((seeds[-1] - seeds[0]) // seeds.step, endpoint=True)]
        track, car = (
            int(rng.integers(len(each))) if each[1:] else 0 for each in (self.tracks, self.cars)
        )
        if self.tracks:
            return self.first._replace(track=track, car=car)
        length, width = (draw_between(rng, span) for span in self._spans)
        return Course(seed, length, width, track, car)

    def build(self, course: Course) -> Track:
        if self.tracks:
            return self.tracks[course.track]
        return generate_track(course.seed, length=course.length, width=course.width)


def draw_between(rng: np.random.Generator, ends: list[float]) -> float:
    return rng.uniform(ends[0], ends[1]) if ends[0] < ends[-1] else ends[0]


class TrackCache:
    """Only the rows of a track that no race is on are ever written, so to a race none changes."""

    def __init__(self, courses: Courses, setup: RaceSetup, races: int) -> None:
        """`setup` is for the first course."""
        self._courses, self.setups = courses, [setup]
        # One more, for a seed outside the range that is asked for by name.
        spare = not courses.tracks
        self._capacity = max(races * spare, courses.count(races + SPARE_TRACKS)) + spare
        self._places = OrderedDict({courses.first: 0})
        self.in_use: list[Course | None] = [None] * races
        self._users: Counter[Course | None] = Counter(self.in_use)
        self._build_model()

    def __getstate__(self) -> dict[str, Any]:
        """The model is most of a cache, and follows from its setups."""
        return {name: each for name, each in vars(self).items() if name not in ("model", "_rows")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._build_model()

    def take(self, race: int, course: Course) -> int:
        """Returns its index in the model."""
        if course not in self._places:
            first, car = self.setups[0], self._courses.cars[course.car]
            field = tuple(replace(entry, car=car) for entry in first.field)
            setup, place = (
                replace(first, track=self._courses.build(course), field=field),
                self._free_place(),
            )
            self._store(place, setup)
            self.setups[place : place + 1], self._places[course] = [setup], place
        self._places.move_to_end(course)
        self._users[last := self.in_use[race]] -= 1
        if not self._users[last]:
            del self._users[last]
        self.in_use[race], self._users[course] = course, self._users[course] + 1
        return self._places[course]

    def _build_model(self) -> None:
        self._rows = {}
        for name, array in track_arrays(self.setups[0]).items():
            shape = [self._capacity, *array.shape]
            if name in BY_SAMPLE and array.size:
                shape[-1] = self._courses.most_samples
            self._rows[name] = np.zeros(shape, array.dtype)
        read_only: dict[str, Any] = {name: array.view() for name, array in self._rows.items()}
        for array in read_only.values():
            array.flags.writeable = False
        self.model: RaceModel = build_model(self.setups[0])._replace(**read_only)
        for place, setup in enumerate(self.setups):
            self._store(place, setup)

    def _store(self, place: int, setup: RaceSetup) -> None:
        for name, array in track_arrays(setup).items():
            room: Any = (place, *map(slice, array.shape))
            self._rows[name][room] = array

    def _free_place(self) -> int:
        """A new one, or else that of the track which has been unused longest."""
        if len(self._places) < self._capacity:
            return len(self._places)
        return self._places.pop(
            next(course for course in self._places if course not in self._users)
        )

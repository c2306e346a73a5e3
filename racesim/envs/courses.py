"""The tracks and cars that an environment's episodes are drawn from."""

from typing import NamedTuple

import numpy as np

from racesim.envs.options import Options
from racesim.race.setup import make_car
from racesim.track.formats.loading import load_track
from racesim.track.generate.pipeline import generate_track
from racesim.track.geometry import sample_count
from racesim.track.model import Track

NO_SEED = -1  # that of a fixed track


class Course(NamedTuple):
    """What an episode draws: a track, and the class of all the cars on it."""

    seed: int
    length: float
    width: float
    track: int
    """An index into the tracks that the options list."""
    car: int
    """An index into their cars."""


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
        """What cannot vary takes no number from `rng`. The seed always does."""
        seeds = self._options.seeds
        # `len` overflows on the widest range.
        last = seeds.index(seeds[-1]) if isinstance(seeds, range) else len(seeds) - 1
        seed = seeds[int(rng.integers(last, endpoint=True))]
        track = _draw_index(rng, len(self.tracks))
        car = _draw_index(rng, len(self.cars))
        if self.tracks:
            return self.first._replace(track=track, car=car)
        length, width = (draw_between(rng, span) for span in self._spans)
        return Course(seed, length, width, track, car)

    def build(self, course: Course) -> Track:
        if self.tracks:
            return self.tracks[course.track]
        return generate_track(course.seed, length=course.length, width=course.width)


def _draw_index(rng: np.random.Generator, count: int) -> int:
    return int(rng.integers(count)) if count > 1 else 0


def draw_between(rng: np.random.Generator, ends: list[float]) -> float:
    return rng.uniform(ends[0], ends[1]) if ends[0] < ends[-1] else ends[0]

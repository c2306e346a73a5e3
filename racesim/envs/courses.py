"""The tracks and cars that an environment's episodes are drawn from."""

from itertools import product
from typing import NamedTuple

import numpy as np

from racesim.envs.options import Options
from racesim.race.setup import make_car
from racesim.sim.car import Car
from racesim.sim.fit import own_car, require_fit, shipped_car
from racesim.sim.road import walls_of
from racesim.track.formats.loading import load_track
from racesim.track.generate.pipeline import generate_track
from racesim.track.geometry import sample_count
from racesim.track.model import Track
from racesim.track.styles import STYLES, StyleName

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
    style: StyleName = "circuit"


class Courses:
    def __init__(self, options: Options) -> None:
        self._options, seeds = options, options.seeds
        # An index. `len` overflows on the widest range.
        self._last_seed = seeds.index(seeds[-1]) if isinstance(seeds, range) else len(seeds) - 1
        self.cars = [make_car(each) for each in options.values("car")]
        self.tracks = [
            each if isinstance(each, Track) else load_track(each)
            for each in options.values("track")
        ]
        self._styles: list[StyleName] = [] if self.tracks else options.values("style")
        self._spans = {style: options.spans(style) for style in self._styles}
        # A car that does not fit is refused now, and not in the middle of a run.
        small = [style for style in self._styles if STYLES[style].size < 1 and self.cars]
        narrowest = [self.build(self._first_of(style)) for style in small]
        for car, track in product(self.cars, self.tracks + narrowest):
            require_fit(car, track)

    @property
    def first(self) -> Course:
        return Course(NO_SEED, 0, 0, 0, 0) if self.tracks else self._first_of(self._styles[0])

    @property
    def most_samples(self) -> int:
        longest = (lengths[-1] / STYLES[style].size for style, (lengths, _) in self._spans.items())
        return max([*(len(track.centerline) for track in self.tracks), *map(sample_count, longest)])

    @property
    def most_rails(self) -> int:
        return max((len(walls_of(track)) for track in self.tracks), default=0)

    def count(self, most: int) -> int:
        """How many different ones there are, up to a limit."""
        if any(span[0] < span[-1] for spans in self._spans.values() for span in spans):
            return most
        tracks = len(self.tracks) or len(self._options.seeds[:most]) * len(self._spans)
        return min(most, tracks * max(1, len(self.cars)))

    def draw(self, rng: np.random.Generator) -> Course:
        """What cannot vary takes no number from `rng`. The seed always does."""
        seed = self._options.seeds[int(rng.integers(self._last_seed, endpoint=True))]
        track = _draw_index(rng, len(self.tracks))
        car = _draw_index(rng, len(self.cars))
        if self.tracks:
            return self.first._replace(track=track, car=car)
        style = self._styles[_draw_index(rng, len(self._styles))]
        lengths, widths = self._spans[style]
        return Course(
            seed, draw_between(rng, lengths), draw_between(rng, widths), track, car, style
        )

    def build(self, course: Course) -> Track:
        if self.tracks:
            return self.tracks[course.track]
        seed, length, width, _, _, style = course
        return generate_track(seed, style=style, length=length, width=width)

    def car_on(self, course: Course, track: Track) -> Car:
        return self.cars[course.car] if self.cars else shipped_car(own_car(track))

    def _first_of(self, style: StyleName) -> Course:
        lengths, widths = self._spans[style]
        return Course(self._options.seeds[0], lengths[0], widths[0], 0, 0, style)


def _draw_index(rng: np.random.Generator, count: int) -> int:
    return int(rng.integers(count)) if count > 1 else 0


def draw_between(rng: np.random.Generator, ends: list[float]) -> float:
    return rng.uniform(ends[0], ends[1]) if ends[0] < ends[-1] else ends[0]

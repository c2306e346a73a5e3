"""A model with room for many generated tracks, in which new ones take the place of old."""

from collections import OrderedDict
from typing import Any

import numpy as np

from racesim.envs.options import Options
from racesim.race.model import RaceModel, build_model, track_arrays
from racesim.race.setup import RaceSetup
from racesim.track.formats.loading import load_track
from racesim.track.generate.pipeline import generate_track
from racesim.track.model import Track

SPARE_TRACKS = 127  # besides one for each race; a default track takes about 0.7 MB
NO_SEED = -1  # that of a fixed track


def first_track(options: Options) -> Track:
    if options.track is None:
        return generate_track(options.seeds[0], length=options.length, width=options.width)
    return options.track if isinstance(options.track, Track) else load_track(options.track)


class TrackCache:
    """Only the rows of a track that no race is on are ever written, so to a race none changes."""

    def __init__(self, options: Options, setup: RaceSetup, races: int) -> None:
        self._options, self._setup = options, setup
        seed, places = NO_SEED, 1
        if options.track is None:
            # One more, for a seed outside the range that is asked for by name.
            seed = options.seeds[0]
            places = max(races, len(options.seeds[: races + SPARE_TRACKS])) + 1
        self.tracks: list[Track] = [setup.track]
        self._places, self._capacity = OrderedDict({seed: 0}), places
        self._in_use = [NO_SEED] * races
        self._build_model()

    def __getstate__(self) -> dict[str, Any]:
        """The model is most of a cache, and follows from its tracks."""
        return {name: each for name, each in vars(self).items() if name not in ("model", "_rows")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._build_model()

    def draw_seed(self, rng: np.random.Generator) -> int:
        seeds = self._options.seeds
        return seeds[rng.integers((seeds[-1] - seeds[0]) // seeds.step, endpoint=True)]

    def take(self, race: int, seed: int) -> tuple[int, int]:
        """The seed that a race gets, and its track's index in the model."""
        options = self._options
        seed = seed if options.track is None else NO_SEED
        if seed not in self._places:
            track = generate_track(seed, length=options.length, width=options.width)
            place = self._free_place()
            self._store(place, track)
            self.tracks[place : place + 1], self._places[seed] = [track], place
        self._places.move_to_end(seed)
        self._in_use[race] = seed
        return seed, self._places[seed]

    def _build_model(self) -> None:
        model = build_model(self._setup)
        self._rows = {
            name: np.zeros((self._capacity, *array.shape), array.dtype)
            for name, array in track_arrays(self._setup, self._setup.track).items()
        }
        read_only: dict[str, Any] = {name: array.view() for name, array in self._rows.items()}
        for array in read_only.values():
            array.flags.writeable = False
        self.model: RaceModel = model._replace(**read_only)
        for place, track in enumerate(self.tracks):
            self._store(place, track)

    def _store(self, place: int, track: Track) -> None:
        for name, array in track_arrays(self._setup, track).items():
            self._rows[name][place] = array

    def _free_place(self) -> int:
        """A new one, or else that of the track which has been unused longest."""
        if len(self._places) < self._capacity:
            return len(self._places)
        in_use = set(self._in_use)
        return self._places.pop(next(seed for seed in self._places if seed not in in_use))

"""A bounded cache of generated tracks, kept where the kernels read them."""

from collections import OrderedDict

import numpy as np

from racesim.envs.options import Options
from racesim.sim.car import Car
from racesim.sim.world import World
from racesim.track.formats.loading import load_track
from racesim.track.generate.pipeline import generate_track
from racesim.track.model import Track

SPARE_TRACKS = 127  # besides one for each race; a default track takes about 0.5 MB
NO_SEED = -1  # that of a fixed track


class Shelf:
    """Owns a world, and gives a new track the place of the one that has been unused longest."""

    def __init__(self, options: Options, car: Car, races: int, rows: int) -> None:
        self._options = options
        if options.track is None:
            seed, places = options.seeds[0], len(options.seeds[: races + SPARE_TRACKS])
            # One more, for a seed outside the range that is asked for by name.
            first, places = self._generate(seed), max(places, races) + 1
        else:
            seed, places = NO_SEED, 1
            first = options.track if isinstance(options.track, Track) else load_track(options.track)
        self.world = World([first] * places, car, options.physics, rows)
        self._places = OrderedDict({seed: 0})
        self._in_use = [NO_SEED] * races

    def draw_seed(self, rng: np.random.Generator) -> int:
        seeds = self._options.seeds
        return seeds[rng.integers((seeds[-1] - seeds[0]) // seeds.step, endpoint=True)]

    def take(self, race: int, seed: int) -> tuple[int, int]:
        """The seed that a race gets, and its track's index in the world."""
        seed = seed if self._options.track is None else NO_SEED
        if seed not in self._places:
            track, place = self._generate(seed), self._free_place()
            self.world.swap_track(place, track)
            self._places[seed] = place
        self._places.move_to_end(seed)
        self._in_use[race] = seed
        return seed, self._places[seed]

    def _free_place(self) -> int:
        if len(self._places) < len(self.world.tracks):
            return len(self._places)
        in_use = set(self._in_use)
        return self._places.pop(next(seed for seed in self._places if seed not in in_use))

    def _generate(self, seed: int) -> Track:
        return generate_track(seed, length=self._options.length, width=self._options.width)

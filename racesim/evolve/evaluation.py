"""The tracks of a run, and driving many brains round them on all cores."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from racesim.drivers.built_in.brains.brain import Brain
from racesim.drivers.field import make_field
from racesim.evolve import breeding
from racesim.evolve.config import MOST_HELD_OUT, Config
from racesim.evolve.trials import Trial, TrialTrack
from racesim.sim.car import Car
from racesim.sim.state import STEP
from racesim.track.generate.pipeline import generate_track
from racesim.track.geometry import Floats
from racesim.track.model import Track

BATCH = 4  # cars in one job: few enough that no thread waits long for the last
GOING_ON = 0.4  # share of the genomes on one track that drive the next
CONTENDERS = 4 / 3  # the fewest that do, for each that is to be a parent
KEPT_TRACKS = MOST_HELD_OUT + 200


class Marks(NamedTuple):
    """A row for each track, and a column for each genome."""

    fitness: Floats
    finished: Floats
    """NaN where it did not drive."""
    steps: int
    """How many all the cars took."""


class Evaluator:
    def __init__(self, config: Config, car: Car, track: Track | None) -> None:
        """With a `track`, that is the only one."""
        self._config, self._car, self._track = config, car, track
        genes = [1.0] * breeding.genome_length(config)
        self._template = Brain(config.brain, breeding.ray_angles(config), genes)
        self._trial_track = lru_cache(KEPT_TRACKS)(self._build)

    def training_seeds(self, rng: np.random.Generator) -> list[int]:
        seeds = range(*self._config.training_seeds)
        count = min(self._config.tracks_per_generation, len(seeds))
        return [0] if self._track else [seeds[i] for i in rng.choice(len(seeds), count, False)]

    def held_out_seeds(self) -> Sequence[int]:
        return [0] if self._track else range(*self._config.held_out_seeds)

    def trial(self, genomes: Floats, seed: int) -> Trial:
        return Trial(self._trial_track(seed), breeding.express(self._config, genomes))

    def test(self, genomes: Floats, seeds: Sequence[int], pool: Executor) -> Marks:
        """Threads share nothing, and the sums come after, so their number changes no result."""
        trials, jobs = [], []
        for seed in seeds:
            for first in range(0, len(genomes), BATCH):
                trial = self.trial(genomes[first : first + BATCH], seed)
                trials.append(trial)
                jobs.append(pool.submit(trial.advance))
        for job in jobs:
            job.result()
        shape = len(seeds), -1
        return Marks(
            fitness=np.concatenate([trial.fitness() for trial in trials]).reshape(shape),
            finished=np.concatenate([trial.finished for trial in trials]).reshape(shape),
            steps=round(sum(trial.end_times.sum() for trial in trials) / STEP),
        )

    def sift(self, genomes: Floats, seeds: Sequence[int], pool: Executor) -> Marks:
        """Only the better ones go on to each next track. The rest get the lowest mark there."""
        fewest = math.ceil(CONTENDERS * len(breeding.select(self._config, genomes)))
        fitness, left = np.zeros((len(seeds), len(genomes))), np.arange(len(genomes))
        finished, steps = np.zeros_like(fitness), 0
        for track, seed in enumerate(seeds):
            marks = self.test(genomes[left], [seed], pool)
            fitness[track], finished[track] = marks.fitness.min(), np.nan
            fitness[track, left], finished[track, left] = marks.fitness, marks.finished
            steps += marks.steps
            ranked = left[np.argsort(-fitness.sum(axis=0)[left], kind="stable")]
            left = ranked[: max(fewest, math.ceil(GOING_ON * len(left)))]
        return Marks(fitness, finished, steps)

    def _build(self, seed: int) -> TrialTrack:
        config, rng = self._config, Random(f"size {seed}")
        length, width = (rng.uniform(*span) for span in config.spans)
        track = self._track or generate_track(
            seed,
            style=config.style,
            length=length,
            width=width,
            hull=config.hull,
            reverse=config.reverse,
        )
        opponents = make_field(config.opponents)
        return TrialTrack(track, self._car, config.physics, self._template, opponents)

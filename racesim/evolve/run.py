"""A run of evolution, one generation at a time, kept in a folder."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from racesim.drivers.built_in.brains.brain import Brain
from racesim.evolve import breeding
from racesim.evolve.checkpoint import (
    CHAMPION,
    RUNS,
    TRACK,
    Checkpoint,
    HistoryRow,
    holds_run,
    load_checkpoint,
    require_run,
)
from racesim.evolve.config import Config
from racesim.evolve.evaluation import Evaluator
from racesim.sim.car import load_car
from racesim.sim.fit import own_car, require_fit
from racesim.support.errors import InputError, require_within
from racesim.support.threads import checked_threads, usable_cores
from racesim.support.version import __version__
from racesim.support.writing import new_folder, sole_use
from racesim.track.formats.loading import load_track
from racesim.track.generate.pipeline import generate_track
from racesim.track.geometry import Floats
from racesim.track.model import Track

MOST_GENES = 700_000  # in a population: its checkpoint stays under the limit for a file
ROUND = 8  # held-out tracks that a challenger drives before it may be sent home
EARLY_GENERATIONS, CHALLENGE_INTERVAL = 10, 5  # each of the first has a challenge; then every fifth


class Generation(NamedTuple):
    number: int
    genomes: Floats
    """The fittest first, once they have been tested."""
    track_seed: int
    """One of those that it drove."""
    steps: int
    """That its testing took, in all its cars together."""


class Evolution:
    """It has its folder to itself until its generations have been run."""

    def __init__(
        self, folder: Path, state: Checkpoint, track: Track | None, lock: ExitStack
    ) -> None:
        self.folder, self.state = folder, state
        self.evaluator = Evaluator(state.config, state.car, track)
        self._lock = lock.pop_all()

    @classmethod
    def begin(cls, folder: Path | None, config: Config, overwrite: bool = False) -> "Evolution":
        """Without a `folder`, in a new one under `RUNS`."""
        genes = config.population * breeding.genome_length(config)
        require_within("population × genes for each brain", genes, (1, MOST_GENES))
        genomes = breeding.first_generation(config, np.random.default_rng([config.seed, 0]))
        track = _fixed_track(config)
        narrowest = track or generate_track(style=config.style, width=config.spans[1][0])
        lengths, widths = config.spans
        config = replace(
            config, car=config.car or own_car(narrowest), lengths=lengths, widths=widths
        )
        state = Checkpoint(config, load_car(str(config.car)), genomes.tolist())
        require_fit(state.car, narrowest)
        folder = folder or new_folder(RUNS, config.brain)
        with ExitStack() as lock:
            lock.enter_context(sole_use(folder))
            if holds_run(folder) and not overwrite:
                raise InputError(f"{folder} already holds a run: resume it, or say to overwrite it")
            if track:
                track.save(folder / TRACK, overwrite=True)
            state.save(folder)
            return cls(folder, state, track, lock)

    @classmethod
    def resume(cls, folder: Path, changes: dict[str, object]) -> "Evolution":
        """Of the run's settings, only the number of generations may change."""
        require_run(folder)
        with ExitStack() as lock:
            lock.enter_context(sole_use(folder))
            state = load_checkpoint(folder)
            config = state.config.changed(changes)
            for name in Config.__struct_fields__:
                saved = getattr(state.config, name)
                if name != "generations" and saved != getattr(config, name):
                    raise InputError(
                        f"the run in {folder} has {name} = {saved!r}, which cannot change"
                    )
            state = replace(state, config=config, racesim_version=__version__)
            state.save(folder)  # a kill may have come between its files
            return cls(folder, state, load_track(folder / TRACK) if config.track else None, lock)

    def warm_up(self) -> None:
        """Compile the kernels, or load them, now and not in the first generation."""
        generation = self.upcoming()
        trial = self.evaluator.trial(generation.genomes[:1], generation.track_seed)
        trial.advance(1)
        _ = trial.views()[0].rays

    def upcoming(self) -> Generation:
        """The generation that has been bred last, and not yet tested."""
        seed = self.evaluator.held_out_seeds()[0]
        return Generation(len(self.state.history) + 1, np.array(self.state.genomes), seed, 0)

    @property
    def generations_left(self) -> int:
        return max(0, self.state.config.generations - len(self.state.history))

    def generations(self, pool: Executor) -> Iterator[Generation]:
        """Those that are left. The pool is shut down after them."""
        try:
            while self.generations_left:
                yield self._advance(pool)
        finally:
            pool.shutdown(cancel_futures=True)
            self._lock.close()

    def _advance(self, pool: Executor) -> Generation:
        state, config = self.state, self.state.config
        number, genomes = len(state.history) + 1, np.array(state.genomes)
        # A generator for each generation, so that a checkpoint needs none of its own.
        rng = np.random.default_rng([config.seed, number])
        seeds = self.evaluator.training_seeds(rng)
        marks = self.evaluator.sift(genomes, seeds, pool)
        fitness = marks.fitness.mean(axis=0)
        ranked = genomes[np.argsort(-fitness, kind="stable")]
        parents = breeding.select(config, ranked)

        steps = 0
        if number % CHALLENGE_INTERVAL == 0 or not EARLY_GENERATIONS < number < config.generations:
            state, steps = self._challenge(state, parents.mean(axis=0), number, pool)
        record = HistoryRow(
            generation=number,
            best=float(fitness.max()),
            median=float(np.median(fitness)),
            finished=float(np.nanmean(marks.finished)),
            champion=float(np.mean(state.champion_marks)),
        )
        children = breeding.breed(config, parents, number, rng)
        state = replace(state, genomes=children.tolist(), history=[*state.history, record])
        state.save(self.folder)
        self.state = state
        return Generation(number, ranked, seeds[0], marks.steps + steps)

    def _challenge(
        self, state: Checkpoint, genome: Floats, number: int, pool: Executor
    ) -> tuple[Checkpoint, int]:
        """The child of all the parents takes on the champion, on tracks that neither trained on."""
        seeds, steps = self.evaluator.held_out_seeds(), 0
        fitness: list[float] = []
        for first in range(0, len(seeds), ROUND):
            marks = self.evaluator.test(genome[None], seeds[first : first + ROUND], pool)
            fitness += marks.fitness[:, 0].tolist()
            steps += marks.steps
            if state.champion and not _may_still_win(fitness, state.champion_marks):
                return state, steps
        config = state.config
        settings = msgspec.to_builtins(replace(config, generations=number))
        origin = {"racesim_version": __version__, "config": settings}
        genes = breeding.express(config, genome).tolist()
        champion = Brain(config.brain, breeding.ray_angles(config), genes, origin)
        return replace(state, champion=champion, champion_marks=fitness), steps


def _fixed_track(config: Config) -> Track | None:
    if not config.track:
        return None
    return load_track(config.track, scale=config.scale, width=config.width, reverse=config.reverse)


def _may_still_win(so_far: list[float], champions: list[float]) -> bool:
    """A challenger that is behind can hope for the laps which the champion did not finish."""
    hope = sum(max(champions) - mark for mark in champions[len(so_far) :] if mark < 1)
    return sum(so_far) + hope > sum(champions[: len(so_far)])


def make_pool(threads: int | None = None) -> Executor:
    return ThreadPoolExecutor(usable_cores() if threads is None else checked_threads(threads))


def train(
    out: str | Path,
    *,
    resume: bool = False,
    overwrite: bool = False,
    threads: int | None = None,
    **settings: object,
) -> Path:
    """Evolve a brain in the folder `out`, and return the path of its champion.

    `settings` are those of a `--config` file. The result does not depend on `threads`.
    """
    folder, pool = Path(out), make_pool(threads)
    if resume:
        evolution = Evolution.resume(folder, settings)
    else:
        evolution = Evolution.begin(folder, Config().changed(settings), overwrite)
    for _ in evolution.generations(pool):
        pass
    return folder / CHAMPION

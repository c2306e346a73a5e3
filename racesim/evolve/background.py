"""Evolving on other threads, while someone watches."""

from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Self

from racesim.evolve.run import Evolution, Generation

MILESTONE_RATIO = 3  # most is learned early, so the 1st, 3rd, 9th, ... are the ones to see


class Background:
    """Runs for the length of a `with` block."""

    def __init__(self, evolution: Evolution, pool: Executor) -> None:
        self.evolution = evolution
        self.newest = None if evolution.generations_left else evolution.upcoming()
        self._milestones: list[Generation] = []
        self._pool, self._thread = pool, ThreadPoolExecutor(1)

    def __enter__(self) -> Self:
        self._running = self._thread.submit(self._evolve)
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)  # evolving then ends with an error
        self._thread.shutdown()

    def after(self, number: int) -> Generation | None:
        """The generation to show after this one: the next milestone, or else the newest."""
        if self._running.done():
            self._running.result()  # raises what has stopped it
        return next((each for each in self._milestones if each.number > number), self.newest)

    def _evolve(self) -> None:
        for count, generation in enumerate(self.evolution.generations(self._pool), start=1):
            if count == MILESTONE_RATIO ** len(self._milestones):
                self._milestones.append(generation)
            self.newest = generation

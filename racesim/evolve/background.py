"""Evolving on other threads, while someone watches."""

import threading
from concurrent.futures import Executor
from typing import Self

from racesim.evolve.run import Evolution, Generation

MILESTONE_RATIO = 3  # most is learned early, so the 1st, 3rd, 9th, ... are the ones to see


class Background:
    """Runs for the length of a `with` block."""

    def __init__(self, evolution: Evolution, pool: Executor) -> None:
        self.evolution = evolution
        self.newest = None if evolution.generations_left else evolution.upcoming()
        self._milestones: list[Generation] = []
        self._pool = pool
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._evolve)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._thread.join()

    def after(self, number: int) -> Generation | None:
        """The generation to show after this one: the next milestone, or else the newest."""
        if self._error:
            raise self._error
        return next((each for each in self._milestones if each.number > number), self.newest)

    def _evolve(self) -> None:
        try:
            for count, generation in enumerate(self.evolution.generations(self._pool), start=1):
                if count == MILESTONE_RATIO ** len(self._milestones):
                    self._milestones.append(generation)
                self.newest = generation
        except Exception as error:  # also how it ends when the pool is shut down under it
            self._error = error

"""A bot whose every hook and property runs under the tournament's watch."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from racesim.drivers.interface import Controls, Driver, PitService, Withdrawal, endow
from racesim.drivers.view import View
from racesim.rules.result import CarResult
from racesim.sim.car import Car
from racesim.tournament.blackboard import Blackboard
from racesim.track.model import Track

GRACE = 0.25  # s by which a bot may overdraw its budget, as for a slow first step


class Watched(Driver):
    def __init__(
        self, load: Callable[[], object], board: Blackboard, index: int, budget: float | None
    ) -> None:
        """`budget` is the most seconds that a step may take, on average."""
        self._load, self._board, self._index, self._budget = load, board, index, budget
        self._steps, self._seconds = 0, 0.0
        self._bot: Driver = self._watch(load)
        self.name = self._watch(lambda: str(self._bot.name))
        self._working_folder, self._channels = self._bot._working_folder, self._bot._channels

    def __deepcopy__(self, _: object) -> "Watched":
        return Watched(self._load, self._board, self._index, self._budget)

    @property
    def ray_angles(self) -> Any:  # type: ignore[override]
        return self._watch(lambda: np.array(self._bot.ray_angles, dtype=float))

    def new_track(self, track: Track, car: Car) -> None:
        endow(self._bot, rng=self.rng)
        self._watch(lambda: self._bot.new_track(track, car))

    def new_race(self, view: View) -> None:
        self._watch(lambda: self._bot.new_race(view))

    def drive(self, view: View) -> Controls:
        began = time.perf_counter()
        controls = self._watch(lambda: self._bot.drive(view))
        seconds = time.perf_counter() - began
        self._board.add_step(self._index, seconds)
        self._steps += 1
        self._seconds += seconds
        if self._budget and self._seconds > self._steps * self._budget + GRACE:
            raise Withdrawal(f"its steps took longer than the budget of {1000 * self._budget:g} ms")
        return controls

    def pit_command(self, view: View) -> PitService:
        return self._watch(lambda: self._bot.pit_command(view))

    def end_race(self, result: CarResult) -> None:
        self._watch(lambda: self._bot.end_race(result))

    def shutdown(self) -> None:
        self._watch(lambda: self._bot.shutdown())

    def _watch(self, function: Callable[[], Any]) -> Any:
        return self._board.watch(self._index, function)

"""A bot whose every hook and property runs under the tournament's watch."""

from collections.abc import Callable
from typing import Any

import numpy as np

from racesim.drivers.interface import Controls, Driver, PitService
from racesim.drivers.view import View
from racesim.rules.result import CarResult
from racesim.sim.car import Car
from racesim.track.model import Track

Watch = Callable[[Callable[[], Any]], Any]
"""Calls a function so that a hang or a crash in it can be traced to one driver."""


class Watched(Driver):
    def __init__(self, load: Callable[[], object], watch: Watch) -> None:
        self._load, self._watch = load, watch
        self._bot: Driver = watch(load)
        self.name = watch(lambda: str(self._bot.name))
        self._working_folder = self._bot._working_folder

    def __deepcopy__(self, _: object) -> "Watched":
        return Watched(self._load, self._watch)

    @property
    def ray_angles(self) -> Any:  # type: ignore[override]
        return self._watch(lambda: np.array(self._bot.ray_angles, dtype=float))

    def new_track(self, track: Track, car: Car) -> None:
        vars(self._bot)["rng"] = self.rng
        self._watch(lambda: self._bot.new_track(track, car))

    def new_race(self, view: View) -> None:
        self._watch(lambda: self._bot.new_race(view))

    def drive(self, view: View) -> Controls:
        return self._watch(lambda: self._bot.drive(view))

    def pit_command(self, view: View) -> PitService:
        return self._watch(lambda: self._bot.pit_command(view))

    def end_race(self, result: CarResult) -> None:
        self._watch(lambda: self._bot.end_race(result))

    def shutdown(self) -> None:
        self._watch(lambda: self._bot.shutdown())

"""A race of the game, in which the rivals have a difficulty and may have characters."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from racesim.drivers.built_in.skills.nerves import RUNNING_WIDE
from racesim.drivers.field import AnyDriver, DriverChoice
from racesim.game.difficulty import GRIP_USES, is_racer, paced
from racesim.options import Difficulty
from racesim.race.race import Race
from racesim.race.setup import Entry, RaceSetup
from racesim.track.model import Track

# Cones leave no room to pass. On these levels, cars go through each other there.
FORGIVING: tuple[Difficulty, ...] = ("easy", "medium")


class GameRace(Race):
    """Its built-in racers try as hard as a difficulty says. Users' drivers are left alone."""

    def __init__(
        self,
        track: Track,
        drivers: Sequence[DriverChoice],
        difficulty: Difficulty,
        cast: Mapping[str, str],
        margins: Mapping[str, float] = {},
        **keywords: Any,
    ) -> None:
        """`cast` has the call signs of rivals with a character, by car's name, the slowest first.

        `margins` are further shares of the grip to leave unused, by the kind of driver.
        """
        self._difficulty, self._cast, self._margins = difficulty, dict(cast), dict(margins)
        if cast and len(track.cones) and difficulty in FORGIVING:
            keywords["contact"] = False
        super().__init__(track, drivers, **keywords)

    @property
    def mistakes(self) -> set[int]:
        """The cars that have made one so far, by their places on the grid."""
        stages = self._state.memories["nerves"]["stage"][0].tolist()
        return {car for car, stage in enumerate(stages) if stage >= RUNNING_WIDE}

    def _evened_out(self, setup: RaceSetup, drivers: Sequence[AnyDriver]) -> RaceSetup:
        setup = super()._evened_out(setup, drivers)
        is_paced = self._cast or self._difficulty in GRIP_USES
        by_name = paced(setup, self._difficulty, self._cast) if is_paced else {}
        field = (self._tuned(by_name.get(each.name, each)) for each in setup.field)
        return replace(setup, field=tuple(field))

    def _tuned(self, entry: Entry) -> Entry:
        if not (entry.built_in and (margin := self._margins.get(entry.kind)) and is_racer(entry)):
            return entry
        margin = 1 - (1 - margin) * (1 - entry.built_in.margin)
        return replace(entry, built_in=replace(entry.built_in, margin=margin))

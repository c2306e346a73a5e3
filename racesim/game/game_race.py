"""A race of the game, in which the rivals have a level and may have characters."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from racesim.drivers.built_in.skills.nerves import RUNNING_WIDE
from racesim.drivers.field import AnyDriver, DriverChoice
from racesim.game.difficulty import Stopwatch, is_racer, paced
from racesim.game.field import has_room_to_pass, spread_of
from racesim.game.form import Climb, Form, kind_of
from racesim.game.levels import level_of
from racesim.options import Difficulty
from racesim.race.race import Race
from racesim.race.results import Levels, Results
from racesim.race.setup import Entry, RaceSetup
from racesim.rules.result import CarResult
from racesim.track.model import Track


class GameRace(Race):
    """Its built-in racers try as hard as a difficulty says. Users' drivers are left alone."""

    def __init__(
        self,
        track: Track,
        drivers: Sequence[DriverChoice],
        difficulty: Difficulty,
        cast: Mapping[str, str],
        margins: Mapping[str, float] = {},
        *,
        players: Sequence[str] = (),
        climb: Climb | None = None,
        **keywords: Any,
    ) -> None:
        """`cast` has the call signs of rivals with a character, by car's name, the slowest first.

        `margins` are further shares of the grip to leave unused, by the kind of driver. `players`
        name the people's cars, the first player's first. A `climb` takes the place of their form.
        """
        self._difficulty, self._cast, self._margins = difficulty, dict(cast), dict(margins)
        self._players, self._climb = players, climb
        self._levels: Levels | None = None  # once the players' form has been noted
        super().__init__(track, drivers, **keywords)

    @property
    def mistakes(self) -> set[int]:
        """The cars that have made one so far, by their places on the grid."""
        stages = self._state.memories["nerves"]["stage"][0].tolist()
        return {car for car, stage in enumerate(stages) if stage >= RUNNING_WIDE}

    def results(self) -> Results:
        if self.finished:
            self._note_form()
        if self.setup.flying_start or not (self._players or self._difficulty == "matched"):
            return super().results()
        return msgspec.structs.replace(super().results(), levels=self._levels or Levels(self.level))

    def close(self) -> None:
        """The laps of a race that is given up count too."""
        self._note_form()
        super().close()

    def _evened_out(self, setup: RaceSetup, drivers: Sequence[AnyDriver]) -> RaceSetup:
        setup = super()._evened_out(setup, drivers)
        own = next((each for each in setup.field if each.name in self._players), setup.field[0])
        self._kind = kind_of(setup.track, own.car, setup.options.physics)
        self._watch, self.level = Stopwatch(setup), self._level_to_race()
        spread = spread_of(len(self._cast), self._difficulty, setup.track)
        by_name = paced(self._watch, self.level, self._cast, spread)
        field = (self._tuned(by_name.get(each.name, each)) for each in setup.field)
        return replace(setup, field=tuple(field))

    def _level_to_race(self) -> float:
        if self._difficulty != "matched":
            return level_of(self._difficulty)
        if self._climb:
            return self._climb.level
        return Form().level_for(self._kind, len(self._players))

    def _tuned(self, entry: Entry) -> Entry:
        if not (entry.built_in and (margin := self._margins.get(entry.kind)) and is_racer(entry)):
            return entry
        margin = 1 - (1 - margin) * (1 - entry.built_in.margin)
        return replace(entry, built_in=replace(entry.built_in, margin=margin))

    def _note_form(self) -> None:
        if self._levels or not self._players or self.setup.flying_start:
            return
        cars, form, driven = {car.name: car for car in super().results().cars}, Form(), {}
        before = form.level_for(self._kind, len(self._players))
        for entry in (each for each in self.setup.field if each.name in self._players):
            lap = self._lap_driven(entry, cars)
            if lap and (level := self._watch.level_of(lap, entry)) is not None:
                driven[entry.name] = round(level, 1)
                form.note(self._kind, self._players.index(entry.name), driven[entry.name])
        after = form.level_for(self._kind, len(self._players))
        if self._climb:
            before, after = self.level, self._climb.after(max(driven.values(), default=0))
        self._levels = Levels(self.level, driven, round(after - before, 1), after)

    def _lap_driven(self, player: Entry, cars: Mapping[str, CarResult]) -> float | None:
        """The test lap of a quickest rival whose race would have been as good as the player's.

        Timing the player against the rivals cancels the start, the traffic, showers and pit stops.
        No one is slower than their own laps, though.
        """
        own = cars[player.name]
        rivals = [each for each in self.setup.field if is_racer(each) and each.car == player.car]
        if not own.laps:
            return None
        laps = min(own.laps, max((cars[each.name].laps for each in rivals), default=0))
        if not (laps and has_room_to_pass(self.track)):
            return flying_lap(own)
        if own.position == 1:  # penalties that cost nothing come of passing cars that are too slow
            own = msgspec.structs.replace(own, penalty_s=0.0)
        rivals = [each for each in rivals if cars[each.name].laps >= laps]
        best = min(_time_over(laps, cars[each.name]) for each in rivals)
        test_laps = filter(None, map(self._watch.lap_as_it_is, rivals))
        against_rivals = min(test_laps, default=math.inf) * _time_over(laps, own) / best
        return min(against_rivals, flying_lap(own))


def flying_lap(car: CarResult) -> float:
    """Its mean, with penalties. Only a car that has driven no other goes by its first lap."""
    return statistics.fmean(car.lap_times_s[1:] or car.lap_times_s) + car.penalty_s / car.laps


def _time_over(laps: int, car: CarResult) -> float:
    return sum(car.lap_times_s[:laps]) + car.penalty_s * laps / car.laps

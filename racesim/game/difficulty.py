"""How hard the built-in drivers try. They slow only themselves: their cars stay as they are.

A level is the pace of an amateur, who keeps to the middle of the road and uses a share of the grip.
Before a race, test laps hold each rival back to that pace. So a level means the same on any track,
in any car and in the rain, and nobody has to wait for the player.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from racesim.drivers.built_in import BuiltIn
from racesim.drivers.catalog import RACERS
from racesim.drivers.field import AnyDriver, DriverChoice
from racesim.drivers.memory import Memory
from racesim.drivers.skills import racer
from racesim.drivers.skills.lanes import Lines, plain_lines
from racesim.drivers.skills.nerves import RUNNING_WIDE
from racesim.drivers.skills.pace import GripUse
from racesim.drivers.torcs import Torcs
from racesim.game.characters import STRENGTHS, TEMPERS, character_of
from racesim.options import Difficulty, Physics, RaceOptions
from racesim.race.alone import drive_alone
from racesim.race.race import Race
from racesim.race.setup import Entry, RaceSetup
from racesim.sim.car import Car
from racesim.sim.maths import between
from racesim.track.model import Track

# The amateur's share of the grip. On expert, the rivals do their best.
GRIP_USES: dict[Difficulty, float] = {"easy": 0.31, "medium": 0.44, "hard": 0.8}
MODEL_POWER = 0.04  # of a small race's size, times that share: there a reaction takes more road
# Cones leave no room to pass. On these levels, cars go through each other there.
FORGIVING: tuple[Difficulty, ...] = ("easy", "medium")
# A lap takes about t times as long with t to these powers of the grip, and of the throttle. Holding
# back both keeps a slow driver from being a rocket on the straights and a roadblock in the corners.
GRIP_POWER, THROTTLE_POWER = -2.15, -1.9
LEANING = 0.2  # share by which a rival's strength moves those powers
TEST_LAPS = 3  # for each rival; each result corrects the guess
SLOPES = (0.2, 3.0)  # that the logarithm of a lap may have, against that of the slowness
SLOWEST = 4.0  # times its best lap
FIELD_SPREAD = 1.05  # the lap of the slowest rival with a character, over that of the quickest
MISTAKES = 2.9  # that a field is ready to make in a race; some find no pressure
RASHNESS = 0.5  # share by which a fiery rival is likelier to make one, and a calm one less
MISTAKE_PLACES = (0.05, 0.75)  # shares of the race, from which a rival may be ready to
MISTAKE_STREAM = 2  # with the seed


class Amateur(Torcs):
    @staticmethod
    def plan(track: Track, car: Car, physics: Physics) -> Lines:
        return plain_lines(track, car)

    def prepare(self, memory: Memory, car: Car, physics: Physics, rng: np.random.Generator) -> None:
        use = GripUse(1.0, 1.0).less(self.margin)
        racer.prepare(memory.racer, car, use, use)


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
        paced = _paced(setup, self._difficulty, self._cast) if is_paced else {}
        field = (self._tuned(paced.get(each.name, each)) for each in setup.field)
        return replace(setup, field=tuple(field))

    def _tuned(self, entry: Entry) -> Entry:
        if not (entry.built_in and (margin := self._margins.get(entry.kind)) and _is_racer(entry)):
            return entry
        margin = 1 - (1 - margin) * (1 - entry.built_in.margin)
        return replace(entry, built_in=replace(entry.built_in, margin=margin))


def held_back(driver: BuiltIn, slowness: float, leaning: float = 0.0) -> BuiltIn:
    """`leaning` above 0 spares the throttle, at the cost of the grip."""
    grip = slowness ** (GRIP_POWER * (1 + leaning))
    return replace(driver, margin=1 - grip, lift=1 - slowness ** (THROTTLE_POWER * (1 - leaning)))


def _is_racer(entry: Entry) -> bool:
    return isinstance(entry.built_in, tuple(RACERS.values()))


def _paced(setup: RaceSetup, difficulty: Difficulty, cast: Mapping[str, str]) -> dict[str, Entry]:
    """By name. Each in the cast is a step slower than the next, however slow that one is."""
    tester, rng = _Tester(setup), np.random.default_rng([setup.seed, MISTAKE_STREAM])
    racers = {entry.name: entry for entry in setup.field if _is_racer(entry)}
    paced, step, ahead = {}, FIELD_SPREAD ** (1 / max(1, len(cast) - 1)), 0.0
    for name in [*(cast or racers)][::-1]:
        entry, temper, strength = racers[name], 0, 0
        target = (
            tester.amateur_lap(entry, GRIP_USES[difficulty]) if difficulty in GRIP_USES else 0.0
        )
        if cast:
            character = character_of(cast[name])
            temper, strength = TEMPERS[character.temper], STRENGTHS[character.strength]
            ahead = target = max(target, step * ahead, tester.lap(entry, 1.0, 0.0))
        driver = tester.driver_for(entry, target, LEANING * strength)
        errs = bool(cast) and rng.random() < MISTAKES / len(cast) * (1 + RASHNESS * temper)
        errs_from = rng.uniform(*MISTAKE_PLACES) if errs else None
        paced[name] = replace(entry, built_in=replace(driver, temper=temper, errs_from=errs_from))
    return paced


class _Tester:
    """Flying laps alone, in the race's weather. One that is not finished counts as 0 s."""

    def __init__(self, setup: RaceSetup) -> None:
        options = RaceOptions(laps=1, physics=setup.options.physics, weather=setup.options.weather)
        self._alone = partial(replace, setup, options=options, flying_start=True, is_practice=True)
        self._size, self._laps = setup.size, dict[object, float]()

    def amateur_lap(self, entry: Entry, grip_use: float) -> float:
        amateur = replace(entry, kind="amateur", handicap=None)
        return self._time(amateur, Amateur(margin=1 - grip_use * self._size**MODEL_POWER))

    def lap(self, entry: Entry, slowness: float, leaning: float) -> float:
        assert entry.built_in
        return self._time(entry, held_back(entry.built_in, slowness, leaning))

    def driver_for(self, entry: Entry, target: float, leaning: float) -> BuiltIn:
        """Held back to a lap time, as far as it can be."""
        assert entry.built_in
        best, slowness = self.lap(entry, 1.0, 0.0), 1.0
        if 0 < best < target:
            tries = [(0.0, math.log(best / target))]  # logarithms of the slowness, and of the miss
            guess = -tries[0][1]
            for _ in range(TEST_LAPS):
                if lap := self.lap(entry, math.exp(guess), leaning):
                    tries.append((guess, math.log(lap / target)))
                    guess = _next_guess(*tries[-2:])
            slowness = math.exp(guess)
        return held_back(entry.built_in, slowness, leaning)

    def _time(self, entry: Entry, driver: BuiltIn) -> float:
        key = entry.kind, entry.raced_car, driver.margin, driver.lift
        if key not in self._laps:
            timing = drive_alone(self._alone(field=(replace(entry, built_in=driver),)), driver)
            self._laps[key] = float(timing.last_lap) if timing else 0.0
        return self._laps[key]


def _next_guess(before: tuple[float, float], last: tuple[float, float]) -> float:
    """By the secant method, with a slope that is kept plausible."""
    slope = (last[1] - before[1]) / (last[0] - before[0]) if last[0] != before[0] else 1.0
    return between(last[0] - last[1] / between(slope, *SLOPES), 0.0, math.log(SLOWEST))

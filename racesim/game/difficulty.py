"""How hard the built-in drivers try. They slow only themselves: their cars stay as they are.

A level is the pace of an amateur, who keeps to the middle of the road and uses a share of the grip.
Before a race, test laps hold each rival back to that pace. So a level means the same on any track,
in any car and in the rain, and nobody has to wait for the player.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from racesim.drivers.built_in.base import BuiltIn
from racesim.drivers.built_in.catalog import RACERS
from racesim.drivers.built_in.holding_back import held_back
from racesim.drivers.built_in.memory import Memory
from racesim.drivers.built_in.skills import racer
from racesim.drivers.built_in.skills.lanes import Lines, plain_lines
from racesim.drivers.built_in.skills.pace import GripUse
from racesim.drivers.built_in.torcs import Torcs
from racesim.game.characters import STRENGTHS, TEMPERS, character_of
from racesim.options import Difficulty, Physics, RaceOptions
from racesim.race.alone import drive_alone, find_slowing
from racesim.race.setup import Entry, RaceSetup
from racesim.sim.car import Car
from racesim.track.model import Track

# The amateur's share of the grip. On expert, the rivals do their best.
GRIP_USES: dict[Difficulty, float] = {"easy": 0.31, "medium": 0.44, "hard": 0.8}
MODEL_POWER = 0.04  # of a small race's size, times that share: there a reaction takes more road
LEANING = 0.2  # as `held_back` takes it, for a rival with a strength
TEST_LAPS, NEAR_ENOUGH = 6, 0.001  # the most for each rival, and the share by which it may miss
SLOWEST = 4.0  # times its best lap
FIELD_SPREAD = 1.05  # the lap of the slowest rival with a character, over that of the quickest
MISTAKES = 3.2  # that a field is ready to make in a race; some find no pressure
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


def is_racer(entry: Entry) -> bool:
    return isinstance(entry.built_in, tuple(RACERS.values()))


def paced(setup: RaceSetup, difficulty: Difficulty, cast: Mapping[str, str]) -> dict[str, Entry]:
    """The built-in racers, by name. `cast` is as `GameRace` takes it."""
    tester = _Tester(setup, GRIP_USES.get(difficulty))
    racers = {entry.name: entry for entry in setup.field if is_racer(entry)}
    return _in_character(setup, tester, racers, cast) if cast else _in_proportion(tester, racers)


def _in_proportion(tester: "_Tester", racers: dict[str, Entry]) -> dict[str, Entry]:
    """The quickest in each car laps like the amateur, and the others keep their distance to it."""
    bests, slowed = {name: tester.lap(entry, 1.0, 0.0) for name, entry in racers.items()}, {}
    for name, entry in racers.items():
        peers = (bests[other] or math.inf for other in racers if racers[other].car == entry.car)
        target = tester.amateur_lap(entry) * bests[name] / min(peers)
        slowed[name] = replace(entry, built_in=tester.driver_for(entry, target, 0.0)[0])
    return slowed


def _in_character(
    setup: RaceSetup, tester: "_Tester", racers: dict[str, Entry], cast: Mapping[str, str]
) -> dict[str, Entry]:
    """Each is a step slower than the next, however slow that one is."""
    rng = np.random.default_rng([setup.seed, MISTAKE_STREAM])
    is_unpressed = not (setup.options.contact or setup.flying_start)  # it sees no other car
    slowed, step, ahead = {}, FIELD_SPREAD ** (1 / max(1, len(cast) - 1)), 0.0
    for name in reversed([*cast]):
        entry, character = racers[name], character_of(cast[name])
        temper, leaning = TEMPERS[character.temper], LEANING * STRENGTHS[character.strength]
        target = max(tester.amateur_lap(entry), step * ahead)
        driver, lap = tester.driver_for(entry, target, leaning)
        driver, ahead = replace(driver, temper=temper), max(target, lap)
        if rng.random() < MISTAKES / len(cast) * (1 + RASHNESS * temper):
            errs_from = rng.uniform(*MISTAKE_PLACES)
            driver = replace(driver, errs_from=errs_from, errs_unpressed=is_unpressed)
        slowed[name] = replace(entry, built_in=driver)
    return slowed


class _Tester:
    """Flying laps alone, in the race's weather. One that is not finished counts as 0 s."""

    def __init__(self, setup: RaceSetup, grip_use: float | None) -> None:
        options = RaceOptions(laps=1, physics=setup.options.physics, weather=setup.options.weather)
        self._alone = partial(replace, setup, options=options, flying_start=True, is_practice=True)
        self._grip_use = grip_use and grip_use * setup.size**MODEL_POWER
        self._laps: dict[object, float] = {}

    def amateur_lap(self, entry: Entry) -> float:
        """0 on expert, which has no amateur."""
        amateur = replace(entry, kind="amateur", handicap=None)
        return self._time(amateur, Amateur(margin=1 - self._grip_use)) if self._grip_use else 0.0

    def lap(self, entry: Entry, slowness: float, leaning: float) -> float:
        assert entry.built_in
        return self._time(entry, held_back(entry.built_in, slowness, leaning))

    def driver_for(self, entry: Entry, target: float, leaning: float) -> tuple[BuiltIn, float]:
        """Held back to a lap time, as far as it can be; and the lap that it then drives."""

        def miss_with(slowing: float) -> float | None:
            lap = self.lap(entry, math.exp(slowing), leaning)
            return math.log(lap / target) if lap and target else None

        assert entry.built_in
        slowness = math.exp(find_slowing(miss_with, math.log(SLOWEST), TEST_LAPS, NEAR_ENOUGH))
        if slowness > 1 and (lap := self.lap(entry, slowness, leaning)):
            return held_back(entry.built_in, slowness, leaning), lap
        return entry.built_in, self.lap(entry, 1.0, 0.0)

    def _time(self, entry: Entry, driver: BuiltIn) -> float:
        key = entry.kind, entry.raced_car, driver.margin, driver.lift
        if key not in self._laps:
            timing = drive_alone(self._alone(field=(replace(entry, built_in=driver),)), driver)
            self._laps[key] = float(timing.last_lap) if timing else 0.0
        return self._laps[key]

"""How hard the built-in drivers try. They slow only themselves: their cars stay as they are.

A level is a lap time. Up to hard, it is that of an amateur, who keeps to the middle of the road and
uses a share of the grip. Before a race, test laps hold each rival back to that time. So a level
means the same on any track, in any car and in the rain, and nobody has to wait for the player.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from racesim.drivers.built_in.ace.driver import Ace
from racesim.drivers.built_in.base import BuiltIn
from racesim.drivers.built_in.catalog import RACERS
from racesim.drivers.built_in.holding_back import held_back
from racesim.drivers.built_in.memory import Memory
from racesim.drivers.built_in.skills import racer
from racesim.drivers.built_in.skills.lanes import Lines, plain_lines
from racesim.drivers.built_in.skills.pace import GripUse
from racesim.drivers.built_in.torcs import Torcs
from racesim.game.characters import STRENGTHS, TEMPERS, character_of
from racesim.game.levels import EASY, EXPERT, HARD, LOWEST, MEDIUM
from racesim.options import Physics, RaceOptions
from racesim.race.alone import drive_alone, find_slowing
from racesim.race.setup import Entry, RaceSetup
from racesim.sim.car import Car
from racesim.track.model import Track

GRIP_USES = {LOWEST: 0.2, EASY: 0.31, MEDIUM: 0.44, HARD: 0.8}  # the amateur's, by the level
SPANS = list(
    pairwise([*GRIP_USES, EXPERT])
)  # within one, each level takes the same share off a lap
MODEL_POWER = 0.04  # of a small race's size, times that share: there a reaction takes more road
LEANING = 0.2  # as `held_back` takes it, for a rival with a strength
TEST_LAPS, NEAR_ENOUGH = 6, 0.001  # the most for each rival, and the share by which it may miss
SLOWEST = 4.0  # times its best lap
MISTAKES = 2.4  # that a field is ready to make in a race; some find no pressure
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
    return type(entry.built_in) in RACERS.values()


def paced(
    watch: "Stopwatch", level: float, cast: Mapping[str, str], spread: Sequence[float]
) -> dict[str, Entry]:
    """The built-in racers, by name. `cast` is as `GameRace` takes it, and `spread` is theirs."""
    racers = {entry.name: entry for entry in watch.setup.field if is_racer(entry)}
    if cast:
        return _in_character(watch, level, racers, cast, spread)
    return _in_proportion(watch, level, racers) if level < EXPERT else {}


def _in_proportion(watch: "Stopwatch", level: float, racers: dict[str, Entry]) -> dict[str, Entry]:
    """The quickest in each car laps at the level, and the others keep their distance to it."""
    bests, slowed = {name: watch.lap(entry) for name, entry in racers.items()}, {}
    for name, entry in racers.items():
        peers = (bests[other] or math.inf for other in racers if racers[other].car == entry.car)
        target = watch.lap_at(level, entry) * bests[name] / min(peers)
        slowed[name] = replace(entry, built_in=watch.driver_for(entry, target, 0.0)[0])
    return slowed


def _in_character(
    watch: "Stopwatch",
    level: float,
    racers: dict[str, Entry],
    cast: Mapping[str, str],
    spread: Sequence[float],
) -> dict[str, Entry]:
    """Each is a step slower than the next, however slow that one is."""
    setup = watch.setup
    rng = np.random.default_rng([setup.seed, MISTAKE_STREAM])
    is_unpressed = not (setup.options.contact or setup.flying_start)  # it sees no other car
    steps = [later / earlier for earlier, later in pairwise([1.0, *spread])]
    slowed, ahead = {}, 0.0
    for name, step in zip(reversed([*cast]), steps, strict=True):
        entry, character = racers[name], character_of(cast[name])
        temper, leaning = TEMPERS[character.temper], LEANING * STRENGTHS[character.strength]
        target = max(watch.lap_at(level, entry) if level < EXPERT else 0.0, step * ahead)
        driver, lap = watch.driver_for(entry, target, leaning)
        driver, ahead = replace(driver, temper=temper), max(target, lap)
        if rng.random() < MISTAKES / len(cast) * (1 + RASHNESS * temper):
            errs_from = rng.uniform(*MISTAKE_PLACES)
            driver = replace(driver, errs_from=errs_from, errs_unpressed=is_unpressed)
        slowed[name] = replace(entry, built_in=driver)
    return slowed


class Stopwatch:
    """Flying laps alone, in a race's weather. One that is not finished counts as 0 s."""

    def __init__(self, setup: RaceSetup) -> None:
        options = RaceOptions(laps=1, physics=setup.options.physics, weather=setup.options.weather)
        self.setup = setup
        self._alone = partial(replace, setup, options=options, flying_start=True, is_practice=True)
        self._laps: dict[object, float] = {}

    def lap_at(self, level: float, entry: Entry) -> float:
        """The time that a level stands for, in that entry's car."""
        if level in GRIP_USES:
            use = GRIP_USES[int(level)] * self.setup.size**MODEL_POWER
            return self._time(replace(entry, kind="amateur", handicap=None), Amateur(1 - use))
        if level == EXPERT:
            return self._time(replace(entry, kind=Ace.name, handicap=None), Ace())
        low, high = next(span for span in SPANS if level < span[1])
        slow, quick = self.lap_at(low, entry), self.lap_at(high, entry)
        return slow and slow * min(1.0, quick / slow or 1.0) ** ((level - low) / (high - low))

    def level_of(self, lap: float, entry: Entry) -> float | None:
        """The other way round. It stops at the ends of the scale.

        There is none on a track that the test laps do not get round.
        """
        for low, high in SPANS:
            slow, quick = self.lap_at(low, entry), self.lap_at(high, entry)
            if lap >= slow > 0:
                return low
            if slow > lap > quick > 0:
                return low + (high - low) * math.log(slow / lap) / math.log(slow / quick)
        return EXPERT if lap <= self.lap_at(EXPERT, entry) else None

    def lap(self, entry: Entry, slowness: float = 1.0, leaning: float = 0.0) -> float:
        assert entry.built_in
        return self._time(entry, held_back(entry.built_in, slowness, leaning))

    def lap_as_it_is(self, entry: Entry) -> float:
        assert entry.built_in
        return self._time(entry, entry.built_in)

    def driver_for(self, entry: Entry, target: float, leaning: float) -> tuple[BuiltIn, float]:
        """Held back to a lap time, as far as it can be; and the lap that it then drives."""

        def miss_with(slowing: float) -> float | None:
            lap = self.lap(entry, math.exp(slowing), leaning)
            return math.log(lap / target) if lap and target else None

        assert entry.built_in
        slowness = math.exp(find_slowing(miss_with, math.log(SLOWEST), TEST_LAPS, NEAR_ENOUGH))
        if slowness > 1 and (lap := self.lap(entry, slowness, leaning)):
            return held_back(entry.built_in, slowness, leaning), lap
        return entry.built_in, self.lap(entry)

    def _time(self, entry: Entry, driver: BuiltIn) -> float:
        key = entry.kind, entry.raced_car, driver.margin, driver.lift
        if key not in self._laps:
            timing = drive_alone(self._alone(field=(replace(entry, built_in=driver),)), driver)
            self._laps[key] = float(timing.last_lap) if timing else 0.0
        return self._laps[key]

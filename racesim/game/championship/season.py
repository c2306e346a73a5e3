"""One season, and the races that it calls for."""

import math
import secrets
import statistics
from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from racesim.drivers.built_in.catalog import RACERS
from racesim.drivers.person import Person
from racesim.game.championship.calendar import MOST_RACES, Round
from racesim.game.championship.points import SeasonStanding, standings
from racesim.game.championship.roster import Competitor, make_roster
from racesim.game.championship.timed_runs import ranked, run_in_turn
from racesim.game.field import matched_grid
from racesim.game.form import Climb
from racesim.game.game_race import GameRace
from racesim.game.levels import EXPERT
from racesim.game.looks import Looks
from racesim.game.players import Profile
from racesim.options import Difficulty, Level, Physics
from racesim.race.race import Race
from racesim.race.results import Billing, Results
from racesim.rules.grid import MOST_CARS
from racesim.rules.result import CarResult
from racesim.sim.car import Car, load_car
from racesim.sim.fit import own_car, require_fit
from racesim.support.files import SHIPPED_CARS, anchored
from racesim.track.options import RANDOM_SEEDS


class Season(msgspec.Struct):
    seed: int
    difficulty: Difficulty
    car: str
    """Empty for each track's own."""
    physics: Physics
    has_qualifying: bool
    rounds: Annotated[list[Round], Meta(min_length=1, max_length=MOST_RACES)]
    roster: Annotated[list[Competitor], Meta(min_length=3, max_length=MOST_CARS)]
    races: list[Results] = []
    qualifying: dict[str, float | None] = {}
    """The laps that have been set for the next race, by name. `None` is one that did not count."""
    runs: list[CarResult] = []
    """The rivals', if the next round is timed."""
    level: Level | None = None
    """Of a cup's next race. Any other season that is matched goes by the players' form."""
    ease: Annotated[float, Meta(ge=0)] = 0.0
    """As a `Climb` has it."""

    def __post_init__(self) -> None:
        names = sorted({each.name for each in self.roster})
        fields = [sorted(car.name for car in race.cars) for race in self.races]
        if len(names) < len(self.roster) or any(field != names for field in fields):
            raise ValueError("its races are not between its drivers")
        if len(self.races) > len(self.rounds):
            raise ValueError("it has more races than rounds")

    @property
    def is_over(self) -> bool:
        return len(self.races) == len(self.rounds)

    @property
    def round(self) -> Round:
        """The next, or the last when the season is over."""
        return self.rounds[min(len(self.races), len(self.rounds) - 1)]

    @property
    def players(self) -> list[Competitor]:
        return [each for each in self.roster if each.is_player]

    @property
    def rivals(self) -> list[Competitor]:
        return [each for each in self.roster if not each.is_player]

    @property
    def standings(self) -> list[SeasonStanding]:
        return standings(self.roster, self.races)

    @property
    def grid(self) -> list[Competitor]:
        """By qualifying laps. Without those, at a fixed level, the leader starts last."""
        grid = self.roster
        if self.difficulty == "matched" and self.players and not self.has_qualifying:
            return matched_grid(self.rivals, self.players, self.round.where.build())
        if self.races:
            order = [each.name for each in reversed(self.standings)]
            grid = sorted(grid, key=lambda each: order.index(each.name))
        return sorted(grid, key=lambda each: self.qualifying.get(each.name) or math.inf)

    @property
    def raced_at(self) -> Difficulty:
        """If it is matched, the mean level of its races."""
        levels = [race.levels.rivals for race in self.races if race.levels]
        is_matched = self.difficulty == "matched" and levels
        return round(statistics.fmean(levels), 1) if is_matched else self.difficulty

    @property
    def levels_driven(self) -> list[float]:
        """By the players, in each race in which they completed a lap."""
        return [each for race in self.races if race.levels for each in race.levels.driven.values()]

    def load_car(self) -> Car:
        """That of the next round, or of the last."""
        return load_car(self.car or own_car(self.round.where.build()))

    def competitor(self, name: str) -> Competitor:
        return next(each for each in self.roster if each.name == name)

    def standing_of(self, competitor: Competitor) -> SeasonStanding:
        return next(each for each in self.standings if each.name == competitor.name)

    def sequel(self) -> "Season":
        """The same drivers and rules, with new tracks where those are generated."""
        rounds = [each.with_seed(secrets.randbelow(RANDOM_SEEDS)) for each in self.rounds]
        return replace(self, seed=rounds[0].seed, rounds=rounds, races=[], qualifying={})

    def awaits_laps_from(self, competitors: Sequence[Competitor]) -> bool:
        return self.has_qualifying and any(each.name not in self.qualifying for each in competitors)

    def next_race(self) -> Race:
        """If the round is timed, it is the player's own run."""
        field = self.players if self.round.is_timed else self.grid
        return self._race(field, laps=self.round.laps, tire_wear=self.round.tire_wear)

    def qualifying_run(self, competitors: Sequence[Competitor]) -> Race:
        """One flying lap. The rivals drive theirs unseen, and none gets in another's way."""
        is_seen = any(each.is_player for each in competitors)
        return self._race(competitors, laps=1, contact=is_seen, slipstream=False, flying_start=True)

    def qualify_rivals(self) -> None:
        """They set any times that the players are to beat."""
        if self.round.is_timed and not self.runs:
            unseen = self._race(self.rivals, laps=self.round.laps, contact=False)
            self.runs = ranked(run_in_turn(unseen))
        elif self.awaits_laps_from(self.rivals):
            self.add_laps(self.qualifying_run(self.rivals).run())

    def add_laps(self, results: Results) -> None:
        self.qualifying |= {car.name: car.best_lap_s for car in results.cars}

    def add_race(self, results: Results) -> None:
        if self.round.is_timed:
            self.qualify_rivals()
            results = replace(results, cars=ranked([*self.runs, *results.cars]))
        if self.level is not None and results.levels and results.levels.next is not None:
            self.level = results.levels.next
        self.races, self.qualifying, self.runs = [*self.races, results], {}, []

    def rename(self, old: str, new: str) -> None:
        """A driver, in the races so far too."""

        def named(driver: Any) -> Any:
            return replace(driver, name=new) if driver.name == old else driver

        self.roster = list(map(named, self.roster))
        self.races = [replace(race, cars=list(map(named, race.cars))) for race in self.races]

    def to_dict(self) -> dict[str, Any]:
        return msgspec.to_builtins({"standings": self.standings, "races": self.races})

    def _race(self, field: Sequence[Competitor], **rules: Any) -> Race:
        """On expert, the rivals are balanced among themselves. A player's car has no handicap."""
        drivers = [Person() if each.is_player else RACERS[each.driver]() for each in field]
        looks = Looks(self.round.theme, tuple(each.livery for each in field))
        return GameRace(
            self.round.where.build(),
            drivers,
            self.difficulty,
            {each.name: each.name for each in self.rivals if each in field},
            players=[each.name for each in self.players],
            climb=None if self.level is None else Climb(self.level, self.levels_driven, self.ease),
            names=[each.name for each in field],
            seed=self.round.seed,
            car=self.car or None,
            physics=self.physics,
            weather=self.round.weather,
            balance=self.difficulty in ("expert", EXPERT),
            billing=Billing(difficulty=self.difficulty, looks=looks),
            **rules,
        )


def new_season(
    seed: int,
    rounds: list[Round],
    profiles: Sequence[Profile],
    difficulty: Difficulty,
    car: str,
    physics: Physics,
    has_qualifying: bool,
) -> Season:
    """A track or a car that cannot be used is refused now, and not some races in."""
    for each in {(each.track, each.style): each for each in rounds}.values():
        track = each.where.build()
        require_fit(load_car(car or own_car(track)), track)
    roster = make_roster(seed, profiles)
    car = car and anchored(car, SHIPPED_CARS)
    return Season(seed, difficulty, car, physics, has_qualifying, rounds, roster)

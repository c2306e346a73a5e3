"""What a player asked for, by name: enough to start a race, and to start it afresh."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from typing import Literal

from racesim.drivers.aids import Aids
from racesim.drivers.catalog import DEFAULT_FIELD, RACERS
from racesim.drivers.field import make_field
from racesim.drivers.person import Person
from racesim.drivers.scr import Link
from racesim.race.race import Race
from racesim.race.setup import RaceKeywords
from racesim.rules.grid import MOST_CARS
from racesim.support.errors import require_within
from racesim.track.options import TrackOptions

Role = Literal["watch", "race", "time trial"]
Difficulty = Literal["easy", "medium", "hard", "expert"]

# The share of the grip that the built-in drivers leave unused. Their cars are the same as yours.
MARGINS: dict[Difficulty, float] = {"easy": 0.68, "medium": 0.42, "hard": 0.18, "expert": 0.0}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RaceRequest:
    where: TrackOptions
    rules: RaceKeywords = field(default_factory=dict)
    drivers: Sequence[str] = DEFAULT_FIELD
    is_default_field: bool = False
    """Then it is balanced, unless the rules say otherwise or a person drives."""
    role: Role = "watch"
    """The person's."""
    difficulty: Difficulty = "expert"
    tuning: Mapping[str, float] = field(default_factory=dict)
    """Further margins, by driver."""
    link: Link = Link()
    forgiving: bool = False
    """Whether a driver that fails to load only retires. If not, it is refused."""

    def prepare(self, aids: Aids = Aids()) -> Race:
        track = self.where.build()
        if self.where.track is None:
            log.warning("Seed %d", self.where.seed)
        share = 1 - MARGINS[self.difficulty]
        margins = {name: 1 - share * (1 - self.tuning.get(name, 0.0)) for name in RACERS}
        bots = [] if self.role == "time trial" else list(self.drivers)
        people = [] if self.role == "watch" else [Person(aids)]
        drivers = [*make_field(bots, self.link, margins, self.forgiving), *people]
        rules = {"balance": self.is_default_field and not people, **self.rules}
        race = Race(track, drivers, seed=self.where.seed or 0, **rules)
        race.options["drivers"] = bots + [person.name for person in people]
        race.options["difficulty"] = self.difficulty
        if any(self.tuning.values()):
            race.options["tuning"] = dict(self.tuning)
        return race

    @property
    def guest(self) -> int | None:
        """The place on the grid of the first driver that someone has brought to watch."""
        brought = (place for place, name in enumerate(self.drivers) if name.lower() not in RACERS)
        return next(brought, None) if self.role == "watch" else None

    def again(self) -> "RaceRequest":
        """A slip in a bot that is being edited should not close the window."""
        return replace(self, forgiving=True)

    def elsewhere(self) -> "RaceRequest":
        return replace(self.again(), where=self.where.another())

    def joined(self, difficulty: Difficulty) -> "RaceRequest":
        drivers = self.drivers[: MOST_CARS - 1]
        return replace(self.again(), role="race", difficulty=difficulty, drivers=drivers)


def line_up(drivers: Sequence[str] | None, cars: int | None, role: Role) -> list[str]:
    """The bots in a race of so many cars. The default field keeps its quicker ones at the back."""
    if cars is None:
        return list(drivers or DEFAULT_FIELD)
    require_within("the number of cars", cars, (1, MOST_CARS))
    bots = cars - (role != "watch")
    if drivers:
        return list(islice(cycle(drivers), bots))
    return sorted(islice(cycle(reversed(RACERS)), bots), key=list(RACERS).index)

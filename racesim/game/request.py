"""What a player asked for, by name: enough to start a race, and to start it afresh."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from typing import Any, Literal

from racesim.drivers.built_in.catalog import DEFAULT_FIELD, RACERS
from racesim.drivers.field import make_field, name_of
from racesim.drivers.outside.scr.port import Link
from racesim.drivers.person import Person
from racesim.game.championship.roster import make_roster
from racesim.game.field import matched_grid
from racesim.game.game_race import GameRace
from racesim.game.ghosts import Ghost, together
from racesim.game.looks import Looks, hand_out_liveries
from racesim.game.players import Profile, SecondProfile, player_names
from racesim.game.rolling_start import RollingStart
from racesim.game.venue import Venue
from racesim.options import Difficulty, RaceOptions
from racesim.race.race import Race
from racesim.race.results import Billing
from racesim.race.setup import make_car, numbered
from racesim.rules.grid import MOST_CARS
from racesim.sim.fit import own_car
from racesim.sim.weather import forecast
from racesim.support.errors import require_within
from racesim.support.text import tidy_name
from racesim.track.model import Track
from racesim.track.options import TrackOptions
from racesim.track.styles import STYLES, StyleName
from racesim.track.themes import ThemeName

Role = Literal["watch", "race", "time trial"]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RaceRequest:
    where: TrackOptions
    options: RaceOptions = field(default_factory=RaceOptions)
    drivers: Sequence[str] = DEFAULT_FIELD
    is_default_field: bool = False
    """Then it is balanced, unless the options say otherwise or a person drives."""
    has_named_drivers: bool = False
    """If not, the rivals have call signs; and where a person drives, characters too."""
    role: Role = "watch"
    """What the people at the window do."""
    players: int = 1
    theme: ThemeName | None = None
    difficulty: Difficulty = "expert"
    tuning: Mapping[str, float] = field(default_factory=dict)
    """Further margins, by driver."""
    link: Link = Link()
    forgiving: bool = False
    """Whether a driver that fails to load only retires. If not, it is refused."""
    venue: Venue | None = None
    """It takes the place of `where`, and of the car in the options."""
    ghosts: tuple[Ghost, ...] = ()

    def prepare(
        self, profiles: Sequence[Profile] = (Profile(), SecondProfile()), own: Track | None = None
    ) -> Race:
        """Make the race: on the `own` track if one is given, or else on that of `where`."""
        track = own or (self.venue.track if self.venue else self.where.build())
        if self.where.track is None and not (own or self.venue):
            log.warning("Seed %d", self.where.seed)
        bots = [] if self.role == "time trial" else list(self.drivers)
        drivers = make_field(bots, self.link, self.forgiving)
        names = numbered([tidy_name(name_of(driver)) for driver in drivers])
        looks, people = self._looks(bots, profiles), profiles[: self.people]
        cast = dict(zip(names, looks.call_signs, strict=False)) if people else {}
        tuning = dict(self.tuning) if any(self.tuning.values()) else None
        keywords: dict[str, Any] = self.options.keywords | (
            {"car": self.venue.car} if self.venue else {}
        )
        if self.options.balance is None:
            keywords["balance"] = self.is_default_field and not people
        persons = [Person() for _ in people]
        if self.role == "time trial":
            rolling = self._rolling_start(track)
            persons[0].autopilot = rolling.drive
            keywords["starts"] = [rolling.start]
            keywords["slipstream"] = False  # or a tow from traffic could set a record
        players = player_names(people, names)
        cars = list(zip(drivers, names, bots, strict=True))
        cars += [(each, name, Person.name) for each, name in zip(persons, players, strict=True)]
        if cast and self.difficulty == "matched":
            grid = matched_grid(range(len(bots)), range(len(bots), len(cars)), track)
            cars, looks = [cars[each] for each in grid], looks.in_order(grid)
        field, names, kinds = map(list, zip(*cars, strict=True))
        return GameRace(
            track,
            field,
            self.difficulty,
            cast,
            self.tuning,
            players=players,
            seed=self.where.seed or 0,
            names=names,
            flying_start=self.role == "time trial",
            billing=Billing(kinds, self.difficulty, tuning, looks),
            **keywords,
        )

    def _rolling_start(self, track: Track) -> RollingStart:
        options = self.options
        car = self.venue.car if self.venue else make_car((options.car or [own_car(track)])[0])
        wetness = forecast(options.weather, self.where.seed or 0).item(0)
        return RollingStart(Venue(track, car, options.physics), wetness)

    def _looks(self, bots: list[str], profiles: Sequence[Profile]) -> Looks:
        """Rivals leave the players' colors free, and so keep their own when a player joins."""
        cars = len(bots) + self.people
        if bots and not self.has_named_drivers and set(bots) <= RACERS.keys():
            roster = make_roster(self.where.seed or 0, profiles, bots)[:cars]
            call_signs = tuple(each.name for each in roster[: len(bots)])
            return Looks(self.theme, tuple(each.livery for each in roster), call_signs)
        wishes = dict(enumerate((each.color for each in profiles[: self.people]), start=len(bots)))
        return Looks(self.theme, hand_out_liveries(cars, wishes) if wishes else ())

    @property
    def people(self) -> int:
        return count_people(self.role, self.players)

    @property
    def guest(self) -> int | None:
        """The place on the grid of the first driver that someone has brought to watch."""
        brought = (place for place, name in enumerate(self.drivers) if name.lower() not in RACERS)
        return next(brought, None) if self.role == "watch" else None

    def again(self) -> "RaceRequest":
        """A slip in a bot that is being edited should not close the window."""
        return replace(self, forgiving=True)

    def anew(self) -> "RaceRequest":
        """The same, less all that ties it to its track."""
        return replace(self.again(), venue=None, ghosts=())

    def at(self, venue: Venue, **more: Any) -> "RaceRequest":
        return replace(
            self, venue=venue, options=self.options.changed(physics=venue.physics), **more
        )

    def with_ghosts(self, ghosts: Sequence[Ghost]) -> "RaceRequest":
        """A time trial against them, and against those that it has already on the same track."""
        kept = [each for each in self.ghosts if each.venue.key == ghosts[0].venue.key]
        return trial_against([*kept, *ghosts])

    def elsewhere(self, style: StyleName, last: Track) -> "RaceRequest":
        """On a new track. One of another kind than the `last` brings its own car and looks."""
        request = replace(self.anew(), where=self.where.another(style))
        if STYLES[style].car == own_car(last):
            return request
        return replace(request, options=self.options.changed(car=None), theme=None)

    def joined(self, difficulty: Difficulty) -> "RaceRequest":
        drivers = self.drivers[: MOST_CARS - self.players]
        return replace(self.again(), role="race", difficulty=difficulty, drivers=drivers)


def trial_at(venue: Venue, **more: Any) -> RaceRequest:
    request = RaceRequest(TrackOptions(seed=0), is_default_field=True, role="time trial")
    return request.at(venue, **more)


def trial_against(ghosts: Sequence[Ghost]) -> RaceRequest:
    return trial_at(ghosts[0].venue, ghosts=together(ghosts))


def count_people(role: Role, players: int) -> int:
    return {"watch": 0, "time trial": 1, "race": players}[role]


def fill_field(drivers: Sequence[str] | None, cars: int | None, people: int) -> list[str]:
    """The bots in a race of so many cars. The default field keeps its quicker ones at the back."""
    if cars is None:
        return list(drivers or DEFAULT_FIELD)
    require_within("the number of cars", cars, (max(1, people), MOST_CARS))
    bots = cars - people
    if drivers:
        return list(islice(cycle(drivers), bots))
    return sorted(islice(cycle(reversed(RACERS)), bots), key=list(RACERS).index)

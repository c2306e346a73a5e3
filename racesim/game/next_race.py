"""The next race or season, while the menu is setting it up."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from racesim.drivers.built_in.catalog import DEFAULT_FIELD, RACERS
from racesim.game.championship.calendar import make_calendar
from racesim.game.championship.season import Season, new_season
from racesim.game.players import Profile
from racesim.game.request import RaceRequest, Role, count_people, fill_field
from racesim.game.settings import Choices
from racesim.options import RaceOptions
from racesim.race.race import Race
from racesim.sim.car import load_car
from racesim.sim.fit import fits, own_car
from racesim.support.errors import InputError
from racesim.support.files import SHIPPED_TRACKS, is_file, shipped_files
from racesim.support.home import newest_first
from racesim.track.formats.loading import OWN_TRACKS, load_track
from racesim.track.options import RANDOM_SEEDS, TrackOptions
from racesim.track.styles import CIRCUIT, STYLES, StyleName

OWN_FIELD = "as now"  # in place of a kind of rival: the drivers that the last race was given
GENERATED, EVERY_STYLE, SHIPPED, OWN = CALENDARS = (
    "generated", "every style", "shipped tracks", "your tracks"
)  # fmt: skip


class NextRace:
    """It starts from the last race, and changes the `choices` that are kept in the settings."""

    def __init__(self, choices: Choices, last: RaceRequest) -> None:
        self.choices, self._last = choices, last
        choices.seed = (choices.seed if last.venue else last.where.seed) or 0
        if not last.venue:
            choices.move_to(last.where)
        self.length = last.where.length or STYLES[choices.style].length
        self.calendar, self.season_seed = GENERATED, secrets.randbelow(RANDOM_SEEDS)
        self.season_players = choices.players
        is_plain = last.is_default_field or any({*last.drivers} <= {name} for name in RACERS)
        self.has_own_field = self._keeps_field = not is_plain

    def take_after(self, race: Race) -> None:
        """Copy a race's setup into the choices, unless it is the default race."""
        last, choices = self._last, self.choices
        is_usual_field = last.is_default_field and tuple(last.drivers) == DEFAULT_FIELD
        is_plain = last.options == RaceOptions() and not last.theme
        if last.venue:
            return
        if is_usual_field and last.role == "watch" and is_plain:
            choices.car = choices.car if race.car.name == CIRCUIT.car else ""
            return
        choices.take(last.options)
        choices.theme = last.theme or ""
        if last.role == "race":
            choices.difficulty, choices.players = last.difficulty, last.players
        if last.role != "time trial":
            choices.cars = len(race.views)
        if last.drivers and not self.has_own_field:
            self.rivals = "mixed" if last.is_default_field else last.drivers[0]

    @property
    def rivals(self) -> str:
        return OWN_FIELD if self._keeps_field else self.choices.drivers

    @rivals.setter
    def rivals(self, kind: str) -> None:
        self._keeps_field = kind == OWN_FIELD
        if not self._keeps_field:
            self.choices.drivers = kind

    @property
    def style(self) -> StyleName:
        return self.choices.style

    @style.setter
    def style(self, style: StyleName) -> None:
        self.choices.style, self.length = style, STYLES[style].length
        self.choices.car = self.choices.theme = ""

    @property
    def track(self) -> str:
        return self.choices.track

    @track.setter
    def track(self, track: str) -> None:
        """One of another kind brings its own car."""
        before, self.choices.track = self.own_car, track
        self.choices.car = self.choices.car if self.own_car == before else ""

    @property
    def own_car(self) -> str:
        with suppress(InputError):  # starting the race says what is wrong
            if self.track:
                return own_car(self.where.build())
        return STYLES[self.style].car

    @property
    def where(self) -> TrackOptions:
        where = self._last.where.moved(self.track, self.choices.seed or 0, self.style)
        return where if where.track else replace(where, length=self.length)

    def request(self, role: Role) -> RaceRequest:
        choices = self.choices
        field = self._last.drivers if self._keeps_field else choices.field
        people = count_people(role, choices.players)
        return replace(
            self._last.anew(),
            where=self.where,
            options=choices.options,
            drivers=fill_field(field, max(people, choices.cars), people),
            is_default_field=field is None,
            has_named_drivers=self._keeps_field and self._last.has_named_drivers,
            role=role,
            players=choices.players,
            theme=choices.theme or None,
            difficulty=choices.difficulty if role == "race" else "expert",
        )

    def season(self, profiles: Sequence[Profile]) -> Season:
        choices, seed, people = self.choices, self.season_seed, profiles[: self.season_players]
        shipped = list(shipped_files(SHIPPED_TRACKS))
        own = [str(path) for path in newest_first(OWN_TRACKS, ".json")]
        if is_file(choices.track) and choices.track not in own:
            own.append(choices.track)
        if choices.car and self.calendar == SHIPPED:
            shipped = [each for each in shipped if fits(load_car(choices.car), load_track(each))]
        if self.calendar == OWN and not own:
            raise InputError("You have no tracks of your own yet: make one in the track editor")
        tracks = {SHIPPED: shipped, OWN: own}.get(self.calendar, [])
        styles = [*STYLES] if self.calendar == EVERY_STYLE else [self.style]
        rounds = make_calendar(seed, choices.races, tracks, styles=styles)
        car = "" if self.calendar == EVERY_STYLE else choices.car
        difficulty = choices.difficulty if people else "expert"
        rules = car, choices.physics, choices.qualifying
        return new_season(seed, rounds, people, difficulty, *rules)

"""The settings file. `assets/settings.toml` is how it begins, and explains each key."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from racesim.drivers.aids import Aids
from racesim.drivers.built_in.brains.brain import Kind
from racesim.drivers.built_in.catalog import DEFAULT_FIELD, RACERS
from racesim.game.championship.calendar import DEFAULT_RACES, MOST_RACES
from racesim.game.levels import EASY, level_of
from racesim.game.players import MOST_PLAYERS, Profile, SecondProfile
from racesim.game.request import Role
from racesim.options import FUEL, TANKS, Difficulty, RaceOptions
from racesim.rules.grid import MOST_CARS
from racesim.support.files import naming_file
from racesim.support.validation import checked, read_toml
from racesim.track.options import TrackOptions
from racesim.track.styles import CIRCUIT, STYLES, Hull, Seed, StyleName
from racesim.track.themes import ThemeName

Margin = Annotated[float, Meta(ge=0, le=0.8)]
GameMode = Literal["championship", Role, "train"]
Rivals: Any = Literal[("mixed", *RACERS)]
Tuning: Any = msgspec.defstruct("Tuning", [(name, Margin, 0.0) for name in RACERS])


class Player(Struct):
    sound: bool = True
    volume: Annotated[float, Meta(ge=0, le=1)] = 0.6
    fullscreen: bool = False
    racing_line: bool = True
    steering_aid: bool = True
    braking_aid: bool | Literal["always"] = True
    """`True` is for races at a fixed level, up to easy."""
    stability_aid: bool = True
    shake: bool = True

    def aids(self, difficulty: Difficulty | None) -> Aids:
        is_easy = (
            difficulty is not None and difficulty != "matched" and level_of(difficulty) <= EASY
        )
        brakes = self.braking_aid == "always" or (self.braking_aid and is_easy)
        return Aids(self.steering_aid, bool(brakes), self.stability_aid)


class Choices(RaceOptions, frozen=False):  # type: ignore[misc]
    """The options of a race as a file or the menu holds them, and what else the menu asks."""

    car: str = ""  # type: ignore[assignment]
    fuel: Annotated[Annotated[float, Meta(ge=0, le=TANKS[1])], FUEL] = 0
    mode: GameMode = "championship"
    track: str = ""
    style: StyleName = "circuit"
    seed: Seed | None = None
    cars: Annotated[int, Meta(ge=1, le=MOST_CARS)] = len(DEFAULT_FIELD)
    drivers: Rivals = "mixed"
    difficulty: Difficulty = "matched"
    players: Annotated[int, Meta(ge=1, le=MOST_PLAYERS)] = 1
    theme: Literal["", ThemeName] = ""
    races: Annotated[int, Meta(ge=1, le=MOST_RACES)] = DEFAULT_RACES
    qualifying: bool = False
    brain: Kind = "neural"

    @property
    def field(self) -> list[str] | None:
        return None if self.drivers == "mixed" else [self.drivers]

    @property
    def options(self) -> RaceOptions:
        return RaceOptions().changed(
            **self.keywords | {"car": [self.car] if self.car else None, "fuel": self.fuel or None}
        )

    def move_to(self, where: TrackOptions) -> None:
        """A car that is only the last style's own stays behind. Older files all name gt."""
        place = where.track or "", where.style or "circuit"
        if place != (self.track, self.style) and self.car == STYLES[self.style].car:
            self.car = ""
        self.track, self.style = place

    def take(self, options: RaceOptions) -> None:
        own = {"car": (options.car or [""])[0], "fuel": options.fuel or 0, "balance": self.balance}
        for name, value in (options.keywords | own).items():
            setattr(self, name, value)


class Generator(Struct):
    """For circuits."""

    length: Annotated[float, Meta(ge=CIRCUIT.lengths[0], le=CIRCUIT.lengths[1])] = CIRCUIT.length
    width: Annotated[float, Meta(ge=CIRCUIT.widths[0], le=CIRCUIT.widths[1])] = CIRCUIT.width
    hull: Hull = "concave"


class Logging(Struct):
    level: Literal["error", "warning", "info"] = "warning"
    file: str = ""


class Settings(Struct):
    player: Player = field(default_factory=Player)
    first_player: Profile = field(default_factory=Profile)
    second_player: SecondProfile = field(default_factory=SecondProfile)
    race: Choices = field(default_factory=Choices)
    drivers: Tuning = field(default_factory=Tuning)
    generator: Generator = field(default_factory=Generator)
    logging: Logging = field(default_factory=Logging)

    def where(self, flags: TrackOptions) -> TrackOptions:
        """Flags that ask for a generated track override a track named here."""
        generates = (flags.seed, flags.style, flags.length, flags.hull) != (None,) * 4
        track = flags.track or (None if generates else self.race.track or None)
        style = flags.style or self.race.style
        shape = msgspec.structs.asdict(self.generator) if style == "circuit" else {"style": style}
        shape = {} if track else shape
        return replace(TrackOptions(seed=self.race.seed, track=track, **shape), **flags.given())


def load_settings(path: Path) -> Settings:
    with naming_file(path):
        return checked(read_toml(path), Settings)

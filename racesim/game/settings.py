"""The settings file. `assets/settings.toml` is how it begins, and explains each key."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import tomlkit
from msgspec import Meta, Struct, field

from racesim.drivers.aids import Aids
from racesim.drivers.brains.brain import Kind
from racesim.drivers.catalog import DEFAULT_FIELD
from racesim.game.home import settings_path
from racesim.game.request import Difficulty, RaceRequest, Role, line_up
from racesim.race.setup import LAPS, TIRE_WEARS
from racesim.rules.grid import MOST_CARS, MOST_TRAFFIC
from racesim.sim.car import DEFAULT_CAR
from racesim.sim.state import Physics
from racesim.sim.weather import Weather
from racesim.support.errors import InputError
from racesim.support.files import bundled, is_file, make_folder, naming_file, read_text, write_file
from racesim.support.validation import checked, read_toml, spelling
from racesim.track.generate.pipeline import DEFAULT_LENGTH, Hull, Length, Seed, Width
from racesim.track.options import TrackOptions
from racesim.track.shape import DEFAULT_WIDTH

Margin = Annotated[float, Meta(ge=0, le=0.8)]
Rivals = Literal["mixed", "sensor", "ars", "torcs", "neural", "ace"]

# The fields of `Choices` that are keywords of `Race`
RACE_KEYWORDS = ("laps", "physics", "car", "contact", "traffic", "weather", "tire_wear", "stewards")

log = logging.getLogger(__name__)


class Player(Struct):
    sound: bool = True
    volume: Annotated[float, Meta(ge=0, le=1)] = 0.6
    fullscreen: bool = False
    racing_line: bool = True
    steering_aid: bool = True
    braking_aid: bool = True
    stability_aid: bool = True

    @property
    def aids(self) -> Aids:
        return Aids(self.steering_aid, self.braking_aid, self.stability_aid)


class Choices(Struct):
    mode: Literal[Role, "train"] = "race"
    track: str = ""
    seed: Seed | None = None
    laps: Annotated[int, Meta(ge=LAPS[0], le=LAPS[1])] = 3
    cars: Annotated[int, Meta(ge=1, le=MOST_CARS)] = len(DEFAULT_FIELD)
    drivers: Rivals = "mixed"
    difficulty: Difficulty = "easy"
    car: str = DEFAULT_CAR
    physics: Physics = "kinematic"
    contact: bool = True
    traffic: Annotated[int, Meta(ge=0, le=MOST_TRAFFIC)] = 0
    weather: Weather = "dry"
    tire_wear: Annotated[float, Meta(ge=TIRE_WEARS[0], le=TIRE_WEARS[1])] = 0
    stewards: bool = True
    brain: Kind = "neural"

    @property
    def field(self) -> list[str] | None:
        return None if self.drivers == "mixed" else [self.drivers]

    def rules(self) -> dict[str, Any]:
        """Those that are keywords of `Race`."""
        return {name: getattr(self, name) for name in RACE_KEYWORDS}

    def request(self, role: Role, where: TrackOptions, last: RaceRequest) -> RaceRequest:
        """The rules are the menu's alone. The drivers' tuning and the SCR link stay the same."""
        return replace(
            last.again(),
            where=where,
            rules=self.rules(),
            drivers=line_up(self.field, self.cars, role),
            is_default_field=self.field is None,
            role=role,
            difficulty=self.difficulty if role == "race" else "expert",
        )


class Tuning(Struct):
    sensor: Margin = 0.0
    ars: Margin = 0.0
    torcs: Margin = 0.0
    neural: Margin = 0.0
    ace: Margin = 0.0


class Generator(Struct):
    length: Length = DEFAULT_LENGTH
    width: Width = DEFAULT_WIDTH
    hull: Hull = "concave"


class Logging(Struct):
    level: Literal["error", "warning", "info"] = "warning"
    file: str = ""


class Settings(Struct):
    player: Player = field(default_factory=Player)
    race: Choices = field(default_factory=Choices)
    drivers: Tuning = field(default_factory=Tuning)
    generator: Generator = field(default_factory=Generator)
    logging: Logging = field(default_factory=Logging)

    def where(self, flags: TrackOptions) -> TrackOptions:
        """Flags that ask for a generated track override a track named here."""
        generates = (flags.seed, flags.length, flags.hull) != (None, None, None)
        track = flags.track or (None if generates else self.race.track or None)
        shape = {} if track else msgspec.structs.asdict(self.generator)
        return replace(TrackOptions(seed=self.race.seed, track=track, **shape), **flags.given())


def load_settings(path: Path) -> Settings:
    with naming_file(path):
        return checked(read_toml(path), Settings)


class Preferences:
    """The part of the settings that the window uses and changes."""

    def __init__(self, passed: Settings | None = None) -> None:
        """A file that was `passed`, or that has a fault, is never written to."""
        self._path: Path | None = None
        settings = passed or Settings()
        try:
            if not passed:
                path = settings_path()
                settings, self._path = load_settings(path) if is_file(path) else settings, path
        except InputError as error:
            log.warning("%s. The defaults are used until that is mended.", error)
        self.player, self.choices = settings.player, settings.race
        self._saved = self._tables()
        self.save()

    def save(self) -> None:
        """Only what has changed, so that comments stay, and edits made in the meantime."""
        if self._path is None or (self._tables() == self._saved and is_file(self._path)):
            return
        try:
            with naming_file(self._path):
                self._write(self._path)
        except (InputError, tomlkit.exceptions.TOMLKitError) as error:
            log.warning("The settings were not saved: %s", error)
        self._saved = self._tables()

    def _tables(self) -> dict[str, dict[str, object]]:
        return msgspec.to_builtins({"player": self.player, "race": self.choices})

    def _write(self, path: Path) -> None:
        source = path if is_file(path) else bundled("assets") / "settings.toml"
        document = tomlkit.parse(read_text(source))
        for name, values in self._tables().items():
            table = document.setdefault(_as_typed(name, list(document)), tomlkit.table())
            for key, value in values.items():
                if value != self._saved[name][key] and value is not None:
                    table[_as_typed(key, list(table))] = value
        make_folder(path.parent)
        write_file(path, tomlkit.dumps(document).encode())


def _as_typed(name: str, typed: list[str]) -> str:
    return next((each for each in typed if spelling(each) == name), name)

"""What the site has of one round: its replays, and all that is known of each of its tracks."""

import logging
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from racesim.options import RaceOptions
from racesim.race.replay.playback import open_replay
from racesim.race.replay.publishing import copy_replay
from racesim.race.results import Results
from racesim.report.league.aliases import Aliases
from racesim.report.race import add_race_page
from racesim.sim.car import is_shipped
from racesim.support.errors import InputError
from racesim.support.files import SHIPPED_TRACKS, is_file, shipped_files
from racesim.support.text import as_command
from racesim.support.version import __version__
from racesim.support.writing import make_folder, write_file
from racesim.tournament import folder as round_files
from racesim.tournament.league import SITE, LeagueRace, LeagueRound, round_folder
from racesim.tournament.scores import Qualifying
from racesim.track.options import TrackOptions

INDEX, STAMP = "index.html", "published-as.txt"
OWN_BOT, OWN_TRACK = "my_bot.py", "track.json"
RULES = (*RaceOptions.__struct_fields__, *vars(TrackOptions()))  # the flags that shape a race
SCORING = ("solo", "timeout", "budget")  # and those that only a tournament takes

log = logging.getLogger(__name__)


class Homework(NamedTuple):
    """How a student gets the same track and rules."""

    watch: str
    qualify: str
    downloads: list[str]


class PublicTrack(NamedTuple):
    """Whatever is lost from the round's folder is left out."""

    race: LeagueRace
    qualifying: Qualifying | None
    heats: dict[str, Results]
    homework: Homework | None


class RoundSite:
    def __init__(self, league: Path, number: int, aliases: Aliases) -> None:
        self.number, self._aliases = number, aliases
        self._source = round_folder(league, number)
        self.folder = round_folder(league / SITE, number)

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def open(self) -> None:
        """Replays stay from one round to the next, unless they would now have other names."""
        self._names = {name: name for name in self._aliases.names.values()}
        stamp = "\n".join([__version__, *self._names]).encode(errors="replace")
        if not is_file(self.folder / STAMP) or (self.folder / STAMP).read_bytes() != stamp:
            self.clear()
        make_folder(self.folder)
        write_file(self.folder / STAMP, stamp)

    def add_replay(self, name: str) -> None:
        """To download, and as a page that plays it."""
        replay, copy = round_files.replay_file(self._source, name), self.folder / f"{name}.replay"
        try:
            if is_file(replay) and not is_file(copy):
                copy_replay(replay, copy, self._aliases.results)
            add_race_page(self.folder, name, self.folder, self._names, f"../../{INDEX}")
        except InputError as error:  # or one damaged replay would fail every later round
            log.warning("A race has no page: %s", error)

    def add_replays(self) -> None:
        for replay in sorted(self._source.rglob("*.replay")):
            self.add_replay(replay.stem)

    def tracks(self, public_round: LeagueRound) -> list[PublicTrack]:
        flags, qualifyings = None, {}
        with suppress(InputError):
            flags = round_files.load_progress(self._source).flags
            qualifyings = round_files.load_qualifyings(self._source, len(public_round.races))
        tracks = []
        for index, race in enumerate(public_round.races):
            heats = self._heats(sorted({drive.heat for drive in race.drives}))
            qualifying = (
                self._aliases.qualifying(qualifyings[index]) if index in qualifyings else None
            )
            homework = (
                self._homework(flags | {"seed": race.seed}, heats) if flags and heats else None
            )
            tracks.append(PublicTrack(race, qualifying, heats, homework))
        return tracks

    def _heats(self, names: list[str]) -> dict[str, Results]:
        heats = {}
        for name in names:
            with suppress(InputError):
                if results := round_files.load_heat(self._source, name):
                    heats[name] = self._aliases.results(results)
        return heats

    def _homework(self, flags: dict[str, Any], heats: dict[str, Results]) -> Homework:
        """A teacher's own track or car is put on the site, as it was raced."""
        (heat, results), *_ = heats.items()
        rules = {name: flags[name] for name in RULES if name in flags}
        downloads = []
        if "track" in rules and rules["track"].lower() not in shipped_files(SHIPPED_TRACKS):
            with suppress(InputError), open_replay(self._source / f"{heat}.replay") as playback:
                playback.track.save(self.folder / OWN_TRACK, overwrite=True)
                downloads.append(OWN_TRACK)
            applied = ("scale", "width", "reverse")
            rules = {name: each for name, each in rules.items() if name not in applied}
            rules["track"] = OWN_TRACK
        if not all(map(is_shipped, rules.get("car", []))):
            figures = results.options["car_figures"]
            cars = figures if isinstance(figures, list) else [figures]
            rules["car"] = [f"car-{number}.toml" for number in range(1, len(cars) + 1)]
            for name, car in zip(rules["car"], cars, strict=True):
                given = {key: each for key, each in car.items() if each is not None}
                write_file(self.folder / name, tomlkit.dumps(given).encode())
            downloads += rules["car"]
        scoring = {name: flags[name] for name in SCORING if name in flags}
        scoring |= {"races": 1, "trust": True, "out": "again", "overwrite": True}
        return Homework(
            as_command("racesim", rules | {"drivers": OWN_BOT}),
            as_command("racesim tournament", rules | scoring | {"drivers": OWN_BOT}),
            downloads,
        )

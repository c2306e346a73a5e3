"""A league's folder, and the rounds that it has raced."""

import datetime
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from racesim.rules.result import Status
from racesim.support.documents import load_document, save_document
from racesim.support.errors import InputError
from racesim.support.files import is_file
from racesim.tournament import folder as round_files
from racesim.tournament.heats import heat_name
from racesim.tournament.scores import Qualifying

FORMAT, VERSION = "racesim-league", 2
RECORD, BOTS, ROUNDS, SITE = "league.json", "bots", "rounds", "site"
YARDSTICKS = ("sensor", "torcs", "ace")
BUILT_IN = "built in"  # in place of a digest

log = logging.getLogger(__name__)


class Drive(msgspec.Struct, frozen=True):
    """One entrant's part on a track."""

    name: str
    heat: Annotated[str, Meta(pattern=r"^race-\d+$")]
    points: Annotated[int, Meta(ge=0)]
    """Its score, if the round has qualifying."""
    status: Status
    best_lap_s: float | None
    error: str | None


class LeagueRace(msgspec.Struct, frozen=True):
    seed: int
    drives: list[Drive]
    """The best first."""


class LeagueRound(msgspec.Struct, frozen=True):
    date: str
    digests: dict[str, str]
    """Of each entrant's files, by its name."""
    races: Annotated[list[LeagueRace], Meta(min_length=1)]
    unconfined: str = ""
    has_qualifying: bool = False
    """Those of version 1 have none."""
    void: bool = False

    def __post_init__(self) -> None:
        for race in self.races:
            names = [drive.name for drive in race.drives]
            if sorted(names) != sorted(self.digests):
                odd = " and ".join(map(repr, sorted(self.digests.keys() ^ set(names))))
                raise ValueError(
                    f"a round does not have the same names throughout ({odd or 'one is twice'}). "
                    "Undo that edit; roster.csv can give a student another name on the site"
                )


class League(msgspec.Struct):
    """Only whole rounds are in it. The ratings follow from them."""

    rounds: list[LeagueRound] = []

    @property
    def entrants(self) -> set[str]:
        """Of any round, but for the yardsticks."""
        digests = (each for league_round in self.rounds for each in league_round.digests.items())
        return {name for name, digest in digests if digest != BUILT_IN}


def load_league(folder: Path) -> League:
    """With any whole rounds that the record lacks, as when an older one has been put back."""
    league = League()
    if is_file(folder / RECORD):
        league = load_document(folder / RECORD, FORMAT, VERSION, League)
    while found := read_round(round_folder(folder, len(league.rounds) + 1)):
        league.rounds.append(found)
        log.warning("Round %d was missing from %s, and is put back.", len(league.rounds), RECORD)
    numbers = [int(each.name) for each in folder.glob(f"{ROUNDS}/*") if each.name.isdecimal()]
    if max(numbers, default=0) > len(league.rounds) + 1:
        raise InputError(
            f"{folder / RECORD} lacks round {len(league.rounds) + 1}, whose files are not whole, "
            f"but there are later rounds: put back what is missing, or move those out of {ROUNDS}"
        )
    return league


def save_league(folder: Path, league: League) -> None:
    save_document(folder / RECORD, FORMAT, VERSION, league)


def round_folder(folder: Path, number: int) -> Path:
    return folder / ROUNDS / f"{number:03}"


def read_round(path: Path) -> LeagueRound | None:
    """From a round's own folder; `None` if it has not been raced to its end."""
    if not is_file(path / round_files.PROGRESS):
        if any(path.glob("race-*")):
            raise InputError(f"{path} has races but no {round_files.PROGRESS}: put that back")
        return None
    progress = round_files.load_progress(path)
    heats = round_files.load_heats(path, progress.heats_done)
    tracks = progress.flags.get("races", 1)
    if len(heats) < progress.heats_done:
        raise InputError(
            f"{path} lacks {heat_name(len(heats))}.json: put that back, or move it away"
        )
    if sum(len(results.cars) for results in heats) < max(1, tracks * len(progress.digests)):
        return None
    drives: dict[int, list[Drive]] = {results.seed: [] for results in heats}
    for number, results in enumerate(heats):
        drives[results.seed] += [
            Drive(car.name, heat_name(number), 0, car.status, car.best_lap_s, car.error)
            for car in results.cars
        ]
    qualifyings = round_files.load_qualifyings(path, tracks)
    if (path / round_files.QUALIFYING).exists() and len(qualifyings) < tracks:
        return None
    for each in qualifyings.values():
        drives[each.seed] = _scored(drives[each.seed], each)
    return LeagueRound(
        _date_of(path),
        progress.digests,
        [LeagueRace(*each) for each in drives.items()],
        progress.unconfined,
        has_qualifying=bool(qualifyings),
    )


def _scored(drives: Iterable[Drive], qualifying: Qualifying) -> list[Drive]:
    scores = {score.name: score for score in qualifying.scores}
    scored = [
        msgspec.structs.replace(
            each, points=scores[each.name].points, error=scores[each.name].error or each.error
        )
        for each in drives
    ]
    return sorted(scored, key=lambda each: -each.points)


def _date_of(path: Path) -> str:
    return datetime.date.fromtimestamp((path / round_files.PROGRESS).stat().st_mtime).isoformat()

"""A league's folder: who is in it, and the rounds that it has raced."""

import logging
from collections import Counter
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from racesim.drivers.brains.brain import load_brain
from racesim.drivers.field import NAMES, PROGRAM_SUFFIXES
from racesim.drivers.process.bot_folder import IGNORED, digest_of_bot
from racesim.rules.result import Status
from racesim.support.documents import load_document, save_document
from racesim.support.errors import InputError
from racesim.support.files import is_file
from racesim.support.text import tidy_name
from racesim.tournament.run import TournamentRun
from racesim.tournament.standings import by_round, points_of

FORMAT, VERSION = "racesim-league", 1
RECORD, BOTS, ROUNDS, SITE = "league.json", "bots", "rounds", "site"
YARDSTICKS = ("sensor", "torcs", "ace")
BUILT_IN = "built in"  # in place of a digest
# One that cannot race has a page to say so.
ENTRANT_SUFFIXES = (".py", ".json", ".onnx", *PROGRAM_SUFFIXES)

log = logging.getLogger(__name__)


class Drive(msgspec.Struct, frozen=True):
    """One entrant's part in a race."""

    name: str
    heat: Annotated[str, Meta(pattern=r"^race-\d+$")]
    points: int
    """As in a tournament: they rank it against all who drove that track."""
    status: Status
    best_lap_s: float | None
    error: str | None


class LeagueRace(msgspec.Struct, frozen=True):
    seed: int
    drives: list[Drive]
    """The best first."""


class Round(msgspec.Struct, frozen=True):
    date: str
    digests: dict[str, str]
    """Of each entrant's files, by its name."""
    races: list[LeagueRace]
    unconfined: str = ""


class League(msgspec.Struct):
    """Only whole rounds are in it. The ratings follow from them."""

    rounds: list[Round] = []


def load_league(folder: Path) -> League:
    if is_file(folder / RECORD):
        return load_document(folder / RECORD, FORMAT, VERSION, League)
    if round_folder(folder, 2).exists():
        raise InputError(
            f"{folder} has rounds, but no {RECORD}: put that back, or move {ROUNDS} away"
        )
    return League()


def save_league(folder: Path, league: League) -> None:
    save_document(folder / RECORD, FORMAT, VERSION, league)


def round_folder(folder: Path, number: int) -> Path:
    return folder / ROUNDS / f"{number:03}"


def find_entrants(folder: Path) -> dict[str, Path]:
    """By name. A name that two could claim goes to neither, as a rating goes with it."""
    paths = sorted((folder / BOTS).iterdir()) if (folder / BOTS).is_dir() else []
    paths = [path for path in paths if _is_entrant(path)]
    if not paths:
        raise InputError(
            f"a league needs bots in {folder / BOTS}, each a Python file or a folder. "
            f"racesim new-driver {folder / BOTS / 'alice'} writes one"
        )
    stems = [tidy_name(path.name if path.is_dir() else path.stem) for path in paths]
    claims = Counter([*stems, *NAMES, ""])
    entrants: dict[str, Path] = {}
    for path, stem in zip(paths, stems, strict=True):
        full = tidy_name(f"{path.name} (folder)" if path.is_dir() else path.name)
        name = stem if claims[stem] == 1 else full
        others = (f"{name} ({each})" for each in count(2))
        entrants[next(each for each in chain([name], others) if each not in entrants)] = path
    return entrants


def _is_entrant(path: Path) -> bool:
    if path.name.startswith(".") or path.name in IGNORED:
        return False
    if path.is_symlink():
        log.warning("%s is left out: a link could lead to a rival's files, so copy it", path)
        return False
    if path.is_file() and path.suffix.lower() == ".json":
        try:
            load_brain(path)
        except InputError as error:
            log.warning("%s is left out: %s", path.name, error)
            return False
    return path.is_dir() or path.suffix.lower() in ENTRANT_SUFFIXES


def digest_of_entrant(path: Path) -> str:
    """Empty for one that cannot be read, which fails in its races."""
    with suppress(InputError, OSError):
        return digest_of_bot(path)
    return ""


def round_of(run: TournamentRun, digests: dict[str, str], date: str) -> Round:
    heats = {
        (results.seed, car.name): heat.name
        for heat, results in zip(run.heats, run.results, strict=True)
        for car in results.cars
    }
    races = []
    for seed, cars in by_round(run.results).items():
        points = points_of(cars)
        drives = [
            Drive(
                car.name,
                heats[seed, car.name],
                points[car.name],
                car.status,
                car.best_lap_s,
                car.error,
            )
            for car in sorted(cars, key=lambda car: (-points[car.name], -car.laps, car.position))
        ]
        races.append(LeagueRace(seed, drives))
    return Round(date, digests, races, run.progress.unconfined)

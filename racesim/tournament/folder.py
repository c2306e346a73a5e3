"""The folder that a tournament is kept in, and resumed from."""

import re
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from racesim.race.results import Results
from racesim.support.documents import load_document, save_document
from racesim.support.errors import InputError
from racesim.support.files import is_file, naming_file, read_text
from racesim.support.writing import write_file
from racesim.tournament.schedule import Draw, Heat
from racesim.tournament.tournament import Account

FORMAT, VERSION = "racesim-tournament", 3
PROGRESS, STANDINGS, REPORT, LOGS = "tournament.json", "standings.csv", "report.html", "logs"
OWN_FILES = re.compile(r"race-\d{4,}\.(json|replay|html)|standings\.csv|tournament\.json")
OWN_LOGS = re.compile(r"\d+-.*\.log")


class Progress(msgspec.Struct):
    flags: dict[str, Any]
    """All that shapes the results, by the name of its flag."""
    heats_done: Annotated[int, Meta(ge=0)] = 0
    step_times: list[tuple[int, float]] = []
    """For each driver, its steps and the seconds that they took."""
    digests: dict[str, str] = {}
    """Of each driver's, track's and car's file when the tournament began."""
    draws: list[Draw] = []
    working_folder: str | None = None
    """From which the flags name their files, as seen from the tournament's own folder."""
    unconfined: str = ""
    """Why some bot has raced without being confined, if one has."""


def clear(folder: Path, overwrite: bool) -> None:
    """Two tournaments in one folder would mix their races."""
    old = [path for path in folder.iterdir() if OWN_FILES.fullmatch(path.name)]
    if old and not overwrite:
        raise InputError(
            f"{folder} already holds a tournament: choose another, or add --resume or --overwrite"
        )
    old += [path for path in folder.glob(f"{LOGS}/*") if old and OWN_LOGS.fullmatch(path.name)]
    old += [folder / REPORT] * is_file(folder / REPORT)
    try:
        for path in old:
            path.unlink()
    except OSError as error:
        raise InputError(f"cannot remove {error.filename}: {error.strerror}") from error


def require_tournament(folder: Path) -> None:
    if not is_file(folder / PROGRESS):
        raise InputError(f"{folder} holds no tournament that can be resumed")


def load_progress(folder: Path) -> Progress:
    return load_document(folder / PROGRESS, FORMAT, VERSION, Progress)


def save_progress(folder: Path, progress: Progress) -> None:
    save_document(folder / PROGRESS, FORMAT, VERSION, progress)


def save_heat(folder: Path, heat: Heat, account: Account) -> None:
    write_file(folder / f"{heat.name}.json", msgspec.json.encode(account.results))
    save_replay(folder, heat, account)


def save_replay(folder: Path, heat: Heat, account: Account) -> None:
    if not account.replay:
        raise InputError(f"the replay of {heat.name} found no room in the temporary folder")
    write_file(folder / f"{heat.name}.replay", account.replay)


def has_replay(folder: Path, heat: Heat) -> bool:
    return is_file(folder / f"{heat.name}.replay")


def load_heats(folder: Path, heats: list[Heat]) -> list[Results]:
    """Up to the first whose file is gone, which will be run again."""
    results = []
    for path in (folder / f"{heat.name}.json" for heat in heats):
        if not is_file(path):
            break
        with naming_file(path):
            results.append(msgspec.json.decode(read_text(path), type=Results))
    return results

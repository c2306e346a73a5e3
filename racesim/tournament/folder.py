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
from racesim.support.writing import make_folder, write_file
from racesim.tournament.heats import heat_name
from racesim.tournament.scores import Qualifying
from racesim.tournament.tournament import Account

FORMAT, VERSION = "racesim-tournament", 4
QUALIFYING_FORMAT, QUALIFYING_VERSION, QUALIFYING = "racesim-qualifying", 1, "qualifying"
PROGRESS, STANDINGS, REPORT, LOGS = "tournament.json", "standings.csv", "report.html", "logs"
OWN_FILES = re.compile(r"race-\d{4,}\.(json|replay|html)|standings\.csv|tournament\.json")
OWN_IN_FOLDERS = {
    LOGS: re.compile(r"\d+-.*\.log"),
    QUALIFYING: re.compile(r"\d{4,}(\.json|-\d+-(alone|chase)\.(replay|html))"),
}


class Progress(msgspec.Struct):
    flags: dict[str, Any]
    """All that shapes the results, by the name of its flag."""
    heats_done: Annotated[int, Meta(ge=0)] = 0
    step_times: list[tuple[int, float]] = []
    """For each driver, its steps and the seconds that they took."""
    digests: dict[str, str] = {}
    """Of each driver's, track's and car's file when the tournament began."""
    working_folder: str | None = None
    """From which the flags name their files, as seen from the tournament's own folder."""
    unconfined: str = ""
    """Why some bot has raced without being confined, if one has."""


def clear(folder: Path, overwrite: bool) -> None:
    """Two tournaments in one folder would mix their races."""
    old = [path for path in folder.iterdir() if OWN_FILES.fullmatch(path.name)]
    old += filter(is_file, [_qualifying_file(folder, 0)])
    if old and not overwrite:
        raise InputError(
            f"{folder} already holds a tournament: choose another, or add --resume or --overwrite"
        )
    for name, own in OWN_IN_FOLDERS.items():
        old += [path for path in folder.glob(f"{name}/*") if overwrite and own.fullmatch(path.name)]
    if is_file(folder / REPORT):
        old.append(folder / REPORT)
    try:
        for path in old:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot remove {error.filename}: {error.strerror}") from error


def require_tournament(folder: Path) -> None:
    if not is_file(folder / PROGRESS):
        raise InputError(f"{folder} holds no tournament that can be resumed")


def load_progress(folder: Path) -> Progress:
    return load_document(folder / PROGRESS, FORMAT, VERSION, Progress)


def save_progress(folder: Path, progress: Progress) -> None:
    save_document(folder / PROGRESS, FORMAT, VERSION, progress)


def save_heat(folder: Path, account: Account) -> None:
    write_file(folder / f"{account.heat.name}.json", msgspec.json.encode(account.results))
    save_replay(folder, account)


def save_replay(folder: Path, account: Account) -> None:
    """If it was to have one."""
    if account.replay == b"":
        raise InputError(f"the replay of {account.heat.name} found no room in the temporary folder")
    if account.replay:
        make_folder((path := replay_file(folder, account.heat.name)).parent)
        write_file(path, account.replay)


def replay_file(folder: Path, race: str) -> Path:
    """Of a heat, or of a run in qualifying."""
    name = f"{race}.replay"
    return folder / name if OWN_FILES.fullmatch(name) else folder / QUALIFYING / name


def load_heats(folder: Path, count: int) -> list[Results]:
    """Up to the first whose file is gone, which will be run again."""
    heats: list[Results] = []
    while len(heats) < count and (results := load_heat(folder, heat_name(len(heats)))):
        heats.append(results)
    return heats


def load_heat(folder: Path, heat: str) -> Results | None:
    if not is_file(path := folder / f"{heat}.json"):
        return None
    with naming_file(path):
        return msgspec.json.decode(read_text(path), type=Results)


def save_qualifying(folder: Path, track: int, qualifying: Qualifying) -> None:
    make_folder(folder / QUALIFYING)
    save_document(
        _qualifying_file(folder, track), QUALIFYING_FORMAT, QUALIFYING_VERSION, qualifying
    )


def load_qualifyings(folder: Path, tracks: int) -> dict[int, Qualifying]:
    """Of those tracks that have one."""
    return {
        track: load_document(path, QUALIFYING_FORMAT, QUALIFYING_VERSION, Qualifying)
        for track in range(tracks)
        if is_file(path := _qualifying_file(folder, track))
    }


def _qualifying_file(folder: Path, track: int) -> Path:
    return folder / QUALIFYING / f"{track + 1:04}.json"

"""The pages that list files: tracks and kept replays."""

from collections.abc import Callable, Collection
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from racesim.drivers.person import Person
from racesim.game.circuit_names import circuit_name
from racesim.game.looks import Looks
from racesim.game.players import LONGEST_NAME
from racesim.race.replay.archive import SUFFIX
from racesim.race.replay.playback import read_header
from racesim.support.errors import InputError
from racesim.support.home import newest_first
from racesim.support.text import clock, counted
from racesim.track.formats.loading import READERS
from racesim.ui.screens.menu.rows import Button, Page, Row, leads_to

MOST_REPLAYS = 500


def folder_page(
    folder: Path, choose: Callable[[Path], object], suffixes: Collection[str] = READERS
) -> Page[Any]:
    try:
        paths = sorted(folder.glob("[!.]*"), key=lambda path: path.name.casefold())
        folders = [path for path in paths if path.is_dir()]
    except OSError as error:
        raise InputError(f"cannot look into {folder}: {error.strerror}") from error
    files = [path for path in paths if path.suffix.lower() in suffixes and path not in folders]

    def opener(path: Path) -> Callable[[], Page[Any]]:
        return partial(folder_page, path, choose, suffixes)

    rows: list[Row] = [Button("Up a folder", f"Now in {folder}", opener(folder.parent))]
    rows += [Button(path.name, "", partial(choose, path), "open") for path in files]
    if len(suffixes) == 1 and not files:
        rows.append(Row(f"No {next(iter(suffixes))} file here", ""))
    rows += [Button(path.name, "", opener(path), "folder") for path in folders]
    return Page("Files", lambda: rows)


def replays_page() -> Page[Path]:
    rows: list[Row] = list(map(_replay_row, newest_first("replays", SUFFIX)[:MOST_REPLAYS]))
    rows = rows or [Row("None yet", "K keeps the replay of a race, and so does the pause menu")]
    return Page("Replays", lambda: rows, on_drop=Path)


def _replay_row(path: Path) -> Button:
    """By its track, and by how its person did, or else by who won."""
    when = f"{datetime.fromtimestamp(path.stat().st_mtime):%Y-%m-%d %H:%M} · {path.name}"
    try:
        header = read_header(path)
    except InputError:  # opening it says what is wrong
        return Button(path.stem, when, leads_to(path), "damaged")
    results = header.results
    grid = [changes[0].timing.name for changes in header.changes]
    star = next((car for car in results.cars if car.driver == Person.name), results.cars[0])
    name = dict(zip(grid, Looks.of(results).shown_names(grid), strict=False)).get(
        star.name, star.name
    )
    if len(results.cars) == 1 and star.best_lap_s:
        note = clock(star.best_lap_s)
    elif star.status != "finished":
        note = "unfinished" if star.status == "running" else f"{name[:LONGEST_NAME]} out"
    else:
        note = f"{name[:LONGEST_NAME]} " + ("won" if star.position == 1 else f"P{star.position}")
    hint = f"{counted(results.laps, 'lap')} · {when}"
    return Button(circuit_name(str(results.track["name"])), hint, leads_to(path), note)

"""The pages that list files: tracks, kept replays, records and trophies."""

from collections.abc import Callable, Collection
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from racesim.game.championship.saves import trophies
from racesim.game.records import all_records
from racesim.race.replay.archive import SUFFIX
from racesim.support.errors import InputError
from racesim.support.home import newest_first
from racesim.support.text import clock, counted
from racesim.track.formats.loading import READERS
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.screens.menu.pictures import draw_trophy
from racesim.ui.screens.menu.rows import Button, Page, Row, leads_to

SHELF_SIZE = (150, 170)  # for each trophy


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

    rows = [
        Button("Up a folder", f"Now in {folder}", opener(folder.parent)),
        *(Button(path.name, "", partial(choose, path), "open") for path in files),
        *(Button(path.name, "", opener(path), "folder") for path in folders),
    ]
    return Page("Files", lambda: rows)


def replays_page() -> Page[Path]:
    rows: list[Row] = [
        Button(
            path.stem,
            "Play it",
            leads_to(path),
            f"{datetime.fromtimestamp(path.stat().st_mtime):%H:%M}",
        )
        for path in newest_first("replays", SUFFIX)
    ]
    rows = rows or [Row("None yet", "K keeps the replay of a race, and so does the pause menu")]
    return Page("Replays", lambda: rows, on_drop=Path)


def records_page() -> Page[Any]:
    rows: list[Row] = [
        Button(
            lap.track,
            " · ".join(filter(None, (lap.car, f"{physics} physics"))),
            leads_to(None),
            clock(lap.time),
        )
        for lap, physics in all_records()
    ]
    rows = rows or [Row("No lap records yet", "Set one in a time trial")]
    won = list(trophies())

    def draw_cabinet(canvas: Canvas, box: Box) -> None:
        canvas.panel(box)
        canvas.text("TROPHIES", 24, bold=True, midleft=(box.left + 20, box.top + 30))
        if not won:
            words = "End a championship in the first three to win one"
            canvas.text(words, 18, palette.FAINT_TEXT, center=box.center)
        width, height = SHELF_SIZE
        columns, shelves = int(box.width // width), int((box.height - 50) // height)
        for index, (season, standing) in enumerate(won[: columns * shelves]):
            x = box.centerx + width * (index % columns - (columns - 1) / 2)
            y = box.top + 165 + height * (index // columns)
            draw_trophy(canvas, (x, y), 100, standing.position)
            canvas.text(standing.name, 18, room=width - 8, center=(x, y + 16))
            about = f"{season.difficulty}, {counted(len(season.rounds), 'race')}"
            canvas.text(about, 15, palette.FAINT_TEXT, center=(x, y + 36))

    return Page("Records", lambda: rows, picture=draw_cabinet)

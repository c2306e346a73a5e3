"""A player's best laps with their medals and ghosts, and the cabinet of trophies."""

import webbrowser
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from racesim.game.career.cups import CUPS
from racesim.game.career.progress import Career
from racesim.game.championship.saves import trophies
from racesim.game.circuit_names import circuit_name
from racesim.game.ghosts import FOLDER, SUFFIX, load_ghosts, send
from racesim.game.levels import in_words
from racesim.game.records import StoredBest, all_records
from racesim.game.request import RaceRequest, trial_against, trial_at
from racesim.game.venue import PHYSICS_NAMES, Venue
from racesim.options import Physics
from racesim.sim.fit import shipped_car
from racesim.support.errors import InputError
from racesim.support.home import data_folder
from racesim.support.text import clock, counted
from racesim.support.writing import make_folder
from racesim.track.options import TrackOptions
from racesim.track.themes import ThemeName
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.platform.window import Window
from racesim.ui.screens.menu.library import folder_page
from racesim.ui.screens.menu.pictures import draw_trophy
from racesim.ui.screens.menu.rows import Action, Button, Page, Row
from racesim.ui.screens.menu.signing import TITLE, has_name, signing_page

SHELF_SIZE = (150, 170)  # for each trophy


def medals_page(career: Career) -> Page[Any]:
    """The tracks with a record, and then those of the open cups. A row leads to its trial."""
    records = list(all_records())
    driven = {(record.lap.track, record.lap.car) for record in records}
    rows: list[Row] = [_record_row(each, partial(_trial_of, each)) for each in records]
    for cup in filter(career.is_open, CUPS):
        for each in (each for each in cup.rounds if (each.name, cup.car) not in driven):
            start = partial(_trial_in, each.where, cup.car, cup.physics, each.theme)
            rows.append(Button(circuit_name(each.name), f"{cup.name} · set a time", start, "–"))
    won = [
        (
            each.name,
            each.position,
            f"{in_words(season.raced_at)}, {counted(len(season.rounds), 'race')}",
        )
        for season, each in trophies()
    ]
    won[:0] = [(name, each.place, in_words(each.level)) for name, each in career.trophies.items()]
    medals = Counter(each.lap.medal for each in records)
    return Page("Medals", lambda: rows, picture=partial(_draw_cabinet, won=won, medals=medals))


def ghosts_page(window: Window) -> Page[Any]:
    def save(record: StoredBest) -> Page[Any]:
        player = window.profiles[0]
        if not has_name(player):
            return signing_page(player, partial(save, record))
        news = send(record.ghost(player.name))
        done = [Button("Show the file", news, _show_folder), Row("Send it as any other file.", "")]
        return Page(TITLE, lambda: done)

    def race(path: Path) -> RaceRequest:
        return trial_against(load_ghosts([path]))

    hint = "You can also drop up to five .ghost files on this window"
    laps = [_record_row(each, partial(save, each), "Save it to send · ") for each in all_records()]
    rows = [
        Button("Race a friend's ghost…", hint, lambda: folder_page(Path.home(), race, [SUFFIX])),
        Row(
            "Send one of your best laps:" if laps else "To send yours, first drive today's track",
            "",
        ),
        *laps,
    ]
    return Page("Ghosts", lambda: rows)


def _show_folder() -> None:
    make_folder(folder := data_folder(FOLDER).absolute())
    if not webbrowser.open(folder.as_uri()):
        raise InputError(f"It is in {folder}")


def _record_row(record: StoredBest, action: Action, purpose: str = "") -> Button:
    lap = record.lap
    hint = purpose + " · ".join(filter(None, (lap.car, PHYSICS_NAMES[record.physics])))
    mark = palette.MEDALS[lap.medal] if lap.medal else None
    return Button(circuit_name(lap.track), hint, action, clock(lap.time), mark)


def _trial_of(record: StoredBest) -> RaceRequest:
    return trial_at(record.ghost("").venue)


def _trial_in(where: TrackOptions, car: str, physics: Physics, theme: ThemeName) -> RaceRequest:
    return trial_at(Venue(where.build(), shipped_car(car), physics), theme=theme)


def _draw_cabinet(
    canvas: Canvas, box: Box, won: list[tuple[str, int, str]], medals: Counter[Any]
) -> None:
    """Each that was `won` has a name, a place and a caption."""
    canvas.panel(box)
    canvas.text("TROPHIES", 24, bold=True, midleft=(box.left + 20, box.top + 30))
    for column, (medal, color) in enumerate(reversed(palette.MEDALS.items()), start=1):
        canvas.dot((box.right - 76 * column, box.top + 30), 11, color)
        canvas.text(str(medals[medal]), 22, midleft=(box.right - 76 * column + 17, box.top + 30))
    if not won:
        words = "End a cup or a championship in the first three to win one"
        canvas.text(words, 18, palette.FAINT_TEXT, center=box.center)
    width, height = SHELF_SIZE
    columns, shelves = int(box.width // width), int((box.height - 50) // height)
    for index, (name, place, caption) in enumerate(won[: columns * shelves]):
        x = box.centerx + width * (index % columns - (columns - 1) / 2)
        y = box.top + 165 + height * (index // columns)
        draw_trophy(canvas, (x, y), 100, place)
        canvas.text(name, 18, room=width - 8, center=(x, y + 16))
        canvas.text(caption, 15, palette.FAINT_TEXT, center=(x, y + 36))

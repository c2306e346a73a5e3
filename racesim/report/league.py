"""A league's web site: the table, the ratings over the rounds, and a page for each entrant."""

import hashlib
import logging
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from racesim.report.page import write_page
from racesim.report.race import add_race_page
from racesim.support.errors import InputError
from racesim.support.writing import make_folder
from racesim.tournament.league import SITE, League, round_folder
from racesim.tournament.ratings import Rating

INDEX, ENTRANTS = "index.html", "entrants"

log = logging.getLogger(__name__)


def add_heat_page(
    folder: Path, number: int, heat: str, names: Iterable[str], anew: bool = False
) -> None:
    pages = round_folder(folder / SITE, number)
    make_folder(pages)
    if anew:
        (pages / f"{heat}.html").unlink(missing_ok=True)
    add_race_page(
        round_folder(folder, number), heat, pages, {name: name for name in names}, f"../../{INDEX}"
    )


def write_site(folder: Path, league: League, tables: list[list[Rating]]) -> None:
    """`tables` has the ratings after each round."""
    site, table = folder / SITE, tables[-1]
    links = {}
    for number, each in enumerate(league.rounds, start=1):
        for heat in sorted({drive.heat for race in each.races for drive in race.drives}):
            try:
                add_heat_page(folder, number, heat, each.digests)
            except InputError as error:  # or one damaged replay would fail every later round
                log.warning("A race has no page: %s", error)
            if (site / (page := round_folder(Path(), number) / f"{heat}.html")).exists():
                links[number, heat] = page.as_posix()
    history: dict[str, list[Any]] = {row.name: [None] * len(tables) for row in table}
    for number, rows in enumerate(tables):
        for row in (row for row in rows if row.name in history):
            history[row.name][number] = [row.rating, row.uncertainty] if row.active else None
    pages = {row.name: f"{ENTRANTS}/{_file_name(row.name)}" for row in table}
    shared = {"title": folder.resolve().name, "rounds": league.rounds, "links": links}
    make_folder(site / ENTRANTS)
    for place, row in enumerate(table, start=1):
        data = {"history": [(row.name, history[row.name])]}
        write_page(
            site / pages[row.name], "entrant.html", row=row, place=place, data=data, **shared
        )
    active = [(row.name, history[row.name]) for row in table if row.active]
    write_page(
        site / INDEX, "league.html", table=table, pages=pages, data={"history": active}, **shared
    )


def _file_name(name: str) -> str:
    """Safe on any system and in any address, and the same from round to round."""
    plain = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")
    return f"{plain}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:6]}.html"

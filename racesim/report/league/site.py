"""The site's pages: the table, and one for each entrant and for each track of each round."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from racesim.report.league.aliases import Aliases
from racesim.report.league.comparison import compare
from racesim.report.league.rounds import INDEX, PublicTrack, RoundSite
from racesim.report.page import write_page
from racesim.support.writing import make_folder
from racesim.tournament.league import SITE, League, LeagueRound
from racesim.tournament.ratings import Rating, points_in, ratings_by_round
from racesim.tournament.roster import Student

ENTRANTS = "entrants"
OWN_PAGE = re.compile(r".*-[0-9a-f]{6}\.html")


@dataclass(frozen=True)
class PublicRound:
    number: int
    record: LeagueRound
    tracks: list[PublicTrack]
    table: list[Rating]
    """After it."""
    folder: str
    """As seen from the site's top."""
    files: set[str]

    @cached_property
    def pages(self) -> dict[str, str]:
        """Those that play a race, by its name."""
        return {Path(name).stem: name for name in self.files if name.endswith(".html")}

    @cached_property
    def points(self) -> dict[str, list[int]]:
        return points_in(self.record)


def write_site(folder: Path, league: League, students: list[Student]) -> None:
    site, rounds = folder / SITE, []
    aliases = [Aliases(students, each.digests) for each in league.rounds]
    public = list(map(Aliases.round, aliases, league.rounds))
    tables = list(ratings_by_round(public))
    # One that was cut short may have names that are no longer published.
    RoundSite(folder, len(public) + 1, aliases[-1]).clear()
    for number, (record, table) in enumerate(zip(public, tables, strict=True), start=1):
        part = RoundSite(folder, number, aliases[number - 1])
        part.open()
        part.add_replays()
        tracks, files = part.tracks(record), {path.name for path in part.folder.iterdir()}
        address = part.folder.relative_to(site).as_posix()
        rounds.append(PublicRound(number, record, tracks, table, address, files))

    pages = {row.name: f"{ENTRANTS}/{_file_name(row.name)}" for row in tables[-1]}
    shared = {"title": folder.resolve().name, "rounds": rounds, "pages": pages}
    for each in rounds:
        for number, track in enumerate(each.tracks, start=1):
            path = site / each.folder / f"track-{number}.html"
            write_page(path, "track.html", round=each, number=number, track=track, **shared)
    chart = _chart([each for each in rounds if not each.record.void], tables[-1])
    make_folder(site / ENTRANTS)
    for path in (site / ENTRANTS).iterdir():  # they may have names that are no longer published
        if OWN_PAGE.fullmatch(path.name):
            path.unlink()
    for row in tables[-1]:
        data = chart | {"followed": row.name}
        write_page(
            site / pages[row.name], "entrant.html", data=data, **_about(row, rounds), **shared
        )
    write_page(site / INDEX, "league.html", table=tables[-1], data=chart, **shared)


def _chart(rounds: list[PublicRound], table: list[Rating]) -> dict[str, Any]:
    rated = [
        {row.name: (row.rating, row.uncertainty) for row in each.table if row.active}
        for each in rounds
    ]
    return {
        "rounds": [each.number for each in rounds],
        "history": [(row.name, [each.get(row.name) for each in rated]) for row in table],
    }


def _about(row: Rating, rounds: list[PublicRound]) -> dict[str, Any]:
    """It is compared with the next driver up, in the round that its rating is from."""
    last = [each for each in rounds if row.name in each.record.digests and not each.record.void][-1]
    above = [each for each in last.table if each.active and each.rating > row.rating]
    qualifyings = [each.qualifying for each in last.tracks if each.qualifying]
    is_comparable = above and len(qualifyings) == len(last.tracks)
    comparison = compare(row.name, above[-1].name, qualifyings) if is_comparable else None
    return {"row": row, "last": last, "comparison": comparison}


def _file_name(name: str) -> str:
    """Safe on any system and in any address, and the same from round to round."""
    plain = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")
    return f"{plain}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:6]}.html"

"""The table that a teacher hands in: a row for each student, under their real name."""

import re
from operator import attrgetter
from pathlib import Path
from statistics import fmean

from racesim.support.documents import write_rows
from racesim.support.writing import require_own_kind
from racesim.tournament.league import League
from racesim.tournament.ratings import Rating
from racesim.tournament.roster import Student

MARKS = "marks.csv"
COLUMNS = (
    "place",
    "name",
    "alias",
    "id",
    "email",
    "rating",
    "uncertainty",
    "mean_rating",
    "problem",
)
HEADER = re.compile(rf"\ufeff?{','.join(COLUMNS)}(,round_\d+)*\r?\n")
ABSENT = "no submission"


def require_replaceable_marks(folder: Path, overwrite: bool) -> None:
    """Not if the teacher has added columns of their own."""

    def is_own(path: Path) -> bool:
        return bool(HEADER.match(path.read_text("utf-8", "replace")))

    require_own_kind(folder / MARKS, is_own, "table of marks", overwrite)


def write_marks(
    folder: Path, league: League, tables: list[list[Rating]], students: list[Student]
) -> None:
    """`tables` has the ratings after each round. A missed round counts as 0, and a void one not."""
    counted = {
        number: {row.name: row for row in table if row.active}
        for number, (each, table) in enumerate(zip(league.rounds, tables, strict=True), start=1)
        if not each.void
    }
    entrants: dict[str, list[Student]] = {each.name: [] for each in students}
    for each in students:
        entrants[each.name].append(each)
    histories = {
        name: [_rating_of(own, table) for table in counted.values()]
        for name, own in entrants.items()
    }
    marks = {name: [row.rating if row else 0 for row in rows] for name, rows in histories.items()}
    latest = {name: own[-1] if own else 0 for name, own in marks.items()}
    rows = []
    for name in sorted(entrants, key=lambda name: (-latest[name], name)):
        last = histories[name][-1] if counted else None
        rows.append(
            [
                1 + sum(other > latest[name] for other in latest.values()),
                name,
                *attrgetter("alias", "id", "email")(entrants[name][0]),
                latest[name],
                last.uncertainty if last else 0,
                round(fmean(marks[name] or [0])),
                _problem(league, max(counted), last.name) if last else ABSENT,
                *marks[name],
            ]
        )
    write_rows(folder / MARKS, [*COLUMNS, *(f"round_{number}" for number in counted)], rows)


def _rating_of(student: list[Student], table: dict[str, Rating]) -> Rating | None:
    rows = [table[each.entrant] for each in student if each.entrant in table]
    return max(rows, key=lambda row: row.rating, default=None)


def _problem(league: League, number: int, entrant: str) -> str:
    drives = [each for race in league.rounds[number - 1].races for each in race.drives]
    return next((each.error for each in drives if each.name == entrant and each.error), "")

"""A league's list of students, with the aliases that are published in place of their names."""

import difflib
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from racesim.drivers.field import NAMES
from racesim.support.errors import InputError
from racesim.support.files import naming_file, read_text
from racesim.support.text import nearest, tidy_name
from racesim.track.formats.table_rows import Row, filled_lines, split

ROSTER = "roster.csv"
SEPARATORS = "\t;,"
HEADINGS = {
    "name": ("name", "fullname", "student", "studentname", "entrant", "driver"),
    "first": ("firstname", "givenname", "forename"),
    "last": ("lastname", "surname", "familyname"),
    "id": ("id", "idnumber", "studentid", "studentnumber", "sisuserid", "username"),
    "email": ("email", "emailaddress"),
}
ALIASES = ("alias", "nickname", "pseudonym", "handle", "publicname", "displayname")
MISSPELLING = 0.8  # how like one of those a heading must be, from 0 to 1

log = logging.getLogger(__name__)


class Student(NamedTuple):
    name: str
    """As the roster has it, or else as the submission does."""
    alias: str
    entrant: str | None
    """The name of their submission, if there has been one."""
    id: str = ""
    email: str = ""


def load_students(folder: Path, entrants: Sequence[str]) -> list[Student]:
    """Everyone who is in the roster or among the entrants."""
    path = _find_roster(folder)
    if not path:
        return [Student(name, "", name) for name in entrants]
    with naming_file(path):
        students = _matched(_listed_in(read_text(path)), entrants)
        shown = Counter([*NAMES, *(each.alias or each.entrant for each in students)])
        if twice := [name for name, uses in shown.items() if name and uses > 1]:
            raise InputError(f"two drivers would be called {twice[0]!r}: give one another alias")
    return students


def _find_roster(folder: Path) -> Path | None:
    """Real names must not be published because it was saved in another way."""
    found = {path.name.lower(): path for path in folder.glob("[rR][oO][sS][tT][eE][rR].*")}
    if found and ROSTER not in found:
        raise InputError(f"save {min(found.values())} as {ROSTER}, or move it away")
    return found.get(ROSTER)


def _listed_in(text: str) -> dict[str, Student]:
    lines = list(filled_lines(text.splitlines()))
    columns, rows = max(
        (_below_header(list(split(lines, separator))) for separator in SEPARATORS),
        key=lambda table: len(table[0]),
    )
    if not columns:
        raise InputError("it needs a header, such as: name,alias")
    if "alias" not in columns:
        log.warning("%s has no column of aliases, so the site shows real names.", ROSTER)
    listed = {}
    for number, cells in rows:
        row = {kind: tidy_name("".join(cells[at : at + 1])) for kind, at in columns.items()}
        name = row.get("name") or f"{row.get('first', '')} {row.get('last', '')}".strip()
        if name in listed:
            raise InputError(f"row {number}: {name} is listed twice")
        if row.get("alias") and not name:
            raise InputError(f"row {number} has an alias, but no name")
        if name:
            alias, student_id, email = (row.get(kind, "") for kind in ("alias", "id", "email"))
            listed[name] = Student(name, alias, None, student_id, email)
    return listed


def _below_header(rows: list[Row]) -> tuple[dict[str, int], list[Row]]:
    """The place of each kind of column, and the rows that follow the one that names them."""
    for index, (_, cells) in enumerate(rows):
        columns = {
            kind: at for at, cell in reversed([*enumerate(cells)]) if (kind := _kind_of(cell))
        }
        if "name" in columns or {"first", "last"} <= columns.keys():
            return columns, rows[index + 1 :]
    return {}, []


def _kind_of(heading: str) -> str | None:
    """Any that looks like a heading of aliases is one, or real names would be published."""
    letters = plain_letters(heading)
    if any(each in letters for each in ALIASES) or difflib.get_close_matches(
        letters, ALIASES, 1, MISSPELLING
    ):
        return "alias"
    return next((kind for kind, headings in HEADINGS.items() if letters in headings), None)


def _matched(listed: dict[str, Student], entrants: Sequence[str]) -> list[Student]:
    """A student may have had several submissions' names, as after a change of course site."""
    by_spelling = {spelling: name for name in listed for spelling in _spellings(name)}
    names = {
        each: each if each in listed else by_spelling.get(plain_letters(each)) for each in entrants
    }
    students = [listed[name]._replace(entrant=each) for each, name in names.items() if name]
    absent = [each for each in listed.values() if each.name not in names.values()]
    unlisted = [each for each, name in names.items() if not name]
    for number, entrant in enumerate(unlisted, start=1):
        # One whose name is misspelled in the roster must not lose their alias by that.
        alias = f"Entrant {number}" if any(each.alias for each in absent) else ""
        hint = nearest(entrant, (each.name for each in absent)) if absent else ""
        log.warning(
            "%s is published as %s, since %s lacks that name%s.",
            entrant,
            alias or "that",
            ROSTER,
            hint,
        )
        students.append(Student(entrant, alias, entrant))
    return _told_apart(students) + absent


def _told_apart(students: list[Student]) -> list[Student]:
    """Where several entrants are one student, the first keeps the plain alias."""
    uses = Counter[str]()
    told = []
    for each in students:
        uses[each.name] += 1
        is_repeat = each.alias and uses[each.name] > 1
        told.append(each._replace(alias=f"{each.alias} ({uses[each.name]})") if is_repeat else each)
    return told


def _spellings(name: str) -> set[str]:
    """Canvas writes "smithalice" for Alice Smith, whom a roster may have as "Smith, Alice"."""
    words = name.replace(",", " ").split()
    return {
        plain_letters("".join(words[first:] + words[:first])) for first in range(len(words))
    } - {""}


def plain_letters(text: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text.casefold()))

"""Which column of a table holds what."""

import re
from collections.abc import Iterable
from itertools import product

from racesim.support.errors import InputError
from racesim.track.formats.table_rows import (
    Columns,
    Row,
    has_failed_formula,
    is_comment,
    numeric_columns,
)

HEADER = "x_m,y_m,w_tr_right_m,w_tr_left_m"
UNNAMED_COLUMNS = {2: ("x", "y"), 4: ("x", "y", "right", "left")}
COLUMN_NAMES = ("right", "left", "width", "x", "y")  # a title takes the first that it holds
BORDER_COLUMNS = ("left x", "left y", "right x", "right y")
SIDES = dict.fromkeys(("left", "l", "inner", "inside", "blue"), "left")
SIDES |= dict.fromkeys(("right", "r", "outer", "outside", "yellow"), "right")
CONE = re.compile(r"(?<![a-z])(blue|yellow|left|right|inner|outer)(?![a-z])")
CONE_TAG = re.compile(rf"{CONE.pattern}|orange|start|(?<![a-z])(mid|cent)|unknown")
# An x or a y beside one of these words is no position.
MOTION = re.compile(r"acc.*|g|gforce|gyro.*|vel.*|speed|force|rate|rot.*|mag.*|std|var.*|cov.*")
DEGREES = {"latitude": {"lat"}, "longitude": {"lon", "lng", "long"}}
# All that may stand beside a short word for those: "Lat Acc" and "Long G" are no positions.
OF_DEGREES = {"gps", "gnss", "vbox", "pos", "position", "deg", "degrees", "wgs", "dd", "n", "e"}
LAP_TITLES = (["lap"], ["lap", "number"], ["lap", "index"], ["lap", "no"], ["lap", "count"])


def degree_columns(rows: Iterable[Row]) -> tuple[int, Columns] | None:
    """The number of the row that names a latitude and a longitude, and their columns.

    The last header counts, since a title may have those words too. One that also names x, y and
    the road's width is that of a track in meters.
    """
    found = None
    for number, cells in (row for row in rows if not numeric_columns(row[1])):
        titles, in_meters = [_words_of(cell) for cell in _titles(cells)], _named_columns(cells)
        columns = {name: _degree_column(titles, name) for name in ("longitude", "latitude")}
        if len({*columns.values(), -1}) == 3 and len(in_meters) <= 2:
            laps = [index for index, words in enumerate(titles) if words in LAP_TITLES]
            found = number, columns | dict(zip(["lap"], laps, strict=False))
        elif in_meters:
            found = None
    return found


def _degree_column(titles: list[list[str]], name: str) -> int:
    """-1 if there is none."""
    whole = [
        index
        for index, words in enumerate(titles)
        if name in "".join(words) and len(set(words) - OF_DEGREES) <= 2
    ]
    short = [
        index
        for index, words in enumerate(titles)
        if DEGREES[name] & set(words) and set(words) <= DEGREES[name] | OF_DEGREES
    ]
    return [*sorted(whole, key=lambda index: len(titles[index])), *short, -1][0]


def meter_columns(rows: Iterable[Row]) -> tuple[int, Columns]:
    """The number of the first row of data, and its columns. Above it may be titles and a header."""
    header: Columns = {}
    for number, cells in rows:
        numeric = numeric_columns(cells)
        mostly_numbers = len(numeric) >= 2 and 2 * len(numeric) > sum(map(bool, cells))
        under_header = header and any(
            index in numeric for name, index in header.items() if name[-1] in "xy"
        )
        if (mostly_numbers or under_header or has_failed_formula(cells)) and not is_comment(cells):
            return number, header or _unnamed_columns(number, cells)
        header = _named_columns(cells) or header
    raise InputError(
        "found no rows of numbers: a track needs columns x and y, or latitude and longitude"
    )


def _titles(cells: list[str]) -> list[str]:
    return cells[1:] if cells[0] == "#" else cells


def _named_columns(cells: list[str]) -> Columns:
    """The columns that a header names, or none if the row is not a header."""
    columns: Columns = {}
    borders: Columns = {}
    for index, title in enumerate(_titles(cells)):
        words = _words_of(title)
        if any(map(MOTION.fullmatch, words)):
            continue
        if name := next((name for name in COLUMN_NAMES if name in words), None):
            columns.setdefault(name, index)
        for side, axis in product(SIDES.keys() & words, {"x", "y"} & set(words)):
            borders.setdefault(f"{SIDES[side]} {axis}", index)
    if borders.keys() == set(BORDER_COLUMNS):
        return borders
    return columns if "x" in columns and "y" in columns else {}


def _words_of(title: str) -> list[str]:
    """In lower case. "leftX" is two words, and so are "lx" and "xl"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).lower()
    spaced = re.sub(r"\b([lr])([xy])\b|\b([xy])([lr])\b", r"\1\3 \2\4", spaced)
    return re.findall(r"[a-z]+", spaced)


def _unnamed_columns(number: int, cells: list[str]) -> Columns:
    tags = [index for index, cell in enumerate(cells) if CONE_TAG.search(cell.lower())]
    filled = [index for index, cell in enumerate(cells) if cell and index not in tags]
    if tags:  # a cone's place follows its color, or else leads the row
        following = [index for index in filled if index > tags[0]]
        filled = (following if following[1:] else filled)[:2]
    if len(filled) not in UNNAMED_COLUMNS:
        raise InputError(
            f"row {number} has {len(filled)} columns, and no header names x and y, or latitude "
            f"and longitude, among them; add one such as {HEADER} or x,y,width"
        )
    return dict(zip(UNNAMED_COLUMNS[len(filled)], filled, strict=True))

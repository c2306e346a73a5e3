"""Center-line tables: TUM's and F1TENTH's CSV, and what spreadsheets and people make of it."""

import csv
import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

import numpy as np

from racesim.support.errors import InputError
from racesim.track.geometry import from_xy
from racesim.track.shape import TrackShape
from racesim.track.survey import MOST_POINTS, Survey, check_point_count

HEADER = "x_m,y_m,w_tr_right_m,w_tr_left_m"
UNNAMED_COLUMNS = {2: ("x", "y"), 4: ("x", "y", "right", "left")}
COLUMN_NAMES = ("right", "left", "width", "x", "y")  # a title takes the first that it holds
SEPARATORS = "\t;|, "
DEGREES = re.compile(r"^(lat|latitude) (lon|lng|long|longitude)\b|^(lon|lng|long|longitude) lat")
# In any language: #DIV/0!, #NAME?, #WERT!, #N/A, #NV, Err:502, and the #### of a narrow column.
FORMULA_ERROR = re.compile(r"#\S+[!?]|#\w/\w|#N[VBD]|Err:\d+|#{3,}", re.IGNORECASE)
SAMPLE_ROWS = 100

Row = tuple[int, list[str]]  # its number in the file, and its cells


def read(text: str) -> Survey:
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    sample = lines[:SAMPLE_ROWS]
    separator = max(SEPARATORS, key=lambda each: _share_of_numbers(_split(sample, each)))
    columns, rows = _find_columns(_split(lines, separator))
    table = [_numbers(row, columns) for row in islice(rows, MOST_POINTS + 1)]
    check_point_count(len(table))
    values = dict(zip(columns, np.array(table).T, strict=True))

    widths = None
    if "left" in values and "right" in values:
        widths = np.column_stack([values["left"], values["right"]])
    elif "left" in values or "right" in values:
        raise InputError("the header names a width for only one side of the road")
    elif "width" in values:
        widths = np.column_stack([values["width"] / 2] * 2)
    return Survey("", from_xy(np.column_stack([values["x"], values["y"]])), widths)


def write(track: TrackShape, file: IO[bytes]) -> None:
    table = np.column_stack([track.centerline, track.widths[:, ::-1]])
    np.savetxt(file, table, fmt="%.6f", delimiter=",", header=HEADER, encoding="utf-8")


def _split(lines: list[tuple[int, str]], separator: str) -> Iterator[Row]:
    for number, line in lines:
        try:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"row {number}: {error}") from error
        if any(cell.strip() for cell in cells):
            yield number, [cell.strip() for cell in cells]


def _number(cell: str) -> float | None:
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None


def _numeric_columns(cells: list[str]) -> list[int]:
    return [index for index, cell in enumerate(cells) if _number(cell) is not None]


def _share_of_numbers(rows: Iterable[Row]) -> float:
    """How well a separator fits: the wrong one leaves cells that are not numbers."""
    filled = ([cell for cell in cells if cell] for _, cells in rows)
    return sum(len(_numeric_columns(cells)) / len(cells) for cells in filled if len(cells) > 1)


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not _has_failed_formula(cells)


def _has_failed_formula(cells: list[str]) -> bool:
    """Whether this is a row of figures in which a spreadsheet has left an error."""
    filled = [cell for cell in cells if cell]
    words = [cell for cell in filled if _number(cell) is None]
    return len(filled) > 1 and bool(words) and all(map(FORMULA_ERROR.fullmatch, words))


def _find_columns(rows: Iterator[Row]) -> tuple[dict[str, int], Iterator[Row]]:
    """Which column holds what, and the rows of data. Above them may be titles and a header."""
    header: dict[str, int] = {}
    for number, cells in rows:
        numeric = _numeric_columns(cells)
        mostly_numbers = len(numeric) >= 2 and 2 * len(numeric) > sum(map(bool, cells))
        under_header = header and any(index in numeric for index in (header["x"], header["y"]))
        if (mostly_numbers or under_header or _has_failed_formula(cells)) and not _is_comment(
            cells
        ):
            data = chain([(number, cells)], (row for row in rows if not _is_comment(row[1])))
            return header or _unnamed_columns(number, cells), data
        header = _named_columns(cells) or header
        if not header and DEGREES.search(" ".join(cells).lower()):
            raise InputError("the columns are degrees, not meters: save the line as GeoJSON")
    raise InputError("found no rows of numbers: a track needs columns x and y")


def _named_columns(cells: list[str]) -> dict[str, int]:
    """The columns that a header names, or none if the row is not a header."""
    columns: dict[str, int] = {}
    for index, title in enumerate(cells[1:] if cells[0] == "#" else cells):
        words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).lower())
        if name := next((name for name in COLUMN_NAMES if name in words), None):
            columns.setdefault(name, index)
    return columns if "x" in columns and "y" in columns else {}


def _unnamed_columns(number: int, cells: list[str]) -> dict[str, int]:
    filled = [index for index, cell in enumerate(cells) if cell]
    if len(filled) not in UNNAMED_COLUMNS:
        raise InputError(
            f"row {number} has {len(filled)} columns, and no header names x and y among them; "
            f"add one such as {HEADER} or x,y,width"
        )
    return dict(zip(UNNAMED_COLUMNS[len(filled)], filled, strict=True))


def _numbers(row: Row, columns: dict[str, int]) -> list[float]:
    number, cells = row
    values = []
    for name, index in columns.items():
        cell = cells[index] if index < len(cells) else ""
        value = _number(cell)
        if value is None or not math.isfinite(value):
            raise InputError(f"row {number}: {name} must be a finite number, not {cell[:30]!r}")
        values.append(value)
    return values

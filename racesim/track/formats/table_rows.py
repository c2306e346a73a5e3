"""The rows and cells of a table, as spreadsheets, loggers and people write them."""

import csv
import math
import re
import unicodedata
from array import array
from collections.abc import Iterable, Iterator

import numpy as np

from racesim.support.errors import InputError
from racesim.track.geometry import Floats

SEPARATORS = "\t;|, "
# In any language: #DIV/0!, #NAME?, #WERT!, #N/A, #NV, Err:502, and the #### of a narrow column.
FORMULA_ERROR = re.compile(r"#\S+[!?]|#\w/\w|#N[VBD]|Err:\d+|#{3,}", re.IGNORECASE)

SAMPLE_ROWS = 200  # that tell a table's separator and its kind

Line = tuple[int, str]  # its number in the file, and its text
Row = tuple[int, list[str]]  # the same with its cells
Columns = dict[str, int]


def filled_lines(file: Iterable[str]) -> Iterator[Line]:
    for number, line in enumerate(file, 1):
        if not line.isascii():
            line = unicodedata.normalize("NFKC", line).lstrip("\ufeff").replace("−", "-")
        if line.strip():
            yield number, line


def separator_of(sample: list[Line]) -> str:
    def fit(separator: str) -> tuple[float, int]:
        """Where no row has a number, the one that splits the most of them."""
        rows = list(split(sample, separator))
        share = _share_of_numbers(rows)
        return share, 0 if share else sum(len(cells) > 1 for _, cells in rows)

    return max(SEPARATORS, key=fit)


def split(lines: Iterable[Line], separator: str) -> Iterator[Row]:
    for line in lines:
        if any(cells := [cell.strip() for cell in cells_of(line, separator)]):
            yield line[0], cells


def cells_of(line: Line, separator: str, last: int = -2) -> list[str]:
    """Those after the column `last` may be left together, which is quicker."""
    number, text = line
    if '"' not in text and separator != " ":
        return text.split(separator, last + 1)
    try:
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"row {number}: {error}") from error


def number_in(cell: str) -> float | None:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None


def numeric_columns(cells: list[str]) -> list[int]:
    return [index for index, cell in enumerate(cells) if number_in(cell) is not None]


def _share_of_numbers(rows: Iterable[Row]) -> float:
    """How well a separator fits: the wrong one leaves cells that are not numbers."""
    filled = ([cell for cell in cells if cell] for _, cells in rows)
    return sum(len(numeric_columns(cells)) / len(cells) for cells in filled if len(cells) > 1)


def is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not has_failed_formula(cells)


def has_failed_formula(cells: list[str]) -> bool:
    """Whether this is a row of figures in which a spreadsheet has left an error."""
    filled = [cell for cell in cells if cell]
    words = [cell for cell in filled if number_in(cell) is None]
    return len(filled) > 1 and bool(words) and all(map(FORMULA_ERROR.fullmatch, words))


def numbers_of(row: Row, columns: Columns) -> list[float]:
    number, cells = row
    values = []
    for name, index in columns.items():
        cell = cells[index] if index < len(cells) else ""
        value = number_in(cell)
        if value is None or not math.isfinite(value):
            raise InputError(f"row {number}: {name} must be a finite number, not {cell[:30]!r}")
        values.append(value)
    return values


def all_numbers(lines: Iterable[Line], separator: str, columns: Columns) -> Floats:
    """A row for each line that is neither empty nor a comment, and a column for each name."""
    values, wanted, last = array("d"), [*columns.values()], max(columns.values())
    for line in lines:
        cells = cells_of(line, separator, last)
        row = [number_in(cells[index]) for index in wanted] if len(cells) > last else [None]
        if None not in row and "#" not in cells[0] and math.isfinite(sum(row)):  # type: ignore[arg-type]
            values.extend(row)  # type: ignore[arg-type]
            continue
        for odd in split([line], separator):
            if not is_comment(odd[1]):
                values.extend(numbers_of(odd, columns))
    return np.reshape(values, (-1, len(wanted)))

"""Tables of a center line, of two borders or of cones, as spreadsheets and people make them."""

import csv
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, islice, product

import numpy as np

from racesim.support.errors import InputError
from racesim.track.formats.borders import between_borders, between_cones
from racesim.track.geometry import Floats, Points, from_xy
from racesim.track.shape import TrackShape
from racesim.track.survey import MOST_POINTS, Survey, check_point_count

HEADER = "x_m,y_m,w_tr_right_m,w_tr_left_m"
WRITTEN_ROW = re.compile(rb"(-?\d+\.\d{6}(,|$)){4}")
UNNAMED_COLUMNS = {2: ("x", "y"), 4: ("x", "y", "right", "left")}
COLUMN_NAMES = ("right", "left", "width", "x", "y")  # a title takes the first that it holds
BORDER_COLUMNS = ("left x", "left y", "right x", "right y")
SIDES = dict.fromkeys(("left", "l", "inner", "inside", "blue"), "left")
SIDES |= dict.fromkeys(("right", "r", "outer", "outside", "yellow"), "right")
CONE = re.compile(r"(?<![a-z])(blue|yellow|left|right|inner|outer)(?![a-z])")
CONE_TAG = re.compile(rf"{CONE.pattern}|orange")
SEPARATORS = "\t;|, "
DEGREES = re.compile(r"^(lat|latitude) (lon|lng|long|longitude)\b|^(lon|lng|long|longitude) lat")
# In any language: #DIV/0!, #NAME?, #WERT!, #N/A, #NV, Err:502, and the #### of a narrow column.
FORMULA_ERROR = re.compile(r"#\S+[!?]|#\w/\w|#N[VBD]|Err:\d+|#{3,}", re.IGNORECASE)
SAMPLE_ROWS = 100

Row = tuple[int, list[str]]  # its number in the file, and its cells


def read(text: str) -> Survey:
    text = unicodedata.normalize("NFKC", text)
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    sample = lines[:SAMPLE_ROWS]
    separator = max(SEPARATORS, key=lambda each: _share_of_numbers(_split(sample, each)))
    columns, rows = _find_columns(_split(lines, separator))
    table = list(islice(rows, MOST_POINTS + 1))
    check_point_count(len(table))
    if BORDER_COLUMNS[0] in columns:
        return between_borders(*(_border(table, columns, side) for side in BORDER_COLUMNS[::2]))
    places = {name: columns[name] for name in "xy"}
    if all(cones := _cones(table)):
        return between_cones(*(_points([_numbers(row, places) for row in side]) for side in cones))
    values = dict(zip(columns, np.array([_numbers(row, columns) for row in table]).T, strict=True))
    if _are_unnamed_borders(values):
        first = values["x"] + 1j * values["y"]
        second = values["right"] + 1j * values["left"]
        return between_borders(first, second)

    widths = None
    if "left" in values and "right" in values:
        widths = np.column_stack([values["left"], values["right"]])
    elif "left" in values or "right" in values:
        raise InputError("the header names a width for only one side of the road")
    elif "width" in values:
        widths = np.column_stack([values["width"] / 2] * 2)
    return Survey("", from_xy(np.column_stack([values["x"], values["y"]])), widths)


def _points(pairs: list[list[float]]) -> Points:
    return from_xy(np.reshape(pairs, (-1, 2)))


def _border(table: list[Row], columns: dict[str, int], first: str) -> Points:
    """One border may have fewer rows than the other."""
    own = {name: columns[name] for name in (first, f"{first[:-1]}y")}
    filled = (
        row for row in table if any("".join(row[1][each : each + 1]) for each in own.values())
    )
    return _points([_numbers(row, own) for row in filled])


def _cones(table: list[Row]) -> tuple[list[Row], list[Row]]:
    """The rows that say that they are on the left, and on the right. Other cones mark no edge."""
    sides: tuple[list[Row], list[Row]] = [], []
    for row in table:
        if found := CONE.search(" ".join(row[1]).lower()):
            sides[found[1] in ("yellow", "right", "outer")].append(row)
    return sides if 2 * sum(map(len, sides)) > len(table) else ([], [])


def _are_unnamed_borders(values: dict[str, Floats]) -> bool:
    """Four columns whose last two can be no widths, but stay near the first two."""
    if list(values) != list(UNNAMED_COLUMNS[4]):
        return False
    spans = np.hypot(values["right"] - values["x"], values["left"] - values["y"])
    return bool(spans.max() < np.hypot(np.ptp(values["x"]), np.ptp(values["y"])) / 6)


def encode(track: TrackShape) -> bytes:
    table = np.column_stack([track.centerline, track.widths[:, ::-1]])
    rows = (",".join(f"{value:.6f}" for value in row) for row in table.tolist())
    return "\n".join([f"# {HEADER}", *rows, ""]).encode()


def was_written_here(content: bytes) -> bool:
    """TUM's files have the same header, but fewer decimals."""
    header, *rows = content.splitlines() or [b""]
    return header == f"# {HEADER}".encode() and all(map(WRITTEN_ROW.fullmatch, rows))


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
        under_header = header and any(
            index in numeric for name, index in header.items() if name[-1] in "xy"
        )
        is_data = mostly_numbers or under_header or _has_failed_formula(cells)
        if is_data and not _is_comment(cells):
            data = chain([(number, cells)], (row for row in rows if not _is_comment(row[1])))
            return header or _unnamed_columns(number, cells), data
        header = _named_columns(cells) or header
        if not header and DEGREES.search(" ".join(cells).lower()):
            raise InputError("the columns are degrees, not meters: save the line as GeoJSON")
    raise InputError("found no rows of numbers: a track needs columns x and y")


def _named_columns(cells: list[str]) -> dict[str, int]:
    """The columns that a header names, or none if the row is not a header."""
    columns: dict[str, int] = {}
    borders: dict[str, int] = {}
    for index, title in enumerate(cells[1:] if cells[0] == "#" else cells):
        words = _words_of(title)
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


def _unnamed_columns(number: int, cells: list[str]) -> dict[str, int]:
    filled = [
        index for index, cell in enumerate(cells) if cell and not CONE_TAG.search(cell.lower())
    ]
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

"""Tables of a center line, of two borders, of cones or of a lap timer's fixes."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from racesim.support.errors import InputError
from racesim.support.files import open_log
from racesim.track.formats.borders import between_borders
from racesim.track.formats.cone_lists import TELLING_ROWS, is_cone_list, warn_of_colorless
from racesim.track.formats.cones import between_cones
from racesim.track.formats.earth import check_degrees, log_survey, projection_for
from racesim.track.formats.log_rows import read_fixes
from racesim.track.formats.table_columns import (
    BORDER_COLUMNS,
    HEADER,
    UNNAMED_COLUMNS,
    degree_columns,
    meter_columns,
)
from racesim.track.formats.table_rows import (
    SAMPLE_ROWS,
    Columns,
    Line,
    Row,
    all_numbers,
    filled_lines,
    is_comment,
    numbers_of,
    numeric_columns,
    separator_of,
    split,
)
from racesim.track.geometry import Floats, Points, from_xy
from racesim.track.repair.survey import MOST_POINTS, Survey, check_point_count, naming_places
from racesim.track.shape import TrackShape

WRITTEN_ROW = re.compile(rb"(-?\d+\.\d{6}(,|$)){4}")


def read(path: Path) -> Survey:
    with open_log(path, "\n") as file:
        lines = filled_lines(file)
        top = list(islice(lines, SAMPLE_ROWS))
        separator = separator_of(top)
        if header := degree_columns(split(top, separator)):
            first, columns = header[0] + 1, header[1]
        else:
            first, columns = meter_columns(split(top, separator))
        heading = " ".join([text for number, text in top if number < first][-1:])
        top = [line for line in top if line[0] >= first] + list(islice(lines, TELLING_ROWS))
        data = chain(top, lines)
        if BORDER_COLUMNS[0] in columns:
            table = _listed(data, separator)
            return between_borders(*(_border(table, columns, each) for each in BORDER_COLUMNS[::2]))
        if is_cone_list(heading, top, needs_colors=bool(header)):
            table = [row for row in _listed(data, separator) if numeric_columns(row[1])]
            survey = _cones(table, columns)
            warn_of_colorless(table)
            return survey
        if header:
            return log_survey(*read_fixes(data, separator, columns))
        return _center_line(
            dict(zip(columns, all_numbers(data, separator, columns).T, strict=True))
        )


def _listed(lines: Iterable[Line], separator: str) -> list[Row]:
    rows = (row for row in split(lines, separator) if not is_comment(row[1]))
    table = list(islice(rows, MOST_POINTS + 1))
    check_point_count(len(table))
    return table


def _center_line(values: dict[str, Floats]) -> Survey:
    line = values["x"] + 1j * values["y"]
    if _are_unnamed_borders(values):
        return between_borders(line, values["right"] + 1j * values["left"])

    widths = None
    if "left" in values and "right" in values:
        widths = np.column_stack([values["left"], values["right"]])
    elif "left" in values or "right" in values:
        raise InputError("the header names a width for only one side of the road")
    elif "width" in values:
        widths = np.column_stack([values["width"] / 2] * 2)
    return Survey("", line, widths)


def _border(table: list[Row], columns: Columns, first: str) -> Points:
    """One border may have fewer rows than the other."""
    own = {name: columns[name] for name in (first, f"{first[:-1]}y")}
    filled = (
        row for row in table if any("".join(row[1][each : each + 1]) for each in own.values())
    )
    return from_xy(np.reshape([numbers_of(row, own) for row in filled], (-1, 2)))


def _cones(table: list[Row], columns: Columns) -> Survey:
    axes = [name for name in ("x", "y", "longitude", "latitude") if name in columns]
    places = np.array([numbers_of(row, {name: columns[name] for name in axes}) for row in table])
    tags = [" ".join(cells).lower() for _, cells in table]
    if "x" in axes or not table:
        return between_cones(from_xy(places.reshape(-1, 2)), tags)
    check_degrees(places)
    projection = projection_for(places)
    with naming_places(projection.describe):
        survey = between_cones(projection.to_meters(places), tags)
    return replace(survey, describe=projection.describe)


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

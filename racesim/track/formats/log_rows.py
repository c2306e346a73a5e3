"""The rows of a lap timer's table. Many hold no position: units, comments, or other sensors."""

from array import array
from collections.abc import Iterable

import numpy as np

from racesim.support.errors import InputError, warn_of_track
from racesim.track.formats.table_rows import Columns, Line, cells_of, number_in
from racesim.track.geometry import Floats

DIGITS = frozenset("0123456789")


def read_fixes(lines: Iterable[Line], separator: str, columns: Columns) -> tuple[Floats, Floats]:
    """The longitudes and latitudes; and those among them at which the lap's number changes."""
    east, north, last = columns["longitude"], columns["latitude"], max(columns.values())
    lap_column = columns.get("lap")
    degrees, changes, lap, garbled = array("d"), [], None, None
    for line in lines:
        cells = cells_of(line, separator, last)
        if len(cells) <= last or "#" in cells[0]:
            continue
        longitude, latitude = number_in(cells[east]), number_in(cells[north])
        if longitude is None or latitude is None:
            if not garbled and ":" not in cells[east] and DIGITS & {*cells[east], *cells[north]}:
                garbled = f"row {line[0]} has {cells[north][:30]!r} and {cells[east][:30]!r}"
            continue
        if lap_column is not None and cells[lap_column] != lap:
            changes.append(len(degrees) // 2)
            lap = cells[lap_column]
        degrees.extend((longitude, latitude))
    if not degrees:
        example = f"; {garbled}" if garbled else ""
        raise InputError(f"no row has a latitude and a longitude in degrees{example}")
    if garbled:
        warn_of_track(f"left out rows whose latitude and longitude are no numbers: {garbled}")
    positions = np.reshape(degrees, (-1, 2))
    return positions, positions[changes[1:]]

"""GPX and KML, from lap timers, watches and Google Earth. Each is read as a stream."""

import re
import zlib
from array import array
from functools import lru_cache, partial
from pathlib import Path
from typing import BinaryIO, TextIO, cast
from zipfile import BadZipFile, ZipFile

import numpy as np

from racesim.support.errors import InputError
from racesim.support.files import (
    BLOCK,
    MAX_LOG_SIZE,
    as_log,
    check_row_count,
    check_size,
    open_bytes,
    open_log,
)
from racesim.track.formats.map_shapes import MapShape, survey_of
from racesim.track.formats.xml_parser import parse_xml
from racesim.track.repair.survey import Survey

ROW_MARKS = "<trkpt", "<gx:coord"
GPX_POINTS = ("trkpt", "rtept", "wpt")
KINDS = dict.fromkeys(("trkseg", "rte", "linestring", "track"), "line")
KINDS |= {"linearring": "ring", "wpt": "point", "point": "point"}
NAMED = ("trk", "rte", "wpt", "placemark")  # elements whose name is that of the shapes in them
WITH_TEXT = ("name", "coord", "coordinates")
KML_POSITION = re.compile(r"([^\s,]+)\s*,\s*([^\s,]+)(?:\s*,[ \t]*[^\s,]+(?!\S))?")
LEAST_TRAIL = 30  # points that make a line, in a file that has none


def read(path: Path) -> Survey:
    with open_log(path, *ROW_MARKS) as file:
        return _read(file)


def read_zipped(path: Path) -> Survey:
    """Google Earth's KMZ."""
    try:
        with open_bytes(path, MAX_LOG_SIZE) as file, ZipFile(file) as archive:
            for member in archive.infolist():
                if member.filename.lower().endswith(".kml"):
                    check_size(member.file_size, MAX_LOG_SIZE)
                    with archive.open(member) as content:
                        return _read(as_log(cast(BinaryIO, content), *ROW_MARKS))
    except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"this is no sound KMZ file: {error}") from error
    raise InputError("this archive holds no KML file")


def _read(file: TextIO) -> Survey:
    reader = _Reader()
    parse_xml(iter(partial(file.read, BLOCK), ""), reader.start, reader.end, reader.text.append)
    points = [shape.positions for shape in reader.shapes if shape.kind == "point"]
    if len(reader.shapes) == len(points) >= LEAST_TRAIL:
        return survey_of([MapShape("line", np.concatenate(points), {})])
    return survey_of(reader.shapes)


class _Reader:
    def __init__(self) -> None:
        self.shapes: list[MapShape] = []
        self.text: list[str] = []
        self._degrees, self._count = array("d"), 0
        self._tags: dict[str, str] = {}

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = _local(tag)
        if name in GPX_POINTS:
            if "lat" not in attributes:
                attributes = {key.lower(): value for key, value in attributes.items()}
            self._add(attributes.get("lon", ""), attributes.get("lat", ""))
        if name in NAMED:
            self._tags = {}
        self.text.clear()

    def end(self, tag: str) -> None:
        name = _local(tag)
        if name in WITH_TEXT:
            self._take_text(name, "".join(self.text))
        elif name in KINDS and self._degrees:
            positions, self._degrees = np.reshape(self._degrees, (-1, 2)), array("d")
            self.shapes.append(MapShape(KINDS[name], positions, self._tags))
        if name in NAMED:
            self._tags = {}

    def _take_text(self, name: str, text: str) -> None:
        if name == "coordinates":
            check_row_count(self._count + text.count(",") // 2)
            for position in KML_POSITION.finditer(text):
                self._add(*position.groups())
        elif name == "coord" and text.strip():  # an empty one stands for a missing fix
            self._add(*[*text.replace(",", " ").split(), ""][:2])
        elif name == "name" and len(self._degrees) <= 2:  # and not that of a point on a line
            self._tags.setdefault("name", text.strip())

    def _add(self, longitude: str, latitude: str) -> None:
        self._count += 1
        check_row_count(self._count)
        try:
            self._degrees.extend((float(longitude), float(latitude)))
        except ValueError:
            given = f"{longitude[:30]!r} and {latitude[:30]!r}"
            message = f"point {self._count} needs a longitude and a latitude, not {given}"
            raise InputError(message) from None


@lru_cache
def _local(tag: str) -> str:
    return tag.rpartition(":")[2].lower()

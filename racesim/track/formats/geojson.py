"""GeoJSON (RFC 7946): a line of longitudes and latitudes, or the pieces of a map."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import msgspec
import numpy as np
import shapely

from racesim.support.errors import InputError
from racesim.track.formats.borders import between_borders
from racesim.track.formats.network import NoLapError, find_lap
from racesim.track.formats.roads import Piece
from racesim.track.geometry import Floats, Points, distances_along, perimeter, shorter_way, to_xy
from racesim.track.survey import WIDEST_ROAD, Survey, check_point_count

EQUATORIAL_RADIUS = 6_378_137.0  # m, WGS 84
ECCENTRICITY_SQUARED = 6.69437999014e-3

# What each type of geometry is here, and how many lists its lines are nested in
DEPTHS = {
    "Point": ("point", -1),
    "LineString": ("line", 0),
    "MultiLineString": ("line", 1),
    "Polygon": ("ring", 1),
    "MultiPolygon": ("ring", 2),
}
ONE_WAY = {"yes": 1, "true": 1, "1": 1, "-1": -1, "reverse": -1}
PITS = re.compile(
    r"\bpit(?![\w ]*straight)s?(lane|_|\b)|boxen|\bbox(es)?\b|\bstands\b", re.IGNORECASE
)
START = re.compile(r"start|finish", re.IGNORECASE)
NEAR_START = 15.0  # m within which a point of the lap will do for the start line
NEARLY_ALL = 0.8  # of a broken lap, that a loop through other roads must be as long as
MOST_PROBES = 200

Line = list[list[float]]


class GeoObject(msgspec.Struct):
    """The members that matter here, of any kind of GeoJSON object."""

    type: str
    features: list["GeoObject"] = []
    geometries: list["GeoObject"] = []
    geometry: "GeoObject | None" = None
    properties: dict[str, Any] | None = None
    coordinates: Any = None


class Shape(NamedTuple):
    kind: str  # "point", "line" or "ring"
    positions: Line
    tags: dict[str, str]

    @property
    def name(self) -> str:
        return self.tags.get("name", "")

    def is_tagged(self, pattern: re.Pattern[str]) -> bool:
        return any(pattern.search(self.tags.get(key, "")) for key in ("name", "raceway", "service"))


class Projection(NamedTuple):
    """Meters east and north of a first point, on the ellipsoid's tangent plane."""

    origin: Floats
    scales: Floats  # m for each radian of longitude, and of latitude

    def to_meters(self, positions: Floats) -> Points:
        east = self.scales[0] * np.radians(shorter_way(positions[:, 0] - self.origin[0], 360))
        return east + 1j * self.scales[1] * np.radians(positions[:, 1] - self.origin[1])

    def describe(self, place: complex) -> str:
        angles = np.divide([place.real, place.imag], self.scales)
        longitude, latitude = self.origin + np.degrees(angles)
        return f"longitude {longitude:.6f}, latitude {latitude:.6f}"


def read(text: str) -> Survey:
    shapes = list(_shapes(msgspec.json.decode(text, type=GeoObject), {}))
    check_point_count(sum(len(shape.positions) for shape in shapes))
    lines = [shape for shape in shapes if shape.kind != "point"]
    if not lines:
        raise InputError("a track needs a line, and the file holds none")
    fullest = max(lines, key=lambda line: len(line.positions))
    projection = _projection_for(_degrees(fullest))

    def in_meters(shape: Shape) -> Points:
        return projection.to_meters(_degrees(shape))

    if len(lines) == 1:
        return Survey(lines[0].name, in_meters(lines[0]))
    if len(lines) == 2:
        first, second = map(in_meters, lines)
        if _are_borders(first, second):
            return replace(between_borders(first, second), name=lines[0].name)
    try:
        lap, names = _lap_among(lines, in_meters)
    except NoLapError as error:
        message = str(error).replace("{place}", projection.describe(error.place or 0j))
        raise NoLapError(message, error.line, error.place) from error
    marks = [shape for pattern in (START, PITS) for shape in shapes if shape.is_tagged(pattern)]
    marks += [shape._replace(positions=shape.positions[:1]) for shape in lines]
    name, uses = Counter(names).most_common(1)[0]
    return Survey(name if 2 * uses > len(names) else "", _starting_at(lap, map(in_meters, marks)))


def _shapes(node: GeoObject, inherited: dict[str, str]) -> Iterator[Shape]:
    """Some exporters put OpenStreetMap's tags in a table of their own."""
    properties = node.properties or {}
    if isinstance(properties.get("tags"), dict):
        properties = properties | properties["tags"]
    tags = inherited | {key.lower(): str(value) for key, value in properties.items() if value}
    if node.type in DEPTHS and node.coordinates:  # the format allows an empty geometry
        kind, depth = DEPTHS[node.type]
        nested = node.coordinates
        for _ in range(depth, 2):
            nested = [nested]
        for group in msgspec.convert(nested, list[list[Line]]):
            yield from (Shape(kind, line, tags) for line in group if any(line))
    for child in filter(None, [*node.features, *node.geometries, node.geometry]):
        yield from _shapes(child, tags)


def _degrees(shape: Shape) -> Floats:
    if not shape.positions or min(map(len, shape.positions)) < 2:
        raise InputError("every position needs a longitude and a latitude")
    positions = np.array([position[:2] for position in shape.positions])
    if (abs(positions) > [360, 90]).any():
        raise InputError("positions must be longitude and latitude, in degrees")
    return positions


def _projection_for(positions: Floats) -> Projection:
    middle = np.radians(positions[:, 1].mean())
    flattening = 1 - ECCENTRICITY_SQUARED * np.sin(middle) ** 2
    parallel_radius = EQUATORIAL_RADIUS * np.cos(middle) / flattening**0.5
    meridian_radius = EQUATORIAL_RADIUS * (1 - ECCENTRICITY_SQUARED) / flattening**1.5
    return Projection(positions[0], np.array([parallel_radius, meridian_radius]))


def _are_borders(first: Points, second: Points) -> bool:
    """Whether they are rings that run side by side all the way round."""
    if not all(len(each) > 3 and each[0] == each[-1] for each in (first, second)):
        return False
    for probes, ring in ((first, second), (second, first)):
        places = shapely.points(to_xy(probes[:: 1 + len(probes) // MOST_PROBES]))
        if np.max(shapely.distance(shapely.linestrings(to_xy(ring)), places)) > WIDEST_ROAD:
            return False
    return True


def _lap_among(
    lines: list[Shape], in_meters: Callable[[Shape], Points]
) -> tuple[Points, list[str]]:
    """Those that are least likely to be part of it count only if there is no lap without them."""

    def piece(shape: Shape) -> Piece:
        way = ONE_WAY.get(shape.tags.get("oneway", "").lower())
        return Piece(in_meters(shape)[:: way or 1], shape.name, bool(way))

    raceways = [each for each in lines if each.tags.get("highway") == "raceway"]
    roads = [each for each in lines if each.kind == "line" and each.tags.get("area") != "yes"]
    roads = [each for each in raceways or roads if each.tags.get("area") != "yes"] or lines
    likely = [each for each in roads if not each.is_tagged(PITS)] or roads
    try:
        return find_lap([*map(piece, likely)])
    except NoLapError as error:
        wider = [each for each in lines if each.kind == "line"]
        with suppress(NoLapError):
            if len(wider) > len(likely) and "{place}" in str(error):
                found = find_lap([*map(piece, wider)])
                if error.line is None or perimeter(found[0]) > NEARLY_ALL * perimeter(error.line):
                    return found
        raise


def _starting_at(lap: Points, marks: Iterable[Points]) -> Points:
    """Level with the middle of the first mark that is by the road."""
    ring = shapely.linearrings(to_xy(lap)) if len(lap) > 2 else None
    for mark in islice(marks, MOST_PROBES) if ring else ():
        middle = shapely.Point(to_xy((mark[len(mark) // 2] + mark[(len(mark) - 1) // 2]) / 2))
        if shapely.distance(ring, middle) < WIDEST_ROAD:
            along, start = distances_along(lap), shapely.line_locate_point(ring, middle)
            turned = np.roll(lap, -np.searchsorted(along, start))
            first = np.interp(start, along, np.append(lap, lap[0]))
            has_point_there = abs(turned[[0, -1]] - first).min() < NEAR_START
            return turned if has_point_there else np.append(first, turned)
    return lap

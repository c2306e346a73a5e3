"""GeoJSON (RFC 7946): a line of longitudes and latitudes, two borders, or the pieces of a map."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from racesim.support.errors import InputError
from racesim.track.formats.map_shapes import MapShape, survey_of
from racesim.track.geometry import Floats
from racesim.track.repair.survey import Survey, check_point_count

# What each type of geometry is here, and how many lists its lines are nested in
DEPTHS = {
    "Point": ("point", -1),
    "LineString": ("line", 0),
    "MultiLineString": ("line", 1),
    "Polygon": ("ring", 1),
    "MultiPolygon": ("ring", 2),
}

Line = list[list[float]]


class GeoObject(msgspec.Struct):
    """The members that matter here, of any kind of GeoJSON object."""

    type: str
    features: list["GeoObject"] = []
    geometries: list["GeoObject"] = []
    geometry: "GeoObject | None" = None
    properties: dict[str, Any] | None = None
    coordinates: Any = None


def read(text: str) -> Survey:
    shapes = list(_shapes(msgspec.json.decode(text, type=GeoObject), {}))
    check_point_count(sum(len(shape.positions) for shape in shapes))
    return replace(survey_of(shapes), start=None)  # one line begins where it does


def _shapes(node: GeoObject, inherited: dict[str, str]) -> Iterator[MapShape]:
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
            yield from (MapShape(kind, _positions(line), tags) for line in group if any(line))
    for child in filter(None, [*node.features, *node.geometries, node.geometry]):
        yield from _shapes(child, tags)


def _positions(line: Line) -> Floats:
    if min(map(len, line)) < 2:
        raise InputError("every position needs a longitude and a latitude")
    return np.array([position[:2] for position in line])

"""GeoJSON (RFC 7946): one closed line of longitudes and latitudes."""

from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np

from racesim.support.errors import InputError
from racesim.track.geometry import Floats, Points, shorter_way
from racesim.track.survey import Survey

EQUATORIAL_RADIUS = 6_378_137.0  # m, WGS 84
ECCENTRICITY_SQUARED = 6.69437999014e-3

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
    lines = list(_lines(msgspec.json.decode(text, type=GeoObject), name=""))
    if len(lines) != 1:
        raise InputError(f"a track must be exactly one line, and the file holds {len(lines)}")
    name, line = lines[0]
    if not line or min(map(len, line)) < 2:
        raise InputError("every position needs a longitude and a latitude")
    longitudes, latitudes = np.array([position[:2] for position in line]).T
    if abs(longitudes).max() > 360 or abs(latitudes).max() > 90:
        raise InputError("positions must be longitude and latitude, in degrees")
    return Survey(name, _project(longitudes, latitudes))


def _lines(node: GeoObject, name: str) -> Iterator[tuple[str, Line]]:
    properties = {key.lower(): value for key, value in (node.properties or {}).items()}
    name = str(properties.get("name") or name)
    if node.type == "LineString":
        yield name, msgspec.convert(node.coordinates, Line)
    elif node.type in ("MultiLineString", "Polygon"):
        yield from ((name, line) for line in msgspec.convert(node.coordinates, list[Line]))
    elif node.type == "MultiPolygon":
        polygons = msgspec.convert(node.coordinates, list[list[Line]])
        yield from ((name, ring) for polygon in polygons for ring in polygon)
    for child in filter(None, [*node.features, *node.geometries, node.geometry]):
        yield from _lines(child, name)


def _project(longitudes: Floats, latitudes: Floats) -> Points:
    """Meters east and north of the first point, on the ellipsoid's tangent plane there."""
    middle = np.radians(latitudes.mean())
    flattening = 1 - ECCENTRICITY_SQUARED * np.sin(middle) ** 2
    parallel_radius = EQUATORIAL_RADIUS * np.cos(middle) / flattening**0.5
    meridian_radius = EQUATORIAL_RADIUS * (1 - ECCENTRICITY_SQUARED) / flattening**1.5
    east = parallel_radius * np.radians(shorter_way(longitudes - longitudes[0], 360))
    return east + 1j * meridian_radius * np.radians(latitudes - latitudes[0])

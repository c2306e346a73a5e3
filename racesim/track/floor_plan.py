"""The floor that a track's own walls leave free. `on_floor` is the x and y of any place on it."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from racesim.track.geometry import Floats, Points, edges, from_xy

MOST_TILE_CORNERS = 120
TILE_SHARE = 0.54  # of what is cut in two: tiles overlap, since edges that only meet leave a seam


def floor_within(walls: Sequence[Floats], on_floor: Floats) -> BaseGeometry:
    rings = shapely.make_valid([Polygon(wall) for wall in walls], method="structure")
    is_round_floor = shapely.contains_xy(rings, *on_floor)
    room = shapely.intersection_all(rings[is_round_floor])
    return room.difference(shapely.union_all(rings[~is_round_floor]))


def with_floor_on_left(walls: Sequence[Floats], on_floor: Floats) -> list[Points]:
    """The rings, with no point twice in a row."""
    rings = []
    for wall in walls:
        is_round_floor = shapely.contains_xy(Polygon(wall), *on_floor)
        ring = from_xy(wall if shapely.LinearRing(wall).is_ccw == is_round_floor else wall[::-1])
        rings.append(ring[edges(ring) != 0])
    return rings


def tiles(ground: BaseGeometry) -> Iterator[Points]:
    """Anticlockwise outlines that cover it, with no holes and few corners, as any painter takes."""
    for part in shapely.get_parts(shapely.orient_polygons(ground)):
        if not part.area:
            continue
        if not part.interiors and len(part.exterior.coords) <= MOST_TILE_CORNERS:
            yield from_xy(shapely.get_coordinates(part)[:-1])
            continue
        low, high = np.reshape(part.bounds, (2, 2))
        reach = (high - low) * np.where(np.arange(2) == (high - low).argmax(), TILE_SHARE, 2)
        for half in (shapely.box(*low, *low + reach), shapely.box(*high - reach, *high)):
            yield from tiles(part.intersection(half))

"""The lap on a floor with walls: the way round its largest island."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
import shapely
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree
from shapely import LinearRing, Polygon
from shapely.geometry.base import BaseGeometry

from racesim.support.errors import InputError
from racesim.track import geometry
from racesim.track.formats.centering import centered_line
from racesim.track.geometry import Points, from_xy, to_xy
from racesim.track.repair.survey import (
    FULL_SIZE_ROAD,
    MOST_POINTS,
    SHORTEST_LAP,
    WIDEST_ROAD,
    PlacedError,
    Survey,
)
from racesim.track.repair.walls import measure_widths
from racesim.track.styles import CIRCUIT

GAPS = (
    0.6,
    0.8,
    1.0,
    1.3,
    1.6,
    2.6,
    4.0,
)  # m: gaps in the walls, closed in turn until there is a lap
LEAST_ISLAND = SHORTEST_LAP / 3  # m round it
INFIELD = 0.3  # share of the largest island's outline, from which the lap goes round another too
OPEN_LAND = 0.3  # share of the picture's frame that ground touches, if it is beyond the walls
SLIVER = 0.8  # share of the narrowest place that the track's size allows for, so that it may shrink
ALONG_X = 0.3  # the cosine from which the road at the start counts as running along x
WALL_STEP = 0.1  # m between the points of a wall
ORIGIN = shapely.Point(0, 0)


class Room(NamedTuple):
    """A part of a floor that is left when its narrow gaps are shut."""

    floor: Polygon
    core: Polygon  # the ground that is half a gap or more from the walls
    gap: float


def road_on(floors: list[Polygon], frame: Polygon) -> Survey:
    """The car starts at the origin, if that is on a road. Open ground reaches over the `frame`."""
    for gap in GAPS:
        rooms = [room for floor in floors for room in _rooms(floor, floor, gap)]
        # The doorway to open land may be wider than the way past a box, so shut only the first.
        loops = _loops(rooms, frame) or _loops(_indoors(rooms, frame), frame)
        if loops:
            return _road_round(_chosen(loops))
    raise _fault([room for floor in floors for room in _rooms(floor, floor, GAPS[0])], frame)


def _rooms(floor: Polygon, ground: BaseGeometry, gap: float) -> list[Room]:
    cores = shapely.get_parts(ground.buffer(-gap / 2, quad_segs=4))
    return [Room(floor, core, gap) for core in cores if not core.is_empty]


def _indoors(rooms: list[Room], frame: Polygon) -> Iterator[Room]:
    """What is left of their floors without those that reach the frame, with small gaps shut."""
    outdoors = (room for room in rooms if _on_frame(room, frame))
    for floor, group in groupby(outdoors, lambda room: room.floor):
        land = shapely.union_all([room.core.buffer(room.gap / 2, quad_segs=4) for room in group])
        yield from _rooms(floor, floor - land, GAPS[0])


def _islands(room: Room) -> list[LinearRing]:
    """The largest first. Each is half a gap larger all round than its walls are."""
    least = LEAST_ISLAND + np.pi * room.gap
    large = (ring for ring in room.core.interiors if ring.convex_hull.length > least)
    return sorted(large, key=lambda ring: -ring.convex_hull.length)


def _loops(rooms: Iterable[Room], frame: Polygon) -> list[Room]:
    return [room for room in rooms if _islands(room) and _on_frame(room, frame) <= OPEN_LAND]


def _on_frame(room: Room, frame: Polygon) -> float:
    """The share of the frame that it reaches, with no wall in between."""
    edge = frame.exterior.intersection(room.floor).intersection(room.core.buffer(room.gap, 1))
    return float(edge.length / frame.length)


def _chosen(loops: list[Room]) -> Room:
    nearest = min(loops, key=lambda room: room.core.distance(ORIGIN))
    if _is_at_origin(nearest):
        return nearest
    return max(loops, key=lambda room: _islands(room)[0].length)


def _is_at_origin(room: Room) -> bool:
    return bool(room.core.dwithin(ORIGIN, room.gap / 2 + GAPS[0]))


def _road_round(room: Room) -> Survey:
    if (width := 2 * room.core.area / room.core.length + room.gap) > WIDEST_ROAD:
        raise InputError(f"the road is {width:,.0f} m wide: see to the map's resolution")
    step = max(WALL_STEP, width / 20, room.floor.length / MOST_POINTS)
    sides = _sides(room)
    line = centered_line(*(_points_of(shapely.segmentize(side, step)) for side in sides))
    # A mapper's x axis is the way that the car faced at first. Failing that, anticlockwise.
    heading = geometry.unit(geometry.edges(line))[abs(line).argmin()]
    if _is_at_origin(room) and heading.real < -ALONG_X:
        line = line[::-1]
    borders = tuple(_points_of([ring]) for ring in shapely.get_rings(room.floor))
    widths = measure_widths(line, borders)
    across = widths.sum(axis=1)
    size = min(1.0, np.median(across) / CIRCUIT.width, SLIVER * across.min() / FULL_SIZE_ROAD)
    size = 1.0 if across.min() >= FULL_SIZE_ROAD / SLIVER else float(size)
    road = Survey("", line, widths, is_exact=True, edges="wall", size=size, start=0j)
    if np.median(across) < FULL_SIZE_ROAD:  # a kart might fit, but it is for 1:10 cars
        road = replace(road, style="indoor", theme="hall")
    return replace(road, borders=borders, walls=tuple(map(to_xy, borders)))


def _sides(room: Room) -> tuple[list[LinearRing], list[LinearRing]]:
    """The walls that the lap goes round, and those that go round it.

    A box or a pillar counts with the side that it is nearest to, so the lap takes the wider way.
    """
    islands = _islands(room)
    infield = [Polygon(each) for each in islands if each.length >= INFIELD * islands[0].length]
    rings = shapely.get_rings(room.floor)
    corners = shapely.get_point(rings, 0)
    is_inner = shapely.contains(shapely.MultiPolygon(infield), corners)
    is_outer = ~shapely.contains(Polygon(room.core.exterior), corners)
    inner, outer, rest = [*rings[is_inner]], [*rings[is_outer]], rings[~is_inner & ~is_outer]
    gaps = np.array(
        [shapely.distance(shapely.MultiLineString(each), rest) for each in (inner, outer)]
    )
    while len(rest):
        side, nearest = np.unravel_index(gaps.argmin(), gaps.shape)
        (inner, outer)[side].append(rest[nearest])
        gaps[side] = np.minimum(gaps[side], shapely.distance(rest[nearest], rest))
        rest, gaps = np.delete(rest, nearest), np.delete(gaps, nearest, axis=1)
    return inner, outer


def _points_of(rings: Iterable[LinearRing]) -> Points:
    return np.concatenate([from_xy(shapely.get_coordinates(ring)[:-1]) for ring in rings])


def _fault(rooms: list[Room], frame: Polygon) -> InputError:
    if not rooms:
        return InputError(f"the map has no free ground {GAPS[0]} m wide: see to its resolution")
    room = min(rooms, key=lambda room: room.core.distance(ORIGIN))
    if _on_frame(room, frame) > OPEN_LAND:
        return PlacedError(
            "the walls close no loop: the ground at {place} is open to the picture's edge",
            complex(*shapely.shortest_line(room.core, ORIGIN).coords[0]),
        )
    return PlacedError(
        f"the walls leave no way round: the road ends at {{place}}, or narrows to {GAPS[0]} m",
        _far_end(room.core),
    )


def _far_end(core: Polygon) -> complex:
    """The place on it that is the longest drive from the origin."""
    step = max(GAPS[0] / 3, (core.envelope.area / MOST_POINTS / 5) ** 0.5)
    left, bottom, right, top = core.bounds
    grid = (np.arange(left, right, step) + 1j * np.arange(bottom, top, step)[:, None]).ravel()
    rim = _points_of([core.exterior.segmentize(step)])  # since it may be thinner than a step
    places = np.append(grid[shapely.contains_xy(core, grid.real, grid.imag)], rim)
    tree = KDTree(to_xy(places))
    steps = tree.sparse_distance_matrix(tree, 1.5 * step, output_type="coo_matrix")
    drives = dijkstra(steps, indices=[int(abs(places).argmin())])
    return complex(places[np.nan_to_num(drives, posinf=0).argmax()])

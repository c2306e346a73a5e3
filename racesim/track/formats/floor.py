"""The lap on a floor with walls: the way round its largest island."""

from collections.abc import Iterable

import numpy as np
import shapely
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree
from shapely import LinearRing, Polygon

from racesim.support.errors import InputError
from racesim.track import geometry
from racesim.track.formats.midline import line_between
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

GAPS = (0.6, 1.0, 1.6, 2.6, 4.0)  # m: gaps in the walls, closed in turn until there is a lap
LEAST_ISLAND = SHORTEST_LAP / 3  # m round it
INFIELD = 0.3  # share of the largest island's outline, from which the lap goes round another too
OPEN_LAND = 0.3  # share of the picture's frame that ground touches, if it is beyond the walls
SLIVER = 0.8  # share of the narrowest place that the track's size allows for, so that it may shrink
ALONG_X = 0.3  # the cosine from which the road at the start counts as running along x
WALL_STEP = 0.1  # m between the points of a wall
ORIGIN = shapely.Point(0, 0)


def road_on(floors: list[Polygon], frame: Polygon) -> Survey:
    """The car starts at the origin, if that is on a road. `frame` is the edge of what is known."""
    for gap in GAPS:
        rooms = _wider_than(floors, gap)
        loops = [room for room in rooms if _islands(room) and not _is_open_land(room, frame, gap)]
        if loops:
            at_origin = [room for room in loops if room.dwithin(ORIGIN, gap)]
            return _road_round(max(at_origin or loops, key=lambda room: _islands(room)[0].length))
    raise _fault(_wider_than(floors, GAPS[0]), frame)


def _wider_than(floors: Iterable[Polygon], gap: float) -> list[Polygon]:
    """The parts of them that are left, when every narrower gap is shut."""
    cores = shapely.get_parts([floor.buffer(-gap / 2, quad_segs=4) for floor in floors])
    return [core.buffer(gap / 2, quad_segs=4) for core in cores if not core.is_empty]


def _islands(room: Polygon) -> list[LinearRing]:
    """The largest first."""
    large = (ring for ring in room.interiors if ring.convex_hull.length > LEAST_ISLAND)
    return sorted(large, key=lambda ring: -ring.convex_hull.length)


def _is_open_land(room: Polygon, frame: Polygon, gap: float) -> bool:
    edge = frame.exterior.intersection(room.buffer(gap / 2, quad_segs=1))
    return bool(edge.length > OPEN_LAND * frame.length)


def _road_round(room: Polygon) -> Survey:
    inner, outer = _sides(room)
    if (width := 2 * room.area / room.length) > WIDEST_ROAD:
        raise InputError(f"the road is {width:,.0f} m wide: see to the map's resolution")
    step = max(WALL_STEP, width / 20, room.length / MOST_POINTS)
    line = line_between(*(_points_of(shapely.segmentize(side, step)) for side in (inner, outer)))
    borders = tuple(_points_of([ring]) for ring in (*inner, *outer))
    # A mapper's x axis is the way that the car faced at first. Failing that, anticlockwise.
    heading = geometry.unit(geometry.edges(line))[abs(line).argmin()]
    if room.dwithin(ORIGIN, GAPS[0]) and heading.real < -ALONG_X:
        line = line[::-1]
    widths = measure_widths(line, borders)
    across = widths.sum(axis=1)
    size = min(1.0, np.median(across) / CIRCUIT.width, SLIVER * across.min() / FULL_SIZE_ROAD)
    size = 1.0 if across.min() >= FULL_SIZE_ROAD / SLIVER else float(size)
    return Survey(
        "", line, widths, is_exact=True, edges="wall", size=size, borders=borders, start=0j
    )


def _sides(room: Polygon) -> tuple[list[LinearRing], list[LinearRing]]:
    """A box or a pillar joins the wall that it is nearest to, so the road takes the wider way."""
    islands = _islands(room)
    inner = [each for each in islands if each.length >= INFIELD * islands[0].length]
    outer = [room.exterior]
    rest = np.array([ring for ring in room.interiors if ring not in inner], object)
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


def _fault(rooms: list[Polygon], frame: Polygon) -> InputError:
    if not rooms:
        return InputError(f"the map has no free ground {GAPS[0]} m wide: see to its resolution")
    room = min(rooms, key=ORIGIN.distance)
    if _is_open_land(room, frame, GAPS[0]):
        return PlacedError(
            "the walls close no loop: the ground at {place} is open to the picture's edge",
            complex(*shapely.shortest_line(room, ORIGIN).coords[0]),
        )
    return PlacedError(
        f"the walls leave no way round: the road ends at {{place}}, or narrows to {GAPS[0]} m",
        _far_end(room),
    )


def _far_end(room: Polygon) -> complex:
    """The place on its floor that is the longest drive from the origin."""
    step = max(GAPS[0] / 3, (room.envelope.area / MOST_POINTS / 5) ** 0.5)
    left, bottom, right, top = room.bounds
    grid = (np.arange(left, right, step) + 1j * np.arange(bottom, top, step)[:, None]).ravel()
    places = grid[shapely.contains_xy(room, grid.real, grid.imag)]
    tree = KDTree(to_xy(places))
    steps = tree.sparse_distance_matrix(tree, 1.5 * step, output_type="coo_matrix")
    drives = dijkstra(steps, indices=[int(abs(places).argmin())])
    return complex(places[np.nan_to_num(drives, posinf=0).argmax()])

"""The lap among the pieces of a map, such as the ways of an OpenStreetMap export."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

import numpy as np
import shapely

from racesim.support.errors import warn_of_track
from racesim.track.formats.roads import (
    Road,
    RoadPiece,
    join_roads,
    make_roads,
    points_of,
    roads_by_start,
    turn_between,
    without_dead_ends,
)
from racesim.track.geometry import Points, to_xy
from racesim.track.repair.survey import PlacedError

SHARPEST_JUNCTION = np.radians(100)
MOST_LOOPS, MOST_JUNCTIONS, MOST_STEPS = 2000, 200, 100_000  # of the search
RIVAL_LENGTH = 0.85  # share of the longest loop, from which another could as well be the lap
DETOUR = 0.2  # share of a loop that may differ, in a variant such as a bypass of a chicane
SIDE_BY_SIDE = 50.0  # m
LEAST_LAYOUT = 0.3  # share of the lap, from which another loop is worth a mention
MOST_NAMED = 3


class NoLapError(PlacedError):
    """With the line that comes nearest to being one, for the editor to show."""

    def __init__(
        self, message: str, line: Points | None = None, place: complex | None = None
    ) -> None:
        super().__init__(message, place)
        self.line = line


Loop = list[Road]


def find_lap(pieces: Sequence[RoadPiece]) -> tuple[Points, list[str]]:
    """Its points, and the names along it. Raises `NoLapError` for none, or for a real choice."""
    roads = make_roads(pieces)
    through = join_roads(without_dead_ends(roads))
    loops = _loops([road for road in through if not road.is_wrong_way]) or _loops(through)
    if not loops:
        raise _gap_in(roads)
    lap = _choose(loops)
    return points_of(lap), [name for road in lap for name in road.names]


def _loops(roads: list[Road]) -> list[Loop]:
    """Each way round that takes no road twice, and doubles back at no junction."""
    exits = roads_by_start(roads)
    turns: dict[tuple[int, int], bool] = {}
    loops: list[Loop] = []

    def follows(road: Road, onward: Road) -> bool:
        key = id(road), id(onward)
        if key not in turns:
            turns[key] = road is onward or turn_between(road, onward) < SHARPEST_JUNCTION
        return turns[key]

    unfinished = [[road] for road in roads]
    for _ in range(MOST_STEPS):
        if not unfinished:
            return loops
        path = unfinished.pop()
        if path[-1].end == path[0].start and follows(path[-1], path[0]):
            loops.append(path)
        else:
            taken = {road.number for road in path}
            onward = (
                road
                for road in exits[path[-1].end]
                if road.number > path[0].number and road.number not in taken
            )
            unfinished += [[*path, road] for road in onward if follows(path[-1], road)]
        if len(loops) > MOST_LOOPS or len(path) > MOST_JUNCTIONS:
            break
    raise NoLapError("the pieces make too many loops to choose from: export only those of the lap")


def _choose(loops: list[Loop]) -> Loop:
    """The longest; but among its near variants, the one that runs straightest through junctions."""
    longest = max(loops, key=_length_of)
    length = _length_of(longest)
    variants = [loop for loop in loops if _are_alike(loop, longest)]
    lap = min(variants, key=_awkwardness)
    layouts = [lap]
    for loop in sorted(loops, key=_length_of, reverse=True):
        if (
            len(layouts) <= MOST_NAMED
            and _length_of(loop) > LEAST_LAYOUT * length
            and not any(_are_alike(loop, each) for each in (longest, *layouts))
        ):
            layouts.append(loop)
    others = "; ".join(_describe(loop, lap) for loop in layouts[1:])
    if layouts[1:] and _length_of(layouts[1]) > RIVAL_LENGTH * length:
        own = _describe(lap, layouts[1])
        on_lap = {road.number for road in lap}
        parting = next(road for road in layouts[1] if road.number not in on_lap)
        choice = f"{own}; {others}"
        message = f"the pieces leave a choice of loops: {choice}. Keep only the pieces of one"
        raise NoLapError(message, points_of(lap), parting.start)
    if others:
        warn_of_track(f"took the longest loop, of {_length_of(lap):,.0f} m, and left: {others}")
    return lap


def _awkwardness(loop: Loop) -> tuple[float, float]:
    """How far it turns at junctions; and for a tie, how much it runs against the file's way."""
    turning = sum(map(turn_between, loop, loop[1:] + loop[:1]))
    return round(turning, 6), -sum(road.along for road in loop)


def _length_of(loop: Loop) -> float:
    return sum(road.length for road in loop)


def _are_alike(one: Loop, other: Loop) -> bool:
    """Also if they part for longer, but stay side by side, as a pit lane does."""
    shared = {road.number for road in one} & {road.number for road in other}
    own = [[road for road in loop if road.number not in shared] for loop in (one, other)]
    if max(map(_length_of, own)) <= DETOUR * _length_of(other):
        return True
    if not (shared and all(own)):
        return False
    lines = [
        shapely.MultiLineString([to_xy(road.points) for road in each]).simplify(1) for each in own
    ]
    return bool(shapely.hausdorff_distance(lines[0], lines[1]) < SIDE_BY_SIDE)


def _describe(loop: Loop, other: Loop) -> str:
    theirs = {name for road in other for name in road.names}
    names = dict.fromkeys(
        name for road in loop for name in road.names if name and name not in theirs
    )
    by_way = f" by way of {', '.join(map(repr, islice(names, MOST_NAMED)))}" if names else ""
    return f"one of {_length_of(loop):,.0f} m{by_way}"


def _gap_in(roads: list[Road]) -> NoLapError:
    """At an end of the longest road that has a loose one."""
    exits = roads_by_start(roads)
    loose = [road for road in roads if len(exits[road.end]) == 1]
    if not loose:
        return NoLapError("the pieces close no loop that can be driven without turning back")
    longest = max(loose, key=lambda road: road.length)
    gap = min((abs(road.end - longest.end) for road in loose if road is not longest), default=None)
    other_end = "" if gap is None else f", {gap:,.0f} m from the nearest other loose end"
    return NoLapError(
        f"the pieces close no loop: the road ends at {{place}}{other_end}",
        _walk(exits, longest),
        longest.end,
    )


def _walk(exits: defaultdict[complex, list[Road]], last: Road) -> Points:
    """Back from a loose end, as straight on as can be."""
    path, taken = [exits[last.end][0]], {last.number}
    while onward := [road for road in exits[path[-1].end] if road.number not in taken]:
        path.append(min(onward, key=lambda road: turn_between(path[-1], road)))
        taken.add(path[-1].number)
    return np.append(points_of(path), path[-1].end)[::-1]

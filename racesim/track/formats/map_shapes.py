"""The lap among lines on the globe, as GeoJSON, GPX and KML have them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
import shapely

from racesim.support.errors import InputError
from racesim.track.formats.borders import between_borders
from racesim.track.formats.earth import check_degrees, is_fix, projection_for, warn_of_far_places
from racesim.track.formats.network import NoLapError, find_lap
from racesim.track.formats.roads import RoadPiece
from racesim.track.geometry import Floats, Points, distances_along, perimeter, to_xy
from racesim.track.nearness import distances_to, probes_of
from racesim.track.repair.retracing import SAME_LINE, share_retraced
from racesim.track.repair.survey import (
    NARROWEST_ROAD,
    WIDEST_ROAD,
    Survey,
    check_point_count,
    naming_places,
)

ONE_WAY = {"yes": 1, "true": 1, "1": 1, "-1": -1, "reverse": -1}
PITS = re.compile(
    r"\bpit(?![\w ]*straight)s?(lane|_|\b)|boxen|\bbox(es)?\b|\bstands\b", re.IGNORECASE
)
START = re.compile(r"start|finish", re.IGNORECASE)
NEAR_START = 15.0  # m within which a point of the lap will do for the start line
NEARLY_ALL = 0.8  # of a broken lap, that a loop through other roads must be as long as
MOST_MARKS = 200  # that are tried as the start line

OPEN_SHARE = 0.1  # of its length, by which a border may fall short of closing
CROSSED = 0.1  # share of a border's points that may come nearer to the other than a road is wide
RETRACED = 0.5  # share of the way that laps have in common, though their layouts may differ
COPIED = 0.4  # share of a line's points that another has too
SINGLE = 0.8  # share of the ground beside a line that is left where its parts overlap
PAUSE = 60.0  # m from the end of one part of a recording to the start of the next


class MapShape(NamedTuple):
    kind: str  # "point", "line" or "ring"
    positions: Floats  # longitude and latitude
    tags: dict[str, str]

    @property
    def name(self) -> str:
        return self.tags.get("name", "")

    def is_tagged(self, pattern: re.Pattern[str]) -> bool:
        return any(pattern.search(self.tags.get(key, "")) for key in ("name", "raceway", "service"))


def survey_of(shapes: list[MapShape]) -> Survey:
    lines = [shape for shape in shapes if shape.kind != "point"]
    if not lines:
        raise InputError("a track needs a line, and the file holds none")
    fullest = max(lines, key=lambda line: len(line.positions)).positions
    projection = projection_for(fullest[is_fix(fullest)])

    def in_meters(shape: MapShape) -> Points:
        return projection.to_meters(shape.positions)

    for shape in shapes:
        check_degrees(np.nan_to_num(shape.positions))
    warn_of_far_places(np.concatenate([line.positions for line in lines]), projection)
    shapes = [
        each._replace(positions=each.positions[projection.is_near(each.positions)])
        for each in shapes
    ]
    shapes = [shape for shape in shapes if len(shape.positions)]
    lines = [shape for shape in shapes if shape.kind != "point"]
    with naming_places(projection.describe):
        return replace(_lap_in(shapes, lines, in_meters), describe=projection.describe)


def _lap_in(
    shapes: list[MapShape], lines: list[MapShape], in_meters: Callable[[MapShape], Points]
) -> Survey:
    parts, name = [*map(in_meters, lines)], lines[0].name
    if len(parts) == 2 and _are_borders(*parts):
        return replace(between_borders(*parts), name=name)
    starts = [
        in_meters(each)[0] for each in shapes if each.kind == "point" and each.is_tagged(START)
    ]
    log = Survey(name, np.concatenate(parts), start=next(iter(starts), None))
    if len(parts) == 1:
        return log
    if _are_laps(parts):
        return replace(log, name="")
    check_point_count(len(log.points))
    try:
        lap, names = _lap_among(lines, in_meters)
    except NoLapError:
        if all(abs(onward[0] - part[-1]) < PAUSE for part, onward in pairwise([*parts, parts[0]])):
            return log
        raise
    marks = [shape for pattern in (START, PITS) for shape in shapes if shape.is_tagged(pattern)]
    marks += [shape._replace(positions=shape.positions[:1]) for shape in lines]
    name, uses = Counter(names).most_common(1)[0]
    return Survey(name if 2 * uses > len(names) else "", _starting_at(lap, map(in_meters, marks)))


def _are_borders(first: Points, second: Points) -> bool:
    """Whether they go round once, or nearly, and run side by side all the way."""
    for line, other in ((first, second), (second, first)):
        if min(len(line), len(other)) < 4 or abs(line[-1] - line[0]) > OPEN_SHARE * perimeter(line):
            return False
        apart = distances_to(other, probes_of(line))
        if np.max(apart) > WIDEST_ROAD or np.mean(apart < NARROWEST_ROAD) > CROSSED:
            return False
    return all(map(_is_single, (first, second)))


def _is_single(line: Points) -> bool:
    """Whether it covers about as much ground as its length allows, as many laps do not."""
    plain = shapely.LineString(to_xy(line)).simplify(1, preserve_topology=False)
    ground = plain.buffer(SAME_LINE / 2, quad_segs=1).area
    return bool(ground > SINGLE * SAME_LINE * plain.length)


def _are_laps(parts: list[Points]) -> bool:
    """Whether most of the way is driven more than once, but not through the same points."""
    longest = max(parts, key=len)
    others = np.concatenate([part for part in parts if part is not longest])
    is_copy = np.isin(longest, others).mean() > COPIED
    return len(longest) >= 4 and not is_copy and share_retraced(parts) > RETRACED


def _lap_among(
    lines: list[MapShape], in_meters: Callable[[MapShape], Points]
) -> tuple[Points, list[str]]:
    """Those that are least likely to be part of it count only if there is no lap without them."""

    def piece(shape: MapShape) -> RoadPiece:
        way = ONE_WAY.get(shape.tags.get("oneway", "").lower())
        return RoadPiece(in_meters(shape)[:: way or 1], shape.name, bool(way))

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
    if len(lap) < 3:
        return lap
    ring = shapely.linearrings(to_xy(lap))
    for mark in islice(marks, MOST_MARKS):
        middle = shapely.Point(to_xy((mark[len(mark) // 2] + mark[(len(mark) - 1) // 2]) / 2))
        if shapely.distance(ring, middle) < WIDEST_ROAD:
            along, start = distances_along(lap), shapely.line_locate_point(ring, middle)
            turned = np.roll(lap, -np.searchsorted(along, start))
            first = np.interp(start, along, np.append(lap, lap[0]))
            has_point_there = abs(turned[[0, -1]] - first).min() < NEAR_START
            return turned if has_point_there else np.append(first, turned)
    return lap

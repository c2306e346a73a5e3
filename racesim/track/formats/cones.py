"""A road between cones, which may come in any order."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import scipy  # its parts load when they are first used

from racesim.support.errors import InputError, warn_of_track
from racesim.track import geometry
from racesim.track.formats.borders import between_borders
from racesim.track.formats.cone_lists import COLORS, RIGHT_WORDS
from racesim.track.formats.midline import FINE, gates_between, line_between
from racesim.track.formats.skidpad import is_skidpad
from racesim.track.formats.table_columns import CONE
from racesim.track.geometry import Floats, Points, from_xy, to_xy
from racesim.track.ground import Mask
from racesim.track.nearness import distances_to
from racesim.track.repair.survey import LONGEST_LAP, MOST_POINTS, PlacedError, Survey, in_meters
from racesim.track.repair.walls import measure_widths
from racesim.track.room import find_crossovers
from racesim.track.styles import STYLES

CONES = (3, 5000)  # on one side
START_TAGS = (("big", "orange"), ("large", "orange"), ("start",), ("orange",))  # the best first
IN_ROW, ASTRAY = 0.25, 1.0  # widths of the road from a row of cones
MOST_STRAYS = 0.1  # share of the cones
SHUFFLED = 2.5  # times as long as the steps to their nearest neighbors, for a row in no order
STUDENT_ROAD = 7.0  # m: a narrower one has Formula Student's cones
MOST_SUSPECTS = 12  # cones whose color is tried the other way
STRAIGHTNESS = 0.85  # how much more it counts to lie between two cones than to lie near them
OVERLAP = 3  # points by which a spline is led on round the loop


def between_cones(places: Points, tags: Sequence[str]) -> Survey:
    """`tags` are their rows' words, in lower case. The way round has the left ones on the left."""
    words = np.array([found[1] if (found := CONE.search(tag)) else "" for tag in tags], str)
    is_orange = np.array(["orange" in tag for tag in tags], bool)
    is_right = np.isin(words, RIGHT_WORDS) & ~is_orange
    left, right = places[(words != "") & ~is_right & ~is_orange], places[is_right]
    if not CONES[0] <= min(len(left), len(right)) <= max(len(left), len(right)) <= CONES[1]:
        raise InputError(
            f"each side of the road needs from {CONES[0]} to {CONES[1]:,} cones, and there are "
            f"{len(left):,} blue or left ones and {len(right):,} yellow or right ones"
        )
    if len(np.unique(np.append(left, right))) < len(np.unique(left)) + len(np.unique(right)):
        raise PlacedError("cones of both sides stand at {place}", np.intersect1d(left, right)[0])
    if is_skidpad(left, right):
        raise InputError(
            "the cones make a skidpad, whose two circles share a stretch of road. A lap may cross "
            "itself, but not run along itself: keep only the cones of one circle, all round it"
        )
    try:
        road = _road_between(*_recolored(left, right), places[is_orange])
    except PlacedError:
        if not (_is_in_order(left) and _is_in_order(right) and find_crossovers(left)):
            raise
        road = _road_with_crossing(left, right)
    road = replace(road, start=_start(places, tags, left[0]))
    if not np.isin(words, COLORS).any():
        return replace(road, placed_cones=places[:0])
    is_narrow = road.widths is not None and np.median(road.widths.sum(axis=1)) < STUDENT_ROAD
    return replace(road, edges="cones", size=STYLES["cones"].size if is_narrow else 1.0)


def _recolored(left: Points, right: Points) -> tuple[Points, Points]:
    """A cone that stands in the other side's row joins it, if that makes the rows shorter."""
    cones, is_left = np.append(left, right), np.arange(len(left) + len(right)) < len(left)
    costs = np.array([_detours(cones, side) for side in (left, right)])
    doubts = np.where(is_left, costs[0] / costs[1], costs[1] / costs[0])
    suspects = [cone for cone in np.argsort(-doubts)[:MOST_SUSPECTS] if doubts[cone] > 1]
    length = _length_of_rows(left, right) if suspects else 0.0
    for cone in suspects:
        is_left[cone] ^= True
        if (changed := _length_of_rows(cones[is_left], cones[~is_left])) < length:
            length = changed
            warn_of_track(f"the cone at {in_meters(cones[cone])} has the other side's color")
        else:
            is_left[cone] ^= True
    return cones[is_left], cones[~is_left]


def _detours(cones: Points, row: Points) -> Floats:
    """How badly each fits between two others of a row."""
    _, nearest = scipy.spatial.KDTree(to_xy(row)).query(
        to_xy(cones), [*range(1, 1 + min(5, len(row)))]
    )
    steps = row[nearest] - cones[:, None]
    steps[steps == 0] = np.nan  # to itself
    ways = abs(steps)[:, :, None] + abs(steps)[:, None]
    return np.nanmin(
        ways - STRAIGHTNESS * abs(steps[:, :, None] - steps[:, None]),
        axis=(1, 2),
        initial=LONGEST_LAP,
    )


def _length_of_rows(left: Points, right: Points) -> float:
    """With the way to each cone that they pass by. Infinite, if they make no road."""
    with suppress(InputError):
        rows, _ = _rows(left, right)
        missed = (
            distances_to(row, side).sum() for side, row in zip((left, right), rows, strict=True)
        )
        return sum(map(geometry.perimeter, rows)) + 2 * sum(missed)
    return math.inf


def _road_between(left: Points, right: Points, orange: Points) -> Survey:
    rows, width = _rows(left, right)
    # Orange cones take the place of others at the start line.
    left, right = (
        np.append(side, orange[distances_to(row, orange) < IN_ROW * width])
        for side, row in zip((left, right), rows, strict=True)
    )
    rows, _ = _rows(left, right)
    borders = tuple(_curve_through(row, width / FINE) for row in rows)
    line, cones = line_between(*borders), np.append(left, right)
    road = Survey("", line, measure_widths(line, borders), is_exact=True, borders=borders)
    return replace(road, placed_cones=cones[_are_by(cones, rows, width)])


def _rows(left: Points, right: Points) -> tuple[list[Points], float]:
    """The cones that line the road, in driving order on each side; and about how wide it is."""
    lefts, rights = gates_between(left, right)
    rows = [side[side != np.roll(side, 1)] for side in (left[lefts], right[rights])]
    cones = np.append(left, right)
    width = (
        float(np.median(distances_to(rows[1], left))) if min(map(len, rows)) >= CONES[0] else 0.0
    )
    is_by = _are_by(cones, rows, width) if width else np.zeros(len(cones), bool)
    if is_by.mean() < 1 - MOST_STRAYS:
        message = (
            "the cones make no single loop: see to the places and colors of those round {place}"
        )
        raise PlacedError(message, cones[is_by.argmin()])
    return rows, width


def _road_with_crossing(left: Points, right: Points) -> Survey:
    """Only their order tells where a figure of eight goes on."""
    ahead, across = geometry.edges(left)[0], right[abs(right - left[0]).argmin()] - left[0]
    road = between_borders(left if geometry.cross(ahead, across) < 0 else left[::-1], right)
    return replace(road, placed_cones=np.append(left, right))


def _is_in_order(cones: Points) -> bool:
    nearest, _ = scipy.spatial.KDTree(to_xy(cones)).query(to_xy(cones), [2])
    return bool(geometry.perimeter(cones) <= SHUFFLED * np.sum(nearest))


def _are_by(cones: Points, rows: list[Points], width: float) -> Mask:
    return np.minimum(*(distances_to(row, cones) for row in rows)) < ASTRAY * width


def _curve_through(row: Points, step: float) -> Points:
    """Akima's spline does not swing wide where a straight with few cones meets a bend."""
    wrapped = np.pad(row, OVERLAP, "wrap")
    along = geometry.distances_along(wrapped)[:-1]
    curve = scipy.interpolate.Akima1DInterpolator(along, to_xy(wrapped), method="makima")
    lap = along[OVERLAP], along[-OVERLAP]
    count = min(int(np.ptp(lap) / step) + len(row), MOST_POINTS // 2)
    return from_xy(curve(np.linspace(*lap, count, endpoint=False)))


def _start(places: Points, tags: Sequence[str], first: complex) -> complex:
    for words in START_TAGS:
        marks = places[[all(word in tag for word in words) for tag in tags]]
        if len(marks):
            return complex(np.median(marks.real), np.median(marks.imag))
    return first

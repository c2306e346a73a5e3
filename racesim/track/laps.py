"""The one lap in a log of many, with its standstills, pit visits and way from the paddock."""

import warnings
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from scipy.ndimage import median_filter
from scipy.spatial import KDTree

from racesim.support.errors import InputError, TrackWarning
from racesim.track import geometry, noise
from racesim.track.averaging import SAME_ROAD, average
from racesim.track.geometry import Floats, Indices, Points, to_xy
from racesim.track.ground import Mask

SHORTEST_RETURN = 100.0  # m after a place before the line can be back at it
SAME_WAY = 0.7  # the cosine between two headings
HEADING_SPAN = 6.0  # m
GATES = 60  # places along a log that are tried as the start of its laps
FOLLOWING = 0.7  # share of the probes that must lie on a lap, for the line to repeat it
REPEATED = 0.1  # share of a lap after its end that is probed for that
PROBES, MOST_VOTERS = 200, 20  # places on a lap, and laps
DROPOUT, MOST_GAPS = 3.0, 50  # times the steps round it, from which one is a gap; those filled
LONG_GAP = 40.0  # m
NEARLY_AS_GOOD = 0.01  # share of a lap
CLOSING_SHARE = 0.25  # of the lap, over which a gap between its ends is spread
NEARLY_CLOSED = 0.05  # share of its length by which a line may be open, and still count as one lap
FEWEST_JUDGED = 30  # points: fewer may be the corners of a polygon
JUMPY = 0.7  # of the points' spread: a usual step longer than this follows no road


class Lap(NamedTuple):
    first: int
    end: int
    gap: complex
    """From its first point to where it comes by again."""


def one_lap(points: Points, widths: Floats) -> tuple[Points, Floats]:
    """The average of the laps that agree. A clean line that goes round once stays as it is."""
    is_sound = noise.is_sound(points)
    points, widths = points[is_sound], widths[is_sound]
    firsts, is_jittery = noise.strides(points), noise.is_jittery(points)
    line, sides = noise.run_means(points, firsts), noise.run_means(widths, firsts)
    along = geometry.distances_along(line)[:-1]
    _require_order(line)
    gates = np.unique(np.searchsorted(along, np.arange(GATES) * along[-1] / GATES))
    laps = max((_laps_from(line, along, gate) for gate in gates.tolist()), key=_merit)
    if not laps:
        is_closed = abs(line[-1] - line[0]) < NEARLY_CLOSED * along[-1]
        return noise.smoothed(line, sides) if is_jittery and is_closed else (points, widths)
    lap = _most_usual(line, laps, np.append(firsts, len(points)))
    own = slice(lap.first, lap.end)
    loop, loop_sides = _closed(line, along, lap), sides[own]
    if not laps[1:]:
        return noise.smoothed(loop, loop_sides) if is_jittery else (loop, loop_sides)
    loop = _with_gaps_filled(loop, line, along)
    return average(noise.smoothed(loop, np.zeros((len(loop), 2)))[0], line, sides, own)


def _require_order(line: Points) -> None:
    """Points that jump about cross any gate again and again, and would pass for many laps."""
    if len(line) >= FEWEST_JUDGED and np.median(abs(np.diff(line))) > JUMPY * line.std():
        raise InputError(
            "the points are not in the order in which they are driven. "
            "If they are cones, each row must say blue or yellow"
        )


def _laps_from(line: Points, along: Floats, gate: int) -> list[Lap]:
    """From each time that the line passes one of its points, the same way, to the next time."""
    ahead = np.interp(along[gate] + HEADING_SPAN, along, line) - line[gate]
    if abs(ahead) < HEADING_SPAN / 2:
        return []
    seen = (line - line[gate]) * (abs(ahead) / ahead)
    ends = np.flatnonzero((seen.real[:-1] <= 0) & (seen.real[1:] > 0)) + 1
    shares = seen.real[ends] / (seen.real[ends] - seen.real[ends - 1])
    asides = seen.imag[ends] + shares * (seen.imag[ends - 1] - seen.imag[ends])
    headings = seen[ends] - np.interp(along[ends] - HEADING_SPAN, along, seen)
    is_pass = (abs(asides) < SAME_ROAD) & (headings.real > SAME_WAY * abs(headings))
    is_pass |= ends == gate + 1
    ends -= seen.real[ends - 1] > -noise.LEAST_STEP / 2  # a point on the gate begins the next lap
    laps = [
        Lap(first, end, 1j * (aside - earlier) * ahead / abs(ahead))
        for (first, earlier), (end, aside) in pairwise(
            zip(ends[is_pass].tolist(), asides[is_pass].tolist(), strict=True)
        )
        if along[end] > along[first] + SHORTEST_RETURN and end > first + 3
    ]
    return laps if laps[1:] else [lap for lap in laps if _repeats(line, lap)]


def _merit(laps: list[Lap]) -> tuple[int, float]:
    """Of a gate: it should see every lap, and lie where they run together, away from the pits."""
    return len(laps), -max(abs(lap.gap) for lap in laps) if laps[1:] else 0.0


def _repeats(line: Points, lap: Lap) -> bool:
    """Whether the line goes on along a lap after its end, and has not merely come near it."""
    own = line[lap.first : lap.end]
    after = line[lap.end :][: 1 + int(REPEATED * len(own))]
    return _share_apart(own, after) <= 1 - FOLLOWING


def _share_apart(lap: Points, other: Points) -> float:
    """Of the other's points, those that are not on the same road."""
    road, probes = shapely.linestrings(to_xy(lap)), other[:: 1 + len(other) // PROBES]
    shapely.prepare(road)
    return 1 - float(np.mean(shapely.dwithin(road, shapely.points(to_xy(probes)), SAME_ROAD)))


def _most_usual(line: Points, laps: list[Lap], rows: Indices) -> Lap:
    """The one that differs least from the others. Of several, the quickest: it made no stop."""
    voters = laps[:: -(-len(laps) // MOST_VOTERS)]
    lines = [line[lap.first : lap.end + 1] for lap in voters]
    apart = np.array([[_share_apart(one, other) for other in lines] for one in lines])
    dissent = np.maximum(apart, apart.T).mean(axis=1)
    usual = np.flatnonzero(dissent <= dissent.min() + NEARLY_AS_GOOD)
    return min((voters[each] for each in usual), key=lambda lap: rows[lap.end] - rows[lap.first])


def _gaps_in(steps: Floats) -> Mask:
    """The steps over which a receiver seems to have had no fix."""
    return steps > np.maximum(SAME_ROAD, DROPOUT * median_filter(steps, 9, mode="wrap"))


def _with_gaps_filled(loop: Points, line: Points, along: Floats) -> Points:
    """Each from the shortest stretch of the log that leads across it without a gap of its own."""
    steps = geometry.edge_lengths(line)
    gaps_before = np.append(0, _gaps_in(steps).cumsum())
    for gap in np.flatnonzero(_gaps_in(geometry.edge_lengths(loop)))[:MOST_GAPS][::-1]:
        starts, ends = (
            np.flatnonzero(abs(line - end) < SAME_ROAD)
            for end in loop.take([gap, gap + 1], mode="wrap")
        )
        starts = starts[starts < ends.max(initial=0)]
        ends = ends[np.searchsorted(ends, starts, "right")]
        ways = np.where(
            gaps_before[starts] == gaps_before[ends], along[ends] - along[starts], np.inf
        )
        if ways.min(initial=np.inf) < geometry.perimeter(loop) / 2:
            best = ways.argmin()
            loop = np.insert(loop, gap + 1, line[starts[best] : ends[best] + 1])
        elif (missing := geometry.edge_lengths(loop)[gap]) > LONG_GAP:
            message = (
                f"no lap has a fix for {missing:.0f} m of the way, so the road is a guess there"
            )
            warnings.warn(message, TrackWarning, stacklevel=2)
    return loop


def _closed(line: Points, along: Floats, lap: Lap) -> Points:
    """With its ends brought together."""
    to_go = along[lap.end] - along[lap.first : lap.end]
    share = np.clip(1 - to_go / (CLOSING_SHARE * to_go[0]), 0, 1)
    return line[lap.first : lap.end] - lap.gap * share**2 * (3 - 2 * share)


def goes_round_twice(loop: Points, reach: float) -> bool:
    """Whether an evenly sampled loop turns two full circles, mostly within `reach` of itself."""
    if round(abs(geometry.turns(loop).sum()) / (2 * np.pi)) != 2:
        return False
    first, second = np.array_split(loop, 2)
    misses, _ = KDTree(to_xy(first)).query(to_xy(second))
    return bool(np.mean(misses < reach) >= FOLLOWING)

"""Lines that were measured and not drawn: they are noisy, and may go round more than once."""

import warnings
from typing import Any

import numpy as np
import scipy  # its parts load when they are first used
import shapely
from scipy.spatial import KDTree

from racesim.support.errors import TrackWarning
from racesim.track import geometry
from racesim.track.geometry import Floats, Indices, Points, from_xy, to_xy
from racesim.track.pit_lane import TIGHTEST_RADIUS
from racesim.track.segments import find_corners

SAME_ROAD = 10.0  # m beside an earlier place
SHORTEST_RETURN = 100.0  # m after a place before the line can be back at it
SAME_WAY = 0.7  # the cosine between two headings
HEADING_SPAN = 6.0  # m
ANCHORS = (0.0, 0.1, 0.2, 0.3)  # shares of a log at which a lap may begin, once out of the pits
FOLLOWING = 0.7  # share of the probes that must lie on the lap, for the line to repeat it
MOST_PROBES, MOST_RETURNS = 200, 20
CLOSING_SHARE = 0.25  # of the lap, over which a gap between its ends is spread

LEAST_STEP, LONGEST_STEP = 1.5, 40.0  # m between the points of a log
LEAST_POINTS = 40
LEAST_NOISE, MOST_NOISE = 0.015, 1.0  # m
SMOOTHING = 1.25  # times the noise's variance, which is only estimated
NEARLY = 0.75  # share of the tightest radius and of the longest straight that noise must leave
MEDIAN_DEVIATION = 0.6745  # of a normal distribution, in standard deviations
FINE_STEP = 1.0  # m


def one_lap(points: Points) -> tuple[Indices, Points]:
    """Which points make the first whole lap, and those points with the lap's ends brought together.

    A line that does not come round to run over itself again stays as it is.
    """
    along = geometry.distances_along(points)[:-1]
    for first in np.unique(np.searchsorted(along, np.multiply(ANCHORS, along[-1]))):
        if found := _come_round(points, along, int(first)):
            end, gap = found
            lap = np.arange(first, end)
            length = along[end] - along[first]
            if (laps := round(along[-1] / length)) > 1:
                warnings.warn(
                    f"the file holds {laps} laps, and the first is used", TrackWarning, stacklevel=2
                )
            share = np.clip(1 - (along[end] - along[lap]) / (CLOSING_SHARE * length), 0, 1)
            return lap, points[lap] - gap * share**2 * (3 - 2 * share)
    return np.arange(len(points)), points


def _come_round(points: Points, along: Floats, first: int) -> tuple[int, complex] | None:
    """The first point beyond where the lap began, and how far aside the line passes that."""
    ahead = np.interp(along[first] + HEADING_SPAN, along, points) - points[first]
    if abs(ahead) < HEADING_SPAN / 2:
        return None
    seen = (points - points[first]) * (abs(ahead) / ahead)
    passes = np.flatnonzero((seen.real[:-1] <= 0) & (seen.real[1:] > 0)) + 1
    passes = passes[(along[passes] > along[first] + SHORTEST_RETURN) & (passes > first + 3)]
    shares = seen.real[passes] / (seen.real[passes] - seen.real[passes - 1])
    asides = seen.imag[passes] + shares * (seen.imag[passes - 1] - seen.imag[passes])
    is_near = abs(asides) < SAME_ROAD
    returns = list(zip(passes[is_near], asides[is_near], strict=True))
    for end, aside in returns[:MOST_RETURNS]:
        heading = points[end] - np.interp(along[end] - HEADING_SPAN, along, points)
        is_same_way = (heading / ahead).real > SAME_WAY * abs(heading / ahead)
        if is_same_way and _repeats(points[first:end], points[end:]):
            is_last_at_start = seen.real[end - 1] > -LEAST_STEP / 2
            return int(end - is_last_at_start), 1j * aside * ahead / abs(ahead)
    return None


def _repeats(lap: Points, rest: Points) -> bool:
    probes = rest[: len(lap)][:: 1 + min(len(lap), len(rest)) // MOST_PROBES]
    misses = shapely.distance(shapely.linestrings(to_xy(lap)), shapely.points(to_xy(probes)))
    return bool(np.mean(misses < SAME_ROAD) >= FOLLOWING)


def goes_round_twice(loop: Points, reach: float) -> bool:
    """Whether an evenly sampled loop turns two full circles, mostly within `reach` of itself."""
    if round(abs(geometry.turns(loop).sum()) / (2 * np.pi)) != 2:
        return False
    first, second = np.array_split(loop, 2)
    misses, _ = KDTree(to_xy(first)).query(to_xy(second))
    return bool(np.mean(misses < reach) >= FOLLOWING)


def without_noise(points: Points, widths: Floats) -> tuple[Points, Floats] | None:
    """A smooth line through a noisy one; `None` for a clean one, or a coarse polygon."""
    kept = _spread_out(points)
    steps = geometry.edge_lengths(points[kept])
    if len(kept) < LEAST_POINTS or steps.max() > LONGEST_STEP:
        return None
    noise = _measure_noise(points[kept])
    if not LEAST_NOISE < noise < MOST_NOISE:
        return None
    along, closed = geometry.distances_along(points[kept]), np.append(kept, 0)
    allowance = SMOOTHING * len(kept) * noise**2
    spline: Any = scipy.interpolate.splprep(
        to_xy(points[closed]).T, u=along, s=allowance, per=1, full_output=True
    )
    places = np.arange(0, along[-1], FINE_STEP)
    sides = [np.interp(places, along, side) for side in widths[closed].T]
    return from_xy(np.transpose(scipy.interpolate.splev(places, spline[0][0]))), np.column_stack(
        sides
    )


def is_spoiled(noisy: Points, smooth: Points) -> bool:
    """Whether noise has changed a lap's corners, or broken up its straights. Both are sampled."""

    def traits(loop: Points) -> tuple[int, float, int]:
        curvature = geometry.curvatures(loop)
        straights = geometry.runs(abs(curvature) < 1 / TIGHTEST_RADIUS)
        corners = find_corners(curvature, geometry.SAMPLE_SPACING)
        return len(corners), 1 / abs(curvature).max(), max(map(len, straights), default=0)

    corners, radius, straight = traits(noisy)
    true_corners, true_radius, true_straight = traits(smooth)
    is_rougher = radius < NEARLY * true_radius or straight < NEARLY * true_straight
    return corners != true_corners or is_rougher


def _spread_out(points: Points) -> Indices:
    """The points that are a step apart. Any closer, as when standing still, they are all noise."""
    places, kept = points.tolist(), [0]
    for index, place in enumerate(places):
        if abs(place - places[kept[-1]]) >= LEAST_STEP:
            kept.append(index)
    return np.array(kept[:-1] if abs(places[kept[-1]] - places[0]) < LEAST_STEP else kept, int)


def _measure_noise(loop: Points) -> float:
    """From how far each point is off the cubic through its neighbors. A few kinks do not count."""
    along = geometry.distances_along(loop)
    near = np.arange(len(loop))[:, None] + np.arange(-2, 3)
    places = along[near % len(loop)] + along[-1] * (near // len(loop))
    apart = places[:, :, None] - places[:, None, :] + np.eye(5)
    weights = 1 / apart.prod(axis=2)
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    misses = (weights * loop[near % len(loop)]).sum(axis=1) / geometry.normals(loop)
    return float(np.median(abs(misses.real)) / MEDIAN_DEVIATION)

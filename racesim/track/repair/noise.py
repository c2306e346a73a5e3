"""Taking the noise out of a line that was measured, and not drawn."""

import math
from typing import Any

import numpy as np
import scipy  # its parts load when they are first used
from numpy.typing import NDArray

from racesim.track import geometry
from racesim.track.geometry import Floats, Indices, Points, from_xy, to_xy
from racesim.track.ground import Mask
from racesim.track.pit_lane import TIGHTEST_RADIUS
from racesim.track.segments import find_corners

LEAST_STEP, LONGEST_STEP = 1.5, 40.0  # m between the points of a log
LEAST_POINTS = 40
LEAST_NOISE, MOST_NOISE = 0.015, 1.0  # m
SMOOTHING = 1.25  # times the noise's variance, which is only estimated
NEARLY = 0.75  # share of the tightest radius and of the longest straight that noise must leave
MEDIAN_DEVIATION = 0.6745  # of a normal distribution, in standard deviations
FINE_STEP = 1.0  # m

SPIKE, SPIKE_STEPS = 10.0, 4.0  # m, and usual steps: a lone point so far out and back is false
SHARP_TURN = 2.0  # rad
STALLS = 3  # sharp turns in short steps, from which a line is taken to stand still somewhere
STRIDES, STRIDE_NOISES = (3.0, 15.0), 6.0  # m between steadied points, and that in noises


def is_sound(points: Points) -> Mask:
    """False for a lone fix that is far from its neighbors, while they are near each other."""
    if len(points) < 2 * LEAST_POINTS:
        return np.ones(len(points), bool)
    steps = abs(np.diff(points))
    excess = steps[:-1] + steps[1:] - 2 * abs(points[2:] - points[:-2])
    least = max(SPIKE, SPIKE_STEPS * float(np.median(steps)))
    return np.r_[True, (excess < least) | (np.minimum(steps[:-1], steps[1:]) < least), True]


def is_jittery(points: Points) -> bool:
    """Whether the order of the points hardly shows the way, as when a car stands or crawls."""
    if len(points) < 2 * LEAST_POINTS:
        return False
    steps = geometry.edge_lengths(points)
    stalls = np.sum((abs(geometry.turns(points)) > SHARP_TURN) & (steps < STRIDES[0]))
    is_coarse = np.median(steps) > LONGEST_STEP / 2
    return bool(stalls >= STALLS or (_jitter(points) > MOST_NOISE and not is_coarse))


def strides(points: Points) -> Indices:
    """The first of each run of points that lie too close together to tell a heading."""
    stride = float(np.clip(STRIDE_NOISES * _jitter(points), *STRIDES))
    firsts = spread_out(points, stride)
    # Noise splits a standstill into several runs, whose middles are all at one place.
    return firsts[spread_out(run_means(points, firsts), stride / 2)]


def run_means(values: NDArray[Any], firsts: Indices) -> NDArray[Any]:
    counts = np.diff(firsts, append=len(values))
    return (np.add.reduceat(values, firsts).T / counts).T


def without_noise(points: Points, widths: Floats) -> tuple[Points, Floats] | None:
    """A smooth line through a noisy one; `None` for a clean one, or a coarse polygon."""
    kept = _apart(points)
    if len(kept) < LEAST_POINTS or geometry.edge_lengths(points[kept]).max() > LONGEST_STEP:
        return None
    is_noisy = LEAST_NOISE < _measure_noise(points[kept]) < MOST_NOISE
    return smoothed(points, widths) if is_noisy else None


def smoothed(
    points: Points, widths: Floats, least_noise: float = LEAST_NOISE
) -> tuple[Points, Floats]:
    """A spline that misses a loop's points by as much as they are noisy."""
    if len(kept := _apart(points)) < LEAST_POINTS:
        return points, widths
    noise = max(least_noise, _measure_noise(points[kept]))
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


def spread_out(points: Points, step: float) -> Indices:
    kept, last = [], complex(np.inf)
    for index, place in enumerate(points.tolist()):
        if abs(place - last) >= step:
            kept.append(index)
            last = place
    return np.array(kept, np.intp)


def _apart(loop: Points) -> Indices:
    """The points that are a step apart. Any closer, they are all noise."""
    kept = spread_out(loop, LEAST_STEP)
    return kept[:-1] if abs(loop[kept[-1]] - loop[0]) < LEAST_STEP else kept


def _jitter(points: Points) -> float:
    """The noise of a log whose points come at an even rate, however slowly it moves."""
    if len(points) < LEAST_POINTS:
        return 0.0
    across = np.diff(points, 4) * np.exp(-1j * np.angle(points[4:] - points[:-4]))
    return float(np.median(abs(across.imag)) / MEDIAN_DEVIATION / math.sqrt(math.comb(8, 4)))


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

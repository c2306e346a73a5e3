"""One line from all the laps of a log that follow the same road."""

import numpy as np
import scipy  # its parts load when they are first used

from racesim.track import geometry
from racesim.track.geometry import SAMPLE_SPACING, Floats, Indices, Points, to_xy
from racesim.track.ground import Mask
from racesim.track.repair import noise

SAME_ROAD = 10.0  # m between two lines
AVERAGED_STEP = 6.0  # m of the lap whose points become one
CLOSEST = 0.75  # share of that step, within which two such points become one too
AVERAGE_NOISE = 0.1  # m at the least, since the laps that count change from place to place
HEADING_WEIGHT = 5.0  # m that a rad between two headings counts as
MERGING = 60.0  # m before and after a stretch away from the lap that are left out with it
OWN_LINE = 3.0  # points over which a lap's own line is told from its noise
STRAY = 1.5  # m: a point is left out if it is so much farther from the other laps than they spread


def average(loop: Points, line: Points, widths: Floats, own: slice) -> tuple[Points, Floats, int]:
    """Of the log's `line`, wherever that follows a `loop` which was made from its points `own`.

    Returns the points, their widths, and how many laps went into them.
    """
    loop, _ = noise.smoothed(loop, np.zeros((len(loop), 2)))
    samples = geometry.resample(loop)
    tangents = -1j * geometry.normals(samples)
    points, nearest = _followers(samples, tangents, line, own)
    laps = abs(np.gradient(line))[points].sum() / geometry.perimeter(loop)

    seen = (line[points] - samples[nearest]) / tangents[nearest]
    order = np.argsort(nearest * SAMPLE_SPACING + seen.real)
    order = order[_are_usual(seen.imag[order], laps)]
    # Each lap is first moved onto the common line. What is left is noise, which averages out.
    shifts = scipy.ndimage.gaussian_filter1d(seen.imag[order], laps, mode="wrap") - seen.imag[order]
    in_time = order.argsort()
    shifts[in_time] = scipy.ndimage.gaussian_filter1d(shifts[in_time], OWN_LINE)
    pooled = line[points[order]] + 1j * tangents[nearest[order]] * shifts

    each = max(2, round(len(order) * AVERAGED_STEP / geometry.perimeter(loop)))
    runs = np.arange(0, len(order), each)
    runs = runs[noise.spread_out(noise.run_means(pooled, runs), AVERAGED_STEP * CLOSEST)]
    means = noise.run_means(pooled, runs), noise.run_means(widths[points[order]], runs)
    return *noise.smoothed(*means, AVERAGE_NOISE), round(laps)


def _followers(
    samples: Points, tangents: Points, line: Points, own: slice
) -> tuple[Indices, Indices]:
    """The points of a line that are on a loop and head its way, and the sample nearest to each."""

    def poses(points: Points, headings: Points) -> Floats:
        return np.hstack([to_xy(points), HEADING_WEIGHT * to_xy(np.exp(1j * np.angle(headings)))])

    misses, nearest = scipy.spatial.KDTree(poses(samples, tangents)).query(
        poses(line, np.gradient(line)), distance_upper_bound=SAME_ROAD
    )
    # The way to and from the pits begins before it leaves the road.
    along = geometry.distances_along(line)[:-1]
    away = np.r_[-np.inf, along[scipy.ndimage.binary_opening(np.isinf(misses))], np.inf]
    after = np.searchsorted(away, along)
    is_clear = np.minimum(away[after] - along, along - away[after - 1]) > MERGING
    is_clear[own] = True
    points = np.flatnonzero(np.isfinite(misses) & is_clear)
    return points, np.asarray(nearest)[points]


def _are_usual(offsets: Floats, laps: float) -> Mask:
    """Of points in their order round the lap: whether each lies about where its neighbors do."""
    window = 5 + 2 * int(laps)
    low, high = (
        scipy.ndimage.percentile_filter(offsets, each, window, mode="wrap") for each in (25, 75)
    )
    return abs(offsets - np.clip(offsets, low, high)) <= STRAY + high - low

"""Whether a line goes over the same ground more than once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy  # its parts load when they are first used

from racesim.track import geometry
from racesim.track.geometry import SAMPLE_SPACING, Points, to_xy
from racesim.track.nearness import nearest_of, probes_of

SAME_LINE = 5.0  # m: no two roads have their middles so close together
ELSEWHERE = 30.0  # m along a line, from which it has come back to a place and not just stayed there
MOST_RETRACED = 0.25  # share of a lap
MOST_SAMPLES = 200_000
ALONGSIDE = 0.7  # share of a loop


def share_retraced(lines: Sequence[Points]) -> float:
    """Of their whole length, what lies on another of them or on another part of its own."""
    alongs = [geometry.distances_along(line)[:-1] for line in lines]
    step = max(SAMPLE_SPACING, sum(along[-1] for along in alongs) / MOST_SAMPLES)
    parts = [
        np.interp(np.arange(0, along[-1] + step / 2, step), along, line)
        for line, along in zip(lines, alongs, strict=True)
    ]
    joined = np.concatenate(parts)
    samples, probes = to_xy(joined), to_xy(probes_of(joined))
    passes: Any = scipy.spatial.KDTree(samples, balanced_tree=False).query_ball_point(
        probes, SAME_LINE
    )
    return float(np.mean([(max(near) - min(near)) * step > ELSEWHERE for near in passes]))


def retraces_itself(loop: Points) -> bool:
    """As a drive up a road and back down does, or several laps that are taken for one."""
    return share_retraced([loop]) > MOST_RETRACED


def goes_round_twice(loop: Points, reach: float) -> bool:
    """Whether an evenly sampled loop turns two full circles, mostly within `reach` of itself."""
    if round(abs(geometry.turns(loop).sum()) / (2 * np.pi)) != 2:
        return False
    misses, _ = nearest_of(*np.array_split(loop, 2))
    return bool(np.mean(misses < reach) >= ALONGSIDE)

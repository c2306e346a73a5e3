"""Where a track's cones stand. Each belongs to a sample, so that a car need only look nearby."""

from typing import NamedTuple

import numpy as np

from racesim.support.arrays import frozen
from racesim.track.filters import running_max
from racesim.track.geometry import Floats, Indices, Points, distances_along, normals
from racesim.track.ground import Mask
from racesim.track.nearness import nearest_of

CONE_RADIUS = 0.228  # m at full size; half of that is a Formula Student cone's
CONE_GAP, CONE_TURN = 8.0, 0.45  # m at full size, and rad: the most from one cone to the next
LANE_CLEARANCE = 8  # samples before and after a pit lane that have no cones on its side
SHIFTS = (0, 1, -1, 2, -2, 3, -3)  # samples from its own that a cone may belong to, if that has one


class ConeRow(NamedTuple):
    """Those of one side, in driving order."""

    samples: Indices
    places: Points


def spaced_samples(border: Points, turns: Floats, has_cones: Mask, has_lane: Mask) -> Indices:
    """Those that have a cone on a full-size border, with more of them in bends."""
    samples, since = [], np.inf
    if has_cones.any():
        steps = np.diff(distances_along(border))
        effort = np.maximum(steps / CONE_GAP, abs(turns) / CONE_TURN)
        has_cones = has_cones & ~running_max(has_lane, 2 * LANE_CLEARANCE + 1)
    for sample in np.flatnonzero(has_cones).tolist():
        if since + effort[sample] > 1 or not has_cones[sample - 1]:
            samples.append(sample)
            since = 0.0
        since += effort[sample]
    return frozen(np.array(samples, np.intp))


def rows_of_placed(cones: Points, loop: Points) -> tuple[ConeRow, ...]:
    """On the left and on the right. Where a side has more cones than samples, some are left out."""
    _, nearest = nearest_of(loop, cones)
    seen = (cones - loop[nearest]) / normals(loop)[nearest]
    sides: tuple[dict[int, complex], ...] = {}, {}
    for cone in np.lexsort([-seen.imag, nearest]).tolist():
        side = sides[int(seen[cone].real < 0)]
        near = ((int(nearest[cone]) + shift) % len(loop) for shift in SHIFTS)
        if (sample := next((each for each in near if each not in side), None)) is not None:
            side[sample] = cones[cone]
    return tuple(
        ConeRow(
            frozen(np.array(sorted(side), np.intp)),
            frozen(np.array([side[sample] for sample in sorted(side)], complex)),
        )
        for side in sides
    )

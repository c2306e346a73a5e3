"""Knowing Formula Student's skidpad by its shape, in whatever order its cones come."""

import numpy as np

from racesim.track.geometry import Points, to_xy

FEWEST_IN_RING = 5  # cones
ROUNDNESS = 0.05  # share of a ring's radius by which its cones may miss it, on average


def is_skidpad(left: Points, right: Points) -> bool:
    """Two circles side by side, of which one is driven to the left and the other to the right."""
    middle = np.append(left, right).mean()
    axis = np.sqrt(np.sum((np.append(left, right) - middle) ** 2))  # the cones' longest direction
    halves = [
        [side[sign * ((side - middle) * axis.conjugate()).real > 0] for side in (left, right)]
        for sign in (1, -1)
    ]
    radii = np.array([[_radius(ring) for ring in half] for half in halves])
    turns_left = radii[:, 0] < radii[:, 1]
    return bool(np.isfinite(radii).all() and turns_left[0] != turns_left[1])


def _radius(cones: Points) -> float:
    """Of the circle that they stand on, all round it or nearly. NaN if there is none."""
    if len(cones) < FEWEST_IN_RING:
        return np.nan
    cones = cones - cones.mean()
    terms = np.column_stack([2 * to_xy(cones), np.ones(len(cones))])
    x, y, _ = np.linalg.lstsq(terms, abs(cones) ** 2, rcond=None)[0]
    center = complex(x, y)
    reach = abs(cones - center)
    is_ring = reach.std() < ROUNDNESS * reach.mean() and abs(center) < reach.mean() / 2
    return float(reach.mean()) if is_ring else np.nan

"""Stage 2: push points apart that lie too close for a road to pass between."""

import numpy as np

from racesim.track.geometry import Points

ROUNDS = 12
OVERSHOOT = 1.05  # of the spacing, so that pairs settle beyond it and not ever nearer to it


def relax_spacing(points: Points, spacing: float) -> Points:
    for _ in range(ROUNDS):
        apart = points[:, None] - points
        distances = abs(apart)
        np.fill_diagonal(distances, spacing)
        crowded = distances < spacing
        if not crowded.any():
            break
        shortfall = np.where(crowded, OVERSHOOT * spacing / distances - 1, 0)
        points = points + (apart * shortfall).sum(axis=1) / 2
    return points

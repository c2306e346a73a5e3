"""Stage 1: random points on a plot of land."""

from random import Random

import numpy as np

from racesim.track.geometry import Points

FEWEST_POINTS = 11
LAP_PER_POINT = 410.0  # m of lap for each further point
STRETCH = (1.1, 2.6)  # the plot's length over its width
PLOT_PERIMETER = 0.95  # as a share of the lap


def scatter_points(rng: Random, length: float) -> Points:
    """Points in a rectangle that a lap of this length would about go round."""
    stretch = rng.uniform(*STRETCH)
    depth = PLOT_PERIMETER * length / (2 + 2 * stretch)
    count = FEWEST_POINTS + round(length / LAP_PER_POINT)
    return depth * np.array([complex(rng.uniform(0, stretch), rng.random()) for _ in range(count)])

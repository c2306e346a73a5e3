"""The last stage: how wide the road is at each sample, and what it is made of."""

from random import Random

import numpy as np

from racesim.track.geometry import SAMPLE_SPACING, Floats
from racesim.track.ground import Surface, Words

SQUEEZE_PITCH = 130.0  # m from a narrow place to a wide one
WIDE_START = 200.0  # m either side of the start line, for the grid and the pits
GRID_ASPHALT, PAST_LINE = 100.0, (30.0, 120.0)  # m of a loose lap before the line, and after it
ASPHALT_SHARES = (0.05, 0.09)  # of the lap, for each stretch away from the start
ASPHALT_PLACES = ((0.22, 0.4), (0.55, 0.75))  # shares of the lap at which those may begin


def draw_widths(rng: Random, samples: int, width: float, squeeze: float) -> Floats:
    """To either side. The widest place has `squeeze` more than the narrowest."""
    across = np.full(samples, width)
    if squeeze:
        places = SAMPLE_SPACING * np.arange(samples)
        pairs = round((places[-1] - 2 * WIDE_START) / SQUEEZE_PITCH / 2)
        depths = [0.0, *(each for _ in range(pairs) for each in (1 - rng.random() ** 2, 0.0))]
        knots = np.linspace(WIDE_START, places[-1] - WIDE_START, len(depths))
        depth = np.interp(places, knots, depths)
        across += squeeze * np.cos(np.pi * depth / depth.max()) / 2
    return np.column_stack([across / 2] * 2)


def draw_surfaces(rng: Random, samples: int, main: Surface) -> Words:
    """A loose lap has asphalt at the start, and in two more places."""
    surfaces = np.full(samples, main, "<U7")
    if main != "asphalt":
        surfaces[-round(GRID_ASPHALT / SAMPLE_SPACING) :] = "asphalt"
        surfaces[: round(rng.uniform(*PAST_LINE) / SAMPLE_SPACING)] = "asphalt"
        for place in ASPHALT_PLACES:
            first = round(samples * rng.uniform(*place))
            surfaces[first : first + round(samples * rng.uniform(*ASPHALT_SHARES))] = "asphalt"
    return surfaces

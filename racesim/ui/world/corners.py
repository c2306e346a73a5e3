"""The corners that a driver has to brake for."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from racesim.track.model import Track
from racesim.track.segments import find_corners

TIGHT_RADIUS = 110.0  # m


class Corner(NamedTuple):
    start: float
    """Along the lap."""
    side: int
    """1 for a left turn, and −1 for a right."""
    radius: float
    approach: float
    """Meters since the last corner ended."""


@lru_cache(maxsize=4)
def tight_corners(track: Track) -> list[Corner]:
    bends = find_corners(track.curvature, track.spacing)
    tight = (run[abs(track.curvature[run]) > 1 / TIGHT_RADIUS] for run in bends)
    bends = [run for run in tight if len(run)]
    return [
        Corner(
            run[0] * track.spacing,
            int(np.sign(track.curvature[run[0]])),
            1 / abs(track.curvature[run]).max(),
            (run[0] - bends[index - 1][-1]) * track.spacing % track.length,
        )
        for index, run in enumerate(bends)
    ]

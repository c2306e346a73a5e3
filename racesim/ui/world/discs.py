"""Finding the nearest of many discs or points, without the wait for scipy.spatial's import."""

import math

import numpy as np

from racesim.jit.compiled import entry_point
from racesim.track.geometry import Floats, Indices, Points


class Discs:
    def __init__(self, centers: Points, radii: Floats | float = 0.0) -> None:
        self._order = centers.real.argsort()
        self._centers = centers[self._order]
        self._radii = np.broadcast_to(radii, centers.shape)[self._order]

    def nearest(self, places: Points, reach: float = math.inf) -> tuple[Floats, Indices]:
        """From each place to the nearest rim, and whose that is. No gap is larger than `reach`."""
        places = np.array(places, complex)
        gaps = np.full(len(places), reach, float)
        found = self._centers.real.searchsorted(places.real).clip(max=len(self._order) - 1)
        _search(self._centers, self._radii, self._radii.max(), places, gaps, found)
        return gaps, self._order[found]


@entry_point
def _search(
    centers: Points, radii: Floats, largest: float, places: Points, gaps: Floats, found: Indices
) -> None:
    """West and east from the disc in `found`, for as long as a nearer one could follow."""
    for at in range(len(places)):
        first = found[at]
        for way in (-1, 1):
            disc = first
            while 0 <= disc < len(centers):
                apart = centers[disc] - places[at]
                if way * apart.real - largest > gaps[at]:
                    break
                gap = math.sqrt(apart.real**2 + apart.imag**2) - radii[disc]
                if gap < gaps[at]:
                    gaps[at], found[at] = gap, disc
                disc += way

"""Bands and lines that follow a track."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from racesim.track.geometry import Floats, Indices, Points, runs
from racesim.ui.draw.shapes import Shade, Shape, pieces, simplified
from racesim.ui.world.site import Site

DETAIL = 1.6  # pixels for each meter from which small things are drawn


class Ribbon:
    """`offsets` have a figure for each of the track's samples; `samples` may run past the last."""

    def __init__(self, site: Site) -> None:
        self._center, self._normals = site.center, site.normals

    def along(self, samples: Indices, offsets: Floats) -> Points:
        samples = samples % len(self._center)
        return self._center[samples] + self._normals[samples] * offsets[samples]

    def band(self, samples: Indices, one: Floats, other: Floats, color: Shade) -> Iterator[Shape]:
        for piece in pieces(samples):
            sides = [simplified(self.along(piece, offsets)) for offsets in (one, other)]
            yield Shape(np.concatenate([sides[0], sides[1][::-1]]), color)

    def line(
        self, samples: Indices, offsets: Floats, color: Shade, width: float
    ) -> Iterator[Shape]:
        for piece in pieces(samples):
            yield Shape(simplified(self.along(piece, offsets)), color, width)


def stretches(samples: Indices, holds: NDArray[np.bool_]) -> Iterator[Indices]:
    """The parts of some samples where something holds, each as far as the sample after it."""
    for run in runs(np.append(holds.take(samples[:-1], mode="wrap"), False)):
        yield samples[run[0] : run[-1] + 2]

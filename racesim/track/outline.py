"""A road as the generator, the readers and the editor hand it over."""

from dataclasses import dataclass, replace
from typing import Self

from numpy.typing import ArrayLike

from racesim.track.geometry import Floats, Points
from racesim.track.styles import StyleName


@dataclass(frozen=True)
class Outline:
    """`Track` explains the fields. Surfaces and edges are spread evenly round the lap."""

    points: Points
    widths: Floats
    surfaces: ArrayLike = "asphalt"
    edges: ArrayLike = "run-off"
    size: float = 1.0
    style: StyleName | None = None

    def resized(self, size: float) -> Self:
        """The same shape, larger or smaller."""
        points, widths = self.points / self.size * size, self.widths / self.size * size
        return replace(self, points=points, widths=widths, size=size)

"""A road as the generator, the readers and the editor hand it over."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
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
    placed_cones: Points = field(default_factory=lambda: np.empty(0, complex))
    borders: tuple[Points, ...] = ()
    """Loops that were measured, such as walls. The road reaches to them, however it is tidied."""
    start: complex | None = None
    """A place level with the start line, if the first point is not on it."""
    walls: tuple[Floats, ...] = ()

    def resized(self, size: float) -> Self:
        """The same shape, larger or smaller."""
        return replace(
            self,
            points=self.points / self.size * size,
            widths=self.widths / self.size * size,
            size=size,
            placed_cones=self.placed_cones / self.size * size,
            borders=tuple(each / self.size * size for each in self.borders),
            start=self.start and self.start / self.size * size,
            walls=tuple(ring / self.size * size for ring in self.walls),
        )

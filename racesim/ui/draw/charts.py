"""Line charts on a canvas."""

import math
from collections.abc import Mapping
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.palette import Color

Span = tuple[float, float]

LINE_WIDTH = 2.2


def ticks(low: int, high: int, most: int) -> range:
    """Round numbers from one to the other, in steps of 1, 2 or 5 times a power of ten."""
    steps = (factor * 10**power for power in count() for factor in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step <= most)
    return range(math.ceil(low / step) * step, high + 1, step)


class Plot:
    """`across` has the values at the box's left and right; `up` those at its bottom and top."""

    def __init__(self, canvas: Canvas, box: Box, across: Span, up: Span) -> None:
        self._canvas, self._box, self._across, self._up = canvas, box, across, up

    def point(self, x: float, y: float) -> tuple[float, float]:
        (place,) = self._places([x], [y])
        return place.real, place.imag

    def rule_rows(self, labels: Mapping[float, str] | Mapping[int, str]) -> None:
        for value, label in labels.items():
            left, y = self.point(self._across[0], value)
            self._canvas.lines([complex(left, y)], [complex(self._box.right, y)], 1, palette.RULE)
            self._canvas.text(label, 13, palette.FAINT_TEXT, midright=(left - 9, y))

    def label_columns(self, labels: Mapping[int, str]) -> None:
        for value, label in labels.items():
            x, bottom = self.point(value, self._up[0])
            self._canvas.text(label, 13, palette.FAINT_TEXT, center=(x, bottom + 16))

    def line(self, xs: ArrayLike, ys: ArrayLike, color: Color, width: float = LINE_WIDTH) -> None:
        places = self._places(xs, ys)
        self._canvas.lines(places[:-1], places[1:], width, color)

    def _places(self, xs: ArrayLike, ys: ArrayLike) -> np.ndarray:
        box, (left, right), (bottom, top) = self._box, self._across, self._up
        across = ((np.asarray(xs) - left) / (right - left)).clip(0, 1)
        up = ((np.asarray(ys) - bottom) / (top - bottom)).clip(0, 1)
        return box.left + across * box.width + 1j * (box.bottom - up * box.height)

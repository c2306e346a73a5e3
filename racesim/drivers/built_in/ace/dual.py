"""Arrays that carry their own derivatives, so that equations can be written as they read."""

import numpy as np

from racesim.jit.records import Array
from racesim.track.geometry import Floats


class Dual:
    """A value at each of N places, and its K × N slopes against K unknowns of each place."""

    __slots__ = ("slopes", "value")

    def __init__(self, value: Array, slopes: Array) -> None:
        self.value, self.slopes = value, slopes

    def __add__(self, other: "Dual | float") -> "Dual":
        if isinstance(other, Dual):
            return Dual(self.value + other.value, self.slopes + other.slopes)
        return Dual(self.value + other, self.slopes)

    def __sub__(self, other: "Dual") -> "Dual":
        return Dual(self.value - other.value, self.slopes - other.slopes)

    def __mul__(self, other: "Dual | float") -> "Dual":
        if isinstance(other, Dual):
            slopes = self.slopes * other.value + other.slopes * self.value
            return Dual(self.value * other.value, slopes)
        return Dual(self.value * other, self.slopes * other)

    def __truediv__(self, other: "Dual") -> "Dual":
        ratio = self.value / other.value
        return Dual(ratio, (self.slopes - other.slopes * ratio) * (1 / other.value))

    def sqrt(self) -> "Dual":
        root = np.sqrt(self.value)
        return Dual(root, self.slopes * (0.5 / root))

    def through(self, places: Floats, curve: Floats, curve_slopes: Floats) -> "Dual":
        """A smooth curve, from its values and slopes at many close places."""
        slope = np.interp(self.value, places, curve_slopes)
        return Dual(np.interp(self.value, places, curve), self.slopes * slope)

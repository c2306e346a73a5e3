"""Arithmetic for kernels. Vectors are complex numbers, x + iy."""

import math

from racesim.jit.compiled import kernel
from racesim.track import geometry

cross = kernel(geometry.cross)


@kernel
def dot(first: complex, second: complex) -> float:
    return first.real * second.real + first.imag * second.imag


@kernel
def norm(vector: complex) -> float:
    """Like `abs`, without its slow guard against overflow."""
    return math.sqrt(dot(vector, vector))


@kernel
def clamp(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


@kernel
def approach(value: float, target: float, most: float) -> float:
    """Move toward a target by no more than `most`."""
    return value + clamp(target - value, most)


@kernel
def blend(first: float, second: float, share: float) -> float:
    return first + share * (second - first)


@kernel
def between(value: float, low: float, high: float) -> float:
    return max(low, min(high, value))


@kernel
def wrapped(difference: float, period: float) -> float:
    """The same place on a loop, from minus half the period to under plus half."""
    if abs(difference) < period / 4:  # as it mostly is, which saves a division
        return difference
    return difference - period * math.floor(difference / period + 0.5)

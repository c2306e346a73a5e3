"""Plane geometry of closed loops.

A point is a complex number x + iy, so that turning is multiplying. A loop's last point joins
its first, and is not a repeat of it.
"""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Points = NDArray[np.complex128]

Amount = TypeVar("Amount", float, Floats)

SAMPLE_SPACING = 2.0  # m between a track's samples


def to_xy(points: Points) -> Floats:
    return np.stack([points.real, points.imag], axis=-1)


def from_xy(xy: Floats) -> Points:
    return xy[..., 0] + 1j * xy[..., 1]


def cross(first: complex, second: complex) -> float:
    """Positive when `second` points to the left of `first`."""
    return first.real * second.imag - first.imag * second.real


def unit(vectors: Points) -> Points:
    return vectors / abs(vectors)


def edges(loop: Points) -> Points:
    """The vector from each point to the next."""
    return np.concatenate([loop[1:], loop[:1]]) - loop


def edge_lengths(loop: Points) -> Floats:
    return np.abs(edges(loop))


def perimeter(loop: Points) -> float:
    return float(edge_lengths(loop).sum())


def distances_along(loop: Points) -> Floats:
    """How far along the loop each point lies, followed by the whole perimeter."""
    return np.concatenate([[0.0], edge_lengths(loop).cumsum()])


def turns(loop: Points) -> Floats:
    """The change of direction at each point, in radians to the left."""
    leaving = edges(loop)
    return np.angle(leaving * np.roll(leaving, 1).conj())


def curvatures(loop: Points) -> Floats:
    """One over the radius at each point of a finely sampled loop, positive to the left."""
    lengths = edge_lengths(loop)
    return 2 * turns(loop) / (lengths + np.roll(lengths, 1))


def normals(loop: Points) -> Points:
    """The unit vector to the left at each point."""
    return 1j * unit(np.roll(loop, -1) - np.roll(loop, 1))


def squared_distances(points: Points, starts: Points, along: Points) -> Floats:
    """From points to segments, each a start and a vector from it. Shapely takes far longer."""
    seen, squared = (points - starts) * along.conj(), along.real**2 + along.imag**2
    beyond = seen.real - np.minimum(np.maximum(seen.real, 0), squared)
    return (beyond**2 + seen.imag**2) / squared


def sample_count(length: float) -> int:
    return round(length / SAMPLE_SPACING)


def resample(loop: Points, length: float | None = None) -> Points:
    """Evenly spaced samples from a loop's first point: as many as suit its length, or another."""
    along = distances_along(loop)
    wanted = np.linspace(0, along[-1], sample_count(length or along[-1]), endpoint=False)
    return np.asarray(np.interp(wanted, along, np.append(loop, loop[0])), complex)


def runs(mask: NDArray[np.bool_]) -> list[Indices]:
    """The indices of each unbroken run of True round a loop."""
    order = np.roll(np.arange(len(mask)), -int(mask.argmin()))
    ends = np.flatnonzero(np.diff(mask[order], prepend=False, append=False))
    return [order[first:last] for first, last in ends.reshape(-1, 2)]


def shorter_way(difference: Amount, period: float) -> Amount:
    """A difference between places on a loop, taken the shorter way round."""
    return (difference + period / 2) % period - period / 2

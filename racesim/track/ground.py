"""What the road is made of, and what bounds it. Each sample has a surface and an edge."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from racesim.support.arrays import frozen
from racesim.support.errors import InputError
from racesim.track.geometry import Floats

Surface = Literal["asphalt", "dirt", "snow"]
Edge = Literal["run-off", "wall", "cones"]
EDGES: tuple[Edge, ...] = get_args(Edge)
Words = NDArray[np.str_]
Mask = NDArray[np.bool_]
Word = TypeVar("Word", bound=str)


class Footing(NamedTuple):
    grip: float  # a share of that on asphalt
    looseness: float  # from 0 to 1; `sim/dynamic.py` has what it does to a tire


SURFACES: dict[Surface, Footing] = {
    "asphalt": Footing(1.0, 0.0),
    "dirt": Footing(0.72, 0.8),
    "snow": Footing(0.52, 1.0),
}
LEAST_PLACES = 5000  # round the lap, at which typed stretches are told apart


def for_each_sample(words: ArrayLike, count: int) -> Words:
    """From one word, or from any number that are spread evenly round the lap."""
    spread = np.array(words, "<U7", ndmin=1)
    return frozen(spread[np.arange(count) * len(spread) // count])


def footing_of(surfaces: Words) -> Floats:
    """A row of grips, and one of looseness."""
    figures = np.empty((len(surfaces), len(Footing._fields)))
    for name, footing in SURFACES.items():
        figures[surfaces == name] = footing
    return figures.T


def to_stretches(words: Words, spacing: float) -> list[tuple[float, str]]:
    """Where along the lap each word begins."""
    firsts = np.flatnonzero(np.r_[True, words[1:] != words[:-1]])
    return [(first * spacing, str(words[first])) for first in firsts.tolist()]


def from_stretches(
    stretches: Word | Sequence[tuple[float, Word]], length: float, points: int, key: str
) -> Words:
    """Spread evenly round the lap. The last stretch runs on over the start line."""
    if isinstance(stretches, str):
        return np.array([stretches])
    starts, words = zip(*sorted(stretches), strict=True)
    if not 0 <= starts[0] <= starts[-1] < length:
        raise InputError(f'each of the "{key}" must begin on the lap, from 0 to {length:,.0f} m')
    count = points * -(-LEAST_PLACES // points)  # a multiple, so that each point has its own
    places = (np.arange(count) + 0.25) * length / count
    return np.array(words)[np.searchsorted(starts, places) - 1]

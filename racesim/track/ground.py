"""What the road is made of, and what bounds it. Each sample has a surface and an edge."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.ndimage import maximum_filter1d

from racesim.support.arrays import frozen
from racesim.support.errors import InputError
from racesim.track.geometry import Floats, Indices, Points, distances_along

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
CONE_RADIUS = 0.228  # m at full size; half of that is a Formula Student cone's
CONE_GAP, CONE_TURN = 8.0, 0.45  # m at full size, and rad: the most from one cone to the next
LANE_CLEARANCE = 8  # samples before and after a pit lane that have no cones on its side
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


def cone_samples(border: Points, turns: Floats, has_cones: Mask, has_lane: Mask) -> Indices:
    """Those at which a cone stands on one border of a full-size track: more of them in bends."""
    effort = np.maximum(np.diff(distances_along(border)) / CONE_GAP, abs(turns) / CONE_TURN)
    has_cones = has_cones & ~maximum_filter1d(has_lane, 2 * LANE_CLEARANCE + 1, mode="wrap")
    samples, since = [], np.inf
    for sample in np.flatnonzero(has_cones).tolist():
        if since + effort[sample] > 1 or not has_cones[sample - 1]:
            samples.append(sample)
            since = 0.0
        since += effort[sample]
    return np.array(samples, np.intp)

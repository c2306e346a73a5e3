"""Running filters round a lap, down the first axis.

Each does the same arithmetic as its like in scipy.ndimage, which is too slow to import for every
start and every bot.
"""

from typing import Any, Literal

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from racesim.track.geometry import Floats

BLUR_REACH = 4  # standard deviations

Ends = Literal["wrap", "clip"]  # past them, values go round again, or stay as they were


def running_max(values: NDArray[Any], count: int) -> NDArray[Any]:
    return _shifts(values, count).max(axis=0)


def running_min(values: NDArray[Any], count: int) -> NDArray[Any]:
    return _shifts(values, count).min(axis=0)


def running_mean(values: Floats, count: int) -> Floats:
    shifts = _shifts(values, count)
    changes = np.concatenate([shifts[:, 0], shifts[-1, 1:] - shifts[0, :-1]])
    return changes.cumsum(axis=0)[count - 1 :] / count


def blurred(values: Floats, spread: float, ends: Ends = "wrap") -> Floats:
    """By a Gaussian whose standard deviation is so many samples."""
    reach = int(BLUR_REACH * spread + 0.5)
    weights = np.exp(-0.5 / (spread * spread) * np.arange(-reach, reach + 1) ** 2)
    weights /= weights.sum()
    shifts = _shifts(values, len(weights), ends)
    total = values * weights[reach]
    for at in range(reach):
        total += (shifts[at] + shifts[-1 - at]) * weights[at]
    return total


def _shifts(values: NDArray[Any], count: int, ends: Ends = "wrap") -> NDArray[Any]:
    """So many copies of the values, each a sample further on, centered on them."""
    padded = values.take(np.arange(len(values) + count - 1) - count // 2, axis=0, mode=ends)
    return as_strided(padded, (count, *values.shape), (padded.strides[0], *padded.strides))

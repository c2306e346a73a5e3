"""Centering and scaling observations, as a wrapper did while a policy was trained."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from racesim.jit.records import Array
from racesim.support.errors import InputError


@dataclass(frozen=True)
class Normalization:
    """A mean and a standard deviation for each number of an observation, or of a stack of them."""

    mean: list[float]
    deviation: list[float]
    clip: float | None = None
    """The most deviations from the mean that a policy is shown."""

    def __post_init__(self) -> None:
        if len(self.mean) != len(self.deviation) or not all(each > 0 for each in self.deviation):
            raise InputError("a normalization needs a deviation above 0 for each mean")
        if self.clip is not None and self.clip <= 0:
            raise InputError(f"a normalization's clip must be above 0, not {self.clip}")

    def apply(self, rows: Array) -> Array:
        mean, deviation = self._arrays
        scaled = ((rows.reshape(-1, len(mean)) - mean) / deviation).reshape(rows.shape)
        return scaled if self.clip is None else scaled.clip(-self.clip, self.clip)

    @cached_property
    def _arrays(self) -> Array:
        return np.array([self.mean, self.deviation])

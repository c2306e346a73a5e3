"""The options of an environment that say what a policy sees and how it acts."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from racesim.drivers.policies.observation import (
    ACCELERATIONS,
    MOTIONS,
    RIVAL_FIGURES,
    TRACTIONS,
    ray_angles,
    write_accelerations,
    write_lookahead,
    write_observation,
    write_ranges,
    write_rivals,
    write_traction,
)
from racesim.drivers.policies.pixels import SIZE, paint
from racesim.drivers.view import View, at_full_size
from racesim.jit.compiled import entry_point
from racesim.sim.road import road_of
from racesim.sim.sensors import DEFAULT_RAY_ANGLES, MOST_RAYS, SECTORS
from racesim.support.errors import InputError, require_within, whole_within
from racesim.track.geometry import Floats

WHOLE_NUMBERS = {
    "rays": (1, MOST_RAYS),
    "action_repeat": (1, 250),
    "lookahead": (0, 32),
    "rivals": (0, 8),
}
ADDITIONS = ("lookahead", "rivals", "proximity", "accelerations", "traction")

Observation = NDArray[Any]
Sight = Literal["rays", "lidar", "pixels"]

_paint = entry_point(paint)


@dataclass(frozen=True, kw_only=True)
class Senses:
    """`docs/environments.md` explains each."""

    observation: Sight = "rays"
    rays: int = len(DEFAULT_RAY_ANGLES)
    field_of_view: float = 180
    proximity: bool | None = None
    lookahead: int = 0
    rivals: int = 0
    accelerations: bool = False
    traction: bool = False
    discrete: bool = False
    action_repeat: int = 1
    aids: bool = False

    def __post_init__(self) -> None:
        for name, limits in WHOLE_NUMBERS.items():
            whole_within(name, getattr(self, name), limits)
        require_word("observation", self.observation, Sight)
        require_within("field_of_view", self.field_of_view, (1, 360), "°")
        if self.observation == "pixels" and any(getattr(self, name) for name in ADDITIONS):
            raise InputError(f"{', '.join(ADDITIONS)}: these add to rays, so not to pixels")

    @cached_property
    def ray_angles(self) -> Floats:
        return ray_angles(self.rays, self.field_of_view)

    @cached_property
    def bounds(self) -> tuple[int, ...]:
        """The first index of the lookahead, rivals, accelerations and traction; then the size."""
        sizes = (
            self.rays + MOTIONS + (SECTORS if self.proximity else 0),
            2 * self.lookahead,
            RIVAL_FIGURES * self.rivals,
            ACCELERATIONS if self.accelerations else 0,
            TRACTIONS + self.lookahead if self.traction else 0,
        )
        return tuple(map(int, accumulate(sizes)))

    @property
    def shape(self) -> tuple[int, ...]:
        return (SIZE, SIZE, 3) if self.observation == "pixels" else (self.bounds[-1],)

    @property
    def dtype(self) -> type[np.uint8 | np.float32]:
        return np.uint8 if self.observation == "pixels" else np.float32

    def observe(self, true_view: View) -> Observation:
        view = at_full_size(true_view)
        road, spacing = road_of(view.track), view.track.spacing
        values = np.empty(self.shape, self.dtype)
        if self.observation == "pixels":
            _paint(values, view._frame.bodies, view._index, road)
            return values
        points, others, accelerations, traction = (values[a:b] for a, b in pairwise(self.bounds))
        sectors = view.proximity if self.proximity else np.empty(0)
        if self.observation == "lidar":  # on the true view, so that the window can draw it
            reach = true_view._frame.info.reach
            write_ranges(true_view.scan(self.ray_angles, reach), reach, values)
            write_observation(view, np.empty(0), sectors, values[self.rays :])
        else:
            write_observation(view, view.rays_at(self.ray_angles), sectors, values)
        write_lookahead(view, road, spacing, points)
        write_rivals(view, view.rivals if self.rivals else [], others)  # type: ignore[arg-type]
        if self.accelerations:
            write_accelerations(view, accelerations)
        if self.traction:
            write_traction(view, view.car, road, spacing, traction)
        return values


def require_word(name: str, word: object, words: Any) -> None:
    if word not in get_args(words):
        raise InputError(f"{name} must be one of {get_args(words)}, not {word!r}")

"""Observations and actions, as Gymnasium describes them."""

from typing import Any

import numpy as np
from gymnasium import spaces

from racesim.drivers.observation import ACCELERATIONS, MOVES, observation_size
from racesim.envs.options import Options
from racesim.envs.pixels import SIZE


def observation_space(options: Options, cars: int) -> spaces.Space[Any]:
    if options.observation == "pixels":
        return spaces.Box(0, 255, (SIZE, SIZE, 3), np.uint8)
    size = observation_size(
        options.rays, options.has_proximity(cars), options.lookahead, options.rivals
    )
    return spaces.Box(-1, 1, (size + ACCELERATIONS * bool(options.accelerations),), np.float32)


def action_space(discrete: bool) -> spaces.Space[Any]:
    return spaces.Discrete(len(MOVES)) if discrete else spaces.Box(-1, 1, (2,), np.float32)

"""Observations and actions, as Gymnasium describes them."""

from typing import Any

import numpy as np
from gymnasium import spaces

from racesim.drivers.observation import MOVES, observation_size


def observation_space(rays: int, proximity: bool) -> spaces.Space[Any]:
    return spaces.Box(-1, 1, (observation_size(rays, proximity),), np.float32)


def action_space(discrete: bool) -> spaces.Space[Any]:
    return spaces.Discrete(len(MOVES)) if discrete else spaces.Box(-1, 1, (2,), np.float32)

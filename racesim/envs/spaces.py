"""Observations and actions, as Gymnasium describes them."""

from typing import Any

import numpy as np
from gymnasium import spaces

from racesim.drivers.policies.actions import MOVES
from racesim.drivers.policies.senses import Senses


def observation_space(senses: Senses) -> spaces.Space[Any]:
    low, high = (0, 255) if senses.observation == "pixels" else (-1, 1)
    return spaces.Box(low, high, senses.shape, senses.dtype)


def action_space(senses: Senses) -> spaces.Space[Any]:
    return spaces.Discrete(len(MOVES)) if senses.discrete else spaces.Box(-1, 1, (2,), np.float32)

"""A user's own reward: weights for the terms, or a function of the whole batch's `info`."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from racesim.envs.scoring import INFO_KEYS, Episode, Weights
from racesim.jit.records import Array, field_names, make_record, rows_over
from racesim.support.errors import InputError, require_within
from racesim.support.text import nearest

WEIGHTS = (-1_000_000, 1_000_000)
SHOWN = (*INFO_KEYS, "terminated", "truncated")

RewardFunction = Callable[[dict[str, Array]], ArrayLike]
Reward = Mapping[str, float] | RewardFunction


def weights_of(reward: Reward | None, scale: float) -> Weights:
    """A term may go by its name in `info` too."""
    require_within("reward_scale", scale, WEIGHTS)
    weights = dict.fromkeys(field_names(Weights), scale)
    if not (reward is None or callable(reward) or isinstance(reward, Mapping)):
        raise InputError(f"reward must be a dict of weights or a function, not {reward!r}")
    for name, weight in reward.items() if isinstance(reward, Mapping) else ():
        if (term := str(name).removesuffix("_reward")) not in weights:
            hint = nearest(term, weights) or f"; they are {', '.join(weights)}"
            raise InputError(f"the reward has no term {name!r}{hint}")
        require_within(f"the weight of {term}", weight, WEIGHTS)
        weights[term] = scale * weight
    return make_record(Weights, **weights)


def pay_by(function: RewardFunction, episodes: Array) -> None:
    """It gets a copy, which it may keep or change. An episode that was over earns nothing."""
    copy = rows_over(Episode, bytearray(episodes.view(np.uint8).data))
    answer = function({name: copy[name] for name in SHOWN})
    try:
        rewards = np.where(episodes["is_scored"], np.asarray(answer, float), 0.0)
        episodes["reward"] = rewards
    except (TypeError, ValueError) as error:
        due = f"a number for each of {len(episodes)} rows"
        raise InputError(f"the reward function must return {due}: {error}") from error
    if not np.isfinite(rewards).all():
        raise InputError(f"the reward function returned {answer!r}, which is not all finite")

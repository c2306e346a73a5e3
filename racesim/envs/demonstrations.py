"""A recorded car's laps as observations and actions, for a learner to copy."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from racesim.drivers.policies.actions import aided_steering_for, write_actions
from racesim.drivers.view import View, at_full_size
from racesim.envs.policy import senses_of
from racesim.jit.records import Array
from racesim.race.replay.playback import Playback, open_replay
from racesim.support.errors import InputError


def from_replay(path: str | Path, env: Any, car: str | None = None) -> tuple[Array, Array]:
    """What `env` would have shown a car, and the actions that say what its driver then did.

    `car` is a name in the results; by default, the person's. What no action can do is left out:
    reversing, the handbrake and the pit lane.
    """
    senses, observations, actions = senses_of(env), [], []
    if senses.accelerations:
        raise InputError("a replay does not hold accelerations, so use an environment without them")
    with open_replay(Path(path)) as playback:
        index, steps = _index_of(playback, car), senses.action_repeat
        for first in range(max(0, playback.step_at(0.0)), playback.last_step - steps + 1, steps):
            views = [_view_at(playback, step, index) for step in range(first, first + steps + 1)]
            if all(map(_could_be_an_agents, views)):
                observations.append(senses.observe(views[0]))
                pairs = pairwise(views)
                actions.append(np.mean([_action(*pair, senses.aids) for pair in pairs], axis=0))
    seen = np.array(observations, senses.dtype).reshape(-1, *senses.shape)
    return seen, write_actions(np.reshape(actions, (-1, 2)), senses.discrete)


def _index_of(playback: Playback, name: str | None) -> int:
    names = [view.name for view in playback.views]
    if name in names:
        return names.index(name)
    if name is None and (playback.people or len(names) == 1):
        return next(iter(playback.people), 0)
    raise InputError(f"car must be one of {', '.join(map(repr, names))}, not {name!r}")


def _view_at(playback: Playback, step: int, index: int) -> View:
    playback.seek(step)
    return playback.views[index]


def _could_be_an_agents(view: View) -> bool:
    is_otherwise = view.gear < 0 or view.handbrake or view.in_pit_lane
    return view.status == "running" and view.solid and not is_otherwise


def _action(before: View, after: View, has_aids: bool) -> tuple[float, float]:
    """A view has the controls of the step that led to it."""
    steer = after.steer
    if has_aids:
        view = at_full_size(before)
        steer = aided_steering_for(view, view.car, steer, view.physics == "dynamic")
    return steer, after.throttle - after.brake

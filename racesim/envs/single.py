"""`racesim/Race-v1` from `gymnasium.make`."""

from copy import deepcopy
from pathlib import Path
from typing import Any

import gymnasium

from racesim.drivers.policies.senses import Observation
from racesim.envs.batch import RaceBatch, checked_seed, unpack_state
from racesim.envs.options import METADATA, make_options, reset_wishes
from racesim.envs.registration import PlainSpec
from racesim.envs.scoring import INFO_KEYS
from racesim.envs.spaces import action_space, observation_space
from racesim.sim.car import Car
from racesim.track.model import Track


class RaceEnvV1(PlainSpec, gymnasium.Env[Observation, Any]):
    """The keywords are the fields of `Options`."""

    metadata = METADATA

    def __init__(self, **keywords: Any) -> None:
        options = make_options(keywords)
        self._batch = RaceBatch(options)
        self.metadata, self.render_mode = options.metadata, options.render_mode
        self.senses = self._batch.senses
        self.observation_space = observation_space(self.senses)
        self.action_space = action_space(self.senses)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed if seed is None else checked_seed(seed))
        self._batch.reset({0: self.np_random}, reset_wishes(options), [] if seed is None else [0])
        observation, *_, info = self._report(self._batch.observe())
        return observation, info

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        return self._report(self._batch.step(action))

    @property
    def track(self) -> Track:
        """That of the current episode."""
        return self._batch.setup_of(0).track

    @property
    def car(self) -> Car:
        return self._batch.drawn_setup(0).field[-1].car

    def get_state(self) -> object:
        """All that it takes to go on from here, any number of times. It can be pickled."""
        return self._batch.get_state(), deepcopy(self.np_random)

    def set_state(self, state: object) -> None:
        batch, rng = unpack_state(state, 2)
        self._batch.set_state(batch)
        self.np_random = deepcopy(rng)

    def save_replay(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Of the episode so far. It needs the option `record`."""
        self._batch.save_replay(path, 0, overwrite)

    def render(self) -> Any:
        return self._batch.render()

    def close(self) -> None:
        self._batch.close()

    def _report(self, observations: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        outcome: Any = self._batch.outcomes.item()
        reward, terminated, truncated, *values = outcome
        info = dict(zip(INFO_KEYS, values, strict=True))
        for name, column in self._batch.more_info().items():
            info[name] = column[0]
        return observations[0], reward, terminated, truncated, info

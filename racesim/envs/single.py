"""`racesim/Race-v0` from `gymnasium.make`."""

from typing import Any

import gymnasium

from racesim.envs.batch import RaceBatch
from racesim.envs.episodes import INFO
from racesim.envs.options import METADATA, Options, wanted_track_seed
from racesim.envs.policy import Observation
from racesim.envs.registration import PlainSpec
from racesim.envs.spaces import action_space


class RaceEnv(PlainSpec, gymnasium.Env[Observation, Any]):
    """One lap from the grid. The keywords are the fields of `Options`."""

    metadata = METADATA

    def __init__(self, **keywords: Any) -> None:
        options = Options(**keywords)
        self._batch = RaceBatch(options)
        self.metadata, self.render_mode = options.metadata, options.render_mode
        self.observation_space = self._batch.observation_space
        self.action_space = action_space(options.discrete)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._batch.reset(0, self.np_random, wanted_track_seed(options))
        observation, *_, info = self._report(self._batch.observe())
        return observation, info

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        return self._report(self._batch.step(action))

    def render(self) -> Any:
        return self._batch.render()

    def close(self) -> None:
        self._batch.close()

    def _report(self, observations: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        outcome: Any = self._batch.outcomes.item()
        reward, terminated, truncated, *info = outcome
        return observations[0], reward, terminated, truncated, dict(zip(INFO, info, strict=True))

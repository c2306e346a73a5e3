"""`racesim/Race-v0` from `gymnasium.make_vec`: every car in one compiled call."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from racesim.envs.batch import RaceBatch
from racesim.envs.episodes import INFO
from racesim.envs.options import METADATA, Options, wanted_track_seed
from racesim.envs.registration import PlainSpec
from racesim.envs.spaces import action_space
from racesim.sim.records import Array
from racesim.support.errors import InputError
from racesim.support.threads import checked_threads

AUTORESET = {"autoreset_mode": AutoresetMode.NEXT_STEP}


class VectorRaceEnv(PlainSpec, VectorEnv[Array, Any, Array]):
    """The same, step for step, as so many single environments."""

    metadata = METADATA | AUTORESET

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int | None = None,
        threads: int | None = None,
        **keywords: Any,
    ) -> None:
        threads = None if threads is None else checked_threads(threads)
        options = Options(**keywords)
        self._batch = RaceBatch(options, races=num_envs, threads=threads)
        self._most_actions, self._actions = max_episode_steps or math.inf, np.zeros(num_envs, int)
        self._rngs = [seeding.np_random()[0] for _ in range(num_envs)]
        self.num_envs = num_envs
        self.metadata, self.render_mode = options.metadata | AUTORESET, options.render_mode
        self.single_observation_space = self._batch.observation_space
        self.single_action_space = action_space(options.discrete)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        """Seeds count up from `seed`. A `reset_mask` among the options picks some of the races."""
        seeds, track_seed = self._seeds(seed), wanted_track_seed(options, ["reset_mask"])
        mask = np.array((options or {}).get("reset_mask", np.ones(self.num_envs)), bool)
        if mask.shape != (self.num_envs,):
            raise InputError(f"reset_mask must have {self.num_envs} entries, not {mask.size}")
        if seeds[0] is not None:
            super().reset(seed=int(seeds[0]))
        for race in np.flatnonzero(mask).tolist():
            if seeds[race] is not None:
                self._rngs[race] = seeding.np_random(seeds[race])[0]
            self._batch.reset(race, self._rngs[race], track_seed)
            self._actions[race] = 0
        return self._batch.observe(), self._report(mask)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        episodes = self._batch.episodes
        ended = np.flatnonzero(episodes["terminated"] | episodes["truncated"])
        observations = self._batch.step(actions)
        self._actions += 1
        self._actions[ended] = 0
        for race in ended.tolist():
            self._batch.reset(race, self._rngs[race])
        self._batch.observe(ended.tolist(), into=observations)
        episodes["truncated"] |= self._actions >= self._most_actions  # as `TimeLimit` would
        reward, terminated, truncated = (
            episodes[name].copy() for name in ("reward", "terminated", "truncated")
        )
        return (
            observations,
            reward,
            terminated,
            truncated,
            self._report(np.ones(self.num_envs, bool)),
        )

    def render(self) -> Any:
        """A picture of each race; but the window shows only the first."""
        if self.render_mode == "rgb_array":
            return tuple(map(self._batch.render, range(self.num_envs)))
        return self._batch.render()

    def close_extras(self, **_: Any) -> None:
        self._batch.close()

    def _seeds(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if seed is None:
            return [None] * self.num_envs
        seeds = range(seed, seed + self.num_envs) if isinstance(seed, int | np.integer) else seed
        if len(seeds) != self.num_envs:
            raise InputError(f"{self.num_envs} environments need as many seeds, not {len(seeds)}")
        return seeds

    def _report(self, mask: Array) -> dict[str, Any]:
        """`mask` says which of the races there is news of."""
        if self.render_mode == "human":
            self.render()
        info = {name: self._batch.episodes[name] * mask for name in INFO}
        return info | {f"_{name}": mask.copy() for name in INFO}

"""`racesim/Race-v0` from `gymnasium.make_vec`: every car in one compiled call."""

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
INFO_MASKS = tuple(f"_{name}" for name in INFO)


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
        self._most_actions, self._actions = max_episode_steps, np.zeros(num_envs, int)
        self._have_ended = np.zeros(num_envs, bool)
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
            self._actions[race], self._have_ended[race] = 0, False
        return self._batch.observe(), self._report(mask)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        episodes, ended = self._batch.episodes, self._have_ended.nonzero()[0].tolist()
        observations = self._batch.step(actions)
        for race in ended:
            self._batch.reset(race, self._rngs[race])
        self._batch.observe(ended, into=observations)
        if self._most_actions:  # as `TimeLimit` would
            self._actions += 1
            self._actions[ended] = 0
            episodes["truncated"] |= self._actions >= self._most_actions
        terminated, truncated = episodes["terminated"].copy(), episodes["truncated"].copy()
        self._have_ended = terminated | truncated
        return observations, episodes["reward"].copy(), terminated, truncated, self._report()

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

    def _report(self, mask: Array | None = None) -> dict[str, Any]:
        """`mask` says which of the races there is news of, if not all."""
        if self.render_mode == "human":
            self.render()
        episodes, masks = self._batch.episodes, np.ones((len(INFO), self.num_envs), bool)
        info = {name: episodes[name].copy() for name in INFO}
        if mask is not None:
            masks[:], info = mask, {name: values * mask for name, values in info.items()}
        return info | dict(zip(INFO_MASKS, masks, strict=True))

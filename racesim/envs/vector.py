"""What `gymnasium.make_vec` and `self_play` give: every car in one compiled call."""

from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from racesim.envs.batch import RACES, RaceBatch, checked_agents, checked_seed, unpack_state
from racesim.envs.options import METADATA, make_options, reset_wishes
from racesim.envs.registration import PlainSpec
from racesim.envs.scoring import INFO_KEYS
from racesim.envs.spaces import action_space, observation_space
from racesim.jit.records import Array
from racesim.support.errors import InputError, whole_within
from racesim.support.pickling import Writable
from racesim.support.threads import checked_threads

AUTORESET = {"autoreset_mode": AutoresetMode.NEXT_STEP}
MASK_KEYS = [f"_{name}" for name in INFO_KEYS]


class _Tally:
    """What a vector environment remembers of each race."""

    def __init__(self, races: int, agents: int) -> None:
        self.rngs = [seeding.np_random()[0] for _ in range(races)]
        self.actions, self.have_ended = np.zeros(races, int), np.zeros(races, bool)
        self.waiting = np.zeros((races, agents), bool)
        """The agents whose own episode is over."""

    def __getstate__(self) -> dict[str, Any]:
        return {name: Writable(each) for name, each in vars(self).items()}


class VectorRaceEnvV1(PlainSpec, VectorEnv[Array, Any, Array]):
    """With one agent in each race: the same, step for step, as so many single environments.

    With more, each run of so many rows shares a race, and they all end with the last of them.
    """

    metadata = METADATA | AUTORESET

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int | None = None,
        threads: int | None = None,
        agents: int = 1,
        **keywords: Any,
    ) -> None:
        threads = None if threads is None else checked_threads(threads)
        options = make_options(keywords)
        races, spare = divmod(num_envs, checked_agents(agents))
        if spare:
            raise InputError(f"{num_envs} rows do not make whole races of {agents} agents")
        self._batch = RaceBatch(options, races, agents, threads, has_columns=True)
        self._most_actions, self.agents = max_episode_steps, agents
        self._tally = _Tally(races, agents)
        self.num_envs = num_envs
        self.metadata, self.render_mode = options.metadata | AUTORESET, options.render_mode
        self.senses = self._batch.senses
        self.single_observation_space = observation_space(self.senses)
        self.single_action_space = action_space(self.senses)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._everyone = np.ones(num_envs, bool)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        """Seeds count up from `seed`, race by race. A `reset_mask` picks some rows' races."""
        seeds, tally = self._seeds(seed), self._tally
        wishes = reset_wishes(options, "reset_mask")
        mask = np.array(wishes.pop("reset_mask", np.ones(self.num_envs)), bool)
        if mask.shape != (self.num_envs,):
            raise InputError(f"reset_mask must have {self.num_envs} entries, not {mask.size}")
        if seeds[0] is not None:
            super().reset(seed=seeds[0])
        races = mask.reshape(-1, self.agents).any(axis=1)
        chosen = np.flatnonzero(races).tolist()
        seeded = {race for race in chosen if seeds[race] is not None}
        for race in seeded:
            tally.rngs[race] = seeding.np_random(seeds[race])[0]
        if chosen:
            self._batch.reset({race: tally.rngs[race] for race in chosen}, wishes, seeded)
        tally.actions[races] = tally.have_ended[races] = tally.waiting[races] = False
        observations = self._batch.observe()
        observations[tally.waiting.ravel()] = 0
        mask = races.repeat(self.agents)
        columns = self._batch.columns.copies()[3:]
        return observations, self._report([each * mask for each in columns], mask)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        tally, batch = self._tally, self._batch
        observations = batch.step(actions)
        ended = tally.have_ended.nonzero()[0]
        if len(ended):
            batch.reset({race: tally.rngs[race] for race in ended.tolist()})
            batch.observe(ended, into=observations)
        rewards, terminated, truncated, *columns = batch.columns.copies()
        if self._most_actions:  # as `TimeLimit` would
            tally.actions += 1
            tally.actions[ended] = 0
            truncated |= (tally.actions >= self._most_actions).repeat(self.agents)
        tally.have_ended = terminated | truncated
        if self.agents > 1:
            self._wait_for_others(ended, observations, terminated, truncated)
        return (
            observations,
            rewards,
            terminated,
            truncated,
            self._report(columns, self._everyone.copy()),
        )

    def get_state(self) -> object:
        return self._batch.get_state(), deepcopy(self._tally)

    def set_state(self, state: object) -> None:
        batch, tally = unpack_state(state, 2)
        self._batch.set_state(batch)
        self._tally = deepcopy(tally)

    def save_replay(self, path: str | Path, row: int = 0, *, overwrite: bool = False) -> None:
        """Of one row's episode so far, with all the cars of its race. It needs `record`."""
        race = whole_within("the row", row, (0, self.num_envs - 1)) // self.agents
        self._batch.save_replay(path, race, overwrite)

    def render(self) -> Any:
        """A picture of each race; but the window shows only the first."""
        if self.render_mode == "rgb_array":
            return tuple(map(self._batch.render, range(len(self._tally.rngs))))
        return self._batch.render()

    def close_extras(self, **_: Any) -> None:
        # Gymnasium 1.1 closes whatever is deleted, even if its options were refused.
        if hasattr(self, "_batch"):
            self._batch.close()

    def _wait_for_others(
        self, renewed: Array, observations: Array, terminated: Array, truncated: Array
    ) -> None:
        """An agent whose own race is over sees zeros, and is not yet told that it has ended."""
        tally = self._tally
        tally.waiting[renewed] = False
        observations[tally.waiting.ravel()] = 0
        tally.waiting = tally.have_ended.reshape(-1, self.agents)
        tally.have_ended = tally.waiting.sum(axis=1) == self.agents
        are_told = tally.have_ended.repeat(self.agents)
        terminated &= are_told
        truncated &= are_told

    def _seeds(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        races = len(self._tally.rngs)
        if seed is None:
            return [None] * races
        if not np.iterable(seed):
            first = checked_seed(seed)
            return range(first, first + races)
        if len(seed) not in (races, self.num_envs):
            raise InputError(f"{self.num_envs} environments need as many seeds, not {len(seed)}")
        return [
            each if each is None else checked_seed(each) for each in seed[:: len(seed) // races]
        ]

    def _report(self, columns: list[Array], mask: Array) -> dict[str, Any]:
        """`mask` says which of the rows there is news of."""
        if self.render_mode == "human":
            self.render()
        info = dict(zip(INFO_KEYS, columns, strict=True)) | dict.fromkeys(MASK_KEYS, mask)
        for name, column in self._batch.more_info().items():
            column[~mask] = 0
            info |= {name: column, f"_{name}": mask}
        if self.agents > 1:
            info |= {"racing": ~self._tally.waiting.ravel(), "_racing": mask}
        return info


def self_play(races: int, agents: int, **options: Any) -> VectorRaceEnvV1:
    """A vector environment of `races × agents` cars. Each run of `agents` rows shares a race."""
    rows = whole_within("the number of races", races, RACES) * checked_agents(agents)
    return VectorRaceEnvV1(rows, agents=agents, **options)

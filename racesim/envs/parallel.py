"""A PettingZoo environment in which every car is an agent."""

import math
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding

from racesim.envs.batch import RaceBatch, checked_seed, unpack_state
from racesim.envs.options import METADATA, make_options, reset_wishes
from racesim.envs.scoring import INFO_KEYS
from racesim.envs.spaces import action_space, observation_space
from racesim.support.errors import InputError

try:
    from pettingzoo import ParallelEnv
except ModuleNotFoundError as error:
    raise ImportError("parallel_env needs PettingZoo: pip install pettingzoo") from error

# What `state` has of each car, and the value of each that reads 1
STATE_SCALES = {
    "offset": 30.0,
    "angle": math.pi,
    "speed": 100.0,
    "side_speed": 20.0,
    "yaw_rate": 3.0,
    "solid": 1.0,
}

ByAgent = dict[str, Any]


class ParallelRaceEnv(ParallelEnv[str, Any, Any]):
    """With contact. An agent whose episode is over leaves the road to the others."""

    metadata = METADATA | {"name": "racesim_race_v1"}

    def __init__(self, agents: int, **keywords: Any) -> None:
        options = make_options(keywords)
        self._batch = RaceBatch(options, agents=agents)
        self.senses, self._rng = self._batch.senses, seeding.np_random()[0]
        self.metadata = self.metadata | options.metadata
        self.render_mode, cars = options.render_mode, agents + len(options.opponents)
        self.state_space = spaces.Box(-1, 1, (cars * (1 + len(STATE_SCALES)),), np.float32)
        self.possible_agents = [f"car_{index}" for index in range(agents)]
        self.agents = []
        self.observation_spaces = {
            agent: observation_space(self.senses) for agent in self.possible_agents
        }
        self.action_spaces = {agent: action_space(self.senses) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        if seed is not None:
            self._rng = seeding.np_random(checked_seed(seed))[0]
        # PettingZoo's own test passes a key "options", which every environment must put up with.
        given = {key: value for key, value in (options or {}).items() if key != "options"}
        wishes = reset_wishes(given)
        self._batch.reset({0: self._rng}, wishes, [] if seed is None else [0])
        self.agents = list(self.possible_agents)
        observations, *_, infos = self._report(self._batch.observe())
        return observations, infos

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        if missing := [agent for agent in self.agents if agent not in actions]:
            raise InputError(f"there is no action for {', '.join(missing)}")
        idle = 0 if self._batch.options.discrete else np.zeros(2)
        in_order: list[Any] = [
            actions[agent] if agent in self.agents else idle for agent in self.possible_agents
        ]
        return self._report(self._batch.step(in_order))

    def state(self) -> Any:
        """For a critic that sees all: each agent's car in turn, and then the opponents'."""
        cars = np.roll(self._batch.frame(0).cars, len(self.possible_agents))
        distance = self._batch.options.race.laps * self._batch.setup_of(0).track.length
        scales = {"progress": distance} | STATE_SCALES
        columns = [cars[name] / scale for name, scale in scales.items()]
        return np.clip(np.transpose(columns), -1, 1).astype(np.float32).ravel()

    def get_state(self) -> object:
        return self._batch.get_state(), deepcopy(self._rng), tuple(self.agents)

    def set_state(self, state: object) -> None:
        batch, rng, agents = unpack_state(state, 3)
        self._batch.set_state(batch)
        self._rng, self.agents = deepcopy(rng), list(agents)

    def save_replay(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Of the episode so far. It needs the option `record`."""
        self._batch.save_replay(path, 0, overwrite)

    def render(self) -> Any:
        return self._batch.render()

    def close(self) -> None:
        self._batch.close()

    def _report(self, observations: Any) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        def by_agent(values: Any) -> ByAgent:
            pairs = zip(self.possible_agents, values, strict=True)
            return {agent: value for agent, value in pairs if agent in live}

        if self.render_mode == "human":
            self.render()
        live, episodes = self.agents, self._batch.episodes
        rewards, terminated, truncated = (
            by_agent(episodes[name].tolist()) for name in ("reward", "terminated", "truncated")
        )
        keys = INFO_KEYS
        infos = [dict(zip(keys, each, strict=True)) for each in episodes[list(keys)].tolist()]
        for name, column in self._batch.more_info().items():
            infos = [info | {name: row} for info, row in zip(infos, column, strict=True)]
        self.agents = [agent for agent in live if not (terminated[agent] or truncated[agent])]
        return by_agent(observations), rewards, terminated, truncated, by_agent(infos)

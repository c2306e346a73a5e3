"""A PettingZoo environment in which every car is an agent."""

from copy import deepcopy
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from pettingzoo import ParallelEnv

from racesim.envs.batch import RaceBatch
from racesim.envs.episodes import INFO
from racesim.envs.options import METADATA, Options, wanted_track_seed
from racesim.envs.spaces import action_space
from racesim.support.errors import InputError

NAME = {"name": "racesim_race_v0"}

ByAgent = dict[str, Any]


class ParallelRaceEnv(ParallelEnv[str, Any, Any]):
    """One lap, with contact. An agent whose episode is over leaves the road to the others."""

    metadata = METADATA | NAME

    def __init__(self, agents: int = 4, **keywords: Any) -> None:
        options = Options(**keywords)
        self._batch = RaceBatch(options, agents=agents)
        self._rng = seeding.np_random()[0]
        self.metadata, self.render_mode = options.metadata | NAME, options.render_mode
        self.possible_agents = [f"car_{index}" for index in range(agents)]
        self.agents = []
        self.observation_spaces = {
            agent: deepcopy(self._batch.observation_space) for agent in self.possible_agents
        }
        self.action_spaces = {
            agent: action_space(options.discrete) for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        if seed is not None:
            self._rng = seeding.np_random(seed)[0]
        self._batch.reset(0, self._rng, wanted_track_seed(options))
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
        infos = [dict(zip(INFO, each, strict=True)) for each in episodes[list(INFO)].tolist()]
        self.agents = [agent for agent in live if not (terminated[agent] or truncated[agent])]
        return by_agent(observations), rewards, terminated, truncated, by_agent(infos)

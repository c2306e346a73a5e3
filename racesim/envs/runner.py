"""Calling the kernels that step and observe a batch of races, on one thread or several."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from racesim.envs.columns import Columns
from racesim.envs.episodes import NO_ACTIONS, Action, Agents, run_episodes
from racesim.envs.expert import Expert
from racesim.envs.noise import add_noise
from racesim.envs.observer import NO_FIGURES, NO_RACES, Observer
from racesim.envs.options import Options
from racesim.envs.rewards import weights_of
from racesim.envs.scoring import Episode
from racesim.jit.compiled import expect, specialized
from racesim.jit.records import Array, Ints, Table, rows
from racesim.race.model import RaceModel
from racesim.race.state import RaceState, Workspace
from racesim.support.threads import ThreadTeam
from racesim.track.geometry import Floats


class Runner:
    def __init__(
        self,
        model: RaceModel,
        state: RaceState,
        episodes: Table[Episode],
        actions: Table[Action],
        options: Options,
        threads: int,
        columns: Columns | None,
        noises: Floats,
        has_aids: bool,
    ) -> None:
        """`noises` has each race's. `has_aids` is whether any car may ever have them."""
        (races, agents), cars = episodes.shape, actions.shape[1]
        self._races, self._columns = np.arange(races), columns
        self._model, self._state = model, state
        self._noises, self._has_noise = noises, bool(options.noise)
        self._threads, self._crew = threads, ThreadTeam(threads)
        self._observer = Observer(options.senses(agents), model, state, range(cars - agents, cars))
        weights: Any = np.array([weights_of(options.reward, options.reward_scale)])
        self._agents = Agents(episodes, actions, weights, has_aids, self._observer.sensing)
        self._expert: Expert | None = None
        if options.expert is not None:
            self._expert = Expert(model, races, self._agents, int(options.action_repeat))
            self._model = self._expert.watching

    def expect(self) -> None:
        expect(run_episodes, *self._examples)

    def observe(self, races: Ints, into: Array) -> None:
        self._run(self._state, races, NO_ACTIONS, 0, into)

    def advance(self, actions: Floats, steps: int, into: Array | None) -> None:
        """Step every race, and write what the agents then see `into` any observations."""
        if self._threads == 1:
            self._run(self._state, self._races, actions, steps, into)
        else:
            jobs = [partial(self._run, *share, actions, steps, into) for share in self._shares]
            self._crew.run(jobs)

    def close(self) -> None:
        """The threads end when their crew is dropped."""
        self._crew = ThreadTeam(self._threads)

    def _run(
        self, state: RaceState, races: Ints, actions: Floats, steps: int, into: Array | None
    ) -> None:
        figures = NO_FIGURES if into is None else self._observer.figures_of(into)
        self._run_episodes(self._model, state, self._agents, races, actions, steps, figures)
        if into is not None:
            self._observer.complete(state, races, into)
            if self._has_noise:
                self._add_noise(races, into)
            if self._expert:
                self._expert.advise(state, races)
            if self._columns:
                self._columns.update(races)

    def _add_noise(self, races: Ints, observations: Array) -> None:
        episodes, values = self._agents.episodes, observations.reshape(len(observations), -1)
        if observations.dtype == np.uint8:
            add_noise(episodes, races, values, self._noises, 255.0, (0.0, 255.0), 0.5)
        else:
            add_noise(episodes, races, values, self._noises, 1.0, (-1.0, 1.0), 0.0)

    @property
    def _examples(self) -> tuple[Any, ...]:
        return self._model, self._state, self._agents, NO_RACES, NO_ACTIONS, 0, NO_FIGURES

    @cached_property
    def _run_episodes(self) -> Callable[..., None]:
        return specialized(run_episodes, *self._examples)

    @cached_property
    def _shares(self) -> list[tuple[RaceState, Ints]]:
        """For each thread, the state with a workspace of its own, and its share of the races."""
        shares = np.array_split(self._races, self._threads)
        return [(self._state._replace(workspace=rows(Workspace, 1)), share) for share in shares]

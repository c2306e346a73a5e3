"""Calling the kernels that step and observe a batch of races, on one thread or several."""

from collections.abc import Callable
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from racesim.envs.episodes import NO_ACTIONS, Agents, run_episodes, scan_races
from racesim.envs.noise import add_noise
from racesim.envs.options import Options
from racesim.envs.pixels import paint_races
from racesim.envs.scoring import Episode
from racesim.envs.track_cache import TrackCache
from racesim.jit.compiled import expect, specialized
from racesim.jit.records import Array, Table, rows
from racesim.race.state import RaceState, Workspace
from racesim.sim.lidar import make_lidar
from racesim.sim.sensors import make_fan
from racesim.support.threads import Crew
from racesim.track.geometry import Floats

NO_RAYS = np.empty((0, 0), np.float32)

RaceRange = tuple[int, int]  # the first race, and the one after the last


class Runner:
    def __init__(
        self,
        tracks: TrackCache,
        state: RaceState,
        episodes: Table[Episode],
        options: Options,
        threads: int,
    ) -> None:
        self._tracks, self._state = tracks, state
        self._noise, self._threads = options.noise, threads
        self._races, self._crew = len(episodes), Crew(threads)
        self._lidar = make_lidar(options.ray_angles) if options.observation == "lidar" else None
        self._agents = Agents(
            episodes,
            make_fan([] if self._lidar else options.ray_angles),
            int(options.rays) if self._lidar else 0,
            options.has_proximity(len(tracks.model.seats)),
            int(options.lookahead),
            int(options.rivals),
            bool(options.accelerations),
        )

    def expect(self) -> None:
        expect(run_episodes, *self._examples)

    def observe(self, races: RaceRange, into: Array) -> None:
        self._run(self._state, races, NO_ACTIONS, 0, into)

    def advance(self, actions: Floats, steps: int, into: Array) -> None:
        """Step every race, and write what the agents then see `into` the observations."""
        if self._threads == 1:
            self._run(self._state, (0, self._races), actions, steps, into)
        else:
            jobs = [partial(self._run, *share, actions, steps, into) for share in self._shares]
            self._crew.run(jobs)

    def close(self) -> None:
        """The threads end when their crew is dropped."""
        self._crew = Crew(self._threads)

    def _run(
        self, state: RaceState, races: RaceRange, actions: Floats, steps: int, into: Array
    ) -> None:
        model, agents = self._tracks.model, self._agents
        has_pixels = into.ndim > 2
        rays = NO_RAYS if has_pixels else into
        self._run_episodes(model, state, agents, races, actions, steps, rays)
        if has_pixels:
            self._paint_races(model, state, races, self._by_race(into))
        if self._lidar:
            scan_races(model, state, races, self._lidar, self._by_race(into))
        if self._noise:
            self._add_noise(races, into, has_pixels)

    def _by_race(self, observations: Array) -> Array:
        return observations.reshape(*self._agents.episodes.shape, *observations.shape[1:])

    def _add_noise(self, races: RaceRange, observations: Array, has_pixels: bool) -> None:
        agents = self._agents.episodes.shape[1]
        own = slice(races[0] * agents, races[1] * agents)
        episodes: Any = self._agents.episodes.reshape(-1)[own]
        values = observations.reshape(len(observations), -1)[own]
        if has_pixels:
            add_noise(episodes, values, 255.0 * self._noise, (0.0, 255.0), 0.5)
        else:
            add_noise(episodes, values, 1.0 * self._noise, (-1.0, 1.0), 0.0)

    @property
    def _examples(self) -> tuple[Any, ...]:
        return self._tracks.model, self._state, self._agents, (0, 0), NO_ACTIONS, 0, NO_RAYS

    @cached_property
    def _run_episodes(self) -> Callable[..., None]:
        return specialized(run_episodes, *self._examples)

    @cached_property
    def _paint_races(self) -> Callable[..., None]:
        no_pictures = np.empty((0,) * 5, np.uint8)
        return specialized(paint_races, self._tracks.model, self._state, (0, 0), no_pictures)

    @cached_property
    def _shares(self) -> list[tuple[RaceState, RaceRange]]:
        """For each thread, the state with a workspace of its own, and its range of the races."""
        bounds = np.linspace(0, self._races, self._threads + 1).round().astype(int).tolist()
        return [
            (self._state._replace(workspace=rows(Workspace, 1)), span) for span in pairwise(bounds)
        ]

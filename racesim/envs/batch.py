"""What the three environments share: some races, each with its opponents and then its agents."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike

from racesim.drivers import observation
from racesim.drivers.field import AnyDriver, make_field
from racesim.drivers.frame import Frame, RaceInfo
from racesim.drivers.interface import Driver
from racesim.drivers.view import views_of
from racesim.envs import spaces
from racesim.envs.episodes import AGENT_LIMITS, NO_ACTIONS, OUTCOME, Agents, Episode, run_episodes
from racesim.envs.options import Options
from racesim.envs.track_cache import TrackCache, first_track
from racesim.race.outside import OutsideDrivers
from racesim.race.setup import FIRST_SURFACES, Entry, RaceSetup, enter, make_car
from racesim.race.state import RaceState, Workspace, line_up, new_state, take_frame
from racesim.rules.grid import MOST_CARS
from racesim.sim.compiled import specialized
from racesim.sim.records import Array, rows, table
from racesim.sim.sensors import make_fan
from racesim.sim.state import STEP
from racesim.support.arrays import frozen
from racesim.support.errors import InputError, whole_within
from racesim.support.threads import Crew, usable_cores
from racesim.track.geometry import Floats

if TYPE_CHECKING:
    from racesim.ui.broadcast.monitor import Monitor

SLOWEST_LAP = 10.0  # m/s on average, which sets the default time limit
RACES = (1, 65_536)
LEAST_SHARE = 256  # car-steps in a call: a thread that has fewer to do costs more than it saves
NEW_EPISODE = rows(Episode, 1)


class RaceBatch:
    def __init__(
        self, options: Options, races: int = 1, agents: int = 1, threads: int | None = None
    ) -> None:
        self.options = options
        self._races = whole_within("the number of environments", races, RACES)
        agents = whole_within("the number of agents", agents, (1, MOST_CARS))
        opponents, car = make_field(options.opponents), make_car(options.car)
        field = (
            enter(opponents, [car]) + (Entry("agent", "agent", car, None, AGENT_LIMITS),) * agents
        )
        setup = RaceSetup(
            first_track(options),
            field,
            1,
            options.physics,
            surfaces=FIRST_SURFACES,
            is_practice=True,
        )
        self._tracks = TrackCache(options, setup, races)
        self._state = new_state(self._tracks.model, races)
        self._order, self._first_agent = np.arange(len(field)), len(opponents)
        self._outside = _outside_drivers(setup, options, opponents, races)
        self._infos: dict[int, RaceInfo] = {}
        self._monitors: dict[int, Monitor] = {}
        self._is_started = False

        work = races * len(field) * options.action_repeat
        threads = min(usable_cores(), work // LEAST_SHARE) if threads is None else threads
        self._threads = 1 if self._outside[0].guards else max(1, min(threads, races))
        proximity = len(field) > 1 if options.proximity is None else bool(options.proximity)
        fan = make_fan(observation.ray_angles(options.rays))
        self._agents = Agents(table(Episode, races, agents), fan, proximity)
        self.observation_space = spaces.observation_space(options.rays, proximity)
        self._shape = races * agents, observation.observation_size(options.rays, proximity)

    def __getstate__(self) -> dict[str, Any]:
        dropped = ("_crew", "_shares", "_kernel", "_line_up", "episodes", "outcomes")
        return {name: each for name, each in vars(self).items() if name not in dropped} | {
            "_monitors": {}
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Pickling thaws the fan, which kernels would take for another type."""
        vars(self).update(state)
        self._agents = self._agents._replace(fan=frozen(self._agents.fan))

    @cached_property
    def episodes(self) -> Array:
        """A record for each agent, race after race."""
        return self._agents.episodes.reshape(-1)

    @cached_property
    def outcomes(self) -> Array:
        """The same, with only the fields that `step` reports, in their order."""
        return self.episodes.view(OUTCOME)

    def reset(self, race: int, rng: np.random.Generator, track_seed: int | None = None) -> None:
        """The opponents start in front, and the agents behind them in a random order."""
        drawn = self._tracks.draw_seed(rng)
        seed, place = self._tracks.take(race, drawn if track_seed is None else track_seed)
        track, first = self._tracks.tracks[place], self._first_agent
        if len(self._order) - first > 1:
            self._order[first:] = first + rng.permutation(len(self._order) - first)
        limit = round((self.options.time_limit or track.length / SLOWEST_LAP) / STEP)
        self._line_up(self._tracks.model, self._state, race, place, self._order, limit)
        episodes = self._agents.episodes[race]
        episodes[:], episodes["track_seed"], self._is_started = NEW_EPISODE, seed, True

        seeds = [rng.integers(2**63) for _ in range(first)]
        self._infos.pop(race, None)
        if (outside := self._outside[race]).guards:
            outside.resume(dict.fromkeys(outside.guards), is_over=False)
            self._infos[race] = outside.prepare(
                track, lambda car: np.random.default_rng(seeds[car])
            )
            outside.start(self._frame(race))

    def observe(self, races: Sequence[int] | None = None, into: Array | None = None) -> Array:
        """A row for each agent. Only some `races` may be written, `into` an earlier answer."""
        observations = np.empty(self._shape, np.float32) if into is None else into
        for span in [(0, self._races)] if races is None else [(each, each + 1) for each in races]:
            self._run(self._state, span, NO_ACTIONS, 0, observations)
        return observations

    def step(self, actions: ArrayLike) -> Array:
        """Returns the observations, and leaves the rest in `episodes`."""
        if not self._is_started:
            raise ResetNeeded("call reset() before step()")
        pairs = observation.read_actions(actions, self._shape[0], self.options.discrete)
        if math.isnan(np.vdot(pairs, pairs)):  # much quicker than `isnan(...).any()` for a few
            raise InputError("an action cannot be NaN")
        observations, repeat = np.empty(self._shape, np.float32), self.options.action_repeat
        if self._outside[0].guards:
            self._step_with_python(pairs, observations)
        elif self._threads == 1:
            self._run(self._state, (0, self._races), pairs, repeat, observations)
        else:
            self._crew.run(
                [partial(self._run, *share, pairs, repeat, observations) for share in self._shares]
            )
        return observations

    def render(self, race: int = 0) -> Array | None:
        """From behind the first agent that is still driving."""
        from racesim.ui.broadcast.monitor import Monitor

        if self.options.render_mode is None:
            return None
        if not self._is_started:
            raise ResetNeeded("call reset() before render()")
        if race not in self._monitors:
            self._monitors[race] = Monitor(in_window=self.options.render_mode == "human")
        frame, first = self._frame(race), self._first_agent
        followed = first + int(frame.cars["active"][first:].argmax())
        return self._monitors[race].show(
            views_of(frame), followed, STEP * self.options.action_repeat
        )

    def close(self) -> None:
        while self._monitors:
            self._monitors.popitem()[1].close()
        for outside in self._outside:
            outside.close()
        vars(self).pop("_crew", None)

    @cached_property
    def _kernel(self) -> Callable[..., None]:
        blank = (0, 0), NO_ACTIONS, 0, np.empty((0, 0), np.float32)
        return specialized(run_episodes, self._tracks.model, self._state, self._agents, *blank)

    @cached_property
    def _line_up(self) -> Callable[..., None]:
        return specialized(line_up, self._tracks.model, self._state, 0, 0, self._order, 0)

    @cached_property
    def _crew(self) -> Crew:
        return Crew(self._threads)

    @cached_property
    def _shares(self) -> list[tuple[RaceState, tuple[int, int]]]:
        """For each thread, the state with a workspace of its own, and its range of the races."""
        bounds = np.linspace(0, self._races, self._threads + 1).round().astype(int).tolist()
        return [
            (self._state._replace(workspace=rows(Workspace, 1)), span) for span in pairwise(bounds)
        ]

    def _run(
        self, state: RaceState, races: tuple[int, int], actions: Floats, steps: int, into: Array
    ) -> None:
        self._kernel(self._tracks.model, state, self._agents, races, actions, steps, into)

    def _step_with_python(self, actions: Floats, observations: Array) -> None:
        """Opponents from bot files decide at every step, however long an action holds."""
        for step in range(self.options.action_repeat):
            for race, outside in enumerate(self._outside):
                outside.drive(self._frame(race), self._state.orders[race])
            self._run(
                self._state, (0, self._races), NO_ACTIONS if step else actions, 1, observations
            )

    def _frame(self, race: int) -> Frame:
        if race not in self._infos:
            track = self._tracks.tracks[self._state.clocks[race].track]
            self._infos[race] = self._outside[race].prepare(track, np.random.default_rng)
        return take_frame(self._infos[race], self._state, race)


def _outside_drivers(
    setup: RaceSetup, options: Options, first: list[AnyDriver], races: int
) -> list[OutsideDrivers]:
    """Each race needs Python opponents of its own. If there are none, all share the empty set."""
    if not any(isinstance(driver, Driver) for driver in first):
        return [OutsideDrivers(setup, first)] * races
    others = (make_field(options.opponents) for _ in range(races - 1))
    return [OutsideDrivers(setup, drivers) for drivers in (first, *others)]

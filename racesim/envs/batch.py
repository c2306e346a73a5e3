"""What the environments share: some races, each with its opponents and then its agents."""

import warnings
from collections.abc import Callable, Container, Iterable, Mapping
from copy import deepcopy
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike

from racesim.drivers.field import AnyDriver
from racesim.drivers.frame import Frame, RaceInfo
from racesim.drivers.policies.actions import read_actions, write_actions
from racesim.drivers.view import views_of
from racesim.envs.columns import REPORTED, Columns
from racesim.envs.courses import NO_SEED, Course, Courses, draw_between
from racesim.envs.draws import Drawn, Draws
from racesim.envs.episodes import NO_ACTIONS
from racesim.envs.logbook import Logbook, begin_logbook, note_turns
from racesim.envs.noise import WORD
from racesim.envs.options import Options
from racesim.envs.rewards import pay_by
from racesim.envs.runner import Runner
from racesim.envs.scoring import Episode
from racesim.envs.seating import PolicyOpponent, Seating
from racesim.envs.starts import (
    PLACEMENT,
    PLACEMENT_KEYS,
    draw_placement,
    place_as_given,
    place_cars,
)
from racesim.envs.track_cache import TrackCache
from racesim.jit.compiled import specialized
from racesim.jit.records import Array, Ints, table
from racesim.race.setup import RaceSetup
from racesim.race.state import (
    RaceState,
    copy_state,
    line_up,
    new_state,
    scene_of,
    take_frame,
)
from racesim.rules.grid import MOST_CARS
from racesim.rules.obstacles import scatter_obstacles
from racesim.rules.scene import Scene
from racesim.sim.state import STEP
from racesim.support.errors import InputError, whole_within
from racesim.support.pickling import Writable, state_of
from racesim.support.threads import usable_cores

if TYPE_CHECKING:
    from racesim.ui.broadcast.monitor import Monitor

SLOWEST_LAP = 10.0  # m/s on average, with the track at full size, which sets the default time limit
RACES = (1, 65_536)
LEAST_SHARE = 256  # car-steps in a call: a thread that has fewer to do costs more than it saves
PIXELS_WORK = 64  # car-steps that take as long as one picture
WRITTEN = ("_state", "_episode_table", "_actions", "_races", "_memories")  # must stay writable


class BatchState(NamedTuple):
    """All that a batch needs to go on from one moment."""

    arrays: RaceState
    episodes: Array
    actions: Array
    memories: list[Array]
    courses: list[Course | None]
    episodes_left: list[int]
    errors: list[dict[int, str | None]]
    logbooks: dict[int, Logbook]
    drawn: Drawn
    seats: list[list[int]]  # of the pools' members, to which its other parts refer


class RaceBatch:
    def __init__(
        self,
        options: Options,
        races: int = 1,
        agents: int = 1,
        threads: int | None = None,
        stand_in: AnyDriver | None = None,
        has_columns: bool = False,
    ) -> None:
        """A `stand_in` drives in place of the one agent, whose actions then count for nothing."""
        self.options, self.senses = options, options.senses(agents := checked_agents(agents))
        self._races = np.arange(whole_within("the number of environments", races, RACES))
        self._has_columns = has_columns
        self._courses = Courses(options)
        self._seating = Seating(options, agents, stand_in, self._courses)
        self._draws, setup = Draws(options, self._seating, races), self._seating.first_setup
        self._tracks = TrackCache(self._courses, setup, races)
        self._state = new_state(self._tracks.model, races)
        self._outside = self._seating.bots(races)
        self._stride = 1 if self._outside[0].are_any else self._seating.stride
        self._episodes_left = [0] * races  # on the same course
        self._infos: dict[int, RaceInfo] = {}
        self._monitors: dict[int, Monitor] = {}
        self._logbooks: dict[int, Logbook] = {}
        self._is_started = False

        self._episode_table = table(Episode, races, agents)
        self._actions = self._seating.new_actions(races)
        self._memories = self._seating.new_memories(races)
        if threads is None:
            threads = _useful_threads(options, races * len(setup.field))
        self._threads = 1 if self._outside[0].are_any else max(1, min(threads, races))
        self._shape = races * agents, *self.senses.shape

    def __getstate__(self) -> dict[str, Any]:
        cached = [
            name for name, each in vars(RaceBatch).items() if isinstance(each, cached_property)
        ]
        arrays = {name: Writable(getattr(self, name)) for name in WRITTEN}
        return state_of(self, without=cached, _monitors={}, **arrays)

    @cached_property
    def episodes(self) -> Array:
        """A record for each agent, race after race."""
        return self._episode_table.reshape(-1)

    @cached_property
    def outcomes(self) -> Array:
        """The same, with only the fields that `step` reports, in their order."""
        return self.episodes.view(Episode.dtype[REPORTED])

    @cached_property
    def columns(self) -> Columns:
        """Kept up to date only in a batch that `has_columns`."""
        return Columns(self._episode_table)

    def setup_of(self, race: int) -> RaceSetup:
        return self._tracks.setups[self._tracks.place_of[race]]

    def scene(self, race: int) -> Scene:
        """It follows the race until the next reset."""
        return scene_of(self._tracks.model, self._state, race)

    def drawn_setup(self, race: int) -> RaceSetup:
        return self._draws.applied_to(self.setup_of(race), race, self._state)

    def reset(
        self,
        rngs: Mapping[int, np.random.Generator],
        wishes: Mapping[str, Any] = {},
        seeded: Container[int] = (),
    ) -> None:
        """The races that have `rngs`. `wishes` are the options of `reset`."""
        options, opponents = self.options, self._seating.first_agent
        grids = [self._start_race(race, rng, wishes, race in seeded) for race, rng in rngs.items()]
        self._is_started = True
        if options.start != "grid" or options.grip != 1 or wishes.keys() & PLACEMENT_KEYS:
            self._place(rngs, wishes, grids)
        for race, rng in rngs.items():
            if "starts" in wishes:
                scene, setup = self.scene(race), self.setup_of(race)
                place_as_given(scene, self._episode_table[race], setup, wishes["starts"])
            if options.race.obstacles:
                scatter_obstacles(self.scene(race), rng)
            if options.noise:
                episodes = self._episode_table[race]
                episodes["noise_seed"] = rng.integers(WORD, size=len(episodes))
            self._start_opponents(race, rng.integers(2**63, size=opponents) if opponents else ())
            if options.record:
                self._logbooks[race] = begin_logbook(self._state, race)

    def get_state(self) -> BatchState:
        self._require_started("get_state")
        return BatchState(
            arrays=copy_state(self._state),
            episodes=self._episode_table.copy(),
            actions=self._actions.copy(),
            memories=[each.copy() for each in self._memories.values()],
            courses=[*self._tracks.in_use],
            episodes_left=[*self._episodes_left],
            errors=[outside.errors for outside in self._outside],
            logbooks={race: each.copy() for race, each in self._logbooks.items()},
            drawn=deepcopy(self._draws.drawn),
            seats=self._seating.seats,
        )

    def set_state(self, state: BatchState) -> None:
        """Of this batch, or of one that was made with the same options."""
        drawn = self._draws.drawn
        own: tuple[Array, ...] = (*self._state, self._episode_table, self._actions, *drawn)
        theirs: tuple[Array, ...] = (*state.arrays, state.episodes, state.actions, *state.drawn)
        own, theirs = (*own, *self._memories.values()), (*theirs, *state.memories)
        forms = [[(each.shape, each.dtype) for each in arrays] for arrays in (own, theirs)]
        if forms[0] != forms[1] or state.seats != self._seating.seats:
            raise InputError("that is the state of an environment with other options")
        earlier, have_redrawn = [*self._tracks.in_use], self._have_redrawn(state)
        for one, other in zip(own, theirs, strict=True):
            one[:] = other
        self._episodes_left, self._is_started = [*state.episodes_left], True
        kept = state.logbooks if self.options.record else {}
        self._logbooks = {race: each.copy() for race, each in kept.items()}
        for race, course in enumerate(state.courses):
            clock = self._state.clocks[race]
            clock.track = clock.specs = self._tracks.take(race, course or self._courses.first)
            self._draws.weigh(race, self._tracks, self._state)
            if course != earlier[race] or have_redrawn[race]:
                self._start_opponents(race, [])
            self._outside[race].resume(state.errors[race], is_over=False)

    def observe(self, races: Ints | None = None, into: Array | None = None) -> Array:
        """A row for each agent. Only some `races` may be written, `into` an earlier answer."""
        observations = np.empty(self._shape, self.senses.dtype) if into is None else into
        self._runner.observe(self._races if races is None else races, observations)
        return observations

    def step(self, actions: ArrayLike) -> Array:
        """Returns the observations, and leaves the rest in `episodes`."""
        self._require_started("step")
        pairs = read_actions(actions, self._shape[0], self.senses.discrete)
        observations = np.empty(self._shape, self.senses.dtype)
        for left in range(self.senses.action_repeat, 0, -self._stride):
            self._let_opponents_decide()
            self._runner.advance(
                pairs, self._stride, observations if left == self._stride else None
            )
            pairs = NO_ACTIONS
            if self._logbooks:
                note_turns(self._logbooks, self._stride, self._actions, self._state, self._outside)
        if callable(self.options.reward):
            pay_by(self.options.reward, self.episodes)
            if self._has_columns:
                self.columns.update(self._races)
        return observations

    def more_info(self) -> dict[str, Array]:
        """What draws and an expert add to `info`, with a row for each agent."""
        info = self._draws.report(self._state) if self._draws.reported else {}
        if self.options.expert is not None:
            pairs = np.stack([self.episodes["expert_steer"], self.episodes["expert_pedal"]], axis=1)
            info["expert_action"] = write_actions(pairs, self.senses.discrete)
        return info

    def save_replay(self, path: str | Path, race: int, overwrite: bool) -> None:
        from racesim.envs.rerun import Rerun  # which loads all that a `Race` needs

        self._require_started("save_replay")
        if race not in self._logbooks:
            raise InputError("save_replay needs an episode that began with the option record=True")
        now = self._tracks.model, self._state.clocks[race], self._episode_table[race]
        rerun = Rerun(self._logbooks[race], self.options, self.drawn_setup(race), *now)
        rerun.run(record=Path(path), overwrite=overwrite)

    def render(self, race: int = 0) -> Array | None:
        """From behind the first agent that is still driving."""
        from racesim.ui.broadcast.monitor import Monitor

        if self.options.render_mode is None:
            return None
        self._require_started("render")
        if race not in self._monitors:
            self._monitors[race] = Monitor(in_window=self.options.render_mode == "human")
        frame, first = self.frame(race), self._seating.first_agent
        followed = first + int(frame.cars["active"][first:].argmax())
        seconds = STEP * self.options.action_repeat
        return self._monitors[race].show(views_of(frame), followed, seconds)

    def close(self) -> None:
        while self._monitors:
            self._monitors.popitem()[1].close()
        for outside in self._outside:
            outside.close()
        self._runner.close()

    @cached_property
    def _runner(self) -> Runner:
        tables = self._episode_table, self._actions
        model, columns = self._tracks.model, self.columns if self._has_columns else None
        noises, has_aids = self._draws.drawn.noises, self._seating.has_aids
        return Runner(
            model, self._state, *tables, self.options, self._threads, columns, noises, has_aids
        )

    @cached_property
    def _policy_opponents(self) -> dict[tuple[int, int], PolicyOpponent]:
        model, is_paced = self._tracks.model, self._draws.is_paced
        return {
            (car, member): PolicyOpponent(
                policy, car, model, self._state, self._memories.get((car, member)), is_paced
            )
            for (car, member), policy in self._seating.policies.items()
        }

    @cached_property
    def _line_up(self) -> Callable[..., None]:
        self._runner.expect()
        return specialized(line_up, self._tracks.model, self._state, 0, 0, np.arange(1), 0)

    @cached_property
    def _place_cars(self) -> Callable[..., None]:
        tables = self._tracks.model, self._state, self._episode_table
        return specialized(place_cars, *tables, self._races, np.zeros(0, PLACEMENT))

    def _require_started(self, method: str) -> None:
        if not self._is_started:
            raise ResetNeeded(f"call reset() before {method}()")

    def _start_race(
        self, race: int, rng: np.random.Generator, wishes: Mapping[str, Any], is_seeded: bool
    ) -> Ints:
        """On its next course. Returns each car's slot."""
        options, tracks = self.options, self._tracks
        course = self._next_course(race, rng, wishes, is_seeded)
        place, order = tracks.take(race, course), self._seating.draw_grid(rng)
        distance = options.race.laps * tracks.setups[place].track.full_size.length
        seconds = options.time_limit or distance / SLOWEST_LAP
        self._line_up(tracks.model, self._state, race, place, order, round(seconds / STEP))
        self._episode_bytes[race] = 0  # much quicker than field by field
        self._track_seeds[race] = course.seed
        if self._draws.are_needed:
            self._draws.draw(race, rng, tracks, self._state, self._actions)
        return order

    def _place(
        self, rngs: Mapping[int, np.random.Generator], wishes: Mapping[str, Any], grids: list[Ints]
    ) -> None:
        """Move the cars of races that have just been lined up."""
        grips, start = self.options.values("grip"), self.options.start
        tracks, first_agent, drawn = self._tracks, self._seating.first_agent, []
        for (race, rng), grid in zip(rngs.items(), grids, strict=True):
            setup, grip = self.setup_of(race), draw_between(rng, grips)
            drawn.append(draw_placement(rng, setup, grip, start, wishes, grid[first_agent:]))
        races, placements = np.fromiter(rngs, np.int64), np.array(drawn, PLACEMENT)
        self._place_cars(tracks.model, self._state, self._episode_table, races, placements)

    @cached_property
    def _episode_bytes(self) -> Array:
        return self._episode_table.view(np.uint8)

    @cached_property
    def _track_seeds(self) -> Array:
        return self._episode_table["track_seed"]

    def _next_course(
        self, race: int, rng: np.random.Generator, wishes: Mapping[str, Any], is_seeded: bool
    ) -> Course:
        course, is_wished = self._tracks.in_use[race], "track_seed" in wishes
        if course is None or is_seeded or is_wished or not self._episodes_left[race]:
            course = self._courses.draw(rng)
            self._episodes_left[race] = self.options.episodes_per_track
        self._episodes_left[race] -= 1
        if is_wished and course.seed != NO_SEED:
            return course._replace(seed=wishes["track_seed"])
        if is_wished:
            warnings.warn("track_seed is ignored, since track is given", stacklevel=2)
        return course

    def _have_redrawn(self, state: BatchState) -> Array:
        """For each race, whether its drivers were told of another race than that of the `state`."""
        now, then = self._draws.drawn, state.drawn
        differ = ((now.members != then.members) | (now.paces != then.paces)).any(axis=1)
        delays = self._state.clocks["delay_steps"], state.arrays.clocks["delay_steps"]
        return differ | (now.masses != then.masses) | (delays[0] != delays[1])

    def _start_opponents(self, race: int, seeds: Iterable[Any]) -> None:
        """Python drivers that have none of the `seeds` get 0."""
        self._infos.pop(race, None)
        if (outside := self._outside[race]).are_any:
            outside.seat(self._draws.drawn.members[race], self._draws.drawn.paces[race])
            outside.resume(dict.fromkeys(outside.guards), is_over=False)
            by_car = dict(enumerate(seeds))
            self._infos[race] = outside.prepare(
                self.drawn_setup(race), lambda car: np.random.default_rng(by_car.get(car, 0))
            )
            outside.start(self.frame(race))

    def _let_opponents_decide(self) -> None:
        for (car, member), opponent in self._policy_opponents.items():
            drawn = self._draws.drawn
            opponent.decide(self._actions, drawn.members[:, car] == member, drawn.paces[:, car])
        for race, outside in enumerate(self._outside if self._outside[0].are_any else ()):
            outside.drive(self.frame(race), self._state.orders[race])

    def frame(self, race: int) -> Frame:
        if race not in self._infos:
            setup = self.drawn_setup(race)
            self._infos[race] = self._outside[race].prepare(setup, np.random.default_rng)
        return take_frame(self._infos[race], self._state, race)


def checked_agents(agents: int) -> int:
    return whole_within("the number of agents", agents, (1, MOST_CARS))


def checked_seed(seed: Any) -> int:
    """Gymnasium takes only Python's own whole numbers, and not numpy's."""
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"a seed must be a whole number from 0 up, not {seed!r}")
    return int(seed)


def unpack_state(state: object, parts: int) -> tuple[Any, ...]:
    """An environment's state is its batch's, and then some parts of its own."""
    if not (isinstance(state, tuple) and len(state) == parts and isinstance(state[0], BatchState)):
        raise InputError("that is not what get_state() of this kind of environment returns")
    return state


def _useful_threads(options: Options, cars: int) -> int:
    work = cars * options.action_repeat
    if options.observation == "pixels":
        work *= PIXELS_WORK
    return min(usable_cores(), work // LEAST_SHARE)

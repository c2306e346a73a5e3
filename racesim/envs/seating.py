"""Who drives each car of an environment's races: its opponents, and then its agents."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from racesim.drivers.built_in.base import BuiltIn
from racesim.drivers.field import AnyDriver, make_field, name_of
from racesim.drivers.interface import Driver
from racesim.drivers.policies.actions import read_actions
from racesim.drivers.policies.driver import SensingDriver
from racesim.drivers.policies.onnx_file import OnnxPolicy
from racesim.envs.bots import Bots
from racesim.envs.courses import Courses
from racesim.envs.episodes import AGENT_LIMITS, Action
from racesim.envs.expert import make_expert
from racesim.envs.observer import Observer
from racesim.envs.options import Options
from racesim.envs.pacing import ease_actions, speed_up
from racesim.jit.records import Array, Ints, Table, changed, table
from racesim.race.model import RaceModel
from racesim.race.setup import Entry, RaceSetup, enter
from racesim.race.state import RaceState
from racesim.sim.car import Car
from racesim.support.pickling import state_of
from racesim.track.geometry import Floats

POOL = "pool"  # what the field calls a car whose driver is drawn


class Member(NamedTuple):
    """One of those that an opponent is drawn from."""

    entry: Entry
    seat: int  # in the model
    policy: OnnxPolicy | None  # if it decides for all races at once

    @property
    def has_aids(self) -> bool:
        return self.policy is not None and self.policy.senses.aids


class Seating:
    def __init__(
        self, options: Options, agents: int, stand_in: AnyDriver | None, courses: Courses
    ) -> None:
        """A `stand_in` drives in place of the one agent."""
        self._options, self._agents, self._stand_in = options, agents, stand_in
        self.first_agent, self.cars = len(options.opponents), len(options.opponents) + agents
        track = courses.build(courses.first)
        car, pools = courses.car_on(courses.first, track), options.pools
        self._choices = {
            (index, number): choice
            for index, pool in enumerate(pools)
            for number, choice in enumerate(pool)
        }
        drivers = make_field([*self._choices.values()])
        self._drivers = dict(zip(self._choices, drivers, strict=True))

        self.pools: list[list[Member]] = [[] for _ in pools]
        """For each opponent. A driver that is always the same is a pool of one."""
        reserves: list[Entry] = []
        for ((index, _), driver), entry in zip(
            self._drivers.items(), enter(drivers, [car]), strict=True
        ):
            seat = index
            if entry.built_in and len(pools[index]) > 1:
                seat = self.cars + len(reserves)
                reserves.append(entry)
            self.pools[index].append(Member(entry, seat, _policy_of(driver)))
        field = [pool[0].entry if len(pool) == 1 else Entry(POOL, POOL, car) for pool in self.pools]
        field += [self._agent(car)] * agents
        self.first_setup = RaceSetup(
            track, tuple(field), options.race, reserves=tuple(reserves), is_practice=True
        )

        self._labels = np.empty((len(pools), max(map(len, pools), default=0)), object)
        for key, choice in self._choices.items():
            is_named = isinstance(choice, str | Path)
            self._labels[key] = str(choice) if is_named else name_of(self._drivers[key])

    def __getstate__(self) -> dict[str, Any]:
        """Once the races are set up, they have the drivers, and know how to pickle a bot."""
        return state_of(self, without=("_drivers",))

    @property
    def policies(self) -> dict[tuple[int, int], OnnxPolicy]:
        """By their car, and their place in its pool."""
        return {
            (car, number): member.policy
            for car, pool in enumerate(self.pools)
            for number, member in enumerate(pool)
            if member.policy
        }

    @property
    def seats(self) -> list[list[int]]:
        return [[member.seat for member in pool] for pool in self.pools]

    @property
    def has_aids(self) -> bool:
        """Whether any car may."""
        has_own = self._options.aids and self._stand_in is None
        return bool(has_own) or any(policy.senses.aids for policy in self.policies.values())

    def choices_of(self, members: Ints) -> Array:
        """The names and files that were given, for rows of places in the pools."""
        return self._labels[np.arange(self.first_agent), members]

    def bots(self, races: int) -> list[Bots]:
        """Each race needs Python drivers of its own. If there are none, all share the empty set."""
        drivers = self._drivers | {(self.first_agent, 0): self._stand_in}
        first = {
            key: each
            for key, each in drivers.items()
            if isinstance(each, Driver) and key not in self.policies
        }
        bots = [Bots(self.first_setup, first)]
        if not first:
            return bots * races
        for _ in range(races - 1):
            fresh: list[Any] = make_field([self._choices[key] for key in first])
            bots.append(Bots(self.first_setup, dict(zip(first, fresh, strict=True))))
        return bots

    def new_actions(self, races: int) -> Table[Action]:
        actions = table(Action, races, self.cars)
        aids = {car: pool[0].has_aids for car, pool in enumerate(self.pools) if pool[0].policy}
        if self._stand_in is None:
            aids |= dict.fromkeys(range(self.first_agent, self.cars), self._options.aids)
        for car, has_aids in aids.items():
            actions["is_used"][:, car], actions["has_aids"][:, car] = True, has_aids
        return actions

    def new_memories(self, races: int) -> dict[tuple[int, int], Array]:
        """For those of the `policies` that carry something from step to step."""
        policies = self.policies.items()
        return {key: policy.new_memory(races) for key, policy in policies if policy.has_memory}

    def draw_grid(self, rng: np.random.Generator) -> Ints:
        """Each car's slot."""
        if self._options.grid == "back":
            behind = self.first_agent + rng.permutation(self._agents)
            return np.concatenate([rng.permutation(self.first_agent), behind])
        return rng.permutation(self.cars) if self.cars > 1 else np.zeros(1, np.int64)

    @property
    def stride(self) -> int:
        """The most steps in which no policy has to decide again."""
        repeats = (policy.senses.action_repeat for policy in self.policies.values())
        return math.gcd(self._options.action_repeat, *repeats)

    def _agent(self, car: Car) -> Entry:
        options = self._options
        limits = changed(AGENT_LIMITS, keeps_to_road=options.off_road == "terminate")
        if options.off_road == "four_wheels":
            limits = changed(limits, most_wheels_off=3)
        seated = self._stand_in if options.expert is None else make_expert(options.expert)
        return Entry("agent", "agent", car, seated if isinstance(seated, BuiltIn) else None, limits)


def _policy_of(driver: AnyDriver) -> OnnxPolicy | None:
    policy = driver.policy if isinstance(driver, SensingDriver) else None
    return policy if isinstance(policy, OnnxPolicy) else None


class PolicyOpponent:
    """Drives one car, in the races that have drawn it for that."""

    def __init__(
        self,
        policy: OnnxPolicy,
        car: int,
        model: RaceModel,
        state: RaceState,
        memory: Array | None,
        is_paced: bool,
    ) -> None:
        self._memory = memory
        self._policy, self._car, self._steps = policy, car, state.clocks["step"]
        self._model, self._state, self._is_paced = model, state, is_paced
        self._shown = state._replace(cars=state.cars.copy()) if is_paced else state
        self._observer = Observer(policy.senses, model, self._shown, range(car, car + 1))
        self._seen = np.empty((len(state.clocks), *policy.senses.shape), policy.senses.dtype)

    def decide(self, actions: Table[Action], is_drawn: Array, paces: Floats) -> None:
        """In the races where its last action has run out. `paces` has its own in each."""
        senses, shown = self._policy.senses, self._shown.cars
        due = np.flatnonzero(is_drawn & (self._steps % senses.action_repeat == 0))
        if not len(due):
            return
        if self._is_paced:
            paces = np.ascontiguousarray(paces)
            speed_up(self._state.cars, due, paces, shown)
        self._observer.observe(due, self._seen)
        pairs = read_actions(self._act(due), len(due), senses.discrete)
        actions["steer"][due, self._car], actions["pedal"][due, self._car] = pairs.T
        if self._is_paced:
            ease_actions(self._model, self._state, shown, due, paces, self._car, actions)

    def _act(self, due: Ints) -> Array:
        if self._memory is None:
            return self._policy(self._seen[due])
        self._memory[self._steps == 0] = 0
        actions = self._policy(self._seen[due], memory := self._memory[due])
        self._memory[due] = memory
        return actions

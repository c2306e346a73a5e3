"""Who drives each car of an environment's races: its opponents, and then its agents."""

import math
from typing import Any

import numpy as np

from racesim.drivers.built_in.base import BuiltIn
from racesim.drivers.field import AnyDriver, make_field
from racesim.drivers.interface import Driver
from racesim.drivers.policies.actions import read_actions
from racesim.drivers.policies.driver import SensingDriver
from racesim.drivers.policies.onnx_file import OnnxPolicy
from racesim.envs.courses import Courses
from racesim.envs.episodes import AGENT_LIMITS, Action
from racesim.envs.expert import make_expert
from racesim.envs.observer import Observer
from racesim.envs.options import Options
from racesim.jit.records import Array, Ints, Table, changed, table
from racesim.race.model import RaceModel
from racesim.race.outside import OutsideDrivers
from racesim.race.setup import Entry, RaceSetup, enter
from racesim.race.state import RaceState
from racesim.support.pickling import state_of


class Seating:
    def __init__(self, options: Options, agents: int, stand_in: AnyDriver | None) -> None:
        """A `stand_in` drives in place of the one agent."""
        self._options, self._agents, self._stand_in = options, agents, stand_in
        self._opponents = make_field(options.opponents)
        self.first_agent, self.cars = len(self._opponents), len(self._opponents) + agents
        self.policies = {
            index: each.policy
            for index, each in enumerate(self._opponents)
            if isinstance(each, SensingDriver) and isinstance(each.policy, OnnxPolicy)
        }
        """The opponents that decide for all races at once, by their cars."""

    def __getstate__(self) -> dict[str, Any]:
        """Once the races are set up, they have the drivers, and know how to pickle a bot."""
        return state_of(self, without=("_opponents",))

    def first_setup(self, courses: Courses) -> RaceSetup:
        options, track = self._options, courses.build(courses.first)
        car = courses.car_on(courses.first, track)
        limits = changed(AGENT_LIMITS, keeps_to_road=options.off_road == "terminate")
        if options.off_road == "four_wheels":
            limits = changed(limits, most_wheels_off=3)
        seated = self._stand_in if options.expert is None else make_expert(options.expert)
        agent = Entry(
            "agent", "agent", car, seated if isinstance(seated, BuiltIn) else None, limits
        )
        field = enter(self._opponents, [car]) + (agent,) * self._agents
        return RaceSetup(track, field, options.race, is_practice=True)

    def outside_drivers(self, setup: RaceSetup, races: int) -> list[OutsideDrivers]:
        """Each race needs Python drivers of its own. If there are none, all share the empty set."""
        first = [None if car in self.policies else each for car, each in enumerate(self._opponents)]
        bots = [car for car, each in enumerate(first) if isinstance(each, Driver)]
        outside = [OutsideDrivers(setup, [*first, self._stand_in])]
        if not bots:
            return outside * races
        for _ in range(races - 1):
            fresh = make_field([self._options.opponents[car] for car in bots])
            by_car = dict(zip(bots, fresh, strict=True))
            outside.append(OutsideDrivers(setup, [by_car.get(car) for car in range(len(first))]))
        return outside

    def new_actions(self, races: int) -> Table[Action]:
        actions = table(Action, races, self.cars)
        aids = {car: policy.senses.aids for car, policy in self.policies.items()}
        if self._stand_in is None:
            aids |= dict.fromkeys(range(self.first_agent, self.cars), self._options.aids)
        for car, has_aids in aids.items():
            actions["is_used"][:, car], actions["has_aids"][:, car] = True, has_aids
        return actions

    def new_memories(self, races: int) -> dict[int, Array]:
        """By their cars, for the policies that carry something from step to step."""
        policies = self.policies.items()
        return {car: policy.new_memory(races) for car, policy in policies if policy.has_memory}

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


class PolicyOpponent:
    """Drives the same car in every race."""

    def __init__(
        self, policy: OnnxPolicy, car: int, model: RaceModel, state: RaceState, memory: Array | None
    ) -> None:
        self._memory = memory
        self._policy, self._car, self._steps = policy, car, state.clocks["step"]
        self._observer = Observer(policy.senses, model, state, range(car, car + 1))
        self._seen = np.empty((len(state.clocks), *policy.senses.shape), policy.senses.dtype)

    def decide(self, actions: Table[Action]) -> None:
        """In the races where its last action has run out."""
        senses, due = self._policy.senses, self._steps % self._policy.senses.action_repeat == 0
        if due.any():
            self._observer.observe(self._seen)
            pairs = read_actions(self._act(due), due.sum(), senses.discrete)
            actions["steer"][due, self._car], actions["pedal"][due, self._car] = pairs.T

    def _act(self, due: Array) -> Array:
        if self._memory is None:
            return self._policy(self._seen[due])
        self._memory[self._steps == 0] = 0
        actions = self._policy(self._seen[due], memory := self._memory[due])
        self._memory[due] = memory
        return actions

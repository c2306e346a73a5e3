"""What a built-in driver would do in an agent's place.

It steers anew at every step, while an action holds for several and may come late. So it drives
those steps in a copy of the race, and its advice is the mean of what it did there.
"""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from racesim.drivers.built_in.base import BuiltIn
from racesim.drivers.built_in.catalog import BUILT_IN
from racesim.drivers.field import is_bot, make_field
from racesim.drivers.policies.actions import aided_steering_for
from racesim.envs.episodes import Agents
from racesim.envs.observer import NO_RACES
from racesim.jit.compiled import entry_point, kernel, specialized
from racesim.jit.records import Ints
from racesim.race.advance import advance_race
from racesim.race.model import RaceModel
from racesim.race.state import RaceState, new_state, scene_of
from racesim.sim.maths import clamp
from racesim.support.arrays import frozen
from racesim.support.errors import InputError

NO_DRIVER = 0  # as a seat's


def make_expert(choice: str | Path) -> BuiltIn:
    is_possible = isinstance(choice, str | Path) and not is_bot(str(choice))
    if is_possible and isinstance(expert := make_field([choice])[0], BuiltIn):
        return expert
    raise InputError(f"expert must be a brain file or one of {', '.join(BUILT_IN)}, not {choice!r}")


class Expert:
    def __init__(self, model: RaceModel, races: int, agents: Agents, steps: int) -> None:
        """In the `model`, it has the agents' seats."""
        self._agents, self._steps = agents, steps
        seats, own = model.seats.copy(), slice(agents.sensing.first_car, agents.actions.shape[1])
        seats["decision_steps"][own] = 1  # or an agent's own orders would stand in between
        self._driving = model._replace(seats=frozen(seats.copy()))
        seats["driver"][own] = NO_DRIVER
        self.watching = model._replace(seats=frozen(seats))
        """The same model, for the agents to drive in."""
        self._copy = new_state(model, races)

    def advise(self, state: RaceState, races: Ints) -> None:
        """Write its advice into the episodes that have none."""
        copy = self._copy._replace(workspace=state.workspace)
        self._rehearse(self.watching, self._driving, state, copy, self._agents, races, self._steps)

    @cached_property
    def _rehearse(self) -> Callable[..., None]:
        models, states = (self.watching, self._driving), (self._copy, self._copy)
        return specialized(rehearse, *models, *states, self._agents, NO_RACES, 0)


@entry_point
def rehearse(
    watching: RaceModel,
    driving: RaceModel,
    state: RaceState,
    copy: RaceState,
    agents: Agents,
    races: Ints,
    steps: int,
) -> None:
    first = agents.sensing.first_car
    for race in races:
        episodes = agents.episodes[race]
        if episodes[0].has_advice:
            continue
        _copy_race(state, copy, race)
        for agent in range(len(episodes)):
            episodes[agent].expert_steer = episodes[agent].expert_pedal = 0.0
            recovery = copy.memories[race, first + agent].racer.recovery
            recovery.reversing, recovery.stalled_for = False, 0.0  # no action can reverse
        scene = scene_of(driving, copy, race)
        # First, the orders that are on their way arrive.
        for step in range(-state.clocks[race].delay_steps, steps):
            advance_race(watching if step < 0 else driving, copy, race, scene, 1)
            if step >= 0:
                _note_controls(driving, copy, race, agents, 1 / steps)
        for agent in range(len(episodes)):
            episodes[agent].has_advice = True
            state.memories[race, first + agent] = copy.memories[race, first + agent]


@kernel
def _note_controls(
    model: RaceModel, state: RaceState, race: int, agents: Agents, share: float
) -> None:
    scene = scene_of(model, state, race)
    for agent in range(agents.episodes.shape[1]):
        index, episode = agents.sensing.first_car + agent, agents.episodes[race, agent]
        car, steer = scene.cars[index], scene.cars[index].steer
        if agents.actions[race, index].has_aids:
            steer = aided_steering_for(
                car, scene.specs[index], steer, scene.rules.conditions.dynamic
            )
        episode.expert_steer = clamp(episode.expert_steer + share * steer, 1.0)
        episode.expert_pedal = clamp(episode.expert_pedal + share * (car.throttle - car.brake), 1.0)


@kernel
def _copy_race(state: RaceState, copy: RaceState, race: int) -> None:
    copy.clocks[race] = state.clocks[race]
    for body in range(state.cars.shape[1]):
        copy.cars[race, body] = state.cars[race, body]
    for index in range(state.orders.shape[1]):
        at = race, index
        copy.orders[at], copy.timings[at] = state.orders[at], state.timings[at]
        copy.notes[at], copy.memories[at] = state.notes[at], state.memories[at]
        for step in range(state.sent_orders.shape[2]):
            copy.sent_orders[race, index, step] = state.sent_orders[race, index, step]

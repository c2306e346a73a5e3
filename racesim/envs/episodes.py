"""An episode's steps: from actions to orders, and on to rewards and observations."""

from typing import NamedTuple

import numpy as np

from racesim.drivers.policies.actions import aided_controls
from racesim.envs.observer import Sensing, observe_car
from racesim.envs.scoring import Episode, Weights, clear_rewards, score
from racesim.jit.compiled import by_reference, entry_point, kernel
from racesim.jit.records import Array, Ints, Record, Rows, Table, changed
from racesim.race.advance import advance_race
from racesim.race.model import RaceModel
from racesim.race.state import RaceState, scene_of
from racesim.rules.retirement import BOT_LIMITS
from racesim.rules.scene import Scene
from racesim.sim.progress import NO_SIGN
from racesim.sim.state import AUTOMATIC
from racesim.track.geometry import Floats

NO_ACTIONS = np.zeros((0, 2))
GROUP = 32  # races that all move before any is observed: two short loops are quicker than one

# An agent has stalled if it gains under 5 m in 5 s, and that is all that an empty tank does to it.
AGENT_LIMITS = changed(
    BOT_LIMITS, least_headway=5.0, headway_steps=250, retires_dry=False, coasts=False
)


class Action(Record):
    """What a policy last chose for a car. It holds until the next."""

    steer: float
    pedal: float
    is_used: bool  # false for a car with another kind of driver
    has_aids: bool


@by_reference
class Agents(NamedTuple):
    """They drive the last cars of each race."""

    episodes: Table[Episode]  # by race and agent
    actions: Table[Action]  # by race and car, as an opponent may be a policy too
    weights: Rows[Weights]  # one
    has_aids: bool  # whether any car does
    sensing: Sensing


@entry_point
def run_episodes(
    model: RaceModel,
    state: RaceState,
    agents: Agents,
    races: Ints,
    chosen: Floats,
    steps: int,
    observations: Array,
) -> None:
    """For some of the races. Rewards add up until the next call with any `chosen` actions."""
    for first in range(0, len(races), GROUP):
        group = races[first : first + GROUP]
        for race in group:
            _drive(model, state, agents, race & NO_SIGN, chosen, steps)
        for race in group:
            _report(model, state, agents, race & NO_SIGN, observations)


@kernel
def _drive(
    model: RaceModel, state: RaceState, agents: Agents, race: int, chosen: Floats, steps: int
) -> None:
    count, first_agent = agents.episodes.shape[1], agents.sensing.first_car & NO_SIGN
    scene, actions = scene_of(model, state, race), agents.actions[race]
    if len(chosen):
        for agent in range(count):
            action, row = actions[first_agent + agent], race * count + agent
            action.steer, action.pedal = chosen[row, 0], chosen[row, 1]
            clear_rewards(agents.episodes[race, agent])
    calls, stride = (steps, 1) if agents.has_aids else (min(steps, 1), steps)
    for _ in range(calls):
        _give_orders(scene, actions)
        if advance_race(model, state, race, scene, stride) < stride:
            break


@kernel
def _report(
    model: RaceModel, state: RaceState, agents: Agents, race: int, observations: Array
) -> None:
    count, first_agent = agents.episodes.shape[1], agents.sensing.first_car & NO_SIGN
    scene = scene_of(model, state, race)
    for agent in range(count):
        index, episode = first_agent + agent, agents.episodes[race, agent]
        if not (episode.terminated or episode.truncated):
            score(episode, agents.weights[0], scene, index, model.sizes[scene.clock.track])
        if observations.shape[1]:
            observation = observations[race * count + agent]
            observe_car(scene, index, agents.sensing, state.workspace[0], observation)


@kernel
def _give_orders(scene: Scene, actions: Rows[Action]) -> None:
    dynamic = scene.rules.conditions.dynamic
    for index in range(len(actions)):
        action, orders = actions[index], scene.orders[index]
        if action.is_used:
            controls = action.steer, action.pedal, -action.pedal
            if action.has_aids:
                car, spec = scene.cars[index], scene.specs[index]
                controls = aided_controls(car, spec, action.steer, action.pedal, dynamic)
            orders.steer, orders.throttle, orders.brake = controls
            orders.gear = AUTOMATIC

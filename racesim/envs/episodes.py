"""From actions to orders, and from what the referee found to rewards and observations."""

from typing import NamedTuple

import numpy as np

from racesim.drivers.observation import write_observation
from racesim.race.advance import advance_race
from racesim.race.model import RaceModel
from racesim.race.state import RaceState
from racesim.rules.records import FINISHED, OUT_OF_TIME, RUNNING, Clock, Notes, Orders, Timing
from racesim.rules.retirement import BOT_LIMITS
from racesim.sim.compiled import entry_point, kernel
from racesim.sim.records import Array, Record, Table, changed
from racesim.sim.sensors import SECTORS, cast_rays, sense_cars
from racesim.sim.state import AUTOMATIC, STEP, CarState
from racesim.track.geometry import Floats, Points

PROGRESS_REWARD = 0.1  # for each m
TIME_COST = 0.1  # for each s

# An agent has stalled if it gains under 5 m in 5 s, and that is all that an empty tank does to it.
AGENT_LIMITS = changed(
    BOT_LIMITS, least_headway=5.0, headway_steps=250, retires_dry=False, coasts=False
)


class Episode(Record):
    """What one agent's last action led to."""

    reward: float
    terminated: bool
    truncated: bool
    progress_reward: float
    time_reward: float
    stall_reward: float
    progress_m: float
    finished: bool
    track_seed: int
    steps: int  # that it has been charged for


INFO = ("progress_reward", "time_reward", "stall_reward", "progress_m", "finished", "track_seed")
OUTCOME = Episode.dtype[["reward", "terminated", "truncated", *INFO]]


class Agents(NamedTuple):
    """They drive the last cars of each race."""

    episodes: Table[Episode]  # by race and agent
    fan: Points
    has_proximity: bool


@entry_point
def run_episodes(
    model: RaceModel,
    state: RaceState,
    agents: Agents,
    races: tuple[int, int],
    actions: Floats,
    steps: int,
    observations: Array,
) -> None:
    """For a range of the races. Rewards add up until the next call that has any `actions`."""
    count = agents.episodes.shape[1]
    first_agent = len(model.seats) - count
    for race in range(races[0], races[1]):
        for agent in range(count if len(actions) else 0):
            orders, episode = state.orders[race, first_agent + agent], agents.episodes[race, agent]
            _take_action(orders, episode, actions[race * count + agent])
        advance_race(model, state, race, steps)
        for agent in range(count):
            at, episode = (race, first_agent + agent), agents.episodes[race, agent]
            _score(episode, state.cars[at], state.timings[at], state.notes[at], state.clocks[race])
            _observe(model, state, agents, race, at[1], observations[race * count + agent])


@kernel
def _take_action(orders: Orders, episode: Episode, action: Floats) -> None:
    orders.steer, orders.throttle, orders.brake = action[0], action[1], -action[1]
    orders.gear = AUTOMATIC
    episode.reward = episode.progress_reward = episode.time_reward = episode.stall_reward = 0.0


@kernel
def _score(episode: Episode, car: CarState, timing: Timing, notes: Notes, clock: Clock) -> None:
    if episode.terminated or episode.truncated:
        return
    progress = min(car.progress, car.lap_length)
    steps = clock.step if timing.status == RUNNING else notes.end_step
    if steps:
        episode.progress_reward += PROGRESS_REWARD * (progress - episode.progress_m)
        episode.time_reward -= TIME_COST * STEP * (steps - episode.steps)
    episode.progress_m, episode.steps = progress, steps
    episode.finished, episode.truncated = timing.status == FINISHED, timing.status == OUT_OF_TIME
    episode.terminated = timing.status != RUNNING and not episode.truncated
    if episode.terminated and not episode.finished:
        # It is charged for all the time that it had left, so that giving up saves nothing.
        episode.stall_reward = -TIME_COST * STEP * (clock.last_step - steps)
    episode.reward = episode.progress_reward + episode.time_reward + episode.stall_reward


@kernel
def _observe(
    model: RaceModel, state: RaceState, agents: Agents, race: int, index: int, observation: Array
) -> None:
    workspace, car = state.workspace[0], state.cars[race, index]
    rays = workspace.ranges[: len(agents.fan)]
    sectors = workspace.sectors[: SECTORS if agents.has_proximity else 0]
    cast_rays(car, model.roads[state.clocks[race].track], agents.fan, rays, workspace.ray_queue)
    if agents.has_proximity:
        sense_cars(state.cars[race], index, model.rules[0].contact, sectors)
    write_observation(car, rays, sectors, observation)


NO_ACTIONS = np.zeros((0, 2))

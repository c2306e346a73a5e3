"""An episode's steps: from actions to orders, and on to rewards and observations."""

from typing import NamedTuple

import numpy as np

from racesim.drivers.observation import MOTIONS, write_lookahead, write_observation, write_rivals
from racesim.drivers.readings import find_rivals
from racesim.envs.scoring import Episode, clear_rewards, score
from racesim.jit.compiled import entry_point, kernel
from racesim.jit.records import Array, Table, changed
from racesim.race.advance import advance_race
from racesim.race.model import RaceModel
from racesim.race.state import RaceState, Workspace, scene_of
from racesim.rules.records import Orders
from racesim.rules.retirement import BOT_LIMITS
from racesim.rules.scene import Scene
from racesim.sim.sensors import SECTORS, cast_rays, sense_cars
from racesim.sim.state import AUTOMATIC
from racesim.track.geometry import Floats, Points

NO_ACTIONS = np.zeros((0, 2))

# An agent has stalled if it gains under 5 m in 5 s, and that is all that an empty tank does to it.
AGENT_LIMITS = changed(
    BOT_LIMITS, least_headway=5.0, headway_steps=250, retires_dry=False, coasts=False
)


class Agents(NamedTuple):
    """They drive the last cars of each race."""

    episodes: Table[Episode]  # by race and agent
    fan: Points
    has_proximity: bool
    lookahead: int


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
        scene = scene_of(model, state, race)
        for agent in range(count if len(actions) else 0):
            _take_action(scene.orders[first_agent + agent], actions[race * count + agent])
            clear_rewards(agents.episodes[race, agent])
        advance_race(model, state, race, steps)
        for agent in range(count):
            index, episode = first_agent + agent, agents.episodes[race, agent]
            if not (episode.terminated or episode.truncated):
                score(episode, scene, index)
            if observations.shape[1]:
                observation = observations[race * count + agent]
                _observe(scene, index, agents, state.workspace[0], observation)


@kernel
def _take_action(orders: Orders, action: Floats) -> None:
    orders.steer, orders.throttle, orders.brake = action[0], action[1], -action[1]
    orders.gear = AUTOMATIC


@kernel
def _observe(
    scene: Scene, index: int, agents: Agents, workspace: Workspace, observation: Array
) -> None:
    car, rays = scene.cars[index], workspace.ranges[: len(agents.fan)]
    sectors = workspace.sectors[: SECTORS if agents.has_proximity else 0]
    cast_rays(car, scene.road, agents.fan, rays, workspace.ray_queue)
    if agents.has_proximity:
        sense_cars(scene.cars, index, scene.rules.contact, sectors)
    write_observation(car, rays, sectors, observation)
    more = observation[len(rays) + MOTIONS + len(sectors) :]
    if agents.lookahead:
        write_lookahead(car, scene.road, car.spacing, more[: 2 * agents.lookahead])
    if len(more) > 2 * agents.lookahead:
        rivals = workspace.readings.rivals
        found = find_rivals(scene.cars, index, rivals)
        write_rivals(car, rivals[:found], more[2 * agents.lookahead :])

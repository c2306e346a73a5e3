"""An episode's steps: from actions to orders, and on to rewards and observations."""

from typing import NamedTuple

import numpy as np

from racesim.drivers.observation import (
    MOTIONS,
    RIVAL_FIGURES,
    write_accelerations,
    write_lookahead,
    write_observation,
    write_ranges,
    write_rivals,
)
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
from racesim.sim.lidar import Lidar, Sight, scan
from racesim.sim.sensors import SECTORS, SENSOR_RANGE, cast_rays, sense_cars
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
    beams: int  # entries that are left for a lidar, in place of the rays
    has_proximity: bool
    lookahead: int
    rivals: int
    has_accelerations: bool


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
                observation = observations[race * count + agent, agents.beams :]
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
        sense_cars(scene.bodies, index, scene.rules.contact, sectors)
    write_observation(car, rays, sectors, observation)
    more = observation[len(rays) + MOTIONS + len(sectors) :]
    if agents.lookahead:
        write_lookahead(car, scene.road, car.spacing, more[: 2 * agents.lookahead])
    more = more[2 * agents.lookahead :]
    if agents.rivals:
        rivals = workspace.readings.rivals
        found = find_rivals(scene.bodies, index, scene.rules.contact, rivals)
        write_rivals(car, rivals[:found], more[: RIVAL_FIGURES * agents.rivals])
    if agents.has_accelerations:
        write_accelerations(car, more[RIVAL_FIGURES * agents.rivals :])


@entry_point
def scan_races(
    model: RaceModel, state: RaceState, races: tuple[int, int], lidar: Lidar, observations: Array
) -> None:
    """Begin each agent's observation with what its lidar sees. They are by race and agent."""
    ranges, count = state.workspace[0].ranges[: len(lidar.fan)], observations.shape[1]
    for race in range(races[0], races[1]):
        scene = scene_of(model, state, race)
        reach = SENSOR_RANGE * scene.track.size
        sight = Sight(scene.road, scene.track.cone_radius, scene.bodies, scene.rules.contact, reach)
        for agent in range(count):
            scan(sight, len(scene.cars) - count + agent, lidar, ranges)
            write_ranges(ranges, reach, observations[race, agent])

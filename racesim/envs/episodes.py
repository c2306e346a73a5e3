"""Stepping, rewarding, ending and observing many episodes in one compiled call."""

import math

import numpy as np

from racesim.envs.coding import write_observation
from racesim.sim.body import WRECKED
from racesim.sim.compiled import kernel
from racesim.sim.maths import clamp
from racesim.sim.progress import road_of
from racesim.sim.sensors import cast_rays, sense_cars
from racesim.sim.state import STEP, Records, Row, record
from racesim.sim.step import step_cars

PROGRESS_REWARD = 0.1  # for each m
TIME_COST = 0.1  # for each s
LEAST_HEADWAY, HEADWAY_STEPS = 5.0, 250  # a car that gains fewer m in so many steps has stalled

# One agent's episode.
EPISODE = record(
    # What its last action led to
    reward=float,
    terminated=bool,
    truncated=bool,
    progress_reward=float,
    time_reward=float,
    stall_reward=float,
    progress_m=float,
    finished=bool,
    track_seed=np.int64,
    # Bookkeeping
    row=np.int64,  # of its car
    first_row=np.int64,  # with the next, the rows of its race
    end_row=np.int64,
    steps_left=np.int64,
    headway_mark=float,  # the progress when it last gained enough
    headway_steps=np.int64,  # since then
)
INFO = ("progress_reward", "time_reward", "stall_reward", "progress_m", "finished", "track_seed")
OUTCOME = EPISODE[["reward", "terminated", "truncated", *INFO]]

Scratch = tuple[Records, Records, Records, Records]
"""A fan of rays, and room for their ranges, their queue and the proximity sectors."""


@kernel
def run_episodes(
    episodes: Records,
    actions: Records,
    cars: Records,
    specs: Records,
    samples: Records,
    dynamic: bool,
    steps: int,
    is_new_action: bool,
    scratch: Scratch,
    observations: Records,
) -> bool:
    """Says whether the actions could be taken. With a NaN among them, nothing is done."""
    for value in actions.flat:
        if math.isnan(value):
            return False
    if is_new_action:
        for index in range(len(episodes)):
            _take_action(episodes[index], cars[episodes[index].row], actions[index])
    for _ in range(steps):
        step_cars(cars, specs, samples, dynamic)
        for episode in episodes:
            if cars[episode.row].active:
                _judge(episode, cars[episode.row])
    observe_episodes(episodes, cars, samples, scratch, observations)
    return True


@kernel
def observe_episodes(
    episodes: Records, cars: Records, samples: Records, scratch: Scratch, observations: Records
) -> None:
    fan, rays, queue, sectors = scratch
    for index in range(len(episodes)):
        episode = episodes[index]
        car = cars[episode.row]
        cast_rays(car, road_of(car, samples), fan, rays, queue)
        if len(sectors):
            race = cars[episode.first_row : episode.end_row]
            sense_cars(race, episode.row - episode.first_row, sectors)
        write_observation(car, rays, sectors, observations[index])


@kernel
def _take_action(episode: Row, car: Row, action: Records) -> None:
    pedal = clamp(action[1], 1.0)
    car.steer, car.throttle, car.brake = clamp(action[0], 1.0), max(0.0, pedal), max(0.0, -pedal)
    episode.reward = episode.progress_reward = episode.time_reward = episode.stall_reward = 0.0


@kernel
def _judge(episode: Row, car: Row) -> None:
    lap = car.sample_count * car.spacing
    progress = min(car.progress, lap)
    episode.progress_reward += PROGRESS_REWARD * (progress - episode.progress_m)
    episode.time_reward -= TIME_COST * STEP
    episode.progress_m, episode.finished = progress, progress == lap
    episode.steps_left -= 1

    if _has_stalled(episode, car) and not episode.finished:
        # It is charged for all the time that it had left, so that giving up saves nothing.
        episode.stall_reward = -TIME_COST * STEP * episode.steps_left
        episode.terminated = True
    episode.terminated |= episode.finished
    episode.truncated = episode.steps_left <= 0 and not episode.terminated
    episode.reward = episode.progress_reward + episode.time_reward + episode.stall_reward
    car.active = car.solid = not (episode.terminated or episode.truncated)


@kernel
def _has_stalled(episode: Row, car: Row) -> bool:
    episode.headway_steps += 1
    if car.progress >= episode.headway_mark + LEAST_HEADWAY:
        episode.headway_mark, episode.headway_steps = car.progress, 0
    return episode.headway_steps >= HEADWAY_STEPS or car.damage >= WRECKED

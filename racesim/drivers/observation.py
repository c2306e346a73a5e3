"""What the numbers of an observation and of an action mean: in an environment and in a race."""

import math
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from racesim.drivers.skills.handling import AnyView
from racesim.sim.compiled import kernel
from racesim.sim.records import Array
from racesim.sim.sensors import SECTORS, SENSOR_RANGE
from racesim.support.errors import InputError
from racesim.track.geometry import Floats

MOTIONS = 6  # entries between the rays and the sectors
FULL_SPEED, FULL_SIDE_SPEED, FULL_YAW_RATE = 100.0, 20.0, 3.0  # m/s, m/s and rad/s that read 1
MOVES = np.array(list(product((-1.0, -0.2, 0.0, 0.2, 1.0), (-1.0, 0.0, 1.0))))  # steer and pedal


def ray_angles(rays: int) -> Floats:
    return np.radians(np.linspace(-90, 90, rays) if rays > 1 else [0.0])


def observation_size(rays: int, proximity: bool) -> int:
    return rays + MOTIONS + SECTORS * proximity


@kernel
def write_observation(view: AnyView, rays: Floats, sectors: Floats, observation: Array) -> None:
    """Roots give near things more of the scale."""
    for ray in range(len(rays)):
        observation[ray] = math.sqrt(rays[ray] / SENSOR_RANGE)
    motions = (
        view.speed / FULL_SPEED,
        view.side_speed / FULL_SIDE_SPEED,
        view.yaw_rate / FULL_YAW_RATE,
        view.steer,
        view.angle / math.pi,
        view.offset / view.width,
    )
    for motion in range(MOTIONS):
        observation[len(rays) + motion] = max(-1.0, min(1.0, motions[motion]))
    for sector in range(len(sectors)):
        observation[len(rays) + MOTIONS + sector] = math.sqrt(sectors[sector] / SENSOR_RANGE)


def read_actions(actions: ArrayLike, count: int, discrete: bool) -> Floats:
    """A row of steering and pedal for each of so many cars."""
    if discrete:
        moves = np.ravel(actions)
        are_whole = len(moves) == count and moves.dtype.kind in "iu"
        if are_whole and 0 <= moves.min() <= moves.max() < len(MOVES):
            return MOVES[moves]
        raise InputError(f"an action is a whole number under {len(MOVES)}, not {actions!r}")
    pairs = np.array(actions, float, order="C", ndmin=2)
    if pairs.shape != (count, 2):
        raise InputError(f"an action is [steer, pedal], so {(count, 2)} is due, not {pairs.shape}")
    return pairs

"""What the numbers of an observation and of an action mean: in an environment and in a race."""

import math
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from racesim.drivers.readings import RivalReading
from racesim.drivers.skills.handling import AnyView
from racesim.drivers.skills.lanes import Lines
from racesim.jit.compiled import kernel
from racesim.jit.records import Array, Rows
from racesim.sim.maths import clamp
from racesim.sim.sensors import SECTORS, SENSOR_RANGE
from racesim.sim.state import Sample
from racesim.support.errors import InputError
from racesim.track.geometry import Floats

MOTIONS = 6  # entries between the rays and the sectors
FULL_SPEED, FULL_SIDE_SPEED, FULL_YAW_RATE = 100.0, 20.0, 3.0  # m/s, m/s and rad/s that read 1
ACCELERATIONS, FULL_ACCELERATION = 2, 40.0  # entries at the very end, and m/s² that read 1
FIRST_POINT, POINT_ROOM = 4.0, 10.0  # m: point n is n × (n + 4) ahead, and is scaled by 10 more
RIVAL_FIGURES, RIVAL_REACH = 5, 60.0  # and m along the lap
HALF_GAP, HALF_ASIDE = 10.0, 3.0  # m that read 0.5
MOVES = np.array(list(product((-1.0, -0.2, 0.0, 0.2, 1.0), (-1.0, 0.0, 1.0))))  # steer and pedal


def ray_angles(rays: int, field_of_view: float = 180) -> Floats:
    return np.radians(
        np.linspace(-field_of_view / 2, field_of_view / 2, rays) if rays > 1 else [0.0]
    )


def observation_size(rays: int, proximity: bool, lookahead: int = 0, rivals: int = 0) -> int:
    return rays + MOTIONS + SECTORS * proximity + 2 * lookahead + RIVAL_FIGURES * rivals


@kernel
def write_observation(view: AnyView, rays: Floats, sectors: Floats, observation: Array) -> None:
    """A small race reads as it would at full size."""
    reach, tempo = SENSOR_RANGE * view.size, math.sqrt(view.size)
    write_ranges(rays, reach, observation)
    motions = (
        view.speed / (FULL_SPEED * tempo),
        view.side_speed / (FULL_SIDE_SPEED * tempo),
        view.yaw_rate * tempo / FULL_YAW_RATE,
        view.steer,
        view.angle / math.pi,
        view.offset / view.width,
    )
    for motion in range(MOTIONS):
        observation[len(rays) + motion] = max(-1.0, min(1.0, motions[motion]))
    write_ranges(sectors, reach, observation[len(rays) + MOTIONS :])


@kernel
def write_ranges(ranges: Floats, reach: float, figures: Array) -> None:
    """Roots give near things more of the scale."""
    for index in range(len(ranges)):
        figures[index] = math.sqrt(min(1.0, ranges[index] / reach))


@kernel
def write_accelerations(view: AnyView, figures: Array) -> None:
    figures[0] = clamp(view.acceleration / FULL_ACCELERATION, 1.0)
    figures[1] = clamp(view.side_acceleration / FULL_ACCELERATION, 1.0)


@kernel
def write_lookahead(
    view: AnyView, road: Rows[Sample] | Lines, spacing: float, points: Array
) -> None:
    """Places on the center line, ever farther apart: how far each is ahead, and to the left."""
    here, turn = complex(view.x, view.y), complex(math.cos(view.yaw), -math.sin(view.yaw))
    for point in range(len(points) // 2):
        ahead = (point + 1) * (point + 1 + FIRST_POINT) * view.size
        sample, share = divmod((view.distance + ahead) / spacing, 1.0)
        before = road[int(sample) % len(road)].center
        after = road[int(sample + 1) % len(road)].center
        place = (
            (before + share * (after - before) - here)
            * turn
            * (1 / (ahead + POINT_ROOM * view.size))
        )
        points[2 * point], points[2 * point + 1] = clamp(place.real, 1.0), clamp(place.imag, 1.0)


@kernel
def write_rivals(view: AnyView, rivals: Rows[RivalReading], figures: Array) -> None:
    """The nearest along the lap first, and zeros where there are no more."""
    figures.fill(0)
    last = (-1.0, 0)
    for first in range(0, len(figures), RIVAL_FIGURES):
        nearest = (RIVAL_REACH * view.size, -1)
        for index in range(len(rivals)):
            rank = (abs(rivals[index].gap), index)
            nearest = rank if last < rank < nearest else nearest
        if nearest[1] < 0:
            return
        _write_rival(view, rivals[nearest[1]], figures[first:])
        last = nearest


@kernel
def _write_rival(view: AnyView, rival: RivalReading, figures: Array) -> None:
    gap, aside = rival.gap / view.size, (rival.offset - view.offset) / view.size
    full_speed = FULL_SIDE_SPEED * math.sqrt(view.size)
    gaining = rival.speed * math.cos(rival.angle) - view.speed * math.cos(view.angle)
    drifting = view.speed * math.sin(view.angle) - rival.speed * math.sin(rival.angle)
    figures[0] = 1 - abs(gap) / RIVAL_REACH
    figures[1] = gap / (abs(gap) + HALF_GAP)
    figures[2] = aside / (abs(aside) + HALF_ASIDE)
    figures[3] = clamp(gaining / full_speed, 1.0)
    figures[4] = clamp(drifting / full_speed, 1.0)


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

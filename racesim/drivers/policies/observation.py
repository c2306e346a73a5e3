"""What the numbers of an observation mean: in an environment and in a race."""

import math

import numpy as np

from racesim.drivers.built_in.skills.handling import AnyCar, grip_limit
from racesim.drivers.built_in.skills.lanes import Lines
from racesim.drivers.readings import RivalReading
from racesim.jit.compiled import CACHE_LINE, kernel, prefetch
from racesim.jit.records import Array, Rows
from racesim.sim.maths import clamp
from racesim.sim.progress import neighbor
from racesim.sim.sensors import SENSOR_RANGE
from racesim.sim.state import Instruments, Sample
from racesim.sim.trigonometry import direction
from racesim.track.geometry import Floats

MOTIONS = 6  # entries between the rays and the sectors
FULL_SPEED, FULL_SIDE_SPEED, FULL_YAW_RATE = 100.0, 20.0, 3.0  # m/s, m/s and rad/s that read 1
ACCELERATIONS, FULL_ACCELERATION = 2, 40.0  # entries, and m/s² that read 1
FIRST_POINT, POINT_ROOM = 4.0, 10.0  # m: point n is n × (n + 4) ahead, and is scaled by 10 more
RIVAL_FIGURES, RIVAL_REACH = 5, 60.0  # and m along the lap
HALF_GAP, HALF_ASIDE = 10.0, 3.0  # m that read 0.5
TRACTIONS = 3  # entries about the grip here, before one for each point
FULL_RADIUS, FULL_FRICTION = 400.0, 3.0  # m of turning radius, and the coefficient, that read 1


def ray_angles(rays: int, field_of_view: float = 180) -> Floats:
    return np.radians(
        np.linspace(-field_of_view / 2, field_of_view / 2, rays) if rays > 1 else [0.0]
    )


@kernel
def write_observation(view: Instruments, rays: Floats, sectors: Floats, observation: Array) -> None:
    write_ranges(rays, SENSOR_RANGE, observation)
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
    write_ranges(sectors, SENSOR_RANGE, observation[len(rays) + MOTIONS :])


@kernel
def write_ranges(ranges: Floats, reach: float, figures: Array) -> None:
    """Roots give near things more of the scale."""
    for index in range(len(ranges)):
        figures[index] = math.sqrt(min(1.0, ranges[index] * (1 / reach)))


@kernel
def write_accelerations(view: Instruments, figures: Array) -> None:
    figures[0] = clamp(view.acceleration / FULL_ACCELERATION, 1.0)
    figures[1] = clamp(view.side_acceleration / FULL_ACCELERATION, 1.0)


@kernel
def write_lookahead(
    view: Instruments, road: Rows[Sample] | Lines, spacing: float, points: Array
) -> None:
    """Places on the center line, ever farther apart: how far each is ahead, and to the left."""
    here, turn = complex(view.x, view.y), complex(math.cos(view.yaw), -math.sin(view.yaw))
    for point in range(len(points) // 2):
        ahead = _reach_of(point)
        sample, share = _point_at(view, len(road), spacing, point)
        before, after = (
            road[sample].center,
            road[sample + 1 if sample + 1 < len(road) else 0].center,
        )
        place = (before + share * (after - before) - here) * turn * (1 / (ahead + POINT_ROOM))
        points[2 * point], points[2 * point + 1] = clamp(place.real, 1.0), clamp(place.imag, 1.0)


@kernel
def expect_lookahead(view: Instruments, road: Rows[Sample], spacing: float, points: int) -> None:
    """With many tracks, memory is slow to bring those places. It can do so during other work."""
    for point in range(points):
        sample = _point_at(view, len(road), spacing, point)[0]
        prefetch(road[sample], CACHE_LINE)
        prefetch(road[neighbor(road, sample, 1)], CACHE_LINE)


@kernel
def _point_at(view: Instruments, samples: int, spacing: float, point: int) -> tuple[int, float]:
    """Its cell, and the share of that which lies behind it."""
    place = (view.distance + _reach_of(point)) / spacing
    cell = int(place)
    return (cell if cell < samples else cell % samples), place - cell


@kernel
def _reach_of(point: int) -> float:
    return (point + 1) * (point + 1 + FIRST_POINT)


@kernel
def write_traction(
    view: Instruments, car: AnyCar, road: Rows[Sample] | Lines, spacing: float, figures: Array
) -> None:
    """What the tires hold here, and then the surface's share of grip at each lookahead point."""
    grip = grip_limit(view, car)
    figures[0] = math.sqrt(min(1.0, view.speed**2 / grip / FULL_RADIUS))
    figures[1] = min(1.0, grip / FULL_ACCELERATION)
    figures[2] = min(1.0, view.grip / FULL_FRICTION)
    for point in range(len(figures) - TRACTIONS):
        figures[TRACTIONS + point] = road[_point_at(view, len(road), spacing, point)[0]].grip


@kernel
def write_rivals(view: Instruments, rivals: Rows[RivalReading], figures: Array) -> None:
    """The nearest along the lap first, and zeros where there are no more."""
    figures.fill(0)
    last = (-1.0, 0)
    for first in range(0, len(figures), RIVAL_FIGURES):
        nearest = (RIVAL_REACH, -1)
        for index in range(len(rivals)):
            rank = (abs(rivals[index].gap), index)
            nearest = rank if last < rank < nearest else nearest
        if nearest[1] < 0:
            return
        _write_rival(view, rivals[nearest[1]], figures[first:])
        last = nearest


@kernel
def _write_rival(view: Instruments, rival: RivalReading, figures: Array) -> None:
    gap, aside = rival.gap, rival.offset - view.offset
    own, theirs = direction(view.angle), direction(rival.angle)
    gaining = rival.speed * theirs.real - view.speed * own.real
    drifting = view.speed * own.imag - rival.speed * theirs.imag
    figures[0] = 1 - abs(gap) / RIVAL_REACH
    figures[1] = gap / (abs(gap) + HALF_GAP)
    figures[2] = aside / (abs(aside) + HALF_ASIDE)
    figures[3] = clamp(gaining / FULL_SIDE_SPEED, 1.0)
    figures[4] = clamp(drifting / FULL_SIDE_SPEED, 1.0)

"""Rays to the road's edge, sectors that sense other cars, and the IMU."""

import math

import numpy as np
from numpy.typing import ArrayLike

from racesim.jit.compiled import kernel
from racesim.jit.records import Ints, Rows
from racesim.sim.maths import cross, dot, norm
from racesim.sim.progress import is_between_borders, lap_gap, neighbor
from racesim.sim.state import CarState, Sample
from racesim.support.arrays import frozen
from racesim.track.geometry import Floats, Points

SENSOR_RANGE = 200.0  # m
SECTORS = 36
MOST_RAYS = 2160
DEFAULT_RAY_ANGLES = tuple(np.radians(np.linspace(-90, 90, 19)).tolist())
LEAP = 8  # cells that rays skip at once where no border comes near them


@kernel
def cast_rays(car: CarState, road: Rows[Sample], fan: Points, ranges: Floats, queue: Ints) -> None:
    """Fill `ranges` for the unit vectors in `fan`, given in the car's frame and in any order.

    `queue` is scratch space, of integers, at least as long as the fan.
    """
    here, there = road[car.cell], road[neighbor(road, car.cell, 1)]
    is_on_apron = here.apron and not is_between_borders(here, there, complex(car.x, car.y))
    if is_on_apron or not car.on_road:
        ranges.fill(0.0)
        return
    near_left, near_right = seen_from(car, here.left), seen_from(car, here.right)
    far_left, far_right = seen_from(car, there.left), seen_from(car, there.right)

    # A ray leaves the car's own cell by its far end, its near end, or one of its sides.
    ahead, behind = 0, len(fan)
    for ray in range(len(fan)):
        direction = fan[ray]
        if cross(direction, far_left) >= 0 > cross(direction, far_right):
            queue[ahead] = ray
            ahead += 1
        elif cross(direction, near_left) >= 0 > cross(direction, far_left):
            ranges[ray] = _range_to(direction, near_left, far_left)
        elif cross(direction, far_right) >= 0 > cross(direction, near_right):
            ranges[ray] = _range_to(direction, near_right, far_right)
        else:
            behind -= 1
            queue[behind] = ray
    _sweep(car, road, neighbor(road, car.cell, 1), 1, fan, ranges, queue[:ahead])
    _sweep(car, road, car.cell, -1, fan, ranges, queue[behind : len(fan)])


@kernel
def seen_from(car: CarState, point: complex) -> complex:
    return (point - complex(car.x, car.y)) * car.heading.conjugate()


@kernel
def _range_to(direction: complex, start: complex, end: complex) -> float:
    """How far a ray from the origin goes to the line through two points."""
    return min(SENSOR_RANGE, abs(cross(start, end) / cross(direction, end - start)))


@kernel
def _sort_right_to_left(fan: Points, rays: Ints) -> None:
    """Rays through one end of a cell span under 180°, so a cross product orders them."""
    for last in range(1, len(rays)):
        ray, slot = rays[last], last
        while slot > 0 and cross(fan[rays[slot - 1]], fan[ray]) < 0:
            rays[slot] = rays[slot - 1]
            slot -= 1
        rays[slot] = ray


@kernel
def _sweep(
    car: CarState, road: Rows[Sample], gate: int, way: int, fan: Points, ranges: Floats, rays: Ints
) -> None:
    """Follow rays down the road from a sample that they all cross, forward (1) or back (-1).

    Cells are convex, so a border can only cut the outermost rays still open on its side. The fan
    closes from both sides, and the road is walked once however many rays there are.
    """
    if len(rays) == 0:
        return
    _sort_right_to_left(fan, rays)
    origin = complex(car.x, car.y)
    rightmost, leftmost = 0, len(rays) - 1
    right_ray, left_ray = fan[rays[rightmost]] * car.heading, fan[rays[leftmost]] * car.heading
    left, right = _sides(road, gate, way, origin)
    while not is_out_of_range(left, right, SENSOR_RANGE):
        if _can_leap(road, gate, way, origin, left_ray, right_ray):
            gate = neighbor(road, gate, way * LEAP)
            left, right = _sides(road, gate, way, origin)
            continue
        for _ in range(LEAP):
            gate = neighbor(road, gate, way)
            next_left, next_right = _sides(road, gate, way, origin)
            while cross(left_ray, next_left) < 0:
                ranges[rays[leftmost]] = _range_to(left_ray, left, next_left)
                leftmost -= 1
                if leftmost < rightmost:
                    return
                left_ray = fan[rays[leftmost]] * car.heading
            while cross(right_ray, next_right) >= 0:
                ranges[rays[rightmost]] = _range_to(right_ray, right, next_right)
                rightmost += 1
                if leftmost < rightmost:
                    return
                right_ray = fan[rays[rightmost]] * car.heading
            left, right = next_left, next_right
    for ray in rays[rightmost : leftmost + 1]:
        ranges[ray] = SENSOR_RANGE


@kernel
def _can_leap(
    road: Rows[Sample], gate: int, way: int, origin: complex, left_ray: complex, right_ray: complex
) -> bool:
    """Whether the outermost rays clear the borders of the next `LEAP` cells, bulge and all."""
    left, right = _sides(road, gate, way, origin)
    far_left, far_right = _sides(road, neighbor(road, gate, way * LEAP), way, origin)
    left_room = min(cross(left_ray, left), cross(left_ray, far_left))
    right_room = min(cross(right, right_ray), cross(far_right, right_ray))
    return min(left_room, right_room) > road[gate].bulge


@kernel
def _sides(road: Rows[Sample], gate: int, way: int, origin: complex) -> tuple[complex, complex]:
    """A sample's border points on the left and the right of someone looking that way."""
    left, right = road[gate].left - origin, road[gate].right - origin
    return (left, right) if way > 0 else (right, left)


@kernel
def is_out_of_range(left: complex, right: complex, reach: float) -> bool:
    """Whether all of the line between two points is too far from the origin to be seen."""
    return not min(dot(left, right), dot(left, left), dot(right, right)) <= reach * reach


def make_fan(angles: ArrayLike) -> Points:
    """Ray angles as the unit vectors that kernels take."""
    return frozen(np.exp(1j * np.asarray(angles, dtype=float)))


@kernel
def can_touch(other: CarState, contact: bool) -> bool:
    return other.solid and (contact or other.is_obstacle)


@kernel
def sense_cars(
    cars: Rows[CarState], index: int, contact: bool, reach: float, sectors: Floats
) -> None:
    """Center to center, the nearest car in each sector, anticlockwise from straight behind."""
    car = cars[index]
    sectors.fill(SENSOR_RANGE)
    for other_index in range(len(cars)):
        other = cars[other_index]
        is_near = abs(lap_gap(car, other)) < reach
        if other_index != index and can_touch(other, contact) and is_near:
            place = seen_from(car, complex(other.x, other.y))
            sector = int((math.atan2(place.imag, place.real) / math.tau + 0.5) * SECTORS) % SECTORS
            sectors[sector] = min(sectors[sector], norm(place))


@kernel
def read_imu(car: CarState) -> None:
    """Call this once after each step. The car's frame is that of halfway through it."""
    velocity = complex(car.speed, car.side_speed) * car.heading
    change = (velocity - car.velocity) * car.heading.conjugate() * (1 / car.step)
    change *= complex(1.0, car.yaw_rate * car.step / 2)
    car.velocity, car.acceleration, car.side_acceleration = velocity, change.real, change.imag

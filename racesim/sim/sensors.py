"""Rays to the road's edge, sectors that sense other cars, and the IMU."""

import math

import numpy as np
from numpy.typing import ArrayLike

from racesim.jit.compiled import inlined, kernel, part
from racesim.jit.records import Rows
from racesim.sim.maths import cross, dot, norm
from racesim.sim.progress import NO_SIGN, is_between_borders, lap_gap, neighbor
from racesim.sim.state import CarState, Sample
from racesim.support.arrays import frozen
from racesim.track.geometry import Floats, Points

SENSOR_RANGE = 200.0  # m
SECTORS = 36
MOST_RAYS = 2160
DEFAULT_RAY_ANGLES = tuple(np.radians(np.linspace(-90, 90, 19)).tolist())
LEAP = 8  # cells that rays skip at once where no border comes near them
LEAST_TURN = 1e-9  # the sine between two rays, under which rounding may have decided their order


@part
def cast_rays(car: CarState, road: Rows[Sample], fan: Points, ranges: Floats) -> None:
    """Fill `ranges` for the unit vectors in `fan`, given in the car's frame.

    They may be in any order, but it is quickest from right to left.
    """
    following = neighbor(road, car.cell, 1)
    here, there = road[car.cell], road[following]
    is_on_apron = here.apron and not is_between_borders(here, there, complex(car.x, car.y))
    if is_on_apron or not car.on_road:
        ranges.fill(0.0)
        return
    near_left, near_right = seen_from(car, here.left), seen_from(car, here.right)
    far_left, far_right = seen_from(car, there.left), seen_from(car, there.right)

    # A ray leaves the car's own cell by its far end, one of its sides, or its near end.
    ray = 0
    while ray < len(fan):
        direction, last = fan[ray & NO_SIGN], ray
        if cross(direction, far_left) >= 0 > cross(direction, far_right):
            last = _last_in_order(fan, ray, far_left)
            _sweep(car, road, following, 1, fan, ranges, ray, last)
        elif cross(direction, near_left) >= 0 > cross(direction, far_left):
            ranges[ray] = _range_to(direction, near_left, far_left)
        elif cross(direction, far_right) >= 0 > cross(direction, near_right):
            ranges[ray] = _range_to(direction, near_right, far_right)
        else:
            last = _last_in_order(fan, ray, near_right)
            _sweep(car, road, car.cell, -1, fan, ranges, ray, last)
        ray = last + 1


@kernel
def seen_from(car: CarState, point: complex) -> complex:
    return (point - complex(car.x, car.y)) * car.heading.conjugate()


@kernel
def _range_to(direction: complex, start: complex, end: complex) -> float:
    """How far a ray from the origin goes to the line through two points."""
    return min(SENSOR_RANGE, abs(cross(start, end) / cross(direction, end - start)))


@kernel
def _is_right_of(point: complex, ray: complex) -> bool:
    return ray.real * point.imag < ray.imag * point.real


@kernel
def _last_in_order(fan: Points, first: int, post: complex) -> int:
    """Of the rays that follow one, each farther to the left, but none to the left of a post."""
    before = fan[first]
    for ray in range(first + 1, len(fan)):
        direction = fan[ray & NO_SIGN]
        if cross(before, direction) < LEAST_TURN or _is_right_of(post, direction):
            return ray - 1
        before = direction
    return len(fan) - 1


@inlined
def _sweep(
    car: CarState,
    road: Rows[Sample],
    gate: int,
    way: int,
    fan: Points,
    ranges: Floats,
    rightmost: int,
    leftmost: int,
) -> None:
    """Follow rays down the road from a sample that they all cross, forward (1) or back (-1).

    Cells are convex, so a border can only cut the outermost rays still open on its side. The fan
    closes from both sides, and the road is walked once however many rays there are.
    """
    origin, heading = complex(car.x, car.y), car.heading
    right_ray, left_ray = fan[rightmost] * heading, fan[leftmost] * heading
    left, right = _sides(road[gate], way, origin)
    while not is_out_of_range(left, right, SENSOR_RANGE):
        far = neighbor(road, gate, way * LEAP)
        far_left, far_right = _sides(road[far], way, origin)
        left_room = min(cross(left_ray, left), cross(left_ray, far_left))
        right_room = min(cross(right, right_ray), cross(far_right, right_ray))
        if min(left_room, right_room) > road[gate].bulge:
            gate, left, right = far, far_left, far_right
        while gate != far:
            gate = _next_gate(road, gate, way)
            next_left, next_right = _sides(road[gate], way, origin)
            while _is_right_of(next_left, left_ray):
                ranges[leftmost & NO_SIGN] = _range_to(left_ray, left, next_left)
                if leftmost == rightmost:
                    return
                leftmost -= 1
                left_ray = fan[leftmost & NO_SIGN] * heading
            while not _is_right_of(next_right, right_ray):
                ranges[rightmost & NO_SIGN] = _range_to(right_ray, right, next_right)
                if leftmost == rightmost:
                    return
                rightmost += 1
                right_ray = fan[rightmost & NO_SIGN] * heading
            left, right = next_left, next_right
    for ray in range(rightmost, leftmost + 1):
        ranges[ray] = SENSOR_RANGE


@kernel
def _next_gate(road: Rows[Sample], gate: int, way: int) -> int:
    """As `neighbor`, but the processor can guess that it is not at the start line, and go on."""
    return (gate + way) & NO_SIGN if 0 <= gate + way < len(road) else neighbor(road, gate, way)


@kernel
def _sides(gate: Sample, way: int, origin: complex) -> tuple[complex, complex]:
    """A sample's border points on the left and the right of someone looking that way."""
    left, right = gate.left - origin, gate.right - origin
    return (left, right) if way > 0 else (right, left)


@kernel
def is_out_of_range(left: complex, right: complex, reach: float) -> bool:
    """Whether all of the line between two points is too far from the origin to be seen."""
    limit = reach * reach
    return not (dot(left, left) <= limit or dot(right, right) <= limit or dot(left, right) <= limit)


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

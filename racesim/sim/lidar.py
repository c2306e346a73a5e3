"""A lidar. Each thing nearby shortens the beams that fall on it, so none is tried against all."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from racesim.jit.compiled import kernel
from racesim.jit.records import Ints, Rows
from racesim.sim.maths import cross, dot, norm
from racesim.sim.progress import neighbor
from racesim.sim.sensors import can_touch, is_out_of_range, make_fan, seen_from
from racesim.sim.state import CarState, Rail, Sample
from racesim.sim.walls import is_beyond
from racesim.support.arrays import frozen
from racesim.track.geometry import Floats, Points

HALF_TURN = 2.0  # as a bearing
SLOTS = 1024  # for each unit of bearing, in the table that finds a beam
OVERHANG = 8  # samples beyond sight, whose cones and cars may still reach into it
NEAR = 1.5  # widths of the road
LEAST_GROUP = 8  # rails that are worth a look at whether they are hidden


class Lidar(NamedTuple):
    """Its beams, anticlockwise from straight behind."""

    fan: Points
    bearings: Floats
    order: Ints  # where each stood among the angles that were asked for
    firsts: Ints  # for each slot, the first beam that is not before it


def make_lidar(angles: ArrayLike) -> Lidar:
    fan = make_fan(angles)
    bearings = np.array([_bearing(beam) for beam in fan.tolist()], float)
    order = bearings.argsort(kind="stable")
    slots = np.arange(2 * HALF_TURN * SLOTS + 1) / SLOTS - HALF_TURN
    firsts = np.searchsorted(bearings[order], slots)
    return Lidar(frozen(fan[order]), frozen(bearings[order]), frozen(order), frozen(firsts))


class Sight(NamedTuple):
    """What a lidar is to see, and how far."""

    road: Rows[Sample]
    walls: Rows[Rail]
    cone_radius: float
    cars: Rows[CarState]  # with the obstacles
    contact: bool
    reach: float


@kernel
def scan(sight: Sight, index: int, lidar: Lidar, ranges: Floats) -> None:
    """From one of the cars. It sees only what is on its own level of a bridge."""
    car, samples = sight.cars[index], len(sight.road)
    ranges.fill(sight.reach)
    if len(sight.walls):  # such a track has one level, and neither barriers nor cones
        ahead, behind = samples, 0
        _see_walls(sight, car, lidar, ranges)
    else:
        ahead = _look_along(sight, car, 1, lidar, ranges)
        behind = _look_along(sight, car, -1, lidar, ranges)
    for other_index in range(len(sight.cars)):
        other = sight.cars[other_index]
        is_in_sight = (other.cell - car.cell + behind) % samples <= ahead + behind
        if other_index != index and is_in_sight and can_touch(other, sight.contact):
            _see_box(car, other, lidar, ranges)


@kernel
def _see_walls(sight: Sight, car: CarState, lidar: Lidar, ranges: Floats) -> None:
    """The near ones first, since they hide most of the rest."""
    walls, eye = sight.walls, complex(car.x, car.y)
    near = min(sight.reach, NEAR * sight.road[car.cell].apron)
    for reach, wants_near in ((near, True), (sight.reach, False)):
        index = 0
        while index < len(walls):
            rail = walls[index]
            may_hide = rail.group_count >= LEAST_GROUP and not wants_near
            if is_beyond(rail, eye, reach) or (may_hide and _is_behind(car, rail, lidar, ranges)):
                index += rail.group_count
                continue
            index, away = index + 1, eye - rail.post
            if dot(away, rail.inward) > 0 and (dot(away, away) < near * near) == wants_near:
                _see_line(seen_from(car, rail.post), seen_from(car, rail.next_post), lidar, ranges)


@kernel
def _is_behind(car: CarState, head: Rail, lidar: Lidar, ranges: Floats) -> bool:
    """Whether every beam toward a group of rails ends short of it."""
    middle = seen_from(car, head.group_center)
    if dot(middle, middle) <= head.group_radius**2:
        return False
    nearest = norm(middle) - head.group_radius
    first, count = _beams_on_circle(middle, head.group_radius, lidar)
    for beam in range(first, first + count):
        if beam >= len(ranges):
            beam -= len(ranges)
        if ranges[lidar.order[beam]] > nearest:
            return False
    return True


@kernel
def _look_along(sight: Sight, car: CarState, way: int, lidar: Lidar, ranges: Floats) -> int:
    """See the barriers and cones one way down the road. Returns for how many samples it did.

    The barriers close in on the view, from the left and the right, until none is left.
    """
    road, cell, steps, last = sight.road, car.cell, 0, len(sight.road) - 1
    left, right = _posts(car, road[cell], way)
    leftmost, rightmost = left, right
    while steps < last:
        _see_cones(car, road[cell], sight.cone_radius, lidar, ranges)
        cell, steps = neighbor(road, cell, way), steps + 1
        next_left, next_right = _posts(car, road[cell], way)
        _see_line(left, next_left, lidar, ranges)
        _see_line(right, next_right, lidar, ranges)
        left, right = next_left, next_right
        if steps <= 2 or cross(leftmost, left) < 0:  # the car may be level with the first samples
            leftmost = left
        if steps <= 2 or cross(rightmost, right) > 0:
            rightmost = right
        is_shut = steps > 2 and cross(rightmost, leftmost) <= 0
        if is_shut or is_out_of_range(left, right, sight.reach):
            last = min(last, steps + OVERHANG)
    return steps


@kernel
def _posts(car: CarState, sample: Sample, way: int) -> tuple[complex, complex]:
    """On the left and the right of someone who looks that way, in the car's frame."""
    left, right = (
        seen_from(car, sample.left_barrier.post),
        seen_from(car, sample.right_barrier.post),
    )
    return (left, right) if way > 0 else (right, left)


@kernel
def _see_cones(car: CarState, sample: Sample, radius: float, lidar: Lidar, ranges: Floats) -> None:
    if sample.has_left_cone:
        _see_circle(seen_from(car, sample.left_cone), radius, lidar, ranges)
    if sample.has_right_cone:
        _see_circle(seen_from(car, sample.right_cone), radius, lidar, ranges)


@kernel
def _see_box(car: CarState, other: CarState, lidar: Lidar, ranges: Floats) -> None:
    middle, heading = seen_from(car, complex(other.x, other.y)), other.heading / car.heading
    nose, flank = heading * (other.car_length / 2), 1j * heading * (other.car_width / 2)
    corners = (
        middle + nose + flank,
        middle - nose + flank,
        middle - nose - flank,
        middle + nose - flank,
    )
    for corner in range(4):
        _see_line(corners[corner], corners[(corner + 1) % 4], lidar, ranges)


@kernel
def _see_line(start: complex, end: complex, lidar: Lidar, ranges: Floats) -> None:
    first, count = _beams_between(start, end, lidar)
    area, along = abs(cross(start, end)), end - start
    for beam in range(first, first + count):
        if beam >= len(ranges):
            beam -= len(ranges)
        slant, at = abs(cross(lidar.fan[beam], along)), lidar.order[beam]
        if area < ranges[at] * slant:
            ranges[at] = area / slant


@kernel
def _see_circle(middle: complex, radius: float, lidar: Lidar, ranges: Floats) -> None:
    squared_tangent = dot(middle, middle) - radius * radius
    if squared_tangent <= 0:
        return
    first, count = _beams_on_circle(middle, radius, lidar)
    for beam in range(first, first + count):
        if beam >= len(ranges):
            beam -= len(ranges)
        along, at = dot(lidar.fan[beam], middle), lidar.order[beam]
        ranges[at] = min(ranges[at], along - math.sqrt(max(0.0, along * along - squared_tangent)))


@kernel
def _beams_on_circle(middle: complex, radius: float, lidar: Lidar) -> tuple[int, int]:
    aside = 1j * middle * (radius / math.sqrt(dot(middle, middle) - radius * radius))
    return _beams_between(middle - aside, middle + aside, lidar)


@kernel
def _beams_between(one: complex, other: complex, lidar: Lidar) -> tuple[int, int]:
    """The first, and how many: the shorter way round, which may run on past the last beam."""
    bearings = _bearing(one), _bearing(other)
    first, end = _beam_from(min(bearings), lidar), _beam_from(max(bearings), lidar)
    if abs(bearings[0] - bearings[1]) > HALF_TURN:
        return end, len(lidar.fan) - end + first
    return first, end - first


@kernel
def _beam_from(bearing: float, lidar: Lidar) -> int:
    beam = lidar.firsts[int((bearing + HALF_TURN) * SLOTS)]
    while beam < len(lidar.bearings) and lidar.bearings[beam] < bearing:
        beam += 1
    return beam


@kernel
def _bearing(direction: complex) -> float:
    """It rises with the angle, from −2 to 2, and is much quicker to find."""
    size = abs(direction.real) + abs(direction.imag)
    return math.copysign(1 - direction.real / size, direction.imag) if size > 0 else 0.0

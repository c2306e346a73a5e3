"""Racing among other cars without a map, on nothing but the proximity sectors."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from racesim.drivers.readings import Readings
from racesim.drivers.skills.pace import FLAT_OUT
from racesim.drivers.skills.rivals import CREEP, HOLD_GRID_LANE, speed_behind
from racesim.drivers.skills.tactics import GIVING_ROOM, PASSING, RACING
from racesim.sim.compiled import kernel
from racesim.sim.maths import between, clamp
from racesim.sim.records import Record
from racesim.sim.sensors import SECTORS, SENSOR_RANGE
from racesim.sim.state import STEP
from racesim.track.geometry import Floats, Points

SECTOR = math.tau / SECTORS
MOST_BEND = 0.6  # rad between the nose and the arc that the car is on
FRONT_CONE = math.radians(40)
BESIDE_AHEAD, BESIDE_BEHIND = 3.0, 6.0  # m from bumper to bumper
BESIDE_REACH = 9.0  # m between centers
SIDE_ROOM = 0.9  # m between flanks
NARROWEST_VIEW = 0.2  # share of the room on a side that a car there can leave
NARROWING_RATE = 3.0  # of that share, each second
SIDEWAYS = 1e-9  # the sine of a ray's angle, from which it counts as to one side

EDGE_ROOM, EDGE_ZONE = 0.8, 1.0  # m from the edge at which it gives no more room, and less
EDGE_FORESIGHT = 1.2  # s
STANDOFF, HEADWAY = 2.0, 0.25  # m and s
OBSTACLE_STANDOFF = 7.0  # m from a car that has stopped, to leave room to steer round it
NEW_CAR = 2.5  # m: a jump in the distance ahead that no one car could make
PASS_ROOM, PASS_TIME = 25.0, 4.0  # m, and s of the other car's travel, of open road to pass in
PASS_REACH, PASS_REACH_TIME = 16.0, 2.5  # m and s within which a car ahead is still being passed


class Scan(NamedTuple):
    """Meters to other cars; `SENSOR_RANGE` where there is none."""

    left: float  # from flank to flank, less some room
    right: float
    in_the_way: float  # from center to center
    its_side: float  # how far that one is to the left
    in_front: float


@kernel
def scan(proximity: Floats, curvature: float, length: float, width: float) -> Scan:
    left = right = in_the_way = in_front = SENSOR_RANGE
    its_side = 0.0
    for sector in range(SECTORS):
        distance = proximity[sector]
        if distance >= SENSOR_RANGE:
            continue
        # Bearings are taken from the arc that the car is on, not from its nose.
        bearing = (sector + 0.5) * SECTOR - math.pi
        bearing -= clamp(curvature * distance / 2, MOST_BEND) * math.copysign(1, math.cos(bearing))
        along, across = distance * math.cos(bearing), distance * math.sin(bearing)
        if abs(bearing) < FRONT_CONE:
            in_front = min(in_front, distance)
        doubt = distance * SECTOR / 2
        if along > length / 2 and abs(across) - doubt < width and distance < in_the_way:
            in_the_way, its_side = distance, across
        is_level = -length - BESIDE_BEHIND < along < length + BESIDE_AHEAD
        if is_level and width / 2 < across < BESIDE_REACH:
            left = min(left, across - width - SIDE_ROOM)
        elif is_level and width / 2 < -across < BESIDE_REACH:
            right = min(right, -across - width - SIDE_ROOM)
    return Scan(left, right, in_the_way, its_side, in_front)


class Awareness(Record):
    """A car alongside is a wall that cuts the rays short. A car ahead sets the pace."""

    tactic: int
    leftmost: int  # with the next, among the rays
    rightmost: int
    left_share: float  # with the next, of each side's room that other cars leave
    right_share: float
    left_room: float  # with the next, as the last step found it
    right_room: float
    ahead: float  # m to the car in the way
    their_speed: float
    passing_side: int


def prepare(own: Awareness, ray_angles: Sequence[float]) -> None:
    own.leftmost, own.rightmost = int(np.sin(ray_angles).argmax()), int(np.sin(ray_angles).argmin())
    own.left_share = own.right_share = 1.0
    own.ahead, own.their_speed = SENSOR_RANGE, FLAT_OUT


@kernel
def is_hemmed_in(own: Awareness) -> bool:
    return min(own.left_share, own.right_share) < 1


@kernel
def narrow(view: Readings, own: Awareness, fan: Points, narrowed: Floats) -> None:
    """The road that the other cars leave."""
    for ray in range(len(fan)):
        side = fan[ray].imag
        share = own.left_share if side > SIDEWAYS else own.right_share if side < -SIDEWAYS else 1.0
        narrowed[ray] = share * view.rays[ray]


@kernel
def look(view: Readings, own: Awareness, fan: Points) -> float:
    """Find the other cars, and return the most speed that runs into none."""
    curvature = view.yaw_rate / max(view.speed, CREEP)
    cars = scan(view.proximity, curvature, view.car.length, view.car.width)
    limit = _follow(view, own, cars.in_the_way)
    left_room, right_room = view.rays[own.leftmost], view.rays[own.rightmost]
    if cars.in_front > PASS_REACH + PASS_REACH_TIME * view.speed:
        own.passing_side = 0
    elif limit < view.speed + 1 and _may_start_pass(view, own, len(fan)):
        own.passing_side = 1 if left_room - right_room > 2 * cars.its_side else -1
    _share_the_road(own, cars, left_room, right_room)
    if own.passing_side and cars.in_the_way > view.car.length + STANDOFF / 2:
        return max(limit, CREEP)
    return limit


@kernel
def _share_the_road(own: Awareness, cars: Scan, left_room: float, right_room: float) -> None:
    left = min(1.0, cars.left / max(left_room, SIDE_ROOM))
    right = min(1.0, cars.right / max(right_room, SIDE_ROOM))
    own.tactic = GIVING_ROOM if min(left, right) < 1 else PASSING if own.passing_side else RACING
    if own.tactic == PASSING:
        left, right = (1.0, 0.0) if own.passing_side > 0 else (0.0, 1.0)
    own.left_share = _ease(own.left_share, max(left, _edge_near(right_room, own.right_room)))
    own.right_share = _ease(own.right_share, max(right, _edge_near(left_room, own.left_room)))
    own.left_room, own.right_room = left_room, right_room


@kernel
def _may_start_pass(view: Readings, own: Awareness, rays: int) -> bool:
    is_open = own.their_speed < CREEP
    for ray in range(rays):
        is_open |= view.rays[ray] > PASS_ROOM + PASS_TIME * own.their_speed
    return view.time > HOLD_GRID_LANE and not own.passing_side and is_open


@kernel
def _follow(view: Readings, own: Awareness, ahead: float) -> float:
    gained, own.ahead = own.ahead - ahead, ahead
    if ahead == SENSOR_RANGE or abs(gained) > NEW_CAR:
        own.their_speed = view.speed
        return FLAT_OUT
    own.their_speed = max(0.0, view.speed - gained / STEP)
    standoff = STANDOFF + HEADWAY * view.speed if own.their_speed > CREEP else OBSTACLE_STANDOFF
    return speed_behind(view.car, ahead, own.their_speed, standoff)


@kernel
def _edge_near(room: float, room_before: float) -> float:
    """From 0 to 1, as the car has ever less road left to move over on."""
    soon = room + EDGE_FORESIGHT * min(0.0, room - room_before) / STEP
    return between(1 - (soon - EDGE_ROOM) / EDGE_ZONE, 0.0, 1.0)


@kernel
def _ease(share: float, wanted: float) -> float:
    most = NARROWING_RATE * STEP
    return between(max(wanted, NARROWEST_VIEW), share - most, share + most)

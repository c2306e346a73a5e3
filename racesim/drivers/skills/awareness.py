"""Racing among other cars without a map, on nothing but the proximity sectors."""

import math
from typing import NamedTuple

import numpy as np

from racesim.drivers.skills.pace import FLAT_OUT
from racesim.drivers.skills.traffic import CREEP, HOLD_GRID_LANE, speed_behind
from racesim.race.view import View
from racesim.sim.compiled import kernel
from racesim.sim.maths import clamp
from racesim.sim.sensors import SECTORS, SENSOR_RANGE
from racesim.sim.state import STEP, Records
from racesim.track.geometry import Floats

SECTOR = math.tau / SECTORS
MOST_BEND = 0.6  # rad between the nose and the arc that the car is on
FRONT_CONE = math.radians(40)
BESIDE_AHEAD, BESIDE_BEHIND = 3.0, 6.0  # m from bumper to bumper
BESIDE_REACH = 9.0  # m between centers
SIDE_ROOM = 0.9  # m between flanks
NARROWEST_VIEW = 0.2  # share of the room on a side that a car there can leave
NARROWING_RATE = 3.0  # of that share, each second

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
def scan(proximity: Records, curvature: float, length: float, width: float) -> Scan:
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


class Awareness:
    """A car alongside is a wall that cuts the rays short. A car ahead sets the pace."""

    def __init__(self, fan: Records) -> None:
        self.reason = ""
        self._on_left, self._on_right = fan.imag > 1e-9, fan.imag < -1e-9
        self._leftmost, self._rightmost = int(fan.imag.argmax()), int(fan.imag.argmin())
        self._left_share = self._right_share = 1.0
        self._ahead, self._their_speed = SENSOR_RANGE, FLAT_OUT
        self._passing_side = 0
        self._rooms = 0.0, 0.0

    @property
    def is_hemmed_in(self) -> bool:
        return min(self._left_share, self._right_share) < 1

    def narrowed(self, rays: Floats) -> Floats:
        """The road that the other cars leave."""
        right_share = np.where(self._on_right, self._right_share, 1.0)
        return rays * np.where(self._on_left, self._left_share, right_share)

    def look(self, view: View, rays: Floats) -> float:
        """Find the other cars, and return the most speed that runs into none."""
        curvature = view.yaw_rate / max(view.speed, CREEP)
        cars = scan(view.proximity, curvature, view.car.length, view.car.width)
        limit = self._follow(view, cars.in_the_way)
        left_room, right_room = rays.item(self._leftmost), rays.item(self._rightmost)
        if cars.in_front > PASS_REACH + PASS_REACH_TIME * view.speed:
            self._passing_side = 0
        elif limit < view.speed + 1 and self._may_start_pass(view, rays):
            self._passing_side = 1 if left_room - right_room > 2 * cars.its_side else -1

        left = min(1.0, cars.left / max(left_room, SIDE_ROOM))
        right = min(1.0, cars.right / max(right_room, SIDE_ROOM))
        self.reason = "giving room" if min(left, right) < 1 else ""
        if self._passing_side and not self.reason:
            left, right = (1.0, 0.0) if self._passing_side > 0 else (0.0, 1.0)
            self.reason = "passing"
        if self._passing_side and cars.in_the_way > view.car.length + STANDOFF / 2:
            limit = max(limit, CREEP)
        (left_before, right_before), self._rooms = self._rooms, (left_room, right_room)
        self._left_share = _ease(self._left_share, max(left, _edge_near(right_room, right_before)))
        self._right_share = _ease(self._right_share, max(right, _edge_near(left_room, left_before)))
        return limit

    def _may_start_pass(self, view: View, rays: Floats) -> bool:
        is_parked = self._their_speed < CREEP
        is_open = is_parked or rays.max() > PASS_ROOM + PASS_TIME * self._their_speed
        return view.time > HOLD_GRID_LANE and not self._passing_side and is_open

    def _follow(self, view: View, ahead: float) -> float:
        gained, self._ahead = self._ahead - ahead, ahead
        if ahead == SENSOR_RANGE or abs(gained) > NEW_CAR:
            self._their_speed = view.speed
            return FLAT_OUT
        self._their_speed = theirs = max(0.0, view.speed - gained / STEP)
        standoff = STANDOFF + HEADWAY * view.speed if theirs > CREEP else OBSTACLE_STANDOFF
        return speed_behind(view.car, ahead, theirs, standoff)


def _edge_near(room: float, room_before: float) -> float:
    """From 0 to 1, as the car has ever less road left to move over on."""
    soon = room + EDGE_FORESIGHT * min(0.0, room - room_before) / STEP
    return max(0.0, min(1.0, 1 - (soon - EDGE_ROOM) / EDGE_ZONE))


def _ease(share: float, wanted: float) -> float:
    most = NARROWING_RATE * STEP
    return max(share - most, min(share + most, max(wanted, NARROWEST_VIEW)))

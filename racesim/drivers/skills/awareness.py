"""Racing among other cars without a map, on nothing but the proximity sectors."""

import math

import numpy as np

from racesim.drivers.skills.pace import FLAT_OUT
from racesim.drivers.skills.traffic import CREEP, OBSTACLE_STANDOFF
from racesim.race.view import View
from racesim.sim.sensors import SECTORS, SENSOR_RANGE
from racesim.sim.state import GRAVITY, STEP, Records
from racesim.track.geometry import Floats

SECTOR = math.tau / SECTORS
BEARINGS = [(sector + 0.5) * SECTOR - math.pi for sector in range(SECTORS)]
BESIDE_AHEAD, BESIDE_BEHIND = 5.0, 6.0  # m from bumper to bumper
BESIDE_REACH = 9.0  # m between centers
SIDE_ROOM = 0.9  # m between flanks
NARROWEST_VIEW = 0.2  # share of the room on a side that a car there can leave
NARROWING_RATE = 3.0  # of that share, each second
PASS_TIME = 2.2  # s before catching a car
PASS_MEMORY = 1.0  # s
PASS_CLOSING = 4.0  # m/s; with no map, only a much slower car is worth passing
BRAKING = 0.5  # share of the grip
HEADWAY = 0.25  # s
SIGHT_TIME = 2.5  # s of travel ahead that it watches
NEW_CAR = 2.5  # m: a jump in the distance ahead that no one car could make


class Awareness:
    """A car alongside is a wall, so the rays on that side are cut short. One ahead sets the pace."""

    def __init__(self, fan: Records) -> None:
        self.reason = ""
        self._on_left, self._on_right = fan.imag > 1e-9, fan.imag < -1e-9
        self._leftmost, self._rightmost = int(fan.imag.argmax()), int(fan.imag.argmin())
        self._left_share = self._right_share = 1.0
        self._ahead, self._closing = SENSOR_RANGE, 0.0
        self._passing_side, self._passing_until = 0, 0.0

    def adapt(self, view: View, rays: Floats) -> float:
        """Shorten `rays` where cars are, and return the most speed that runs into no one."""
        left_wall, right_wall, ahead, bearing = self._scan(view)
        left_room, right_room = rays.item(self._leftmost), rays.item(self._rightmost)
        limit = self._follow(view, ahead)
        self._plan_pass(view, ahead, left_room - right_room - 2 * ahead * math.sin(bearing))

        left = min(1.0, left_wall / max(left_room, 0.1))
        right = min(1.0, right_wall / max(right_room, 0.1))
        self.reason = "giving room" if min(left, right) < 1 else ""
        if view.time < self._passing_until and not self.reason:
            left, right = (1.0, 0.0) if self._passing_side > 0 else (0.0, 1.0)
            self.reason, limit = "passing", max(limit, CREEP * (ahead > view.car.length + 1))
        self._left_share = _ease(self._left_share, left)
        self._right_share = _ease(self._right_share, right)
        if self._left_share < 1:
            rays[self._on_left] *= self._left_share
        if self._right_share < 1:
            rays[self._on_right] *= self._right_share
        return limit

    def _scan(self, view: View) -> tuple[float, float, float, float]:
        """The room to cars on the left and right, and the distance and bearing of one in the way."""
        car, proximity = view.car, view.proximity
        left = right = ahead = SENSOR_RANGE
        ahead_bearing = 0.0
        sight = car.length + 3 * OBSTACLE_STANDOFF + SIGHT_TIME * abs(view.speed)
        curvature = view.yaw_rate / max(view.speed, CREEP)
        for sector in np.flatnonzero(proximity < min(sight, SENSOR_RANGE)).tolist():
            distance = proximity.item(sector)
            # Bearings are taken from the arc that the car is on, not from its nose.
            bend = max(-0.6, min(0.6, curvature * distance / 2))
            bearing = BEARINGS[sector] - (bend if abs(BEARINGS[sector]) < math.pi / 2 else -bend)
            along, across = distance * math.cos(bearing), distance * math.sin(bearing)
            doubt = distance * SECTOR / 2
            if along > car.length / 2 and abs(across) - doubt < car.width and distance < ahead:
                ahead, ahead_bearing = distance, bearing
            beside = -car.length - BESIDE_BEHIND < along < car.length + BESIDE_AHEAD
            if beside and car.width / 2 < abs(across) < BESIDE_REACH:
                wall = abs(across) - car.width - SIDE_ROOM
                left, right = (min(left, wall), right) if across > 0 else (left, min(right, wall))
        return left, right, ahead, ahead_bearing

    def _follow(self, view: View, ahead: float) -> float:
        change, self._ahead = self._ahead - ahead, ahead
        if ahead == SENSOR_RANGE:
            self._closing = 0.0
            return FLAT_OUT
        if abs(change) < NEW_CAR:
            self._closing = change / STEP
        theirs = max(0.0, view.speed - self._closing)
        room = (
            ahead
            - view.car.length
            - (2 + HEADWAY * view.speed if theirs > CREEP else OBSTACLE_STANDOFF)
        )
        return math.sqrt(max(0.0, theirs**2 + 2 * BRAKING * view.car.grip * GRAVITY * room))

    def _plan_pass(self, view: View, ahead: float, leftward_room: float) -> None:
        is_parked = ahead < view.car.length + 2 * OBSTACLE_STANDOFF and view.speed < CREEP
        is_slow = (
            self._closing > PASS_CLOSING and ahead - view.car.length < PASS_TIME * self._closing
        )
        if view.time > 0 and (is_parked or is_slow):
            if view.time > self._passing_until:
                self._passing_side = 1 if leftward_room > 0 else -1
            self._passing_until = view.time + PASS_MEMORY


def _ease(share: float, wanted: float) -> float:
    most = NARROWING_RATE * STEP
    return max(share - most, min(share + most, max(wanted, NARROWEST_VIEW)))

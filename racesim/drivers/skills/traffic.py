"""Racing among other cars, for drivers with a map: which lane to take, and when to hold back."""

import math
from collections.abc import Callable

from racesim.drivers.skills.lanes import LEFT_LANE, OWN, RIGHT_LANE
from racesim.drivers.skills.pace import FLAT_OUT
from racesim.race.view import Rival, View
from racesim.sim.car import Car
from racesim.sim.state import GRAVITY

HOLD_GRID_LANE = 2.5  # s after the start
BESIDE_ROOM = 2.5  # m from bumper to bumper within which two cars count as side by side
BESIDE_TIME = 0.7  # s: or if they will be that soon
DISTINCT_SIDE = 1.0  # m of offset from which a car is to one side, not in line
PASS_ROOM, PASS_TIME = 7.0, 1.6  # m and s before catching a car at which to pull out
PASS_CLOSING = 1.0  # m/s
QUICKER = 1.12  # times its speed that a driver must be able to go, for a pass to be worth it
LANE_MEMORY = 0.4  # s for which a choice of lane outlasts its reason
BLUE_FLAG_GAP = 35.0  # m behind at which a car on a later lap is let by
MERGE_ZONE = 90.0  # m before the pit exit in which a car in the lane is about to join

SIDE_ROOM = 0.55  # m between flanks that counts as clear
DRIFT_TIME = 0.5  # s for which a sideways drift is taken to go on
STANDOFF = 1.5  # m from bumper to bumper
OBSTACLE_STANDOFF = 4.5  # m from a car that has stopped, to leave room to steer round it
HEADWAY = 0.1  # s
FOLLOWING_BRAKES = 0.5  # share of the grip
NEAR = 22.0  # m along the lap; round a tight corner, the direct way is shorter than that
CREEP = 3.0  # m/s


def speed_behind(car: Car, gap: float, their_speed: float, standoff: float) -> float:
    """From this speed, gentle braking comes down to a rival's at the standoff behind it."""
    braking = FOLLOWING_BRAKES * car.grip * GRAVITY
    return math.sqrt(max(0.0, their_speed**2 + 2 * braking * (gap - car.length - standoff)))


class Traffic:
    def __init__(self, car: Car) -> None:
        self.reason = ""
        """Why the car is off its own line, if it is."""
        self.is_lapped = False
        self._car = car
        self._lane = OWN
        self._until = 0.0
        self._held_up = False

    def choose_lane(self, view: View, rivals: list[Rival], pace: float) -> int:
        """Room for a car alongside comes first, then a way past one ahead, then blue flags.

        `pace` is the speed that the driver would take here on a clear road.
        """
        urgency, lane, reason = math.inf, OWN, ""
        self.is_lapped = False
        for rival in rivals:
            wish = self._wish(view, rival, pace)
            if wish and wish[0] < urgency:
                urgency, lane, reason = wish
        if reason:
            self._lane, self._until, self.reason = lane, view.time + LANE_MEMORY, reason
        elif view.time > self._until:
            self._lane, self.reason = OWN, ""
        return self._lane

    def _wish(self, view: View, rival: Rival, pace: float) -> tuple[float, int, str] | None:
        """The lane that one rival calls for, after a distance that ranks such calls."""
        gap = rival.gap
        if rival.in_pit_lane:
            return self._wish_for_merge(view, rival)
        closing = view.speed - rival.speed * math.cos(rival.angle)
        between = abs(gap) - self._car.length
        side = view.offset - rival.offset
        own_side = LEFT_LANE if side > 0 else RIGHT_LANE
        approach = max(0.0, closing if gap > 0 else -closing)
        headway = HEADWAY * view.speed
        beside = BESIDE_ROOM + BESIDE_TIME * approach + (headway if gap < 0 else 0.0)
        if between < beside and abs(side) > DISTINCT_SIDE:
            return between, own_side, "giving room"
        in_reach = between < PASS_ROOM + 2 * headway + PASS_TIME * approach
        is_quicker = pace > QUICKER * rival.speed and (closing > PASS_CLOSING or self._held_up)
        if gap > 0 and in_reach and is_quicker:
            return BESIDE_ROOM + between, self._passing_side(rival), "passing"
        if -BLUE_FLAG_GAP < gap < 0 and rival.progress > view.progress:
            self.is_lapped = True
            return BLUE_FLAG_GAP + between, self._lane or own_side, "letting by"
        return None

    def _passing_side(self, rival: Rival) -> int:
        if self._lane != OWN and self._lane * rival.offset < DISTINCT_SIDE / 2:
            return self._lane
        return RIGHT_LANE if rival.offset > 0 else LEFT_LANE

    def _wish_for_merge(self, view: View, rival: Rival) -> tuple[float, int, str] | None:
        lane = view.track.pit_lane
        if lane and rival.gap > -self._car.length:
            to_exit = view.track.gap(view.distance + rival.gap, lane.exit)
            if 0 < to_exit < MERGE_ZONE:
                return BLUE_FLAG_GAP + rival.gap, -lane.sign, "giving room"
        return None

    def speed_limit(self, view: View, rivals: list[Rival], path: Callable[[float], float]) -> float:
        """The most speed that runs into no one. `path` gives the offset planned for a place."""
        limit = FLAT_OUT
        for rival in rivals:
            if rival.gap > 0:
                speed = self._following_speed(view, rival)
                if speed < min(limit, view.speed + CREEP):
                    limit = min(limit, self._limit_for(view, rival, path, speed))
        self._held_up = limit < view.speed + PASS_CLOSING
        return limit

    def _following_speed(self, view: View, rival: Rival) -> float:
        gap = rival.gap
        if gap < NEAR:
            gap = min(gap, math.hypot(rival.x - view.x, rival.y - view.y))
        theirs = max(0.0, rival.speed * math.cos(rival.angle))
        standoff = STANDOFF + HEADWAY * view.speed if theirs > CREEP else OBSTACLE_STANDOFF
        return speed_behind(self._car, gap, theirs, standoff)

    def _limit_for(
        self, view: View, rival: Rival, path: Callable[[float], float], following_speed: float
    ) -> float:
        car = self._car
        slant = math.sin(rival.angle)
        clear = car.width + SIDE_ROOM + abs(slant) * (car.length - car.width) / 2
        drifted = rival.offset - rival.speed * slant * DRIFT_TIME
        place = view.distance + rival.gap
        now, soon = path(place) - rival.offset, path(place + rival.speed * DRIFT_TIME) - drifted
        if min(abs(now), abs(soon)) < clear or now * soon < 0:
            return following_speed
        # The planned path is clear, but the car may not be on it in time.
        astray = view.offset - path(view.distance)
        if abs(now + astray) < clear or now * (now + astray) < 0:
            return (
                max(following_speed, CREEP)
                if rival.gap > car.length + STANDOFF
                else following_speed
            )
        return FLAT_OUT

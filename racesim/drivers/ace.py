"""The quickest built-in driver: the racing line, at the limit of the car."""

import math

from racesim.drivers.racer import Racer
from racesim.drivers.skills.lanes import OWN, Profile
from racesim.drivers.skills.pace import SPEED_RESPONSE, Daring, speed_limits
from racesim.drivers.skills.steering import course
from racesim.race.driver import Controls
from racesim.race.view import View

DARING = {"kinematic": Daring(0.985, 0.98), "dynamic": Daring(0.90, 0.80)}
BESIDE_DARING = {"kinematic": Daring(0.96, 0.95), "dynamic": Daring(0.87, 0.78)}
PREVIEW = {"kinematic": 0.02, "dynamic": 0.12}  # s that the car takes to answer the wheel
SETTLING = (4.0, 0.35)  # m, and s of travel, in which to return to the line
DAMPING = 1.8
STEEPEST_RETURN = 0.5  # rad to the line


class Ace(Racer):
    """Steers the line's own curvature, and corrects what is left of the error."""

    name = "ace"
    road_share = 1.0

    def plan(self, view: View) -> None:
        lines, car = self.lanes.lines, view.car
        darings = [DARING if line is lines[OWN] else BESIDE_DARING for line in lines]
        limits = [
            speed_limits(line.curvature, line.steps, car, daring[view.physics].less(self.margin))
            for line, daring in zip(lines, darings, strict=True)
        ]
        self.speeds = Profile(self.lanes, limits)
        self._curvature = Profile(self.lanes, [line.curvature for line in lines])
        self._slant = Profile(self.lanes, [line.slant for line in lines])
        self._preview = PREVIEW[view.physics]

    def race(self, view: View, limit: float) -> Controls:
        place, speed = view.distance, abs(view.speed)
        settling = SETTLING[0] + SETTLING[1] * speed
        astray = self.lanes.offsets.at(place) - view.offset
        return_angle = max(-STEEPEST_RETURN, min(STEEPEST_RETURN, astray / settling / DAMPING))
        misdirection = view.angle + self._slant.at(place) + return_angle - course(view)
        curvature = self._curvature.at(place + self._preview * speed)
        curvature += DAMPING * math.sin(misdirection) / settling
        allowed = self.speeds.at(place + SPEED_RESPONSE * speed)
        self.target = view.track.point_at(place + settling, self.lanes.offsets.at(place + settling))
        return self.control(view, curvature, min(limit, allowed))

"""What every driver with a map does: the shared skills, around a way of lapping that is its own."""

from abc import abstractmethod

import numpy as np

from racesim.drivers.skills.handling import split_pedal, steer_for
from racesim.drivers.skills.lanes import OWN, Lanes, Profile
from racesim.drivers.skills.pace import FLAT_OUT, Pedals
from racesim.drivers.skills.pitting import Phase, Pitting
from racesim.drivers.skills.recovery import ASKEW, Recovery
from racesim.drivers.skills.steering import pursue
from racesim.drivers.skills.traffic import HOLD_GRID_LANE, Traffic
from racesim.race.driver import Controls, Driver, PitService, Sketch
from racesim.race.view import View
from racesim.sim.state import STEP

GLANCE = 0.08  # s between looks at the other cars
PACE_AHEAD = 15.0  # m: about where the car that it follows is
OVERSPEED = 1.04  # times its line's speed, above which a car has no grip to change lanes
LAPPED_PACE = 0.93  # of its usual speed, while it lets a leader by
GRASS_PACE = 0.75  # of its usual speed, with all wheels on the grass
FAR_OFF = 4.0  # m beyond the border
PIT_LOOK_AHEAD = (2.5, 0.3)  # m, and s of travel
SKETCH_AHEAD = np.arange(0.0, 160.0, 3.0)  # m


class Racer(Driver):
    """Subclasses plan `speeds` for the three lines in `plan`, and drive them in `race`."""

    road_share: float
    """How much of the road's width its own line uses."""
    home_lane = OWN
    speeds: Profile

    def __init__(self, margin: float = 0.0) -> None:
        """`margin` is a share of the grip that it leaves unused, besides what it always does."""
        self.margin = margin

    @abstractmethod
    def plan(self, view: View) -> None:
        """Prepare for the race; `lanes` is ready."""

    @abstractmethod
    def race(self, view: View, limit: float) -> Controls:
        """Follow `lanes`, no faster than `limit`; and say so in `target` and `target_speed`."""

    def is_lost(self, view: View) -> bool:
        """Whether to leave the driving to the recovery skill."""
        if view.on_road or self._stop:
            return abs(view.angle) > ASKEW
        return abs(view.angle) > ASKEW or abs(view.offset) > view.width / 2 + FAR_OFF

    def new_race(self, view: View) -> None:
        self.dynamic = view.physics == "dynamic"
        self.lanes = Lanes(view.track, view.car, self.road_share)
        self.lanes.start_from(view)
        self.pedals = Pedals(view.car)
        self.target, self.target_speed, self.behavior = (view.x, view.y), 0.0, ""
        self._traffic = Traffic(view.car)
        self._next_glance, self._limit, self._reason = view.time, FLAT_OUT, ""
        self._recovery = Recovery()
        self._pitting: Pitting | None = None
        self._stop: Pitting | None = None  # the same, while a stop is under way
        if view.track.pit_lane and view.pit_box is not None:
            self._pitting = Pitting(view, view.track.pit_lane, view.pit_box, self.lanes)
        self.plan(view)

    def drive(self, view: View) -> Controls:
        if self._pitting:
            self._pitting.update(view)
            self._stop = None if self._pitting.phase is Phase.RACING else self._pitting
        pitting = self._stop
        waiting = pitting is not None and self.target_speed < 1
        if controls := self._recovery.controls(view, self.is_lost(view), waiting):
            self.lanes.start_from(view)
            self.behavior = "recovering"
            return controls

        if view.time >= self._next_glance:
            self._glance(view, pitting)
        self.behavior = self._reason
        if pitting is None:
            return self.race(view, self._limit)
        limit = min(self._limit, pitting.speed_limit(view, view.rivals))
        if pitting.is_on_path:
            return self._follow_pit_path(view, limit, pitting.phase is Phase.INBOUND)
        return self.race(view, limit)

    def pit_command(self, view: View) -> PitService:
        return self._pitting.service(view) if self._pitting else PitService()

    def sketch(self, view: View) -> Sketch:
        places = view.distance + SKETCH_AHEAD
        line = [view.track.point_at(place, self._path_offset(place)) for place in places]
        return Sketch(self.behavior or "racing", self.target_speed, [self.target], [line])

    def aim(self, view: View, ahead: float) -> float:
        """Set the target this far ahead on the car's path, and return the curve that gets there."""
        place = view.distance + ahead
        self.target = view.track.point_at(place, self._path_offset(place))
        return pursue(view, self.target)

    def control(self, view: View, curvature: float, speed: float) -> Controls:
        """Drive a curve at a speed, with every aid."""
        self.target_speed = speed
        pedal = self.pedals.pedal(view, speed, curvature)
        throttle, brake = split_pedal(view, view.car, pedal, self.dynamic)
        return Controls(steer_for(view, view.car, curvature, self.dynamic), throttle, brake)

    def _glance(self, view: View, pitting: Pitting | None) -> None:
        """Look at the other cars, ease toward the lane that they call for, and limit the speed."""
        self._next_glance = view.time + GLANCE - STEP / 2
        rivals = view.rivals
        pace = self.speeds.at(view.distance)
        lane = self._traffic.choose_lane(view, rivals, self.speeds.at(view.distance + PACE_AHEAD))
        lane, self._reason = lane or self.home_lane, self._traffic.reason
        if pitting and (pitting.is_on_path or self._reason != "giving room"):
            lane, self._reason = pitting.lane.sign, pitting.phase.value
        wants_change = lane != self.lanes.lane and view.time > HOLD_GRID_LANE
        if wants_change and view.speed < OVERSPEED * pace:
            self.lanes.move_toward(view, lane, GLANCE)
        following = self._traffic.speed_limit(view, rivals, self._path_offset)
        self._limit = min(following, self._caution(view))

    def _path_offset(self, distance: float) -> float:
        return self._stop.offset_at(distance) if self._stop else self.lanes.offsets.at(distance)

    def _caution(self, view: View) -> float:
        if view.wheels_off == 4:
            return GRASS_PACE * self.speeds.at(view.distance)
        if self._traffic.is_lapped:
            return LAPPED_PACE * self.speeds.at(view.distance)
        return FLAT_OUT

    def _follow_pit_path(self, view: View, limit: float, wants_service: bool) -> Controls:
        curvature = self.aim(view, PIT_LOOK_AHEAD[0] + PIT_LOOK_AHEAD[1] * abs(view.speed))
        controls = self.control(view, curvature, min(limit, self.speeds.at(view.distance)))
        controls.pit = wants_service
        return controls

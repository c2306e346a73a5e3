"""The ARS driver's judgment from moment to moment."""

import math
from dataclasses import dataclass

from racesim.drivers.ars.braking import Braking
from racesim.drivers.racer import Racer
from racesim.drivers.skills.handling import (
    ROLLING,
    grip_limit,
    rear_slide,
    split_pedal,
    within_front_grip,
)
from racesim.drivers.skills.pace import FLAT_OUT
from racesim.drivers.skills.steering import course
from racesim.race.driver import Controls
from racesim.race.view import View
from racesim.sim.state import STEP

CONFIDENCE = {"kinematic": 0.86, "dynamic": 0.82}  # share of the grip
LOOK_AHEAD = (4.0, 0.25)  # m, and s of travel
ANTICIPATION = 0.15  # s
THROTTLE_GAIN, BRAKE_GAIN = 0.6, 0.4  # pedal for each m/s under and over the target

CORNER = 1 / 400  # 1/m
WIDE = 0.6  # m outside its line
OUTWARD_DRIFT = 1.2  # m/s
LIFT = 0.5  # m/s off the target for each m/s of that drift
YAW_SLACK = 0.05  # rad/s
COUNTERSTEER = 3.0  # rad of steering for each rad/s of excess, times m/s² of grip
STEER_FIRMING = 2.2  # the same, for each rad/s too little
UNDERSTEER_SHORTFALL = 0.68  # of the wanted yaw rate
UNDERSTEER_PATIENCE, UNDERSTEER_CUT = 0.25, 0.6  # s: until it eases off, and until it is off
ALLOWED_SLIDE, WORST_SLIDE = 0.07, 0.16  # rad at the rear axle
SLIDE_STEER = 1.2  # rad of steering for each rad beyond the allowed
TURNED_ROUND, TURNED_BACK = math.radians(90), math.radians(40)
TURNING_THROTTLE, TURNING_SPEED = 0.25, 4.0  # and m/s


@dataclass(frozen=True)
class Behaviors:
    """Each can be switched off, to see what it is worth."""

    corner_speeds: bool = True
    learning: bool = True
    lifting: bool = True
    countersteer: bool = True
    understeer_relief: bool = True
    slide_control: bool = True
    turning_round: bool = True


class Ars(Racer):
    """Aims for unlimited speed, and lets each of its worries lower that."""

    name = "ars"
    road_share = 0.7

    def __init__(self, margin: float = 0.0, behaviors: Behaviors | None = None) -> None:
        super().__init__(margin)
        self.behaviors = behaviors or Behaviors()

    def plan(self, view: View) -> None:
        confidence = (1 - self.margin) * CONFIDENCE[view.physics]
        self.braking = Braking(view, self.lanes, confidence, self.behaviors.learning)
        self.speeds = self.braking.speeds
        self._understeer_time = 0.0
        self._turning_round = False

    def is_lost(self, view: View) -> bool:
        """Facing the wrong way is a thing that it deals with itself."""
        if abs(view.angle) > TURNED_ROUND:
            self._turning_round = True
        elif abs(view.angle) < TURNED_BACK:
            self._turning_round = False
        return not self._turning_round and super().is_lost(view)

    def race(self, view: View, limit: float) -> Controls:
        if self._turning_round and self.behaviors.turning_round:
            return self._turn_round(view)
        curvature = self.aim(view, LOOK_AHEAD[0] + LOOK_AHEAD[1] * abs(view.speed))
        planned = self._corner_limit(view)
        self.target_speed = min(FLAT_OUT, planned, self._lifting_limit(view, curvature), limit)
        self.braking.observe(view, self.speeds.at(view.distance), planned <= self.target_speed)
        self.speeds = self.braking.speeds

        error = self.target_speed - view.speed
        pedal = error * (THROTTLE_GAIN if error > 0 else BRAKE_GAIN)
        most_yaw = grip_limit(view, view.car) / max(view.speed, ROLLING)
        wanted_yaw = curvature * view.speed
        pedal = min(pedal, self._understeer_cap(view, wanted_yaw), self._slide_cap(view))
        throttle, brake = split_pedal(view, view.car, pedal, self.dynamic)
        steer = self._steer(view, curvature, max(-most_yaw, min(most_yaw, wanted_yaw)))
        return Controls(steer, throttle, brake)

    def _corner_limit(self, view: View) -> float:
        if not self.behaviors.corner_speeds:
            return FLAT_OUT
        soon = view.distance + ANTICIPATION * view.speed
        return min(self.speeds.at(view.distance), self.speeds.at(soon))

    def _lifting_limit(self, view: View, curvature: float) -> float:
        """Being wide is no reason to slow. Sliding on toward the outside is."""
        if not self.behaviors.lifting or abs(curvature) < CORNER:
            return FLAT_OUT
        outside = -math.copysign(1.0, curvature)
        line, line_soon = (self.lanes.offsets.at(view.distance + ahead) for ahead in (0.0, 1.0))
        drift = outside * view.speed * (math.sin(course(view) - view.angle) - (line_soon - line))
        if outside * (view.offset - line) < WIDE or drift < OUTWARD_DRIFT:
            return FLAT_OUT
        self.behavior = "lifting"
        return view.speed - LIFT * drift

    def _understeer_cap(self, view: View, wanted_yaw: float) -> float:
        falls_short = view.yaw_rate * wanted_yaw < UNDERSTEER_SHORTFALL * wanted_yaw**2
        if falls_short and abs(wanted_yaw - view.yaw_rate) > YAW_SLACK and view.speed > ROLLING:
            self._understeer_time += STEP
        else:
            self._understeer_time = 0.0
        if not self.behaviors.understeer_relief or self._understeer_time < UNDERSTEER_PATIENCE:
            return 1.0
        self.behavior = "understeer"
        return max(0.0, 1 - self._understeer_time / UNDERSTEER_CUT)

    def _slide_cap(self, view: View) -> float:
        if not (excess := abs(self._excess_slide(view))):
            return 1.0
        self.behavior = "sliding"
        return max(0.0, 1 - excess / (WORST_SLIDE - ALLOWED_SLIDE))

    def _excess_slide(self, view: View) -> float:
        slide = rear_slide(view, view.car) if self.behaviors.slide_control else 0.0
        return slide - max(-ALLOWED_SLIDE, min(ALLOWED_SLIDE, slide))

    def _steer(self, view: View, curvature: float, wanted_yaw: float) -> float:
        car = view.car
        if not self.dynamic or view.speed < ROLLING:
            return math.atan(car.wheelbase * curvature) / car.steer_lock
        angle = math.atan(car.wheelbase * wanted_yaw / view.speed)
        excess = view.yaw_rate - wanted_yaw
        if excess * view.yaw_rate <= 0:
            angle -= STEER_FIRMING * excess / grip_limit(view, car)
        elif self.behaviors.countersteer:
            angle -= COUNTERSTEER * excess / grip_limit(view, car)
            self.behavior = "countersteer" if abs(excess) > 4 * YAW_SLACK else self.behavior
        return within_front_grip(view, car, angle + SLIDE_STEER * self._excess_slide(view))

    def _turn_round(self, view: View) -> Controls:
        """In reverse, with the steering inverted, the nose swings back to the track's direction."""
        self.behavior = "turning round"
        if view.speed > 1 or view.speed < -TURNING_SPEED:
            return Controls(-math.copysign(1.0, view.angle), brake=1.0, gear=-1)
        return Controls(-math.copysign(1.0, view.angle), TURNING_THROTTLE, gear=-1)

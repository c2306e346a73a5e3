"""A person at the keyboard or a gamepad: their wishes made into controls that can hold a line."""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

from racesim.drivers.aids import AID_GRIP_USE, SAFE_ROAD_SHARE, Aids, Guide, Unwedger, forgiven
from racesim.drivers.built_in.skills.handling import grip_limit, split_pedal, steer_for
from racesim.drivers.controls import Controls
from racesim.drivers.interface import Driver, PitService
from racesim.drivers.view import View, at_full_size
from racesim.sim.state import STEP

STEER_IN, STEER_OUT = 0.35, 0.15  # s from straight to full steering, and back
FULL_STEERING = 1.05  # times the curve that the tires can hold at this speed
SLIP_STEERING = 1.3  # times more, for tires that need to slip and have no aid to do that for them
STOPPED = 0.5  # m/s
REVERSE_DELAY = 0.25  # s on the brake at rest before it becomes reverse
REVERSE_THROTTLE, REVERSE_SPEED = 0.35, 9.0  # and m/s
LIMITER_MARGIN = 0.6  # m/s under the pit lane's limit
AID_GAIN = 0.5  # pedal for each m/s from the braking aid's speed

TireChoice = Literal["auto", "slick", "wet", "keep"]


class Keys(NamedTuple):
    """How far each is pressed, from 0 to 1."""

    up: float = 0.0
    down: float = 0.0
    left: float = 0.0
    right: float = 0.0
    handbrake: float = 0.0


class Person(Driver):
    """Whoever reads the keyboard sets `keys`. Stopping in the car's pit box calls the crew."""

    name = "you"
    is_person = True

    def __init__(self, aids: Aids = Aids()) -> None:
        self.keys, self.aids = Keys(), aids
        self.tires: TireChoice = "auto"
        """For the next stop."""
        self.last_service: PitService | None = None
        """What the crew was told at the latest stop."""
        self.autopilot: Callable[[View], Controls | None] | None = None
        """It drives in the person's place whenever it gives any controls."""
        self._wheel = 0.0
        self._stopped_for = 0.0
        self._unwedger = Unwedger()

    def new_race(self, view: View) -> None:
        self._guide = Guide(at_full_size(view), SAFE_ROAD_SHARE, AID_GRIP_USE)

    def drive(self, view: View) -> Controls:
        if self.autopilot and (controls := self.autopilot(view)):
            self._turn_wheel(self.keys)  # so that a key that is held acts at once afterward
            return controls
        keys, view = self.keys, at_full_size(view)
        car = view.car
        # Whoever pulls the handbrake means to slide.
        stabilized = view.physics == "dynamic" and self.aids.stability and not keys.handbrake
        curvature = self._turn_wheel(keys) * _tightest_curve(view)
        if self.aids.steering and view.speed > STOPPED:
            curvature = forgiven(view, curvature)
        if view.physics == "dynamic" and not stabilized:
            curvature *= SLIP_STEERING
        steer = steer_for(view, car, curvature, stabilized)

        resting = keys.down and view.speed < STOPPED and view.time >= 0
        in_service = view.service_time_left > 0
        self._stopped_for = self._stopped_for + STEP if resting and not in_service else 0.0
        if self._stopped_for > REVERSE_DELAY or (resting and view.speed < -STOPPED):
            throttle = REVERSE_THROTTLE if view.speed > -REVERSE_SPEED else 0.0
            return Controls(steer, throttle, gear=-1)
        if self.aids.steering and self._unwedger.backs_off(view, bool(keys.up)):
            throttle = REVERSE_THROTTLE if view.speed > -REVERSE_SPEED else 0.0
            return Controls(-math.copysign(1.0, view.angle), throttle, gear=-1)
        throttle, brake = split_pedal(view, car, self._pedal(view), stabilized)
        return Controls(steer, throttle, brake, pit=True, handbrake=keys.handbrake)

    def pit_command(self, view: View) -> PitService:
        usual, choice, self.tires = super().pit_command(view), self.tires, "auto"
        tires = usual.tires if choice == "auto" else None if choice == "keep" else choice
        self.last_service = PitService(usual.fuel, usual.repair, tires)
        return self.last_service

    def _pedal(self, view: View) -> float:
        keys = self.keys
        if keys.up and view.speed < -STOPPED:
            return -1.0
        pedal = -keys.down if keys.down else keys.up
        limit = _pit_limit(view)
        if self.aids.braking:
            return min(pedal, AID_GAIN * (min(limit, self._guide.safe_speed(view)) - view.speed))
        return min(pedal, 0.0) if view.speed > limit else pedal

    def _turn_wheel(self, keys: Keys) -> float:
        wanted = keys.left - keys.right
        most = STEP / (STEER_IN if wanted * self._wheel >= 0 and wanted else STEER_OUT)
        self._wheel = max(self._wheel - most, min(self._wheel + most, wanted))
        return self._wheel


def _tightest_curve(view: View) -> float:
    """Full lock at a crawl; at speed, only as much as the tires can use."""
    by_lock = math.tan(view.car.steer_lock) / view.car.wheelbase
    return min(by_lock, FULL_STEERING * grip_limit(view, view.car) / max(view.speed**2, 1.0))


def _pit_limit(view: View) -> float:
    lane = view.track.pit_lane
    return lane.speed_limit - LIMITER_MARGIN if lane and view.in_pit_lane else math.inf

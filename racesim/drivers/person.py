"""A person at the keyboard: on-off keys made into controls that can hold a line."""

import math
from typing import NamedTuple

from racesim.drivers.skills.handling import grip_limit, split_pedal, steer_for
from racesim.race.driver import Controls, Driver
from racesim.race.view import View
from racesim.sim.state import STEP

STEER_IN, STEER_OUT = 0.35, 0.15  # s from straight to full steering, and back
FULL_STEERING = 1.05  # times the curve that the tires can hold at this speed
STOPPED = 0.5  # m/s
REVERSE_DELAY = 0.25  # s on the brake at rest before it becomes reverse
REVERSE_THROTTLE, REVERSE_SPEED = 0.35, 9.0  # and m/s
LIMITER_MARGIN = 0.6  # m/s under the pit lane's limit


class Keys(NamedTuple):
    up: bool = False
    down: bool = False
    left: bool = False
    right: bool = False


class Person(Driver):
    """Whoever reads the keyboard sets `keys`. Stopping in the car's pit box calls the crew."""

    name = "you"
    is_person = True

    def __init__(self) -> None:
        self.keys = Keys()
        self._wheel = 0.0
        self._stopped_for = 0.0

    def drive(self, view: View) -> Controls:
        keys, car, dynamic = self.keys, view.car, view.physics == "dynamic"
        steer = steer_for(view, car, self._turn_wheel(keys) * _tightest_curve(view), dynamic)

        resting = keys.down and view.speed < STOPPED and view.time > 0
        in_service = view.service_time_left > 0
        self._stopped_for = self._stopped_for + STEP if resting and not in_service else 0.0
        if self._stopped_for > REVERSE_DELAY:
            throttle = REVERSE_THROTTLE if view.speed > -REVERSE_SPEED else 0.0
            return Controls(steer, throttle, gear=-1)

        brakes = keys.down or (keys.up and view.speed < -STOPPED)
        pedal = -1.0 if brakes else float(keys.up and not _is_limited(view))
        return Controls(steer, *split_pedal(view, car, pedal, dynamic), pit=True)

    def _turn_wheel(self, keys: Keys) -> float:
        wanted = keys.left - keys.right
        most = STEP / (STEER_IN if wanted * self._wheel >= 0 and wanted else STEER_OUT)
        self._wheel = max(self._wheel - most, min(self._wheel + most, wanted))
        return self._wheel


def _tightest_curve(view: View) -> float:
    """Full lock at a crawl; at speed, only as much as the tires can use."""
    by_lock = math.tan(view.car.steer_lock) / view.car.wheelbase
    return min(by_lock, FULL_STEERING * grip_limit(view, view.car) / max(view.speed**2, 1.0))


def _is_limited(view: View) -> bool:
    lane = view.track.pit_lane
    return bool(lane and view.in_pit_lane and view.speed > lane.speed_limit - LIMITER_MARGIN)

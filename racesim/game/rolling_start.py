"""The start of a time trial. The car drives itself up to the line, so all begin a lap alike."""

import math

import numpy as np

from racesim.drivers.aids import GUIDE_GRIP_USE
from racesim.drivers.built_in.skills.handling import split_pedal, steer_for
from racesim.drivers.built_in.skills.lanes import plan_lines
from racesim.drivers.built_in.skills.pace import lap_speeds
from racesim.drivers.built_in.skills.steering import pursue
from racesim.drivers.controls import Controls
from racesim.drivers.view import View, at_full_size
from racesim.game.venue import Venue
from racesim.race.best_lap import reachable_speeds
from racesim.sim.fit import race_size
from racesim.sim.tires import grip_share, wants_wet_tires

ROLLING_TIME = 1.7  # s, which leaves some of two seconds for setting the race up
PATIENCE = 2.3  # s after which the person drives, even if the car has not reached the line
ROAD_SHARE = 0.5  # of the road's width, in the middle, that the car keeps to
SIGHT, SIGHT_TIME = 2.5, 0.2  # m, and s of travel, to the point that it steers for
PEDAL_GAIN = 1.0  # pedal for each m/s from the planned speed


class RollingStart:
    """It is planned at full size, at the speeds that the arrows on the road advise."""

    def __init__(self, venue: Venue, wetness: float) -> None:
        self._size = size = race_size(venue.track, [venue.car])
        self._track, car = venue.track.enlarged(size), venue.car.enlarged(size)
        lines = plan_lines(self._track, car, ROAD_SHARE)
        grip = grip_share(wants_wet_tires(wetness), 0.0, wetness)
        limits = lap_speeds(lines, car, GUIDE_GRIP_USE[venue.physics].less(1 - grip))
        self._line, self._speeds = lines["own"], reachable_speeds(lines, car, limits)

    @property
    def start(self) -> dict[str, float]:
        """As `Race` takes it."""
        size, last_third = self._size, -np.arange(1, len(self._line) // 3)
        to_line = math.sqrt(size) * np.cumsum((self._line["step"] / self._speeds)[last_third])
        sample = last_third[np.argmin(abs(to_line - ROLLING_TIME))]
        return {
            "progress": size * self._track.spacing * float(sample),
            "offset": size * float(self._line["offset"][sample]),
            "angle": -float(self._line["slant"][sample]),
            "speed": math.sqrt(size) * float(self._speeds[sample]),
        }

    def drive(self, view: View) -> Controls | None:
        """`None` once it is the person's turn."""
        if not is_rolling(view):
            return None
        view, track = at_full_size(view), self._track
        ahead, slips = view.distance + SIGHT + SIGHT_TIME * view.speed, view.physics == "dynamic"
        target = track.point_at(ahead, self._line["offset"][track.sample_at(ahead)])
        steer = steer_for(view, view.car, pursue(view, complex(*target)), slips)
        speed = self._speeds.item(track.sample_at(view.distance + track.spacing))
        throttle, brake = split_pedal(view, view.car, PEDAL_GAIN * (speed - view.speed), slips)
        return Controls(steer, throttle, brake)


def is_rolling(view: View) -> bool:
    return view.progress < 0 and view.time < PATIENCE

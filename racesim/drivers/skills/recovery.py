"""Getting going again after a spin, a trip over the grass, or a stop against something."""

import math

from racesim.drivers.skills.handling import split_pedal
from racesim.race.driver import Controls
from racesim.race.view import View
from racesim.sim.sensors import SECTORS
from racesim.sim.state import STEP

ASKEW = math.radians(65)  # from the track's direction: too far to race on
ALIGNED = math.radians(25)
STALLED = 0.6  # m/s
PATIENCE, MANEUVER_PATIENCE = 2.5, 0.7  # s stalled before trying the other way
LEAST_REVERSE, LONGEST_REVERSE = 1.8, 3.0  # s
REJOIN_SPEED, TURNING_SPEED, REVERSE_SPEED = 12.0, 5.0, 4.0  # m/s
REJOIN_SLOPE, STEEPEST_REJOIN = 0.06, 0.45  # rad toward the middle for each m out, and at most
PEDAL_GAIN = 0.3  # for each m/s
BUMPER_ROOM = 1.2  # m
END_SECTORS = 3  # either side of straight ahead or behind


class Recovery:
    """Reads only the car's own motion, its proximity, and its angle and offset to the track."""

    def __init__(self) -> None:
        self.active = False
        self._stalled_for = 0.0
        self._reversing_for: float | None = None

    def controls(self, view: View, lost: bool, waiting: bool = False) -> Controls | None:
        """Controls while a recovery lasts. `lost` starts one; so does a stall, unless `waiting`."""
        is_stalled = abs(view.speed) < STALLED and view.time > 0 and not waiting
        self._stalled_for = self._stalled_for + STEP if is_stalled else 0.0
        if not (self.active or lost or self._stalled_for > PATIENCE):
            return None

        aim = max(-STEEPEST_REJOIN, min(STEEPEST_REJOIN, -REJOIN_SLOPE * view.offset))
        error = math.remainder(view.angle + aim, math.tau)
        self._choose_direction(error)
        reversing = self._reversing_for is not None
        self.active = reversing or lost or abs(error) > ALIGNED
        return self._maneuver(view, error, reversing) if self.active else None

    def _choose_direction(self, error: float) -> None:
        blocked = self._stalled_for > MANEUVER_PATIENCE
        if blocked:
            self._stalled_for = 0.0
        if self._reversing_for is None:
            self._reversing_for = 0.0 if blocked else None
            return
        self._reversing_for += STEP
        enough = LEAST_REVERSE if abs(error) < ALIGNED else LONGEST_REVERSE
        if blocked or self._reversing_for > enough:
            self._reversing_for = None

    def _maneuver(self, view: View, error: float, reversing: bool) -> Controls:
        way = -1 if reversing else 1
        speed = (
            REVERSE_SPEED if reversing else TURNING_SPEED if abs(error) > ASKEW else REJOIN_SPEED
        )
        if _is_blocked(view, reversing):
            speed = 0.0
        pedal = -1.0 if way * view.speed < -STALLED else PEDAL_GAIN * (speed - abs(view.speed))
        throttle, brake = split_pedal(view, view.car, pedal, view.physics == "dynamic")
        # Backward, the same lock swings the nose the other way.
        steer = way * error / view.car.steer_lock * min(1.0, TURNING_SPEED / max(1.0, view.speed))
        if reversing:
            return Controls(steer, min(throttle, PEDAL_GAIN), brake, gear=-1)
        return Controls(steer, throttle, brake)


def _is_blocked(view: View, behind: bool) -> bool:
    middle = 0 if behind else SECTORS // 2
    nearest = view.proximity.take(range(middle - END_SECTORS, middle + END_SECTORS)).min()
    return bool(nearest < view.car.length + BUMPER_ROOM)

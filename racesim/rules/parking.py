"""What becomes of a car once its race is over: as a ghost, it makes for the roadside and stops."""

import math

from racesim.rules.pits import STANDSTILL
from racesim.rules.records import FINISHED, Notes, Timing
from racesim.sim.body import total_mass
from racesim.sim.compiled import kernel
from racesim.sim.maths import between, clamp
from racesim.sim.progress import bend_at, safe_speed
from racesim.sim.records import Rows
from racesim.sim.road import TrackFacts
from racesim.sim.state import AUTOMATIC, GRAVITY, CarState, Sample, Spec
from racesim.sim.step import set_controls

LAST_PLACE, PLACE_SPACING = (
    260.0,
    11.0,
)  # m after the line for the last to finish, and for each more
GRIP_USE, BRAKING = (
    0.4,
    0.6,
)  # shares of the grip: that it plans on, and that it brakes with at most
CRUISING, PEDAL_GAIN, MOST_THROTTLE = 24.0, 0.3, 0.3  # m/s; pedal for each m/s short; pedal
PULL_OVER, VERGE = 50.0, 1.5  # m before its place at which it leaves the road, and m beyond it
SETTLING, SETTLING_TIME = 4.0, 0.5  # m, and s of travel, in which to reach its offset
STEEPEST = 0.25  # rad to the road


@kernel
def park(
    car: CarState, spec: Spec, timing: Timing, notes: Notes, road: Rows[Sample], track: TrackFacts
) -> None:
    """A finisher drives on to a place of its own. One that has retired stops when it can."""
    to_go = notes.parks_at - car.progress if timing.status == FINISHED and car.fuel > 0 else 0.0
    stoppable = math.sqrt(2 * GRIP_USE * car.grip * GRAVITY * max(0.0, to_go))
    pedal = PEDAL_GAIN * (
        min(CRUISING, stoppable, safe_speed(car, road, GRIP_USE)) - abs(car.speed)
    )
    most_brake = BRAKING * car.grip * GRAVITY * total_mass(car, spec) / spec.brake_force
    car.active = abs(car.speed) >= STANDSTILL or stoppable > CRUISING / 4

    here, side = road[car.cell], -track.pit_sign if track.pit_sign else -1
    border = here.left_width if side > 0 else here.right_width
    verge = min(border + VERGE, here.clearance - VERGE)
    offset = side * (verge if to_go < PULL_OVER and car.speed < CRUISING else border / 2)
    settling = SETTLING + SETTLING_TIME * abs(car.speed)
    error = car.angle + clamp((offset - car.offset) / settling / 2, STEEPEST)
    curvature = bend_at(road, car.cell, car.spacing) + 2 * error / settling
    steer = curvature * spec.wheelbase / spec.steer_lock
    throttle, brake = between(pedal, 0.0, MOST_THROTTLE * car.grip), min(-pedal, most_brake)
    set_controls(car, steer, throttle, brake, AUTOMATIC)

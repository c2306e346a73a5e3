"""What becomes of a car once its race is over: as a ghost, it makes for the roadside and stops."""

import math

from racesim.jit.compiled import part
from racesim.jit.records import Rows
from racesim.rules.pits import STANDSTILL
from racesim.rules.records import FINISHED, Notes, Timing
from racesim.sim.body import total_mass
from racesim.sim.engine import is_dry
from racesim.sim.maths import between, clamp
from racesim.sim.progress import bend_at, safe_speed
from racesim.sim.road import TrackFacts
from racesim.sim.state import AUTOMATIC, GRAVITY, CarState, Sample, Spec
from racesim.sim.step import set_controls

LAST_PLACE = 260.0  # m after the line at which the last car to finish parks
PLACE_SPACING = 11.0  # m farther on for each car that finishes before it
GRIP_USE = 0.4  # share of the grip that it plans on
BRAKING = 0.6  # share of the grip that it brakes with at most
CRUISING = 24.0  # m/s
PEDAL_GAIN = 0.3  # pedal for each m/s from the wanted speed
MOST_THROTTLE = 0.3  # times the tires' coefficient of friction
PULL_OVER, VERGE = 50.0, 1.5  # m before its place at which it leaves the road, and m beyond it
SETTLING, SETTLING_TIME = 4.0, 0.5  # m, and s of travel, in which to reach its offset
STEEPEST = 0.25  # rad to the road


@part
def park(
    car: CarState, spec: Spec, timing: Timing, notes: Notes, road: Rows[Sample], track: TrackFacts
) -> None:
    """A finisher drives on to a place of its own. One that has retired stops when it can."""
    drives_on = timing.status == FINISHED and not is_dry(car, spec)
    to_go = notes.parks_at - car.progress if drives_on else 0.0
    stoppable = math.sqrt(2 * GRIP_USE * car.grip * GRAVITY * max(0.0, to_go))
    wanted_speed = min(CRUISING, stoppable, safe_speed(car, road, GRIP_USE))
    pedal = PEDAL_GAIN * (wanted_speed - abs(car.speed))
    most_brake = BRAKING * car.grip * GRAVITY * total_mass(car, spec) / spec.brake_force
    car.active = abs(car.speed) >= STANDSTILL or stoppable > CRUISING / 4

    here = road[car.cell]
    side = -track.pit_sign if track.pit_sign else -1  # away from the pits
    border = here.left_width if side > 0 else here.right_width
    verge = min(border + VERGE, here.clearance - VERGE)
    offset = side * (verge if to_go < PULL_OVER and car.speed < CRUISING else border / 2)
    settling = SETTLING + SETTLING_TIME * abs(car.speed)
    error = car.angle + clamp((offset - car.offset) / settling / 2, STEEPEST)
    curvature = bend_at(road, car.cell, car.spacing) + 2 * error / settling
    steer = curvature * spec.wheelbase / spec.steer_lock
    throttle = between(pedal, 0.0, MOST_THROTTLE * car.grip)
    brake = min(-pedal, most_brake)
    set_controls(car, steer, throttle, brake, 0.0, AUTOMATIC)

"""How a car's race ends."""

import math

from racesim.jit.compiled import kernel
from racesim.jit.records import changed, make_record
from racesim.rules.events import FINISH, RETIREMENT
from racesim.rules.headway import is_too_slow
from racesim.rules.parking import LAST_PLACE, PLACE_SPACING
from racesim.rules.pits import STANDSTILL
from racesim.rules.records import (
    FINISHED,
    OUT_OF_FUEL,
    OUT_OF_TIME,
    RETIRED,
    RUNNING,
    TIMED_OUT,
    WRECKED_OUT,
    Clock,
    Limits,
    Notes,
    Timing,
)
from racesim.rules.reports import report
from racesim.sim.body import WRECKED
from racesim.sim.engine import is_dry
from racesim.sim.state import STEP, CarState, Spec

NEVER = 2**62  # steps

BOT_LIMITS = make_record(
    Limits,
    least_headway=50.0,
    headway_steps=round(60 / STEP),
    most_wheels_off=4,
    widest_angle=math.inf,
    retires_dry=True,
    coasts=True,
)
PERSON_LIMITS = changed(BOT_LIMITS, may_idle=True)


@kernel
def reason_to_retire(
    car: CarState, spec: Spec, timing: Timing, notes: Notes, limits: Limits, clock: Clock
) -> int:
    """A status: `RUNNING` if there is no reason."""
    if notes.gives_up:
        return RETIRED
    if car.damage >= WRECKED:
        return WRECKED_OUT
    # A dry car may still roll over the line or into its box.
    if limits.retires_dry and is_dry(car, spec) and abs(car.speed) < STANDSTILL:
        return RUNNING if timing.in_service else OUT_OF_FUEL
    has_strayed = car.wheels_off > limits.most_wheels_off or abs(car.angle) > limits.widest_angle
    has_strayed |= limits.keeps_to_road and not car.on_road
    has_strayed |= limits.avoids_contact and (car.scraped > 0 or notes.cones_hit > 0)
    if has_strayed or is_too_slow(car, notes, limits, clock):
        return TIMED_OUT
    return OUT_OF_TIME if clock.step >= clock.last_step else RUNNING


@kernel
def end_race(
    car: CarState, timing: Timing, notes: Notes, limits: Limits, clock: Clock, status: int
) -> None:
    if status == FINISHED:
        timing.end_time, timing.end_progress = timing.lap_start, timing.laps * car.lap_length
    else:
        timing.end_time, timing.end_progress = max(0.0, clock.step * STEP), car.progress
    timing.status, timing.in_service = status, False
    notes.end_step, notes.end_off_road_time = clock.step, car.off_road_time
    notes.end_damage, notes.end_fuel = car.damage, car.fuel
    car.solid, car.active = False, limits.coasts
    clock.running -= 1
    notes.parks_at = timing.end_progress + LAST_PLACE + PLACE_SPACING * clock.running
    report(notes, FINISH if status == FINISHED else RETIREMENT, 0.0)

"""Test laps: one car by itself, before a race."""

from functools import partial

import numpy as np

from racesim.drivers.field import AnyDriver
from racesim.race.advance import compiled_for
from racesim.race.model import build_model, driver_rng
from racesim.race.outside import OutsideDrivers
from racesim.race.setup import RaceSetup
from racesim.race.state import line_up, new_state, take_frame
from racesim.rules.records import FINISHED, Timing
from racesim.rules.retirement import NEVER

LEAST_FUEL = 60.0  # l at full size, so that a small tank does not end a test lap


def drive_alone(setup: RaceSetup, driver: AnyDriver) -> Timing | None:
    """`None` if it does not finish."""
    model, outside = build_model(setup), OutsideDrivers(setup, [driver])
    state, tank = new_state(model), setup.field[0].car.tank
    advance = compiled_for(model, state)
    line_up(model, state, 0, 0, np.zeros(1, np.int64), NEVER)
    state.cars["fuel"] = tank and max(tank, LEAST_FUEL * setup.size**3)
    info = outside.prepare(setup, partial(driver_rng, setup))
    outside.start(take_frame(info, state))
    while state.clocks[0].running:
        is_attended = outside.drive(take_frame(info, state), state.orders[0])
        advance(model, state, 1 if is_attended else NEVER)
    outside.close()
    timing = state.timings[0, 0]
    return timing if timing.status == FINISHED else None

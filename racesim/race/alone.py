"""Test laps: one car by itself, before a race."""

from collections.abc import Callable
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
from racesim.sim.maths import between

LEAST_FUEL = 60.0  # l, so that a small tank does not end a test lap
SLOPES = (0.2, 3.0)  # that are plausible for a miss against a slowing


def drive_alone(setup: RaceSetup, driver: AnyDriver) -> Timing | None:
    """`None` if it does not finish."""
    model, outside = build_model(setup), OutsideDrivers(setup, [driver])
    state, tank = new_state(model), model.specs[0, 0].tank
    advance = compiled_for(model, state)
    line_up(model, state, 0, 0, np.zeros(1, np.int64), NEVER)
    state.cars["fuel"] = tank and max(tank, LEAST_FUEL)
    info = outside.prepare(setup, partial(driver_rng, setup))
    outside.start(take_frame(info, state))
    while state.clocks[0].running:
        is_attended = outside.drive(take_frame(info, state), state.orders[0])
        advance(model, state, 1 if is_attended else NEVER)
    outside.close()
    timing = state.timings[0, 0]
    return timing if timing.status == FINISHED else None


def find_slowing(
    miss_with: Callable[[float], float | None], most: float, tests: int, near_enough: float = 0.0
) -> float:
    """How much slowing, from 0 to `most`, makes a test hit its target time: by the secant method.

    A miss is a share of the time, negative if too quick, and should rise about as the slowing does.
    It is `None` for a test that is not finished. That without slowing is not among the `tests`.
    """
    slowing, slope = 0.0, 1.0
    first_miss = miss = min(0.0, miss_with(0.0) or 0.0)
    for tests_left in range(tests, -1, -1):
        guess = between(slowing - miss / between(slope, *SLOPES), 0.0, most)
        if abs(miss) <= near_enough or guess == slowing:
            break
        if not (guess and tests_left) or (new_miss := miss_with(guess)) is None:
            return guess
        if tests_left > 1:
            slope = (new_miss - miss) / (guess - slowing)
        else:  # no test will check the next guess, so it takes the slope that noise upsets least
            slope = (new_miss - first_miss) / guess
        slowing, miss = guess, new_miss
    return slowing

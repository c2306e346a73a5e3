"""Test laps: one car by itself, before a race."""

import math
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

LEAST_FUEL = 60.0  # l at full size, so that a small tank does not end a test lap
MOST_TESTS, NEAR_ENOUGH = 6, 0.001  # in one search, and the share by which it may miss
SLOPES = (0.2, 3.0)  # that the logarithm of a time may have, against that of the slowness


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


def find_slowness(
    test: Callable[[float], float], best: float, target: float, slowest: float
) -> tuple[float, float]:
    """The slowness, from 1 to `slowest`, whose test comes nearest to the target; and its time.

    A slowness of s should take about s times the `best`, and a test that is not finished 0 s.
    This is the secant method on their logarithms, with a slope that is kept plausible.
    """
    if not 0 < best < target:
        return 1.0, best
    guess, miss, slope = 0.0, math.log(best / target), 1.0
    misses = {guess: miss}
    while abs(miss) > NEAR_ENOUGH and len(misses) <= MOST_TESTS:
        last, guess = guess, between(guess - miss / slope, 0.0, math.log(slowest))
        if guess in misses or not (time := test(math.exp(guess))):
            break
        misses[guess] = miss = math.log(time / target)
        slope = between((miss - misses[last]) / (guess - last), *SLOPES)
    guess = min(misses, key=lambda each: abs(misses[each]))
    return math.exp(guess), target * math.exp(misses[guess])

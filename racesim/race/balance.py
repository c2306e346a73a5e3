"""Evening out a field, as GT racing does: after test laps, the quicker cars get a handicap."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from racesim.drivers.built_in.base import BuiltIn
from racesim.drivers.field import AnyDriver
from racesim.drivers.outside.scr.driver import Scr
from racesim.jit.compiled import expect
from racesim.options import RaceOptions
from racesim.race.alone import drive_alone, find_slowing
from racesim.race.setup import Entry, RaceSetup
from racesim.rules.result import Handicap

MOST_BALLAST, LEAST_POWER = 0.15, 0.45  # shares of the car's own, in the heaviest handicap
HEAVIEST_COST = 0.17  # share of a lap that it usually costs
EDGE = 0.45  # share of its advantage that a quicker car keeps
HEAVY_CAR = 100  # kg, from which ballast comes in whole kilograms
MOST_TEST_LAPS = 3  # more than one, for drivers that learn as they go
TESTS = 2  # with a handicap; each result corrects the guess


def balanced(setup: RaceSetup, drivers: Sequence[AnyDriver]) -> RaceSetup:
    """People and SCR clients drive no test laps. Python bots drive theirs as copies."""
    for driver in drivers:
        if isinstance(driver, BuiltIn):
            expect(type(driver).drive)  # all in one batch, and not one for each test
    pairs = list(zip(setup.field, drivers, strict=True))
    kinds = [(entry.kind, entry.car, _identity(driver)) for entry, driver in pairs]
    tests = {
        kind: partial(_test_run, setup, entry, driver)
        for kind, (entry, driver) in zip(kinds, pairs, strict=True)
    }
    times = {kind: time for kind, test in tests.items() if (time := test(0.0))}
    slowest = max(times.values(), default=0.0)
    severities = {
        kind: _find_severity(tests[kind], time, slowest + EDGE * (time - slowest))
        for kind, time in times.items()
    }
    field = map(_handicapped, setup.field, (severities.get(kind, 0.0) for kind in kinds))
    return replace(setup, field=tuple(field))


def _identity(driver: AnyDriver) -> object:
    """Built-in drivers of one kind share their tests, if they try equally hard."""
    if isinstance(driver, BuiltIn):
        return driver.margin, driver.lift, tuple(driver.genes)
    return id(driver)


def _find_severity(test: "partial[float | None]", free_time: float, target: float) -> float:
    """How severe a handicap, from 0 to 1, makes the test take so long."""

    def miss_with(cost: float) -> float | None:
        time = test(cost / HEAVIEST_COST) if cost else free_time
        return time and (time - target) / free_time

    return find_slowing(miss_with, HEAVIEST_COST, TESTS) / HEAVIEST_COST


def _handicapped(entry: Entry, severity: float) -> Entry:
    digits = None if entry.car.mass >= HEAVY_CAR else 3
    ballast = round(severity * MOST_BALLAST * entry.car.mass, digits)
    handicap = Handicap(ballast, power=round(LEAST_POWER**severity, 3))
    return replace(entry, handicap=handicap if handicap.ballast_kg else None)


def _test_run(setup: RaceSetup, entry: Entry, driver: AnyDriver, severity: float) -> float | None:
    """Alone from the grid, in the dry. `None` for a driver that sets no time."""
    if not isinstance(driver, BuiltIn):
        if driver.is_person or isinstance(driver, Scr):
            return None
        try:
            driver = copy.deepcopy(driver)
        except Exception:  # a bot may hold anything
            return None
    field, laps = (_handicapped(entry, severity),), min(setup.options.laps, MOST_TEST_LAPS)
    options = RaceOptions(laps=laps, physics=setup.options.physics, stewards=False)
    alone = RaceSetup(setup.track, field, options, is_practice=True)
    timing = drive_alone(alone, driver)
    return float(timing.end_time) if timing else None

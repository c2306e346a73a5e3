"""A round in which the cars take the course one at a time, and their times give the result."""

from collections.abc import Sequence

from msgspec.structs import replace

from racesim.race.race import Race
from racesim.rules.result import CarResult


def run_in_turn(race: Race) -> list[CarResult]:
    """Each of a race's drivers has the course to itself, from pole position."""
    rules = race.setup.options.changed(balance=False).keywords
    return [
        Race(race.track, [driver], names=[entry.name], seed=race.seed, **rules).run().cars[0]
        for driver, entry in zip(race.drivers, race.setup.field, strict=True)
    ]


def ranked(runs: Sequence[CarResult]) -> list[CarResult]:
    order = sorted(runs, key=lambda car: (car.status != "finished", -car.laps, car.time_s))
    return [replace(car, position=place) for place, car in enumerate(order, start=1)]


def split_time(run: CarResult, laps: int) -> float | None:
    """At the end of so many laps, with the penalties until then."""
    if run.laps < laps:
        return None
    time = sum(run.lap_times_s[:laps])
    return time + sum(each.seconds for each in run.penalties if each.time_s <= time)

"""How a race ended."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import msgspec

from racesim.drivers.field import DriverChoice
from racesim.options import TANKS, Difficulty, Level, Physics
from racesim.race.setup import CarChoice, RaceSetup
from racesim.rules.result import CarResult, finishing_times
from racesim.sim.car import Car, is_shipped
from racesim.support.text import clock, counted
from racesim.support.version import __version__


class Billing(msgspec.Struct, frozen=True, omit_defaults=True):
    """What only the one who sets a race up knows. Results record it; the race never reads it."""

    drivers: list[str] | None = None
    """As they were asked for, where the race was given objects."""
    difficulty: Difficulty | None = None
    tuning: dict[str, float] | None = None
    looks: msgspec.Struct | None = None


class Levels(msgspec.Struct, frozen=True, omit_defaults=True):
    """Of a race that people drive in, or that is matched to them."""

    rivals: Level
    driven: dict[str, Level] = {}
    """By each player who has completed a lap: the level whose best rival they would have tied."""
    change: float = 0.0
    next: Level | None = None
    """What is matched to them after this race, and by how much the race has changed that."""


class Results(msgspec.Struct, frozen=True):
    track: dict[str, Any]
    seed: int
    laps: int
    physics: Physics
    cars: list[CarResult]
    """In finishing order."""
    options: dict[str, Any]
    """What else it takes to make this race again."""
    racesim_version: str = __version__
    levels: Levels | msgspec.UnsetType = msgspec.UNSET

    def outcome(self, car: CarResult) -> str:
        """The winner's time, another finisher's gap, or why a car did not finish."""
        winner = self.cars[0]
        if car.wrong_way and car.status == "timed_out":
            return "wrong way"
        if car.status != "finished":
            return car.status.replace("_", " ")
        if car.laps < winner.laps:
            return f"+{counted(winner.laps - car.laps, 'lap')}"
        if car.laps > winner.laps:  # its penalty has cost it more than a lap
            times = finishing_times(self.cars)
            return f"+{times[car.name] - times[winner.name]:.3f}"
        return clock(car.time_s) if car is winner else f"+{car.time_s - winner.time_s:.3f}"

    def about_direction(self, car: CarResult) -> str:
        """Empty, unless the car went the wrong way."""
        return f"went the wrong way round; {how_to_reverse(self.options)}" if car.wrong_way else ""

    def to_dict(self) -> dict[str, Any]:
        """The results as plain lists and dictionaries, ready for JSON."""
        return msgspec.to_builtins(self)


def how_to_reverse(options: Mapping[str, Any]) -> str:
    """`options` are a race's, or its track's recipe."""
    change = "leave out" if options.get("reverse") else "add"
    return f"if the lap should run that way, {change} --reverse"


def lap_chart(cars: Sequence[CarResult], grid: Sequence[str]) -> list[list[int]]:
    """For each car in grid order, its place at the start and at the end of each of its laps."""
    by_name = {car.name: car for car in cars}
    crossings = [list(accumulate(by_name[name].lap_times_s)) for name in grid]
    places = [[slot] for slot in range(1, len(grid) + 1)]
    for lap in range(max(map(len, crossings))):
        order = sorted((times[lap], car) for car, times in enumerate(crossings) if lap < len(times))
        for place, (_, car) in enumerate(order, start=1):
            places[car].append(place)
    return places


def describe(
    setup: RaceSetup,
    choices: Sequence[DriverChoice],
    classes: Sequence[CarChoice],
    cars: Sequence[Car],
    billing: Billing,
) -> dict[str, Any]:
    """What results record of a race's options, to make it again."""

    def one_or_all(values: list[Any]) -> Any:
        return values[0] if len(values) == 1 else values

    drivers = [
        str(choice) if isinstance(choice, str | Path) else entry.kind
        for choice, entry in zip(choices, setup.field, strict=True)
    ]
    options = {"drivers": drivers, **setup.options.keywords, "flying_start": setup.flying_start}
    del options["laps"], options["physics"]  # which results have fields for
    options["car"] = one_or_all(setup.options.car or [])
    has_usual_tank = len(cars) == 1 and cars[0].tank >= TANKS[0]
    options["fuel"] = cars[0].tank if has_usual_tank else setup.options.fuel
    if setup.starts:
        options["starts"] = [start._asdict() for start in setup.starts]
    if not all(map(is_shipped, classes)):
        options["car_figures"] = one_or_all(msgspec.to_builtins(list(cars)))
    billed = msgspec.to_builtins(billing)
    return options | dict(setup.track.recipe) | billed.pop("looks", {}) | billed

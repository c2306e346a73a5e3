"""The table."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median

import msgspec

from racesim.race.results import Results
from racesim.rules.result import CarResult


class Standing(msgspec.Struct):
    position: int
    name: str
    driver: str
    points: int = 0
    """One for each finish, and one for each driver beaten with it."""
    wins: int = 0
    finishes: int = 0
    races: int = 0
    pace: float | None = None
    """Its best lap over the best of anyone on the same track, at the median: 1 is the quickest."""
    contacts: int = 0
    error: str | None = None
    """The first that its driver made."""


def rank(races: Sequence[Results]) -> list[Standing]:
    rounds: defaultdict[int, list[CarResult]] = defaultdict(list)
    for results in races:
        rounds[results.seed] += results.cars
    table = {
        car.name: Standing(0, car.name, car.driver) for cars in rounds.values() for car in cars
    }
    paces: defaultdict[str, list[float]] = defaultdict(list)

    for cars in rounds.values():
        best_lap = min((car.best_lap_s for car in cars if car.best_lap_s), default=None)
        for car in cars:
            _score(table[car.name], car, cars)
            if car.best_lap_s and best_lap:
                paces[car.name].append(car.best_lap_s / best_lap)
    for name, ratios in paces.items():
        table[name].pace = round(median(ratios), 4)

    standings = sorted(table.values(), key=lambda row: (-row.points, -row.wins, row.pace or 9e9))
    for position, row in enumerate(standings, start=1):
        row.position = position
    return standings


def _score(row: Standing, car: CarResult, rivals: list[CarResult]) -> None:
    row.races += 1
    row.contacts += car.contacts
    row.error = row.error or car.error
    if car.status == "finished":
        ahead = sum(
            rival.status == "finished" and (-rival.laps, rival.time_s) < (-car.laps, car.time_s)
            for rival in rivals
        )
        row.finishes += 1
        row.wins += ahead == 0
        row.points += len(rivals) - ahead

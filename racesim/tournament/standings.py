"""The table."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from statistics import median

import msgspec
import numpy as np

from racesim.race.results import Results
from racesim.rules.result import CarResult, finishing_times

RESAMPLES = 1000
NO_PACE = 9e9  # ranks a driver without a lap behind any that has one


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


def by_round(races: Sequence[Results]) -> dict[int, list[CarResult]]:
    """The cars that are ranked against each other, by their track's seed."""
    rounds: defaultdict[int, list[CarResult]] = defaultdict(list)
    for results in races:
        rounds[results.seed] += results.cars
    return rounds


def rank(races: Sequence[Results]) -> list[Standing]:
    rounds = by_round(races)
    table = {
        car.name: Standing(0, car.name, car.driver) for cars in rounds.values() for car in cars
    }
    paces: defaultdict[str, list[float]] = defaultdict(list)

    for cars in rounds.values():
        best_lap = min((car.best_lap_s for car in cars if car.best_lap_s), default=None)
        points = points_of(cars)
        for car in cars:
            _score(table[car.name], car, points[car.name], len(cars))
            if car.best_lap_s and best_lap:
                paces[car.name].append(car.best_lap_s / best_lap)
    for name, ratios in paces.items():
        table[name].pace = round(median(ratios), 4)

    standings = sorted(table.values(), key=_ranking)
    for position, row in enumerate(standings, start=1):
        row.position = position
    return standings


def _ranking(row: Standing) -> tuple[int, int, float]:
    return -row.points, -row.wins, row.pace or NO_PACE


def _score(row: Standing, car: CarResult, points: int, cars: int) -> None:
    row.races += 1
    row.contacts += car.contacts
    row.error = row.error or car.error
    row.points += points
    row.finishes += points > 0
    row.wins += points == cars


def points_of(cars: Sequence[CarResult]) -> dict[str, int]:
    """What each car of a round scores, by its name."""
    times = finishing_times(cars)
    points = dict.fromkeys((car.name for car in cars), 0)
    ranked = sorted(times.values())
    return points | {name: len(cars) - bisect_left(ranked, time) for name, time in times.items()}


def likely_ranks(races: Sequence[Results]) -> dict[str, tuple[int, int]]:
    """The best and worst place of each car in 90 % of tournaments on tracks drawn from these.

    Cars on equal points could have any of the places that they share.
    """
    rounds = list(by_round(races).values())
    names = sorted(car.name for car in rounds[0])
    points = np.array([[each[name] for name in names] for each in map(points_of, rounds)])
    chances = np.full(len(rounds), 1 / len(rounds))
    draws = np.random.default_rng(0).multinomial(len(rounds), chances, RESAMPLES)
    totals = draws @ points
    ahead = [(totals > own[:, None]).sum(axis=1) + 1 for own in totals.T]
    level = [(totals >= own[:, None]).sum(axis=1) for own in totals.T]
    best = np.quantile(ahead, 0.05, axis=1, method="nearest")
    worst = np.quantile(level, 0.95, axis=1, method="nearest")
    return {name: (int(low), int(high)) for name, low, high in zip(names, best, worst, strict=True)}

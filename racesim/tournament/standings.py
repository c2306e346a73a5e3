"""A tournament's table."""

from collections.abc import Sequence
from statistics import fmean, median

import msgspec
import numpy as np

from racesim.rules.result import finishing_times
from racesim.tournament.run import Meeting

RESAMPLES = 1000


class Standing(msgspec.Struct):
    position: int
    name: str
    driver: str
    points: int
    """The sum of its scores, which ranks it."""
    wins: int
    """Tracks on which its race took less time than anyone's, in any heat."""
    finishes: int
    races: int
    pace: float | None
    """Its time alone divided by the quickest on the same track, at the median."""
    contacts: int
    error: str | None
    """The first that its driver made."""
    passing: float | None
    """Its mean mark for that, from 0 to 1."""


def rank(meetings: Sequence[Meeting]) -> list[Standing]:
    winners = [winner_of(each) for each in meetings]
    drivers = range(len(meetings[0].qualifying.scores))
    standings = [_standing(driver, meetings, winners) for driver in drivers]
    standings.sort(key=lambda row: (-row.points, -row.wins, row.pace or np.inf))
    for position, row in enumerate(standings, start=1):
        row.position = position
    return standings


def winner_of(meeting: Meeting) -> str | None:
    times = finishing_times([car for results in meeting.heats.values() for car in results.cars])
    return min(times, key=times.__getitem__, default=None)


def _standing(driver: int, meetings: Sequence[Meeting], winners: list[str | None]) -> Standing:
    scores = [each.qualifying.scores[driver] for each in meetings]
    name = scores[0].name
    races = [
        car
        for each in meetings
        for results in each.heats.values()
        for car in results.cars
        if car.name == name
    ]
    quickest = [max(score.pace for score in each.qualifying.scores) for each in meetings]
    paces = [best / own.pace for best, own in zip(quickest, scores, strict=True) if own.pace]
    marks = [each.passing for each in scores if each.passing is not None]
    errors = [each.error for each in scores] + [car.error for car in races]
    return Standing(
        position=0,
        name=name,
        driver=scores[0].alone.driver,
        points=sum(each.points for each in scores),
        wins=winners.count(name),
        finishes=sum(car.status == "finished" for car in races),
        races=len(races),
        pace=round(median(paces), 4) if paces else None,
        contacts=sum(car.contacts for car in races),
        error=next(filter(None, errors), None),
        passing=round(fmean(marks), 4) if marks else None,
    )


def likely_ranks(points: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
    """The best and worst place of each driver in 90 % of tournaments on tracks drawn from these.

    `points` has a row for each track. Drivers on equal points could have any place that they share.
    """
    chances = np.full(len(points), 1 / len(points))
    totals = np.random.default_rng(0).multinomial(len(points), chances, RESAMPLES) @ np.array(
        points
    )
    ahead = [(totals > own[:, None]).sum(axis=1) + 1 for own in totals.T]
    level = [(totals >= own[:, None]).sum(axis=1) for own in totals.T]
    best = np.quantile(ahead, 0.05, axis=1, method="nearest")
    worst = np.quantile(level, 0.95, axis=1, method="nearest")
    return [(int(low), int(high)) for low, high in zip(best, worst, strict=True)]

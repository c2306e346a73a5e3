"""Points, and the standings that they add up to."""

from collections.abc import Sequence

import msgspec

from racesim.game.championship.roster import Competitor
from racesim.race.results import Results
from racesim.rules.result import CarResult

POINTS = (25, 18, 15, 12, 10, 8, 6, 4, 2, 1)
PODIUM = 3


class SeasonStanding(msgspec.Struct, frozen=True):
    position: int
    name: str
    driver: str
    number: int
    points: int
    wins: int
    places: list[int | None]
    """In each race so far; `None` where it did not finish."""


def points_for(place: int | None) -> int:
    return POINTS[place - 1] if place and place <= len(POINTS) else 0


def standings(roster: Sequence[Competitor], races: Sequence[Results]) -> list[SeasonStanding]:
    """A tie goes to the driver with the best finish, then the next best, then the latest."""
    by_name = [{car.name: _place(car) for car in race.cars} for race in races]
    places = {each.name: [race[each.name] for race in by_name] for each in roster}

    def rank(competitor: Competitor) -> tuple[int, list[int], list[int]]:
        own = [place or len(roster) + 1 for place in places[competitor.name]]
        return -sum(map(points_for, places[competitor.name])), sorted(own), own[::-1]

    return [
        SeasonStanding(
            position,
            each.name,
            each.driver,
            each.livery.number,
            points=-rank(each)[0],
            wins=places[each.name].count(1),
            places=places[each.name],
        )
        for position, each in enumerate(sorted(roster, key=rank), start=1)
    ]


def _place(car: CarResult) -> int | None:
    return car.position if car.status == "finished" else None

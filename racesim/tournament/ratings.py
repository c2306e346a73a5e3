"""A league's table. A rating is a driver's mean points on the tracks of the latest round.

Nothing is carried over, so a new name, a touched file or a missed round can gain nothing; and all
who are compared have driven the same tracks.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, pvariance

import msgspec
import scipy  # its parts load when they are first used

from racesim.tournament.league import BUILT_IN, Drive, LeagueRace, LeagueRound
from racesim.tournament.scores import FULL_POINTS, YARDSTICK

# A few tracks can agree by luck, so the spread of a driver's points is taken to be
USUAL_SPREAD = 0.03  # this share of them, with the weight of
USUAL_WEIGHT = 3  # so many more tracks.
COVERED = 0.975  # the quantile of Student's t that twice the uncertainty reaches, on either side


class Rating(msgspec.Struct, frozen=True):
    name: str
    rating: int
    uncertainty: int
    """Twice this covers 19 in 20 of its changes to the next round, if the bot stays as it is."""
    change: int | None
    """Since its round before, if it has had one that was rated in the same way."""
    races: int
    finishes: int
    built_in: bool
    active: bool
    """Whether it was in the last round."""
    place: int = 0
    """In its last round. Equal ratings share one."""
    places_gained: int | None = None


def ratings_by_round(rounds: Sequence[LeagueRound]) -> Iterator[list[Rating]]:
    """After each round, those of all who have raced so far: the best first, and leavers last."""
    table: dict[str, Rating] = {}
    past = defaultdict[tuple[str, str, bool], list[int]](list)  # by name, digest and scale
    scales: dict[str, bool] = {}  # whether the last round of each had qualifying
    for each in rounds:
        if not each.void:
            points = points_in(each)
            ratings = {name: round(fmean(own)) for name, own in points.items()}
            table = {
                name: msgspec.structs.replace(row, active=False) for name, row in table.items()
            }
            for name, own in points.items():
                same_bot = past[name, each.digests[name], each.has_qualifying]
                same_bot += own
                uncertainty = _uncertainty(same_bot, len(own))
                table[name] = _row(name, ratings, uncertainty, each, table.get(name))
                if scales.get(name) != each.has_qualifying:
                    table[name] = msgspec.structs.replace(table[name], change=None)
                scales[name] = each.has_qualifying
        listed = [row for row in table.values() if row.active or row.finishes]  # no stray files
        yield sorted(listed, key=lambda row: (not row.active, -row.rating, row.name))


def points_in(league_round: LeagueRound) -> dict[str, list[int]]:
    """By name, for each track."""
    points: dict[str, list[int]] = {name: [] for name in league_round.digests}
    for race in league_round.races:
        for drive in race.drives:
            points[drive.name].append(
                drive.points if league_round.has_qualifying else _points_for_lap(drive, race)
            )
    return points


def _points_for_lap(drive: Drive, race: LeagueRace) -> int:
    """Without qualifying, a best lap is what tells most of a driver and least of the draw."""
    laps = {each.name: each.best_lap_s for each in race.drives if each.best_lap_s}
    if drive.name not in laps:
        return 0
    return round(FULL_POINTS * laps.get(YARDSTICK, min(laps.values())) / laps[drive.name])


def _uncertainty(points: list[int], tracks: int) -> int:
    """From all that a bot has scored as it is now. Both this round and the next have their luck."""
    squares = len(points) * pvariance(points) + USUAL_WEIGHT * (USUAL_SPREAD * fmean(points)) ** 2
    freedom = len(points) - 1 + USUAL_WEIGHT
    return math.ceil(
        math.sqrt(2 * squares / freedom / tracks) * scipy.special.stdtrit(freedom, COVERED) / 2
    )


def _row(
    name: str, ratings: dict[str, int], uncertainty: int, last: LeagueRound, before: Rating | None
) -> Rating:
    drives = [drive for race in last.races for drive in race.drives if drive.name == name]
    finishes = sum(drive.status == "finished" for drive in drives)
    place = 1 + sum(other > ratings[name] for other in ratings.values())
    return Rating(
        name,
        ratings[name],
        uncertainty,
        change=ratings[name] - before.rating if before else None,
        races=len(drives) + (before.races if before else 0),
        finishes=finishes + (before.finishes if before else 0),
        built_in=last.digests[name] == BUILT_IN,
        active=True,
        place=place,
        places_gained=before.place - place if before else None,
    )

"""Ratings with their uncertainty, by Weng and Lin's Bayesian method as openskill has it."""

from collections.abc import Iterator, Sequence

import msgspec
from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from racesim.tournament.league import BUILT_IN, LeagueRace, Round

FIRST_RATING, FIRST_DOUBT = 1000.0, 300.0  # the doubt is a standard deviation
CHANCE = 800.0  # the same for luck: large, as all of a driver's duels in a race share theirs
DRIFT = 10.0  # and for what each race adds to the doubt


class Rating(msgspec.Struct, frozen=True):
    name: str
    rating: int
    uncertainty: int
    change: int | None
    """Since its round before, if it has had one."""
    races: int
    finishes: int
    built_in: bool
    active: bool
    """Whether it was in the last round."""


def ratings_by_round(rounds: Sequence[Round]) -> Iterator[list[Rating]]:
    """After each round, those of all who have raced so far: the best first, and leavers last."""
    # With the usual gamma, doubts shrink so slowly that the last few races decide the table.
    model = BradleyTerryFull(FIRST_RATING, FIRST_DOUBT, CHANCE, gamma=lambda *_: 1.0, tau=DRIFT)
    skills: dict[str, BradleyTerryFullRating] = {}
    table: dict[str, Rating] = {}
    digests: dict[str, str] = {}
    for each in rounds:
        for name, digest in each.digests.items():
            if digests.get(name) != digest:  # a new or a changed bot has all to prove
                skills[name] = model.rating(skills[name].mu if name in skills else None)
        digests |= each.digests
        for race in each.races:
            _rate(model, skills, race)
        table = {name: msgspec.structs.replace(row, active=False) for name, row in table.items()}
        table |= {name: _row(name, skills[name], each, table.get(name)) for name in each.digests}
        listed = [row for row in table.values() if row.active or row.finishes]  # no stray files
        yield sorted(listed, key=lambda row: (not row.active, -skills[row.name].mu))


def _rate(
    model: BradleyTerryFull, skills: dict[str, BradleyTerryFullRating], race: LeagueRace
) -> None:
    if len(race.drives) > 1:
        teams = [[skills[drive.name]] for drive in race.drives]
        befores = [skill.mu for (skill,) in teams]
        rated = model.rate(teams, ranks=[float(-drive.points) for drive in race.drives])
        for drive, before, (skill,) in zip(race.drives, befores, rated, strict=True):
            if not drive.points:  # to fail beside a better bot is no gain
                skill.mu = min(skill.mu, before)
            skills[drive.name] = skill


def _row(name: str, skill: BradleyTerryFullRating, last: Round, before: Rating | None) -> Rating:
    drives = [drive for race in last.races for drive in race.drives if drive.name == name]
    return Rating(
        name,
        round(skill.mu),
        round(skill.sigma),
        change=round(skill.mu) - before.rating if before else None,
        races=len(drives) + (before.races if before else 0),
        finishes=sum(drive.points > 0 for drive in drives) + (before.finishes if before else 0),
        built_in=last.digests[name] == BUILT_IN,
        active=True,
    )

"""Where a driver lost its points to another, in one round."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from racesim.tournament.scores import FULL_POINTS, Qualifying, Score
from racesim.track.sections import Section

COSTLIEST = 3  # sections that are named on each track
LEAST_LOSS = 0.005  # s a lap


class Loss(NamedTuple):
    seconds: float
    """In each lap."""
    section: Section


class Comparison(NamedTuple):
    """The three figures are points of rating, and add up to the gap."""

    rival: str
    by_failing: int
    by_pace: int
    by_passing: int
    tracks: list[tuple[Score, Score, list[Loss]]]
    """For each, its own score, the rival's, and where it lost most."""


def compare(name: str, rival: str, qualifyings: Sequence[Qualifying]) -> Comparison | None:
    """`None` if either is missing from them."""
    by_name = [{score.name: score for score in each.scores} for each in qualifyings]
    if not (by_name and all({name, rival} <= each.keys() for each in by_name)):
        return None
    pairs = [(each[name], each[rival]) for each in by_name]
    gap = round(fmean(theirs.points for _, theirs in pairs)) - round(
        fmean(own.points for own, _ in pairs)
    )
    both = [(own, theirs) for own, theirs in pairs if own.pace and theirs.pace]
    by_both = sum(theirs.points - own.points for own, theirs in both) / len(pairs)
    by_passing = round(
        sum(_passing_cost(own) - _passing_cost(theirs) for own, theirs in both) / len(pairs)
    )
    by_failing = 0 if both == pairs else gap - round(by_both)
    tracks = [
        (*pair, _losses(*pair, each.sections))
        for pair, each in zip(pairs, qualifyings, strict=True)
    ]
    return Comparison(rival, by_failing, gap - by_failing - by_passing, by_passing, tracks)


def _passing_cost(score: Score) -> float:
    return FULL_POINTS * score.pace - score.points


def _losses(own: Score, theirs: Score, sections: list[Section]) -> list[Loss]:
    times = zip(own.section_times, theirs.section_times, sections, strict=False)
    losses = [Loss((time - better) / own.alone.laps, section) for time, better, section in times]
    return sorted((each for each in losses if each.seconds > LEAST_LOSS), reverse=True)[:COSTLIEST]

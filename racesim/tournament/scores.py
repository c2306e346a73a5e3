"""What a driver earns on a track. It is a measure on a fixed scale, in which no rival has a part.

A driver *qualifies* with two runs: over the race's distance alone, which gives its pace; and for
one lap behind slower cars, the *chase*, which shows how well it passes.
"""

import msgspec

from racesim.rules.result import CarResult
from racesim.track.sections import Section

YARDSTICK = "ace"
FULL_POINTS = 1000  # for the yardstick's pace, and passing at no loss
PASSING_WORTH = 0.1  # share of the points that depends on the chase
CLEAN_CHASE = 0.25  # of the mark for passing, which following without a touch earns
TOUCH = 0.5  # of that mark, which each touch costs


class Score(msgspec.Struct, frozen=True):
    alone: CarResult
    pace: float
    """The yardstick's time alone, divided by this driver's; 0 if it did not finish."""
    section_times: list[float]
    """Seconds in each section of the lap, over all its laps alone."""
    chase: CarResult | None = None
    touches: int = 0
    """Of the cars that it chased."""
    passing: float | None = None
    """From 0 to 1; `None` where there was no chase."""

    @property
    def name(self) -> str:
        return self.alone.name

    @property
    def points(self) -> int:
        lacking = 0.0 if self.passing is None else 1 - self.passing
        return round(FULL_POINTS * self.pace * (1 - PASSING_WORTH * lacking))

    @property
    def error(self) -> str | None:
        return self.alone.error or (self.chase.error if self.chase else None)


class Qualifying(msgspec.Struct, frozen=True):
    """On one track."""

    seed: int
    yardstick_s: float
    sections: list[Section]
    outline: list[tuple[float, float]]
    """Points of the center line, evenly spaced from the start line on."""
    scores: list[Score]
    """In the order of the list of drivers."""

    @property
    def order(self) -> list[int]:
        """For the grid: the quickest alone first."""
        return sorted(range(len(self.scores)), key=lambda driver: -self.scores[driver].pace)


def mark_passing(chase: CarResult, touches: int, time_saved: float) -> float:
    if chase.status != "finished" or chase.penalties:
        return 0.0
    return round(max(0.0, CLEAN_CHASE + (1 - CLEAN_CHASE) * time_saved - TOUCH * touches), 4)

"""The track of the day. The date alone gives it, so everyone has the same without a server."""

from datetime import date, timedelta
from typing import NamedTuple

import msgspec

from racesim.game.kept_file import KeptFile
from racesim.game.venue import Venue
from racesim.sim.car import load_car
from racesim.support.home import data_folder
from racesim.track.options import TrackOptions
from racesim.track.styles import StyleName

FORMAT, VERSION = "racesim-daily", 1
# Days take turns through these. A change would give past dates other tracks.
PROGRAM: tuple[tuple[StyleName, str], ...] = (
    ("circuit", "gt"),
    ("kart", "kart"),
    ("street", "touring"),
    ("indoor", "tenth"),
    ("circuit", "formula"),
    ("rally", "rally"),
    ("cones", "student"),
    ("circuit", "touring"),
)


class Daily(NamedTuple):
    day: date

    @property
    def where(self) -> TrackOptions:
        """The seed is the date's digits."""
        seed = self.day.year * 10_000 + self.day.month * 100 + self.day.day
        return TrackOptions(seed=seed, style=self._turn[0])

    @property
    def car(self) -> str:
        return self._turn[1]

    def venue(self) -> Venue:
        return Venue(self.where.build(), load_car(self.car))

    @property
    def _turn(self) -> tuple[StyleName, str]:
        return PROGRAM[self.day.toordinal() % len(PROGRAM)]


def today_if_at(venue: Venue) -> date | None:
    """However a player has got to today's track, a lap there counts for the streak."""
    today = date.today()
    return today if Daily(today).venue().key == venue.key else None


class Days(msgspec.Struct, frozen=True):
    laps: dict[date, float] = {}
    """The best on each day's own track."""


class Diary:
    """The days on which the player has set a time."""

    def __init__(self) -> None:
        self._file = KeptFile(data_folder("daily") / "days.json", FORMAT, VERSION, Days)

    @property
    def laps(self) -> dict[date, float]:
        return (self._file.load() or Days()).laps

    def add(self, day: date, lap: float) -> None:
        laps = self.laps
        self._file.save(Days(laps | {day: min(lap, laps.get(day, lap))}))

    def streak(self, today: date) -> int:
        """Days in a row. It is not broken until a whole day has gone by."""
        laps, streak = self.laps, 0
        last = today if today in laps else today - timedelta(1)
        while last - timedelta(streak) in laps:
            streak += 1
        return streak

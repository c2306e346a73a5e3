"""A player's form: the levels at which they have lately driven, and the level to race next."""

import statistics
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from racesim.game.kept_file import KeptFile
from racesim.game.levels import EASY, EXPERT, LOWEST
from racesim.options import Level, Physics
from racesim.sim.car import Car
from racesim.support.home import data_folder
from racesim.track.model import Track

FORMAT, VERSION = "racesim-form", 1
RECENT_RACES = 5
# The quickest rival laps as the player does on a good day. However evenly a player drives, about
# one race in four is better than that, and a crash does not move it.
GOOD_DAY = 0.75  # a quantile of the recent races
LEAD = 0.25  # levels more: a player who is held up in the pack cannot show all their pace
NEW_KIND = 6  # levels that a player is expected to lose in a kind of racing that is new to them
CUP_MARGIN = 1.5  # levels. A cup's never falls, so it has to stay under what one lucky race shows

ByKind = dict[str, list[Level]]  # of racing. The latest kind comes last, as does its latest race


class Recent(msgspec.Struct):
    players: tuple[ByKind, ByKind]
    """The first and the second."""


def kind_of(track: Track, car: Car, physics: Physics) -> str:
    return f"{track.style or 'circuit'}, {car.name}, {physics}"


class Form:
    def __init__(self) -> None:
        self._file = KeptFile(data_folder("form") / "form.json", FORMAT, VERSION, Recent)

    def level_for(self, kind: str, players: int) -> float:
        """That of the quicker of two. With no player, the first's."""
        return round(
            max(_level_from(each, kind) for each in self._load().players[: players or 1]), 1
        )

    def note(self, kind: str, player: int, level: float) -> None:
        """The first player is 0."""
        recent = self._load()
        kinds = recent.players[player]
        kinds[kind] = [*kinds.pop(kind, []), level][-RECENT_RACES:]
        self._file.save(recent)

    def _load(self) -> Recent:
        return self._file.load() or Recent(({}, {}))


def _level_from(kinds: ByKind, kind: str) -> float:
    if races := kinds.get(kind):
        # The quantile of only two would lean on the worse, which may be a crash.
        good_day = float(np.quantile(races, GOOD_DAY)) if len(races) > 2 else max(races)
        return min(EXPERT, good_day + LEAD)
    if others := [name for name, levels in kinds.items() if levels]:
        return max(LOWEST, _level_from(kinds, others[-1]) - NEW_KIND)
    return EASY


class Climb(NamedTuple):
    """The level of a cup, which follows the player upward only."""

    level: float
    driven: Sequence[float]
    """The player's level in each of its races so far."""
    ease: float = 0.0
    """Levels by which it stays under what they show."""

    def after(self, latest: float) -> float:
        return max(self.level, round(level_shown([*self.driven, latest]) - self.ease, 1))


def level_shown(driven: Sequence[float]) -> float:
    """By the better half of some races, so that a slow one hides nothing."""
    better = sorted(driven)[len(driven) // 2 :] or [LOWEST]
    return round(max(LOWEST, statistics.fmean(better) - CUP_MARGIN), 1)

"""Racing the ghost of one's best lap, and those of friends."""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from racesim.drivers.view import View, lap_fault, last_lap_fault
from racesim.game.ghosts import Ghost
from racesim.game.medals import medal_for, medal_times
from racesim.game.records import LapRecord, RecordLap
from racesim.game.venue import Venue

SECTORS = 3
TRACE_INTERVAL = 0.095  # s: every fifth step
SLOWED = "used slow motion"


class Split(NamedTuple):
    """One sector's time, and how much more that is than in the lap to beat."""

    seconds: float
    gap: float | None


class LapTrace:
    """A lap, read at any time or place."""

    def __init__(self, lap: RecordLap | Ghost) -> None:
        self.time = lap.time
        self.name = lap.name if isinstance(lap, Ghost) else ""
        """A friend's. The player's own has none."""
        self._times, distances, x, y, yaws = np.array(lap.trace).T
        self._distances = np.maximum.accumulate(distances)
        self._places, self._yaws = x + 1j * y, np.unwrap(yaws)

    def time_at(self, distance: float) -> float:
        return float(np.interp(distance, self._distances, self._times)) if distance > 0 else 0.0

    def pose_at(self, time: float) -> tuple[complex, float]:
        place, yaw = (np.interp(time, self._times, each) for each in (self._places, self._yaws))
        return complex(place), cmath.phase(cmath.rect(1, float(yaw)))


class TimeTrial:
    """Call `observe` after every step."""

    def __init__(self, view: View, ghosts: Sequence[Ghost] = ()) -> None:
        self.record = LapRecord(Venue(view.track, view.car, view.physics))
        self.medals = medal_times(view.track, view.car, view.physics)
        self.record.complete(self.medals)
        self.laps: list[float] = []
        """Those of this run that count."""
        self.best = self._best()
        self.ghosts = [LapTrace(each) for each in sorted(ghosts, key=lambda ghost: ghost.time)]
        """Those of friends, the quickest first."""
        self.choice: int | None = None
        """Which of `opponents` the player has picked to compare with."""
        self.splits: list[Split] = []
        """Those of this lap; or of the last, until this one has any."""
        self.is_slowed = False
        """Whether any of this lap was."""
        self.last_fault: str | None = None
        """Why the last lap did not count."""
        self._laps, self._sector, self._sector_began = 0, 0, 0.0
        self._trace: list[tuple[float, float, float, float, float]] = []
        self._before = view

    @property
    def opponents(self) -> list[LapTrace]:
        return [*self.ghosts, self.best] if self.best else self.ghosts

    @property
    def target(self) -> LapTrace | None:
        """The lap to beat: the slowest that the player has yet to beat, unless they have chosen."""
        if self.choice is not None and self.choice < len(self.opponents):
            return self.opponents[self.choice]
        record = self.best.time if self.best else math.inf
        return next((each for each in reversed(self.ghosts) if each.time <= record), self.best)

    def choose_next_target(self) -> None:
        if self.target:
            self.choice = (self.opponents.index(self.target) + 1) % len(self.opponents)
            self.splits = [self._compared(n, each.seconds) for n, each in enumerate(self.splits)]

    def observe(self, view: View, is_slowed: bool = False) -> bool:
        """Whether this step has set a record. A lap with a step that `is_slowed` sets none."""
        before, self._before = self._before, view
        if view.progress < 0 and not self._laps:  # in the run-up
            self._trace = []
            return False
        if before.status != "running":
            return False
        self.is_slowed |= is_slowed
        lap_start = self._lap_start(view if before.progress < 0 else before)
        if not self._trace or view.time - lap_start > self._next_mark():
            self._trace.append(self._mark(view, lap_start))
        line = (self._laps + (self._sector + 1) / SECTORS) * view.track.length
        if view.progress < line:
            return False
        share = (line - before.progress) / (view.progress - before.progress)
        self._split(before.lap_time + share * (view.time - before.time))
        return self._sector == 0 and self._close_lap(view, before)

    def fault(self, view: View) -> str | None:
        """Why this lap will not count; after the last, why that did not."""
        if view.status == "finished":
            return self.last_fault
        if view.progress < 0:
            return None
        return lap_fault(view) or (SLOWED if self.is_slowed else None)

    def gap(self, view: View, ghost: LapTrace | None = None) -> float | None:
        """Seconds behind a ghost at this place; if none is given, behind the `target`."""
        distance, ghost = self._distance(view), ghost or self.target
        if ghost and distance > 0 and view.status == "running":
            return view.lap_time - ghost.time_at(distance)
        return None

    def _compared(self, sector: int, seconds: float) -> Split:
        if not (target := self.target):
            return Split(seconds, None)
        length = self.record.venue.track.length / SECTORS
        start, end = (target.time_at((sector + n) * length) for n in (0, 1))
        return Split(seconds, seconds - (end - start))

    def _split(self, lap_time: float) -> None:
        split = self._compared(self._sector, lap_time - self._sector_began)
        self.splits = [*self.splits[: self._sector], split]
        self._sector = (self._sector + 1) % SECTORS
        self._sector_began = lap_time if self._sector else 0.0

    def _close_lap(self, view: View, before: View) -> bool:
        trace = [*self._trace, self._mark(view, self._lap_start(before))]
        self._laps, self._trace = self._laps + 1, []
        self.last_fault = last_lap_fault(view) or (SLOWED if self.is_slowed else None)
        counts = self.last_fault is None
        time = view.last_lap or 0.0
        lap = RecordLap(view.track.name, time, trace, view.car.name, medal_for(time, self.medals))
        is_record = counts and self.record.offer(lap)
        if counts:
            self.laps.append(time)
        self.best, self.is_slowed = self._best(), False
        return is_record

    def _best(self) -> LapTrace | None:
        return LapTrace(self.record.lap) if self.record.lap else None

    def _next_mark(self) -> float:
        return self._trace[-1][0] + TRACE_INTERVAL

    def _mark(self, view: View, lap_start: float) -> tuple[float, float, float, float, float]:
        figures = view.time - lap_start, self._distance(view), view.x, view.y, view.yaw
        time, distance, x, y, yaw = (round(figure, 3) for figure in figures)
        return time, distance, x, y, yaw

    def _distance(self, view: View) -> float:
        return view.progress - self._laps * view.track.length

    @staticmethod
    def _lap_start(view: View) -> float:
        return view.time - view.lap_time

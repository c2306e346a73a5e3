"""From the referee's timing of a car to what a replay stores of it, and back."""

from collections.abc import Sequence

from racesim.jit.records import make_record
from racesim.race.replay.archive import StoredTiming
from racesim.rules.records import NO_BOX, Timing
from racesim.rules.result import STATUSES


def stored(timing: Timing, name: str, new_lap_ends: Sequence[float]) -> StoredTiming:
    return StoredTiming(
        name=name,
        pit_box=None if timing.pit_box == NO_BOX else float(timing.pit_box),
        status=STATUSES[timing.status],
        lap_ends=tuple(new_lap_ends),
        best_lap=float(timing.best_lap) or None,
        lap_is_clean=bool(timing.lap_is_clean),
        pit_stops=int(timing.pit_stops),
        service_ends=float(timing.held_until) if timing.in_service else None,
        penalty=float(timing.penalty),
        end_time=float(timing.end_time),
        end_progress=float(timing.end_progress),
        first_lap_start=float(timing.first_lap_start),
    )


def restored(history: Sequence[StoredTiming]) -> Timing:
    """A car's timing after all of these changes."""
    last = history[-1]
    lap_ends = [last.first_lap_start, *(end for each in history for end in each.lap_ends)]
    return make_record(
        Timing,
        status=STATUSES.index(last.status),
        laps=len(lap_ends) - 1,
        lap_start=lap_ends[-1],
        first_lap_start=last.first_lap_start,
        last_lap=lap_ends[-1] - lap_ends[-2] if len(lap_ends) > 1 else 0.0,
        best_lap=last.best_lap or 0.0,
        lap_is_clean=last.lap_is_clean,
        pit_box=NO_BOX if last.pit_box is None else last.pit_box,
        pit_stops=last.pit_stops,
        in_service=last.service_ends is not None,
        held_until=last.service_ends or 0.0,
        penalty=last.penalty,
        end_time=last.end_time,
        end_progress=last.end_progress,
    )

"""Counting and timing laps, and the order of the race."""

import numpy as np

from racesim.jit.compiled import entry_point, kernel
from racesim.jit.records import Ints, Rows
from racesim.rules.classification import Finish, full_distance_times
from racesim.rules.clean_laps import begin_lap
from racesim.rules.events import LAP
from racesim.rules.records import FINISHED, RUNNING, Notes, Rules, Timing
from racesim.rules.reports import report
from racesim.sim.state import STEP, CarState


@kernel
def time_lap(car: CarState, timing: Timing, notes: Notes, rules: Rules, time: float) -> bool:
    """Returns whether the car has completed a lap in the step that ends at `time`."""
    before, notes.last_progress = notes.last_progress, car.progress
    if rules.flying_start and before < 0 <= car.progress and not timing.laps:
        timing.first_lap_start = _crossing_time(0.0, before, car.progress, time)
        begin_lap(timing, notes, rules, timing.first_lap_start)
    line = (timing.laps + 1) * car.lap_length
    if car.progress < line:
        return False
    crossed = _crossing_time(line, before, car.progress, time)
    timing.last_lap, timing.last_lap_fault = crossed - timing.lap_start, timing.lap_fault
    if timing.lap_is_clean and not 0 < timing.best_lap < timing.last_lap:
        timing.best_lap = timing.last_lap
    timing.laps += 1
    begin_lap(timing, notes, rules, crossed)
    report(notes, LAP, timing.last_lap)
    return True


@kernel
def _crossing_time(line: float, before: float, after: float, time: float) -> float:
    return time - STEP * (after - line) / (after - before)


@kernel
def _rank(car: CarState, timing: Timing) -> tuple[bool, float, float]:
    """Sorts cars into race order: those still in it by distance and time, then the retired."""
    if timing.status == RUNNING:
        return False, -car.progress, 0.0
    return timing.status != FINISHED, -timing.end_progress, timing.end_time + timing.penalty


@kernel
def position_of(cars: Rows[CarState], timings: Rows[Timing], competitors: int, index: int) -> int:
    """1 leads, the grid settles a tie, and slow traffic comes after the last."""
    own, position = _rank(cars[index], timings[index]), 1
    for other in range(competitors):
        rank = _rank(cars[other], timings[other])
        position += rank < own or (rank == own and other < index) or index >= competitors
    return position


def find_positions(cars: Rows[CarState], timings: Rows[Timing], competitors: int) -> list[int]:
    """Once no car is running, a penalty can drop a finisher behind cars that it has lapped."""
    positions = np.empty(competitors, np.int64)
    _fill_positions(cars, timings, positions)
    statuses = timings["status"][:competitors].tolist()
    if RUNNING not in statuses:
        finishers = [car for car in positions.argsort().tolist() if statuses[car] == FINISHED]
        figures = timings[["laps", "end_time", "penalty"]].tolist()  # type: ignore[call-overload]
        times = full_distance_times([Finish(*figures[car]) for car in finishers])
        positions[finishers] = 1 + np.argsort(times, kind="stable").argsort()
    return positions.tolist()


@entry_point
def _fill_positions(cars: Rows[CarState], timings: Rows[Timing], positions: Ints) -> None:
    """Of as many cars as `positions` has room for."""
    for index in range(len(positions)):
        positions[index] = position_of(cars, timings, len(positions), index)

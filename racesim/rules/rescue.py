"""Putting a stranded car back on the road."""

from racesim.rules.events import RESCUE
from racesim.rules.records import RUNNING, Notes, Timing
from racesim.rules.reports import report
from racesim.sim.compiled import kernel
from racesim.sim.progress import lap_gap, place_car
from racesim.sim.records import Rows
from racesim.sim.state import CarState, Sample, Spec

RESCUE_TIME = 1.5  # s that a rescued car stands still
CLEAR_BEHIND, CLEAR_AHEAD = 30.0, 10.0  # m free of cars, before a rescued one is solid again


def rescue(
    car: CarState, spec: Spec, road: Rows[Sample], timing: Timing, notes: Notes, time: float
) -> None:
    """Set the car down level with where it is, and hold it there as a ghost."""
    if timing.status == RUNNING and time >= timing.held_until:
        place_car(car, spec, road, car.progress, 0.0, 0.0, 0.0)
        timing.held_until, timing.lap_is_clean = time + RESCUE_TIME, False
        notes.rescued, car.solid = True, False
        report(notes, RESCUE, RESCUE_TIME)


@kernel
def is_road_clear(cars: Rows[CarState], car: CarState) -> bool:
    for index in range(len(cars)):
        if cars[index].solid and -CLEAR_BEHIND < lap_gap(car, cars[index]) < CLEAR_AHEAD:
            return False
    return True

"""Putting a stranded car back on the road."""

import math

from racesim.jit.compiled import kernel
from racesim.jit.records import Rows
from racesim.rules.clean_laps import RESCUED, note_fault
from racesim.rules.events import RESCUE
from racesim.rules.records import RUNNING, Notes, Timing
from racesim.rules.reports import report
from racesim.sim.progress import lap_gap, place_car
from racesim.sim.sensors import can_touch
from racesim.sim.state import GRAVITY, CarState, Sample, Spec

RESCUE_TIME = 1.5  # s that a rescued car stands still
CLEAR_BEHIND, CLEAR_AHEAD = 30.0, 10.0  # m free of cars, before a rescued one is solid again
REACTION_STEPS, BRAKING = 75, 0.7  # and a share of the grip: for more room to a car that closes


def rescue(
    car: CarState, spec: Spec, road: Rows[Sample], timing: Timing, notes: Notes, time: float
) -> None:
    """Set the car down level with where it is, and hold it there as a ghost."""
    if timing.status == RUNNING and time >= timing.held_until:
        place_car(car, spec, road, car.progress, 0.0, 0.0, 0.0)
        timing.held_until = time + RESCUE_TIME
        note_fault(timing, notes, RESCUED, 0.0)
        notes.rescued, car.solid = True, False
        report(notes, RESCUE, RESCUE_TIME)


@kernel
def is_road_clear(cars: Rows[CarState], car: CarState, contact: bool) -> bool:
    """Whether every other car has the time to see this one, and the room to brake for it."""
    for index in range(len(cars)):
        other = cars[index]
        gap = lap_gap(car, other)
        closing = car.speed * math.cos(car.angle) - other.speed * math.cos(other.angle)
        closing = max(0.0, closing * math.copysign(1.0, gap))
        braking = BRAKING * min(car.grip, other.grip) * GRAVITY
        room = REACTION_STEPS * car.step * closing + closing * closing / (2 * braking)
        behind = car.car_length if other.is_obstacle else CLEAR_BEHIND + room
        if can_touch(other, contact) and -behind < gap < CLEAR_AHEAD + room:
            return False
    return True

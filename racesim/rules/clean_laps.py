"""What keeps a lap from being clean, and so from being a best lap, a record or a medal."""

from racesim.jit.compiled import kernel
from racesim.rules.records import Notes, Rules, Timing
from racesim.sim.contacts import OBSTACLE_BIT
from racesim.sim.state import CarState

NO_FAULT, LEFT_ROAD, HIT_CONE, HIT_WALL, HIT_OBSTACLE, RESCUED, BAD_RUN_UP = range(7)
FAULTS = {
    LEFT_ROAD: "left the road",
    HIT_CONE: "hit a cone",
    HIT_WALL: "hit a wall",
    HIT_OBSTACLE: "hit an obstacle",
    RESCUED: "had to be rescued",
    BAD_RUN_UP: "spoiled the run-up",
}

BRUSH = 3.0  # m/s: the most at which a car may meet a wall, and the most that walls may give it
FORGIVEN = 0.5  # m/s of what they gave, in each second
RUN_UP_TIME = 5.0  # s before the line in which a fault can buy the next lap a faster start


@kernel
def watch_lap(car: CarState, timing: Timing, notes: Notes, rules: Rules) -> bool:
    """Returns whether the car has just hit a wall."""
    notes.spoiled_for -= car.step
    notes.wall_debt = max(0.0, notes.wall_debt - FORGIVEN * car.step) + car.wall_push
    if car.wheels_off == 4:
        note_fault(timing, notes, LEFT_ROAD, RUN_UP_TIME)
    # Pushes add up, since a car that grinds round a corner never meets the wall fast.
    if car.wall_push > 0 and rules.strict_laps and max(notes.wall_debt, car.wall_impact) > BRUSH:
        notes.wall_debt = 0.0  # the fault settles it, so that a later lap may brush again
        fault = HIT_OBSTACLE if car.touching & OBSTACLE_BIT else HIT_WALL
        note_fault(timing, notes, fault, RUN_UP_TIME)
        return fault == HIT_WALL
    return False


@kernel
def note_fault(timing: Timing, notes: Notes, fault: int, seconds: float) -> None:
    """It spoils this lap, and any that begins within so many seconds of driving."""
    if timing.lap_is_clean:
        timing.lap_is_clean, timing.lap_fault = False, fault
    notes.spoiled_for = max(notes.spoiled_for, seconds)


@kernel
def begin_lap(timing: Timing, notes: Notes, rules: Rules, time: float) -> None:
    is_spoiled = rules.strict_laps and notes.spoiled_for > 0
    timing.lap_start, timing.lap_is_clean = time, not is_spoiled
    timing.lap_fault = BAD_RUN_UP if is_spoiled else NO_FAULT

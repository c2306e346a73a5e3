"""The wake behind each car, which lies along the line that it drove."""

from racesim.jit.compiled import kernel
from racesim.jit.records import Ints, Rows
from racesim.sim.lap_order import next_along
from racesim.sim.maths import between
from racesim.sim.progress import lap_gap
from racesim.sim.state import CarState

MOST_SLIPSTREAM = 0.4  # share of the drag
WAKE_LENGTH = 60.0  # m from center to center, at which it has faded to nothing
NEAREST = 5.0  # m: any nearer, a car is beside the other more than behind it
WAKE_CORE, WAKE_EDGE = 1.0, 3.0  # m to the side: where it starts to fade, and where it is gone
WAKE_SPREAD = 0.04  # m wider for each m behind
CREEP = 1.0  # m/s


@kernel
def find_slipstream(cars: Rows[CarState], order: Ints, place: int, most: float) -> float:
    """The share of its drag that the car at a place in the lap's order saves, in the best wake."""
    car, strongest = cars[order[place]], 0.0
    for steps in range(1, len(order)):
        leader = cars[next_along(order, place, steps)]
        gap = lap_gap(car, leader)
        if not 0 <= gap < WAKE_LENGTH:
            break
        if leader.solid and not leader.is_obstacle:
            along = min(gap / NEAREST, 1 - (gap / WAKE_LENGTH) ** 4)
            # On the same line, the two cars' angles to the road account for their offsets.
            aside = leader.offset - car.offset + gap * (leader.angle + car.angle) / 2
            across = (WAKE_EDGE + WAKE_SPREAD * gap - abs(aside)) / (WAKE_EDGE - WAKE_CORE)
            # The air in a wake moves no faster than the car that made it.
            moving = between(leader.speed / max(car.speed, CREEP), 0.0, 1.0)
            strongest = max(strongest, along * between(across, 0.0, 1.0) * moving)
    return most * strongest

"""The wake behind each car, which lies along the line that it drove."""

from racesim.jit.compiled import kernel
from racesim.jit.records import Rows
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
def find_slipstream(cars: Rows[CarState], car: CarState, most: float) -> float:
    """The share of its drag that a car saves in the strongest wake that it is in."""
    strongest = 0.0
    for index in range(len(cars)):
        leader = cars[index]
        gap = lap_gap(car, leader)
        if 0 < gap < WAKE_LENGTH and leader.solid:
            along = min(gap / NEAREST, 1 - (gap / WAKE_LENGTH) ** 4)
            # On the same line, the two cars' angles to the road account for their offsets.
            aside = leader.offset - car.offset + gap * (leader.angle + car.angle) / 2
            across = (WAKE_EDGE + WAKE_SPREAD * gap - abs(aside)) / (WAKE_EDGE - WAKE_CORE)
            # The air in a wake moves no faster than the car that made it.
            moving = between(leader.speed / max(car.speed, CREEP), 0.0, 1.0)
            strongest = max(strongest, along * between(across, 0.0, 1.0) * moving)
    return most * strongest

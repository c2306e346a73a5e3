"""The order of the cars along the lap, in which each finds its neighbors without a search."""

from racesim.jit.compiled import kernel
from racesim.jit.records import Ints, Rows
from racesim.sim.state import CarState


@kernel
def sort_along_lap(cars: Rows[CarState], order: Ints) -> None:
    """Put the cars' indexes in order of `distance`. It is quick if they nearly are."""
    for place in range(1, len(order)):
        index, free = order[place], place
        while free and _is_before(cars, index, order[free - 1]):
            order[free] = order[free - 1]
            free -= 1
        order[free] = index


@kernel
def _is_before(cars: Rows[CarState], index: int, other: int) -> bool:
    distance, theirs = cars[index].distance, cars[other].distance
    return distance < theirs or (distance == theirs and index < other)


@kernel
def next_along(order: Ints, place: int, steps: int) -> int:
    """The index of the car that is so many places ahead, round the lap; behind, if negative."""
    place += steps
    return order[place - len(order) if place >= len(order) else place]

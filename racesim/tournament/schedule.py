"""Who races whom, and from where on the grid."""

from typing import NamedTuple


class Heat(NamedTuple):
    """One race. Drivers that share a round, and so a track, are ranked against each other."""

    name: str
    round: int
    grid: tuple[int, ...]
    """Places in the list of drivers, pole position first."""


def schedule(drivers: int, rounds: int, solo: bool) -> list[Heat]:
    """The grid moves up a place each round, so that everyone starts from everywhere."""
    grids: list[tuple[int, tuple[int, ...]]] = []
    for number in range(rounds):
        if solo:
            grids += [(number, (driver,)) for driver in range(drivers)]
        else:
            grids += [(number, tuple((number + slot) % drivers for slot in range(drivers)))]
    return [Heat(f"race-{count:04}", *each) for count, each in enumerate(grids, start=1)]

"""Who races whom, and from where on the grid."""

from typing import NamedTuple


class Heat(NamedTuple):
    """One race. Drivers that share a round, and so a track, are ranked against each other."""

    round: int
    grid: tuple[int, ...]
    """Places in the list of drivers, pole position first."""


def schedule(drivers: int, rounds: int, solo: bool) -> list[Heat]:
    """The grid moves up a place each round, so that everyone starts from everywhere."""
    if solo:
        return [Heat(number, (driver,)) for number in range(rounds) for driver in range(drivers)]
    return [
        Heat(number, tuple((number + slot) % drivers for slot in range(drivers)))
        for number in range(rounds)
    ]

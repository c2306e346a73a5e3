"""Who races whom, and from where on the grid."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from racesim.race.results import Results


class Heat(NamedTuple):
    """One race, on one of a tournament's tracks."""

    name: str
    track: int
    """Counted from 0."""
    grid: tuple[int, ...]
    """Places in the list of drivers, pole position first."""


def heat_name(number: int) -> str:
    """They are counted from 0, through all the tracks."""
    return f"race-{number + 1:04}"


def run_name(track: int, driver: int, kind: Literal["alone", "chase"]) -> str:
    """Of a run in qualifying."""
    return f"{track + 1:04}-{driver + 1:02}-{kind}"


def split_field(order: Sequence[int], heats: int) -> list[tuple[int, ...]]:
    """Grids of even size, with the first drivers in the first."""
    return [tuple(grid.tolist()) for grid in np.array_split(np.array(order), heats)]


def grid_of(results: Results, order: Sequence[int], drivers: Sequence[str]) -> tuple[int, ...]:
    """Of a race that has been run, among the drivers in `order`, which settles any doubt."""
    waiting, grid = list(order), []
    for billed in results.options["drivers"]:
        grid.append(next((each for each in waiting if drivers[each] == billed), waiting[0]))
        waiting.remove(grid[-1])
    return tuple(grid)

"""Facts that a race reports as they happen. Notices and effects are made from them elsewhere."""

from typing import Literal, NamedTuple


class Event(NamedTuple):
    kind: Literal["lap", "finish", "retirement", "pit_stop", "speeding", "rescue"]
    car: int
    """Its place on the grid, from 0."""
    seconds: float = 0.0
    """The lap's time, the stop's length, or the penalty."""

"""Facts that a race reports as they happen. Notices and effects are made from them elsewhere."""

from typing import Literal, NamedTuple


class Event(NamedTuple):
    kind: Literal["lap", "contact", "finish", "retirement", "pit_stop", "speeding", "rescue"]
    car: int
    """Its place on the grid, from 0."""
    amount: float = 0.0
    """The seconds of the lap, the stop or the penalty; for a contact, its speed in m/s."""

"""Facts that a race reports as they happen. Notices and effects are made from them elsewhere."""

from typing import Literal, NamedTuple, get_args

# In the order in which one car's events of one step are told.
EventKind = Literal["rescue", "contact", "lap", "finish", "speeding", "pit_stop", "retirement"]
EVENT_KINDS: tuple[EventKind, ...] = get_args(EventKind)
RESCUE, CONTACT, LAP, FINISH, SPEEDING, PIT_STOP, RETIREMENT = range(len(EVENT_KINDS))


class Event(NamedTuple):
    kind: EventKind
    car: int
    """Its place on the grid, from 0."""
    amount: float = 0.0
    """The seconds of the lap, the stop or the penalty; for a contact, its speed in m/s."""

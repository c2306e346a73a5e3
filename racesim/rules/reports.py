"""From the referee's notes to events."""

from racesim.jit.compiled import kernel
from racesim.jit.records import Rows
from racesim.rules.events import EVENT_KINDS, Event
from racesim.rules.records import Notes, Timing


@kernel
def report(notes: Notes, kind: int, amount: float) -> None:
    notes.events |= 1 << kind
    notes.amounts[kind] = amount


@kernel
def penalize(timing: Timing, notes: Notes, kind: int, seconds: float) -> None:
    timing.penalty += seconds
    report(notes, kind, seconds)


def collect_events(notes: Rows[Notes]) -> list[Event]:
    """All that has been reported since the last call."""
    events = [
        Event(kind, car, notes["amounts"].item(car, number))
        for car, bits in enumerate(notes["events"].tolist())
        for number, kind in enumerate(EVENT_KINDS if bits else ())
        if bits >> number & 1
    ]
    notes["events"] = 0
    return events

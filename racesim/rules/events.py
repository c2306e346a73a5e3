"""Facts that a race reports as they happen. Notices and effects are made from them elsewhere."""

from typing import Literal, NamedTuple, get_args

# In the order in which one car's events of one step are told.
EventKind = Literal[
    "rescue",
    "contact",
    "collision",
    "squeeze",
    "brake_test",
    "unsafe_rejoin",
    "shortcut",
    "cone",
    "lap",
    "finish",
    "speeding",
    "pit_stop",
    "retirement",
    "weaving",
    "wall_riding",
]
EVENT_KINDS: tuple[EventKind, ...] = get_args(EventKind)

# Kernels report a kind by its number.
RESCUE = EVENT_KINDS.index("rescue")
CONTACT = EVENT_KINDS.index("contact")
COLLISION = EVENT_KINDS.index("collision")
SQUEEZE = EVENT_KINDS.index("squeeze")
BRAKE_TEST = EVENT_KINDS.index("brake_test")
UNSAFE_REJOIN = EVENT_KINDS.index("unsafe_rejoin")
SHORTCUT = EVENT_KINDS.index("shortcut")
CONE = EVENT_KINDS.index("cone")
LAP = EVENT_KINDS.index("lap")
FINISH = EVENT_KINDS.index("finish")
SPEEDING = EVENT_KINDS.index("speeding")
PIT_STOP = EVENT_KINDS.index("pit_stop")
RETIREMENT = EVENT_KINDS.index("retirement")
WEAVING = EVENT_KINDS.index("weaving")
WALL_RIDING = EVENT_KINDS.index("wall_riding")

# The kinds that are penalties
REASONS: dict[EventKind, str] = {
    "collision": "causing a collision",
    "squeeze": "leaving no room",
    "brake_test": "braking without cause",
    "unsafe_rejoin": "rejoining unsafely",
    "shortcut": "gaining by leaving the road",
    "cone": "hitting a cone",
    "speeding": "speeding in the pit lane",
    "weaving": "weaving to block a car",
    "wall_riding": "riding the walls",
}


class Event(NamedTuple):
    kind: EventKind
    car: int
    """Its place on the grid, from 0."""
    amount: float = 0.0
    """The seconds of the lap, the stop or the penalty; for a contact, its speed in m/s."""

    @property
    def reason(self) -> str | None:
        """What a penalty is for, in words; `None` if the event is no penalty."""
        return REASONS.get(self.kind)

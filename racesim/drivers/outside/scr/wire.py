"""The messages of the SCR protocol: runs of `(name value ...)`, in ASCII."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

IDENTIFIED, RESTART, SHUTDOWN = b"***identified***\0", b"***restart***\0", b"***shutdown***\0"
RAYS = 19
DEFAULT_DEGREES = [float(degrees) for degrees in range(-90, 91, 10)]

GROUP = re.compile(rb"\(\s*(\w+)([^()]*)\)")


class ClientAction(NamedTuple):
    """A field that a message leaves out takes its default here, and not its last value."""

    accel: float = 0.0
    brake: float = 0.0
    gear: float = 1.0
    steer: float = 0.0
    clutch: float = 0.0
    focus: float = 0.0
    meta: float = 0.0


def read_handshake(message: bytes) -> list[float] | None:
    """The degrees of the rays that a client asks for; `None` if this is no handshake."""
    degrees = _groups(message).get("init")
    if degrees is None:
        return DEFAULT_DEGREES if message.startswith(b"SCR") else None
    return degrees[:RAYS] if len(degrees) >= RAYS else DEFAULT_DEGREES


def read_action(message: bytes) -> ClientAction | None:
    """`None` if the message has no part of an action."""
    groups = _groups(message)
    given = {name: groups[name][0] for name in ClientAction._fields if groups.get(name)}
    return ClientAction(**given) if given else None


def write_state(readings: Mapping[str, Sequence[float]]) -> bytes:
    """Six digits, as in TORCS. Whole numbers get no decimal point, which some clients rely on."""
    groups = (
        f"({name}{''.join(f' {value:.6g}' for value in values)})"
        for name, values in readings.items()
    )
    return "".join(groups).encode("ascii") + b"\0"


def _groups(message: bytes) -> dict[str, list[float]]:
    """The first group of each name counts."""
    found = reversed(GROUP.findall(message))
    return {name.decode("ascii"): _numbers(values) for name, values in found}


def _numbers(text: bytes) -> list[float]:
    """Up to the first word that is not a number. NaN and infinity become 0."""
    numbers = []
    for word in text.split():
        try:
            number = float(word)
        except ValueError:
            break
        numbers.append(number if math.isfinite(number) else 0.0)
    return numbers

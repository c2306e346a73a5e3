"""What a bot in any language is told, and what it may answer. `docs/protocol.md` has it all."""

import re
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import UNSET, UnsetType

from racesim.drivers.view import View
from racesim.jit.records import field_names
from racesim.sim.state import Instruments
from racesim.sim.tires import Tires
from racesim.track.model import Track

VERSION = 1
HOME = Path("/bot")  # where a confined bot finds its own files
READINGS = (
    *(name for name in field_names(Instruments) if name != "has_wet_tires"),  # "tires" says it
    *("time", "rays", "scan", "proximity", "rivals", "segment", "surface", "tires", "status"),
    *("position", "lap", "laps", "lap_time", "last_lap", "best_lap", "lap_is_clean", "penalty"),
    *("pit_box", "pit_box_free", "pit_stops", "service_time_left", "size"),
)
USUAL_READINGS = (
    *("time", "x", "y", "yaw", "speed", "distance"),
    *("offset", "angle", "width", "grip", "size"),
)
OF_TRACK = (
    *("name", "style", "size", "length", "spacing", "centerline", "widths", "barriers"),
    *("curvature", "surfaces", "edges", "cones", "segments", "pit_lane", "pit_offsets", "walls"),
)
# A text; or what Python, Java, C and C++ print for a number that JSON lacks
TEXT_OR_ODD_NUMBER = re.compile(
    rb'("(?:[^"\\]|\\.)*+"?)|(-?(?:nan|inf(?:inity)?))(?:\(\w*\))?', re.I
)

Place = tuple[float, float]


class Answer(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """To any message. Each heeds the keys that concern it."""

    steer: float = 0.0
    throttle: float = 0.0
    brake: float = 0.0
    handbrake: float = 0.0
    speed: float | None = None
    steering_angle: float | None = None
    gear: int | None = None
    pit: bool = False
    fuel: float | UnsetType = UNSET
    repair: float | UnsetType = UNSET
    tires: Tires | UnsetType | None = UNSET
    label: str = ""
    target_speed: float | None = None
    points: list[Place] = []
    lines: list[list[Place]] = []
    log: dict[str, float | None] = {}
    error: str | None = None


class HostAnswer(Answer, forbid_unknown_fields=True, omit_defaults=True):
    """The host of a Python bot has more to tell. One with a `note` comes before the real answer."""

    name: str = ""
    traceback: str = ""
    note: str | None = None
    """The line at which a long call stands."""
    is_loading: bool | None = None
    """With a note: whether compiled code is being loaded, which is not the bot's time."""


def encode(message: dict[str, Any]) -> bytes:
    return _encoder.encode(message) + b"\n"


def decode(line: bytes, decoder: msgspec.json.Decoder[Any]) -> Any:
    """NaN and infinity may be written bare. In quotes, a lenient decoder reads them as numbers."""
    try:
        return decoder.decode(line)
    except msgspec.DecodeError:
        return decoder.decode(TEXT_OR_ODD_NUMBER.sub(lambda it: it[1] or b'"%b"' % it[2], line))


def start_message(view: View, track: Track, seed: int) -> dict[str, Any]:
    return {
        "type": "start",
        "protocol": VERSION,
        "seed": seed,
        **{name: getattr(view, name) for name in ("name", "physics", "laps", "delay")},
        "track": {name: getattr(track, name) for name in OF_TRACK},
        "car": msgspec.structs.asdict(view.car) | {"steer_lock": view.car.steer_lock},
    }


def _plain(value: np.ndarray | np.generic) -> Any:
    return value.tolist()


_encoder = msgspec.json.Encoder(enc_hook=_plain)

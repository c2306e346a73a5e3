"""A replay's file: a ZIP archive of JSON and whole numbers. `docs/formats.md` describes it."""

import zlib
from pathlib import Path
from typing import Annotated
from zipfile import BadZipFile, ZipFile

import msgspec
import numpy as np
from msgspec import Meta

from racesim.jit.records import Array, Table, table
from racesim.options import MOST_OBSTACLES, MOST_TRAFFIC
from racesim.race.results import Results
from racesim.rules.events import Event
from racesim.rules.grid import MOST_CARS
from racesim.rules.result import Status
from racesim.sim.car import Car
from racesim.sim.scale import enlarged_figures
from racesim.sim.state import CarState
from racesim.support.errors import require_within

FORMAT, VERSION = "racesim-replay", 3
SUFFIX = ".replay"
HEADER, TRACK = "race.json", "track.json"
SIGNATURE_REACH = 100  # bytes of the header within which it names its format
DAMAGE = (BadZipFile, KeyError, zlib.error, EOFError, OSError, RuntimeError, UnicodeError)
MOST_FIGURE = 1e12  # no time, distance or count in a sound replay comes near it
REEL = 100  # steps in one member: few enough to pack between two frames, or unpack to scrub

# What is kept of a car, and how many counts make one of its units.
COLUMNS = {
    "x": 100,
    "y": 100,
    "yaw": 1000,
    "speed": 20,
    "side_speed": 10,
    "yaw_rate": 50,
    "front_wheel_speed": 5,
    "rear_wheel_speed": 5,
    "steer": 1000,
    "throttle": 50,
    "brake": 20,
    "gear": 1,
    "rpm": 0.02,
    "fuel": 20,
    "damage": 1,
    "progress": 50,
    "offset": 10,
    "angle": 50,
    "width": 10,
    "on_road": 1,
    "in_pit_lane": 1,
    "wheels_off": 1,
    "contacts": 1,
    "impact": 10,
    "solid": 1,
    "grip": 200,
    "tire_wear": 100,
    "has_wet_tires": 1,
    "wetness": 100,
    "slipstream": 50,
    "handbrake": 10,
}
RATES = ("yaw_rate", "rpm")  # these keep their units in a small race, while the others' shrink
# Version 1 had only so many of those, and some of them coarser.
FIRST_COLUMNS, FIRST_SCALES = 25, {"steer": 100, "throttle": 10}

Channels = dict[int, dict[str, list[float | None]]]  # of one reel: by car, name and step


class StoredTiming(msgspec.Struct, frozen=True):
    """A car's `Timing`, as a file has it."""

    name: str
    pit_box: float | None
    status: Status = "running"
    lap_ends: tuple[float, ...] = ()
    """The race time at the end of each lap that is new since the change before."""
    best_lap: float | None = None
    lap_is_clean: bool = True
    pit_stops: int = 0
    service_ends: float | None = None
    penalty: float = 0.0
    end_time: float = 0.0
    end_progress: float = 0.0
    first_lap_start: float = 0.0


class Change(msgspec.Struct, frozen=True, rename={"timing": "sheet"}):
    """A car's timing from a step on."""

    step: int
    timing: StoredTiming


class Header(msgspec.Struct, frozen=True, omit_defaults=True, rename={"changes": "sheets"}):
    results: Results
    car: Car
    first_time: float
    steps: Annotated[int, Meta(ge=1)]
    changes: Annotated[list[list[Change]], Meta(max_length=MOST_CARS + MOST_TRAFFIC)]
    """For each car in grid order, and then the slow traffic."""
    person: int | None
    """The place on the grid of the first person who drove."""
    events: list[tuple[int, Event]]
    """Each after its step."""
    cars: list[Car] = []
    """Each car's class, if they are not all `car`."""
    columns: Annotated[int, Meta(ge=FIRST_COLUMNS, le=len(COLUMNS))] = FIRST_COLUMNS
    size: Annotated[float, Meta(ge=0.001, le=1)] = 1.0
    obstacles: Annotated[list[tuple[float, float]], Meta(max_length=MOST_OBSTACLES)] = []
    """For each, its distance along the lap and its offset."""

    def __post_init__(self) -> None:
        names = [each[0].timing.name for each in self.changes if each and each[0].step == 0]
        racing = [car.name for car in self.results.cars]
        cars = [self.person or 0, *(event.car for _, event in self.events)]
        if len(names) != len(self.changes) or sorted(names[: len(racing)]) != sorted(racing):
            raise ValueError("its cars are not those of its results")
        if len(self.cars) not in (0, len(self.changes)):
            raise ValueError("it has not one class for each car")
        if not all(0 <= car < len(racing) for car in cars):
            raise ValueError("it tells of a car that is not in the race")
        results = self.results
        require_within("its track's length", results.track.get("length_m", ""), (0, MOST_FIGURE))
        if "name" not in results.track:
            raise ValueError("its results name no track")
        _check_figures(msgspec.to_builtins([results.laps, results.cars, self.first_time]))
        _check_figures(msgspec.to_builtins([self.changes, self.events, self.obstacles]))


def _check_figures(content: object) -> None:
    if isinstance(content, dict | list | tuple):
        for each in content.values() if isinstance(content, dict) else content:
            _check_figures(each)
    elif isinstance(content, int | float) and abs(content) > MOST_FIGURE:
        raise ValueError(f"it has a figure of over {MOST_FIGURE:g}")


def is_replay(path: Path) -> bool:
    """Of any version."""
    try:
        with ZipFile(path) as members, members.open(HEADER) as header:
            return FORMAT.encode() in header.read(SIGNATURE_REACH)
    except DAMAGE:
        return False


def reel_name(number: int) -> str:
    return f"states/{number:06}"


def channels_name(number: int) -> str:
    return f"channels/{number:06}.json"


def reel_size(steps: int, cars: int, columns: int) -> int:
    """In bytes, before compression."""
    return 4 * columns * cars * steps


def _counts(size: float) -> dict[str, float]:
    return enlarged_figures(COLUMNS, size) | {name: COLUMNS[name] for name in RATES}


def pack_reel(rows: Array, size: float) -> bytes:
    """From rows by step and car. Differences, sorted by the weight of each byte, compress well."""
    counts = np.stack([rows[name].T * scale for name, scale in _counts(size).items()]).round()
    changes: Array = np.diff(counts.astype(np.int64), prepend=0)
    unsigned = ((changes << 1) ^ (changes >> 63)).astype("<u4", order="C")
    return unsigned.reshape(-1, 1).view(np.uint8).T.tobytes()


def unpack_reel(packed: bytes, cars: int, columns: int, size: float) -> Table[CarState]:
    unsigned = np.frombuffer(packed, np.uint8).reshape(4, -1).T.copy().view("<u4").astype(np.int64)
    counts = ((unsigned >> 1) ^ -(unsigned & 1)).reshape(columns, cars, -1).cumsum(axis=2)
    rows = table(CarState, counts.shape[2], cars)
    scales = COLUMNS | FIRST_SCALES if columns == FIRST_COLUMNS else _counts(size)
    for column, (name, scale) in zip(counts, scales.items(), strict=False):
        rows[name] = column.T / scale
    return rows

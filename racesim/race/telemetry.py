"""A CSV row for every car at every step."""

import csv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path

from racesim.files import replacing
from racesim.race.view import View
from racesim.text import spreadsheet_safe

READINGS = {
    "x_m": "x",
    "y_m": "y",
    "yaw_rad": "yaw",
    "speed_mps": "speed",
    "progress_m": "progress",
    "offset_m": "offset",
    "steer": "steer",
    "throttle": "throttle",
    "brake": "brake",
    "gear": "gear",
    "fuel_l": "fuel",
    "damage": "damage",
    "in_pit_lane": "in_pit_lane",
}
DECIMALS = 4


@contextmanager
def telemetry_log(path: Path) -> Iterator[Callable[[list[View]], None]]:
    """A function that logs one step's views. The file appears when the block ends."""
    read = attrgetter(*READINGS.values())
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["time_s", "car", *READINGS])

        def log(views: list[View]) -> None:
            for view in views:
                values = (round(value, DECIMALS) for value in read(view))
                writer.writerow([f"{view.time:.2f}", spreadsheet_safe(view.name), *values])

        yield log

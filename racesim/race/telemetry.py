"""A CSV row for every car at every step."""

import csv
import io
import shutil
from collections.abc import Iterable
from operator import attrgetter
from pathlib import Path
from typing import IO

from racesim.race.spool import Spool
from racesim.support.text import spreadsheet_safe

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
    "lap": "lap",
    "yaw_rate_radps": "yaw_rate",
    "side_speed_mps": "side_speed",
}
FIRST_HEADINGS = 15  # that every release has written
DECIMALS = 4
HEADINGS = ("time_s", "car", *READINGS)


def is_telemetry(path: Path) -> bool:
    beginning = ",".join(HEADINGS[:FIRST_HEADINGS]).encode()
    with path.open("rb") as file:
        return file.read(len(beginning)) == beginning


class Telemetry(Spool):
    """A bot may begin a channel at any time, so the headings are written last."""

    def _begin(self) -> None:
        self._channels: dict[str, None] = {}

    def _note(self) -> None:
        read, logged = attrgetter(*READINGS.values()), self._race.channels
        self._channels |= dict.fromkeys(name for each in logged.values() for name in each)
        rows = (
            [f"{view.time:.2f}", spreadsheet_safe(view.name)]
            + [round(value, DECIMALS) for value in read(view)]
            + [logged.get(car, {}).get(name) for name in self._channels]
            for car, view in enumerate(self._race.views)
        )
        self._file.write(_encoded(rows))

    def _write(self, file: IO[bytes]) -> None:
        own = [
            f"log_{name}" if name in HEADINGS else spreadsheet_safe(name) for name in self._channels
        ]
        headings = [*HEADINGS, *own]
        file.write(_encoded([headings]))
        self._file.seek(0)
        if not own:
            shutil.copyfileobj(self._file, file)
            return
        # Rows from before a channel began lack its column.
        for row in csv.reader(line.decode() for line in self._file):
            file.write(_encoded([row + [""] * (len(headings) - len(row))]))


def _encoded(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()

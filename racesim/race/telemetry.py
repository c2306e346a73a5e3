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
}
DECIMALS = 4
HEADINGS = ("time_s", "car", *READINGS)


def is_telemetry(path: Path) -> bool:
    beginning = ",".join(HEADINGS).encode()
    with path.open("rb") as file:
        return file.read(len(beginning)) == beginning


class Telemetry(Spool):
    def _begin(self) -> None:
        self._add([HEADINGS])

    def _note(self) -> None:
        read = attrgetter(*READINGS.values())
        self._add(
            [f"{view.time:.2f}", spreadsheet_safe(view.name)]
            + [round(value, DECIMALS) for value in read(view)]
            for view in self._race.views
        )

    def _write(self, file: IO[bytes]) -> None:
        self._file.seek(0)
        shutil.copyfileobj(self._file, file)

    def _add(self, rows: Iterable[Iterable[object]]) -> None:
        csv.writer(text := io.StringIO()).writerows(rows)
        self._file.write(text.getvalue().encode())

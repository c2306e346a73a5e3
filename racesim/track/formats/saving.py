"""From a track to a file of any format."""

from collections.abc import Callable
from pathlib import Path
from typing import IO

from racesim.support.errors import InputError
from racesim.support.files import atomic_write
from racesim.track import pictures
from racesim.track.formats import csv_table, native, svg
from racesim.track.shape import TrackShape


def _write_png(track: TrackShape, file: IO[bytes]) -> None:
    pictures.draw_panels([pictures.track_panel(track)]).save(file, "png")


WRITERS: dict[str, Callable[[TrackShape, IO[bytes]], object]] = {
    ".json": native.write,
    ".csv": csv_table.write,
    ".svg": svg.write,
    ".png": _write_png,
}


def save_track(track: TrackShape, path: Path) -> None:
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"cannot write {path}: the name must end in one of {', '.join(WRITERS)}")
    with atomic_write(path) as file:
        WRITERS[path.suffix.lower()](track, file)

"""From a track to a file of any format."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from racesim.support.errors import InputError, warn_of_track
from racesim.support.files import is_file, read_bytes
from racesim.support.picture_files import require_picture_of_kind, write_picture
from racesim.support.writing import require_own_kind, write_file
from racesim.track import pictures
from racesim.track.formats import csv_table, native, svg
from racesim.track.shape import TrackShape

FORMATS = {".json": native, ".csv": csv_table, ".svg": svg}


def save_track(track: TrackShape, path: Path, overwrite: bool = False) -> None:
    suffix = path.suffix.lower()
    if suffix == ".png":
        save_picture([pictures.track_panel(track)], path, overwrite)
        return
    if suffix not in FORMATS:
        raise InputError(
            f"cannot write {path}: the name must end in one of {', '.join(FORMATS)}, .png"
        )
    module, earlier = FORMATS[suffix], _content_of(path)
    require_own_kind(path, lambda _: module.was_written_here(earlier), "track", overwrite)
    content = module.encode(track)
    if module is native and (edited := native.with_design(earlier)):
        if edited.has_road_of(track):
            content = native.encode(track, edited.design)
        elif not overwrite:
            raise InputError(
                f"cannot write {path}: it holds another track, made in the editor. "
                "Choose another name, or add --overwrite"
            )
    write_file(path, content)
    if module is csv_table and track.walls:
        warn_of_track(f"{path.name} has the road without the walls: a .json file keeps them", 3)


def save_picture(panels: Sequence[pictures.Panel], path: Path, overwrite: bool) -> None:
    require_picture_of_kind(path, "picture of a track", overwrite)
    write_picture(path, pictures.draw_panels(panels), "picture of a track")


def _content_of(path: Path) -> bytes:
    with suppress(InputError):
        return read_bytes(path) if is_file(path) else b""
    return b""

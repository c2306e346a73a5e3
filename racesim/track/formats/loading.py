"""From a file of any format to a track."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from racesim.support.errors import InputError, require_within, warn_of_track
from racesim.support.files import (
    SHIPPED_TRACKS,
    find_file,
    is_file,
    naming_file,
    read_text,
    shipped_files,
)
from racesim.support.home import newest_first
from racesim.support.text import tidy_name
from racesim.track.formats import csv_table, geojson, gps_xml, native, torcs_xml, vbo
from racesim.track.geometry import perimeter
from racesim.track.model import Track, build_track, may_have_pits
from racesim.track.outline import Outline
from racesim.track.repair.survey import (
    FULL_SIZE_LAP,
    FULL_SIZE_ROAD,
    NARROWEST_ROAD,
    WIDEST_ROAD,
    Survey,
    in_meters,
    naming_places,
    tidy,
)
from racesim.track.styles import CIRCUIT

SCALES = (0.001, 1000)
LONGEST_REAL_LAP = 27_000.0  # m
SHORTEST_REAL_LAP = 700.0  # m, for a road of the usual width
LEAST_PROPORTION = 12  # road widths in a lap that is not full size
OWN_TRACKS = "tracks"  # among the data folders

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".pgm")


def _of_text(read: Callable[[str], Survey]) -> Callable[[Path], Survey]:
    return lambda path: read(read_text(path))


def _read_map(path: Path) -> Survey:
    from racesim.track.formats import occupancy  # only now, as its libraries are slow to import

    return occupancy.read(path)


READERS: dict[str, Callable[[Path], Survey]] = {
    ".json": _of_text(native.read),
    ".csv": csv_table.read,
    ".tsv": csv_table.read,
    ".txt": csv_table.read,
    ".geojson": _of_text(geojson.read),
    ".gpx": gps_xml.read,
    ".kml": gps_xml.read,
    ".kmz": gps_xml.read_zipped,
    ".vbo": vbo.read,
    ".xml": _of_text(torcs_xml.read),
    ".yaml": _read_map,
    ".yml": _read_map,
}


def load_track(
    path_or_name: str | Path,
    *,
    scale: float = 1.0,
    width: float | None = None,
    reverse: bool = False,
) -> Track:
    """A shipped track by name, or a file: a table, a lap timer's log, a map or a TORCS track.

    `scale` multiplies the file's positions and widths. `width`, in meters, replaces its widths.
    Raises `InputError` for a file that is no track, and warns of any big correction.
    """
    require_within("the scale", scale, SCALES)
    if width is not None:
        require_within("the width", width, (NARROWEST_ROAD, WIDEST_ROAD), " m")
    path = find_track(path_or_name)
    with naming_file(path):
        survey = read_survey(path)
        track = from_survey(survey, scale, width, source=str(path_or_name))
    if track.length > LONGEST_REAL_LAP and not survey.is_exact and scale == 1:
        kilometers = track.length / 1000
        warn_of_track(f"the lap is {kilometers:.0f} km: if the file is not in meters, use --scale")
    if track.length < SHORTEST_REAL_LAP and survey.widths is None and not width and scale == 1:
        warn_of_track(
            f"the lap is only {track.length:.0f} m, and the file has no widths, so the road is "
            f"{CIRCUIT.width:.0f} m wide. Set that with --width, or enlarge a model with --scale"
        )
    if survey.walls and width:
        warn_of_track(f"--width replaces the walls of {track.name} with a road of one width")
    if track.pit_lane is None and may_have_pits(track):
        warn_of_track(f"{track.name} has no room for a pit lane, so races on it have no stops")
    return track.reversed() if reverse else track


def find_track(path_or_name: str | Path) -> Path:
    """A shipped track, a file, or else a track that the editor has saved under this name."""
    name = str(path_or_name).lower()
    if not is_file(path_or_name) and name not in shipped_files(SHIPPED_TRACKS):
        for path in newest_first(OWN_TRACKS, ".json"):
            if path.stem.lower() == name:
                return path
    return find_file(path_or_name, SHIPPED_TRACKS, "track")


def read_survey(path: Path) -> Survey:
    suffix = path.suffix.lower()
    if suffix in PICTURES:
        raise InputError(
            "a picture is no track, but you can trace one over it: open it with racesim edit. "
            "For an occupancy map, give its YAML file"
        )
    if suffix not in READERS:
        raise InputError(
            f"a track file must end in one of {', '.join(READERS)}. For any other, open a picture "
            "of the circuit with racesim edit, and trace it"
        )
    with naming_places(in_meters):
        survey = READERS[suffix](path)
    return replace(survey, name=survey.name or path.stem)


def from_survey(
    survey: Survey, scale: float = 1.0, width: float | None = None, source: str = ""
) -> Track:
    outline = survey.outline(scale, width)
    if survey.size == 1 or width:  # one that states its size has no doubt about its units
        check_proportions(outline)
    with naming_places(survey.describe, scale):
        outline = tidy(outline, survey.is_exact, scale)
    recipe = {"track": source, "scale": float(scale)} | ({"width": float(width)} if width else {})
    recipe |= {"theme": survey.theme} if survey.theme else {}
    track = build_track(tidy_name(survey.name), outline, recipe)
    is_unchanged = np.array_equal(outline.points, survey.points) and width is None
    if survey.pit_lane and is_unchanged and track.size == 1:
        survey.pit_lane.check(track.length)
        return replace(track, pit_lane=survey.pit_lane)
    if survey.pit_lane and track.size < 1 == scale and width is None:
        warn_of_track(
            f"{track.name} loses its pit lane, since its road is under {FULL_SIZE_ROAD} m wide",
            stacklevel=3,
        )
    elif survey.pit_lane and may_have_pits(track):
        warn_of_track(
            f"{track.name} has its pit lane laid anew: only an unchanged saved track keeps it",
            stacklevel=3,
        )
    return track


def check_proportions(outline: Outline) -> None:
    """A short lap with a wide road is a model without its widths, or is in other units."""
    lap, across = perimeter(outline.points), np.median(outline.widths.sum(axis=1))
    if len(outline.points) > 2 and lap == 0:
        raise InputError("all its points are at one place, so it holds no lap")
    if len(outline.points) > 2 and lap < min(FULL_SIZE_LAP, LEAST_PROPORTION * across):
        raise InputError(
            f"the lap is {lap:,.0f} m long, which is too short for a road {across:.3g} m wide. "
            "If it is a model, give it a narrower --width; if it is not in meters, use --scale"
        )

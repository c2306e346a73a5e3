"""Opening any track as a design, saving one, and keeping work that is not saved."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from racesim.editor.building import Layout
from racesim.editor.design import Design
from racesim.editor.edits import with_points
from racesim.editor.fitting import fit
from racesim.support.documents import load_document, save_document
from racesim.support.errors import InputError
from racesim.support.files import (
    bundled,
    free_path,
    make_folder,
    naming_file,
    read_text,
    shipped_files,
    write_file,
)
from racesim.support.home import data_folder, newest_first
from racesim.support.text import tidy_name
from racesim.track import geometry
from racesim.track.formats import native
from racesim.track.formats.loading import OWN_TRACKS, find_track, read_survey, sized
from racesim.track.formats.network import NoLapError
from racesim.track.model import Track
from racesim.track.options import TrackOptions
from racesim.track.survey import (
    NARROWEST_ROAD,
    WIDEST_ROAD,
    Survey,
    as_loop,
    check_length,
    evenly_sampled,
)

DRAFT_FORMAT, DRAFT_VERSION, DRAFTS = "racesim-draft", 1, "drafts"

log = logging.getLogger(__name__)


class Opened(NamedTuple):
    design: Design
    path: Path | None = None
    """Where it is saved again: only if it is one of the editor's own files."""
    trouble: str = ""
    """Why its file is no track as it stands."""
    trouble_place: complex | None = None


class Draft(msgspec.Struct):
    design: Design
    path: str | None = None


def open_track(where: TrackOptions) -> Opened:
    """A file that is refused as a track opens all the same, if it has a line to mend."""
    try:
        track = where.build()
    except InputError as error:
        if where.track:
            with suppress(InputError), np.errstate(all="ignore"):
                return _open_broken(where, error)
        raise
    is_as_saved = where.track and where.given().keys() <= {"track", "seed"}
    if is_as_saved and (design := _design_in(path := find_track(where.track or ""))):
        return Opened(design, path if is_own(path) else None)
    return Opened(design_of(track))


def design_of(track: Track) -> Design:
    side, theme = (
        track.pit_lane.side if track.pit_lane else "either",
        dict(track.recipe).get("theme"),
    )
    return Design(fit(geometry.from_xy(track.centerline), track.widths), track.name, side, theme)


def is_own(path: Path) -> bool:
    return path.resolve() in map(Path.resolve, newest_first(OWN_TRACKS, ".json"))


def _design_in(path: Path) -> Design | None:
    """Points that cannot be read, or that are not those of the road, are fitted anew."""
    with suppress(msgspec.MsgspecError, InputError, KeyError, TypeError):
        document = msgspec.json.decode(read_text(path))
        stored = msgspec.convert(
            document["design"] | {"name": document["name"], "theme": document.get("theme")}, Design
        )
        design = with_points(stored, stored.points)
        if (
            abs(
                design.line.length
                - geometry.perimeter(geometry.from_xy(np.array(document["centerline"])))
            )
            < 5
        ):
            return design
    return None


def _open_broken(where: TrackOptions, error: InputError) -> Opened:
    path, place = find_track(where.track or ""), None
    try:
        survey = read_survey(path)
    except NoLapError as broken:
        if broken.line is None:
            raise
        survey, place = Survey(path.stem, broken.line), broken.place
    points, widths = sized(survey, where.scale or 1.0, where.width)
    across = widths.sum(axis=1)
    if len(points) < 3 or not (
        NARROWEST_ROAD <= across.min() <= across.max() <= WIDEST_ROAD and widths.min() > 0
    ):
        raise error
    check_length(geometry.perimeter(points))
    place = points[-1] if "not a loop" in str(error) else place and place * (where.scale or 1.0)
    design = Design(
        fit(*evenly_sampled(*as_loop(points, widths, survey.is_exact), survey.is_exact)),
        tidy_name(survey.name),
    )
    return Opened(
        with_points(design, design.points), None, str(error).removeprefix(f"{path}: "), place
    )


def save_design(layout: Layout, path: Path | None) -> Path:
    """Without a `path`, in a new file among the user's own tracks, which is returned."""
    design = layout.design
    content = native.encode(
        layout.track, msgspec.to_builtins({"points": design.points, "pit_side": design.pit_side})
    )
    if path is None:
        folder, stem = (
            data_folder(OWN_TRACKS),
            re.sub(r"\W+", "-", layout.track.name.lower()).strip("-") or "track",
        )
        make_folder(folder)
        is_taken = (folder / f"{stem}.json").exists() or stem in shipped_files(bundled("tracks"))
        path = free_path(folder, stem, ".json") if is_taken else folder / f"{stem}.json"
    write_file(path, content)
    return path


def save_draft(draft: Draft, path: Path | None) -> Path:
    path = path or free_path(data_folder(DRAFTS), "draft", ".json")
    save_document(path, DRAFT_FORMAT, DRAFT_VERSION, draft)
    return path


def drafts() -> Iterator[tuple[Path, Draft]]:
    """The latest first. One that cannot be read is reported, and left as it is."""
    for path in newest_first(DRAFTS, ".json"):
        try:
            draft = load_document(path, DRAFT_FORMAT, DRAFT_VERSION, Draft)
            with naming_file(path):
                with_points(draft.design, draft.design.points)
        except InputError as error:
            log.warning("%s", error)
        else:
            yield path, draft

"""Opening any track as a design, saving one, and keeping work that is not saved."""

import logging
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from racesim.editor.building import UNNAMED, BuiltDesign
from racesim.editor.design import Design, PitSide
from racesim.editor.edits import with_points
from racesim.editor.fitting import fit
from racesim.support.documents import load_document, save_document
from racesim.support.errors import InputError, refusing
from racesim.support.files import (
    SHIPPED_TRACKS,
    digest_of,
    is_file,
    naming_file,
    read_text,
    shipped_files,
)
from racesim.support.home import data_folder, newest_first
from racesim.support.text import tidy_name
from racesim.support.writing import file_at, new_file, write_file
from racesim.track import geometry
from racesim.track.formats import native
from racesim.track.formats.loading import (
    OWN_TRACKS,
    check_proportions,
    find_track,
    read_survey,
)
from racesim.track.formats.network import NoLapError
from racesim.track.geometry import Floats
from racesim.track.model import Track
from racesim.track.options import TrackOptions
from racesim.track.outline import Outline
from racesim.track.repair.survey import (
    NARROWEST_ROAD,
    WIDEST_ROAD,
    PlacedError,
    Survey,
    as_loop,
    check_length,
    evenly_sampled,
    size_of,
)

DRAFT_FORMAT, DRAFT_VERSION = "racesim-draft", 2
SHARED_KEYS = ("name", "theme", "size", "style")  # of a track's file, which its design has too
DRAFTS = "drafts"  # among the data folders
SAME_LENGTH = 5  # m within which a file's control points are taken to be those of its road

log = logging.getLogger(__name__)


class Opened(NamedTuple):
    design: Design
    path: Path | None = None
    """Where it is saved again: only if it is one of the editor's own files."""
    trouble: str = ""
    """Why its file is no track as it stands."""
    trouble_place: complex | None = None
    loses_walls: bool = False
    """A design is only a road, so it is a copy, and the file keeps the walls."""


class Draft(msgspec.Struct):
    design: Design
    path: str | None = None
    digest: str | None = None
    """Of that file as the work began from it. If it has changed since, it is not saved over."""


def open_track(where: TrackOptions) -> Opened:
    """A file that is refused as a track opens all the same, if it has a line to mend."""
    try:
        track = where.build()
    except InputError as error:
        if where.track:
            with suppress(InputError), np.errstate(all="ignore"):
                return _open_broken(where, error)
        raise
    is_as_filed = where.given().keys() <= {"track", "seed"}
    if where.track and is_as_filed and not track.walls:
        path = find_track(where.track)
        if design := _design_in(path):
            return Opened(design, path if is_own(path) else None)
    return open_copy(track)


def open_copy(track: Track) -> Opened:
    return Opened(design_of(track), loses_walls=bool(track.walls))


def design_of(track: Track) -> Design:
    side: PitSide = track.pit_lane.side if track.pit_lane else "either"
    theme = dict(track.recipe).get("theme")
    full = track.full_size
    points = fit(Outline(geometry.from_xy(full.centerline), full.widths, full.surfaces, full.edges))
    return Design(points, track.name, side, theme, track.size, track.style)


def is_own(path: Path) -> bool:
    return path.resolve() in map(Path.resolve, newest_first(OWN_TRACKS, ".json"))


def _design_in(path: Path) -> Design | None:
    """Points that cannot be read, or that are not those of the road, are fitted anew."""
    with suppress(msgspec.MsgspecError, InputError, KeyError, TypeError):
        document = msgspec.json.decode(read_text(path))
        fields = document["design"] | {key: document[key] for key in SHARED_KEYS if key in document}
        stored = msgspec.convert(fields, Design)
        design = with_points(stored, stored.points)
        centerline = geometry.from_xy(np.array(document["centerline"]))
        if abs(design.line.length - geometry.perimeter(centerline) / design.size) < SAME_LENGTH:
            return design
    return None


def _open_broken(where: TrackOptions, error: InputError) -> Opened:
    path = find_track(where.track or "")
    try:
        with naming_file(path):
            survey = read_survey(path)
    except NoLapError as broken:
        if broken.line is None:
            raise
        survey = Survey(path.stem, broken.line)
    scale = where.scale or 1.0
    outline = survey.outline(scale, where.width)
    points, widths = outline.points, outline.widths
    if len(points) < 3 or not _has_usable_widths(widths):
        raise error
    check_length(geometry.perimeter(points))
    check_proportions(outline)
    size = size_of(outline)
    place = error.place if isinstance(error, PlacedError) else None
    place = place and place * scale / size
    points, widths, _ = as_loop(points / size, widths / size, survey.is_exact)
    points, widths = evenly_sampled(points, widths, survey.is_exact)
    design = Design(fit(Outline(points, widths)), tidy_name(survey.name), size=size)
    trouble = str(error).removeprefix(f"{path}: ")
    return Opened(with_points(design, design.points), None, trouble, place, bool(survey.walls))


def _has_usable_widths(widths: Floats) -> bool:
    across = widths.sum(axis=1)
    return NARROWEST_ROAD <= across.min() <= across.max() <= WIDEST_ROAD and widths.min() > 0


def save_design(layout: BuiltDesign, path: Path | None) -> Path:
    """Without a `path`, in a new file among the user's own tracks, which is returned."""
    design = layout.design
    stored = msgspec.to_builtins({"points": design.points, "pit_side": design.pit_side})
    content = native.encode(layout.track, stored)
    with nullcontext(path) if path else _new_file(layout.track.name) as path:
        write_file(path, content)
    return path


def file_stem(name: str) -> str:
    return re.sub(r"\W+", "-", (name or UNNAMED).lower()).strip("-") or "track"


def _new_file(name: str) -> AbstractContextManager[Path]:
    """Numbered, if one of the user's own tracks or a shipped one has that name already."""
    stem = file_stem(name)
    is_shipped = stem in shipped_files(SHIPPED_TRACKS)
    return new_file(data_folder(OWN_TRACKS), stem, ".json", plain_first=not is_shipped)


def delete_file(path: Path) -> None:
    with refusing(f"cannot delete {path}"):
        path.unlink(missing_ok=True)


def save_draft(draft: Draft, path: Path | None) -> Path:
    with file_at(path, data_folder(DRAFTS), "draft", ".json") as path:
        save_document(path, DRAFT_FORMAT, DRAFT_VERSION, draft)
    return path


def open_draft(draft: Draft, path: Path) -> Opened:
    """Without a digest, a draft belongs to its track's file only if that is the older."""
    file = Path(draft.path) if draft.path else None
    if file and is_file(file):
        is_older = file.stat().st_mtime_ns < path.stat().st_mtime_ns
        if not (digest_of(file) == draft.digest if draft.digest else is_older):
            file = None
    return Opened(draft.design, file)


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

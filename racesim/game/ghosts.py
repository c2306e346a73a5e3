"""A lap as one small file that holds its track and its car, for a friend to race against."""

import gzip
import logging
import math
import re
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta

from racesim.game.circuit_names import circuit_name
from racesim.game.scrutiny import Scrutiny
from racesim.game.venue import Venue
from racesim.options import Physics
from racesim.sim.car import Car
from racesim.sim.fit import require_fit
from racesim.support.documents import decode_document, encode_document
from racesim.support.errors import InputError
from racesim.support.files import MAX_FILE_SIZE, naming_file, open_bytes
from racesim.support.home import data_folder
from racesim.support.text import tidy_name
from racesim.support.writing import new_file, write_file
from racesim.track.formats import native
from racesim.track.formats.loading import from_survey
from racesim.track.themes import theme_for

FORMAT, VERSION = "racesim-ghost", 1
SUFFIX, FOLDER = ".ghost", "ghosts"
MOST_GHOSTS, LONGEST_NAME = 5, 24
MOST_MARKS = 1500  # of a trace that is written
FARTHEST = 1e7  # no figure of a sound trace comes near it

Figure = Annotated[float, Meta(ge=-FARTHEST, le=FARTHEST)]
Mark = tuple[Figure, Figure, Figure, Figure, Figure]
"""Seconds into the lap, meters along it, x, y and yaw."""

log = logging.getLogger(__name__)


class Ghost(NamedTuple):
    name: str
    venue: Venue
    time: float
    trace: list[Mark]


class GhostFile(msgspec.Struct, frozen=True):
    name: str
    time: Annotated[float, Meta(gt=0, le=FARTHEST)]
    physics: Physics
    car: Car
    track: dict[str, Any]
    trace: Annotated[list[Mark], Meta(min_length=2)]


def is_ghost(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def load_ghost(path: Path) -> Ghost:
    """One that someone has sent. It is refused unless its car could have driven it."""
    ghost = read_ghost(path)
    with naming_file(path):
        if objection := Scrutiny(ghost.venue, ghost.time, ghost.trace).objection():
            raise InputError(f"its car cannot have driven this lap: {objection}")
    return ghost


def read_ghost(path: Path) -> Ghost:
    with naming_file(path), open_bytes(path, MAX_FILE_SIZE) as packed:
        try:
            content = gzip.GzipFile(fileobj=packed).read(MAX_FILE_SIZE)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError("this is no racesim ghost, or is damaged or cut short") from error
        file = decode_document(content, FORMAT, VERSION, GhostFile)
        track = from_survey(native.read(msgspec.json.encode(file.track).decode()))
        require_fit(file.car, track)
    car = msgspec.structs.replace(file.car, name=tidy_name(file.car.name))
    name = tidy_name(file.name or path.stem)[:LONGEST_NAME]
    return Ghost(name, Venue(track, car, file.physics), file.time, file.trace)


def load_ghosts(paths: Sequence[Path]) -> tuple[Ghost, ...]:
    return together([load_ghost(path) for path in paths[: MOST_GHOSTS + 1]])


def together(ghosts: Sequence[Ghost]) -> tuple[Ghost, ...]:
    """As they can race at once. The same lap counts once."""
    different = tuple({(each.name, each.time): each for each in ghosts}.values())
    if len(different) > MOST_GHOSTS:
        raise InputError(f"up to {MOST_GHOSTS} ghosts can race at once")
    if strangers := [each for each in ghosts if each.venue.key != ghosts[0].venue.key]:
        raise InputError(
            f"the ghosts of {ghosts[0].name} and {strangers[0].name} differ in their track, car "
            "or handling, so race them one at a time"
        )
    return different


def encode_ghost(ghost: Ghost) -> bytes:
    track, every = ghost.venue.track, math.ceil(len(ghost.trace) / MOST_MARKS)
    document = msgspec.json.decode(native.encode(track)) | {
        **ghost.venue.snapped_road(),
        "theme": theme_for(track.name, dict(track.recipe)),
    }
    trace = [*ghost.trace[:-1:every], ghost.trace[-1]]
    file = GhostFile(ghost.name, ghost.time, ghost.venue.physics, ghost.venue.car, document, trace)
    return gzip.compress(encode_document(FORMAT, VERSION, file), mtime=0)


def save_to_send(ghost: Ghost) -> Path:
    """Among the user's files, under a name that says what it is."""
    words = ghost.name, circuit_name(ghost.venue.track.name)[:LONGEST_NAME], f"{ghost.time:.3f}"
    stem = re.sub(r"\W+", "-", " ".join(words)).strip("-")
    with new_file(data_folder(FOLDER), stem, SUFFIX, plain_first=True) as path:
        write_file(path, encode_ghost(ghost))
    return path


def send(ghost: Ghost) -> str:
    """Save it for a friend. Returns what to tell the player."""
    path = save_to_send(ghost)
    log.warning("Your ghost is saved as %s", path)
    return f"Send this file: {path}"

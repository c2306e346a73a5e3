"""Who is in a league: the entries in its folder of bots, as people and course sites name them."""

import logging
import re
import shutil
import tempfile
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from racesim.drivers.built_in.brains.brain import load_brain
from racesim.drivers.field import NAMES, PROGRAM_SUFFIXES
from racesim.drivers.outside.process.bot_folder import (
    IGNORED,
    digest_of_bot,
    is_zip,
    unzipped,
    workshop,
)
from racesim.support.errors import HostError, InputError
from racesim.support.text import tidy_name

# One that cannot race has a page to say so.
ENTRANT_SUFFIXES = (".py", ".json", ".onnx", ".zip", *PROGRAM_SUFFIXES)
# Moodle's number is another for each assignment. It gives a folder, or files with this before them.
MOODLE = re.compile(
    r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)"
)
MOODLE_CUT_SHORT = re.compile(r"(?P<name>.+?)_\d+_assign\w*")
# Canvas's first number is the student's, and its second rises with each upload.
CANVAS = re.compile(
    r"(?P<name>.+?)_(?:(?i:late)_)?(?P<number>[1-9]\d+)_(?P<upload>[1-9]\d\d+)_(?P<file>.+)"
)
CANVAS_EXPORT = "submissions"  # the name of its zip
PROGRAMS = (".py", ".zip", *PROGRAM_SUFFIXES)
RESUBMITTED = re.compile(r"-\d+(?=\.\w+$)")  # as Canvas makes my_bot-1.py of my_bot.py
EXPORT_SIZE = 10  # times what one bot may hold

log = logging.getLogger(__name__)


class Upload(NamedTuple):
    """A file or a folder from a course site's export."""

    student: str
    number: str
    order: int
    file_name: str
    path: Path


def find_entrants(bots: Path) -> dict[str, Path]:
    """By name. A name that two could claim goes to neither, as a rating goes with it."""
    paths = list(chain.from_iterable(map(_opened, _entries(bots))))
    uploads = [each for each in map(_as_upload, paths) if each]
    plain = [path for path in paths if not _match(path.name) and _is_entrant(path)]
    paths = sorted([*plain, *_gathered(uploads)], key=lambda path: path.name)
    if not paths:
        raise InputError(
            f"a league needs bots in {bots}, each a Python file, a folder or a zip. "
            f"racesim new-driver {bots / 'alice'} writes one"
        )
    stems = [_tidy(path.name if path.is_dir() else path.stem) for path in paths]
    claims = Counter([*stems, *NAMES, ""])
    entrants: dict[str, Path] = {}
    for path, stem in zip(paths, stems, strict=True):
        full = _tidy(f"{path.name} (folder)" if path.is_dir() else path.name)
        name = stem if claims[stem] == 1 else full
        entrants[_free_name(name, entrants)] = path
    return entrants


def without_numbers(entrants: Collection[str]) -> dict[str, str]:
    """A round from before exports were read has entrants under their files' whole names."""
    names: dict[str, str] = {}
    for entrant in entrants:
        match = _match(entrant) or MOODLE_CUT_SHORT.fullmatch(entrant)
        taken = {*entrants, *names.values()}
        names[entrant] = _free_name(_tidy(match["name"]), taken) if match else entrant
    return names


def _free_name(name: str, taken: Collection[str]) -> str:
    others = (f"{name} ({each})" for each in count(2))
    return next(each for each in chain([name], others) if each not in taken)


def digest_of_entrant(path: Path) -> str:
    """Empty for one that cannot be read, which fails in its races."""
    with suppress(InputError, OSError):
        return digest_of_bot(path)
    return ""


def _tidy(name: str) -> str:
    """macOS spells accented letters otherwise."""
    return tidy_name(unicodedata.normalize("NFC", name))


def _match(name: str) -> re.Match[str] | None:
    return MOODLE.fullmatch(name) or CANVAS.fullmatch(name)


def _entries(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.glob("[!.]*")):
        if path.is_symlink():
            log.warning("%s is left out: a link could lead to a rival's files, so copy it", path)
        elif path.name not in IGNORED:
            yield path


def _opened(path: Path) -> list[Path]:
    """What is in a whole export, zipped or not; or else the path itself."""
    if _match(path.name):
        return [path]
    if is_zip(path) and _is_zipped_export(path):
        path = unzipped(path, room=EXPORT_SIZE)
    inside = [each for each in path.glob("[!.]*") if each.name not in IGNORED]
    if _is_export(path, inside):
        return list(_entries(path))
    if len(inside) == 1 and not inside[0].is_symlink():
        deeper = _opened(inside[0])
        return [path] if deeper == inside else deeper
    return [path]


def _is_export(folder: Path, inside: list[Path]) -> bool:
    """A student's own files can look like Canvas's, as run_20261201_120000_best.npy does."""
    matches = [each for each in (_match(path.name) for path in inside) if each]
    if 2 * len(matches) <= len(inside):
        return False
    has_programs = any(each["file"].lower().endswith(PROGRAMS) for each in matches)
    is_class = len({each["name"] for each in matches}) > 1 or CANVAS_EXPORT in folder.name
    return matches[0].re is MOODLE or (has_programs and is_class)


def _is_zipped_export(path: Path) -> bool:
    with suppress(BadZipFile, OSError), ZipFile(path) as archive:
        return any(_match(part) for name in archive.namelist() for part in name.split("/")[:2])
    return False


def _as_upload(path: Path) -> Upload | None:
    """Moodle's other kinds, such as "onlinetext", are comments."""
    match = _match(path.name)
    if not match or match.groupdict().get("kind", "file") != "file":
        return None
    order = int(match.groupdict().get("upload", 0))
    return Upload(_tidy(match["name"]), match["number"], order, match["file"], path)


def _gathered(uploads: Iterable[Upload]) -> Iterator[Path]:
    """A folder for each student, named for them alone, with their files as they named them."""
    by_student = defaultdict[str, list[Upload]](list)
    for upload in sorted(uploads, key=lambda each: each.order):
        by_student[upload.student].append(upload)
    for student, own in by_student.items():
        if other := next((each for each in own if each.number != own[0].number), None):
            raise InputError(
                f"{own[0].path.name} and {other.path.name} have one name: remove the older, "
                "or if they are two students, add an initial to one's name"
            )
        try:
            folder = Path(tempfile.mkdtemp(dir=workshop()), student)
            folder.mkdir()
            for upload in own:
                _copy(upload, folder)
        except OSError as error:
            raise HostError(f"the files of {student} cannot be copied aside: {error}") from error
        yield folder


def _copy(upload: Upload, folder: Path) -> None:
    if upload.path.is_dir():
        shutil.copytree(upload.path, folder, symlinks=True, dirs_exist_ok=True)
        return
    names = {upload.file_name.strip(".") or "file"}
    if upload.order:
        first_name = RESUBMITTED.sub("", upload.file_name)
        # A file of data may really have such a name.
        names = {first_name} if first_name.endswith((".py", ".zip")) else {first_name, *names}
    for name in names:
        (folder / name).unlink(missing_ok=True)  # it could be a link
        shutil.copyfile(upload.path, folder / name)


def _is_entrant(path: Path) -> bool:
    if path.is_file() and path.suffix.lower() == ".json":
        try:
            load_brain(path)
        except InputError as error:
            log.warning("%s is left out: %s", path.name, error)
            return False
    return path.is_dir() or path.suffix.lower() in ENTRANT_SUFFIXES

"""Finding the files that ship with racesim, and reading users' files."""

import hashlib
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import resources
from pathlib import Path
from typing import BinaryIO, TextIO

import msgspec

from racesim.support.errors import InputError, refusing

MAX_FILE_SIZE, MAX_LOG_SIZE = 20_000_000, 1_000_000_000  # bytes
MOST_LOG_ROWS = 2_000_000  # a whole day at 50 a second has fewer
BLOCK = 1 << 22  # bytes or characters that are read at a time
NOT_ASCII = bytes(range(128, 256))

PACKAGE = Path(str(resources.files("racesim")))
# A wheel has the two folders inside the package, and a clone has them beside it.
SHIPPED = PACKAGE if (PACKAGE / "assets/settings.toml").exists() else PACKAGE.parent
ASSETS, SHIPPED_TRACKS = SHIPPED / "assets", SHIPPED / "tracks"
SHIPPED_CARS = ASSETS / "cars"


def shipped_files(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("[!.]*"))}


def is_file(path: str | Path) -> bool:
    """Unlike `Path.is_file`, this does not raise for a name that is too long."""
    return os.path.isfile(path)  # noqa: PTH113


def find_file(path_or_name: str | Path, shipped: Path, what: str) -> Path:
    """The file in the folder `shipped` that has this name, or else the user's own file."""
    names = shipped_files(shipped)
    path = names.get(str(path_or_name).lower(), Path(path_or_name))
    if not is_file(path):
        raise InputError(
            f"no {what} {str(path_or_name)!r}: give a file, or one of {', '.join(names)}"
        )
    return path


def anchored(path_or_name: str, shipped: Path) -> str:
    """The same file, in words that hold in any working folder."""
    is_shipped = path_or_name.lower() in shipped_files(shipped)
    return path_or_name if is_shipped else str(Path(path_or_name).absolute())


def read_text(path: Path) -> str:
    """A text file as editors and spreadsheets save one."""
    if path.is_relative_to(ASSETS):  # racesim's own, whose encoding is known
        return read_bytes(path).decode()
    return _decoded(read_bytes(path))[0]


def read_bytes(path: Path) -> bytes:
    """A file's content, unless it is too large to be anything of ours."""
    with open_bytes(path, MAX_FILE_SIZE) as file:
        return file.read(MAX_FILE_SIZE)


@contextmanager
def open_bytes(path: Path, limit: int) -> Iterator[BinaryIO]:
    with refusing("cannot be read"), path.open("rb") as file:
        check_size(os.fstat(file.fileno()).st_size, limit)
        yield file


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"the file is over the limit of {limit // 10**6:,} MB")


@contextmanager
def open_log(path: Path, *row_marks: str) -> Iterator[TextIO]:
    """Text that may be too large to hold in memory. Each of its rows has one of the marks."""
    with open_bytes(path, MAX_LOG_SIZE) as file:
        yield as_log(file, *row_marks)


def as_log(file: BinaryIO, *row_marks: str) -> TextIO:
    _, encoding = _decoded(file.read(BLOCK).rstrip(NOT_ASCII))  # no half of a character
    text, rows = io.TextIOWrapper(file, encoding, errors="replace"), 0
    text.seek(0)
    for block in iter(partial(text.read, BLOCK), ""):
        rows += sum(map(block.count, row_marks))
        check_row_count(rows)
    text.seek(0)
    return text


def check_row_count(count: int) -> None:
    if count > MOST_LOG_ROWS:
        raise InputError(f"the file has over {MOST_LOG_ROWS:,} rows, which is the limit")


def _decoded(content: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    from bs4 import UnicodeDammit  # only now, as it is slow to import

    found = UnicodeDammit(content or b"\n", user_encodings=["utf-8", "cp1252"])
    text, encoding = str(found.unicode_markup), str(found.original_encoding)
    if not encoding.startswith(("utf", "cp1252")) or "\0" in text:
        raise InputError("this is not a text file")
    return text, encoding


def digest_of(path: Path) -> str:
    """Tells whether a file has changed; empty for one that cannot be read."""
    try:
        return hashlib.sha256(read_bytes(path)).hexdigest()
    except InputError:
        return ""


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    """Put a file's name in front of any complaint about its content."""
    try:
        yield
    except InputError as error:
        error.args = (f"{path}: {error}",)
        raise
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from error

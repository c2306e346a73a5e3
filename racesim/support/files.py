"""Finding the files that ship with racesim, and reading users' files."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path

import msgspec

from racesim.support.errors import InputError

MAX_FILE_SIZE = 20_000_000  # bytes

PACKAGE = Path(str(resources.files("racesim")))
ASSETS, SHIPPED_CARS, SHIPPED_TRACKS = (
    PACKAGE / "assets",
    PACKAGE / "assets/cars",
    PACKAGE / "tracks",
)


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
    from bs4 import UnicodeDammit  # only now, as it is slow to import

    text = UnicodeDammit(read_bytes(path) or b"\n", user_encodings=["utf-8", "cp1252"])
    if not str(text.original_encoding).startswith(("utf", "cp1252")) or "\0" in str(
        text.unicode_markup
    ):
        raise InputError("this is not a text file")
    return str(text.unicode_markup)


def read_bytes(path: Path) -> bytes:
    """A file's content, unless it is too large to be anything of ours."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_SIZE + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from error
    if len(content) > MAX_FILE_SIZE:
        raise InputError(f"the file is over the limit of {MAX_FILE_SIZE // 10**6} MB")
    return content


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

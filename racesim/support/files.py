"""Finding the files that ship with racesim, and reading and writing users' files."""

import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO, TYPE_CHECKING

import charset_normalizer
import msgspec

from racesim.support import interrupts
from racesim.support.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_FILE_SIZE = 20_000_000  # bytes
RENAME_TRIES = 10
RENAME_PAUSE = 0.05  # s


def bundled(folder: str) -> Path:
    """`assets` or `tracks`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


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
    encodings = ["utf_8", "utf_16", "cp1252"]
    text = charset_normalizer.from_bytes(read_bytes(path), cp_isolation=encodings).best()
    if text is None:
        raise InputError("this is not a text file")
    return str(text)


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


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    """Put a file's name in front of any complaint about its content."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{path}: {error}") from error
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from error


@contextmanager
def atomic_write(path: Path) -> Iterator[IO[bytes]]:
    """A temporary file that becomes `path` on success, so no one ever sees half a file."""
    with interrupts.held(), _temporary_beside(path) as (temporary, target):
        with temporary.open("wb") as file:
            yield file
        _rename(temporary, target)


def write_file(path: Path, content: bytes) -> None:
    with atomic_write(path) as file:
        file.write(content)


def write_picture(path: Path, picture: "Image", **options: object) -> None:
    """In the format that the name ends in."""
    with atomic_write(path) as file:
        picture.save(file, path.suffix[1:], **options)


def require_writable(path: Path) -> None:
    """Refuse a file now, and not after the work that is to fill it."""
    with interrupts.held(), _temporary_beside(path) as (temporary, _):
        temporary.touch()


def require_own_kind(path: Path, is_own: Callable[[Path], bool], kind: str) -> None:
    """Only an empty file, or one that racesim wrote for the same purpose, may be replaced."""
    require_writable(path)
    if path.exists() and path.stat().st_size and not is_own(path):
        raise InputError(f"cannot write {path}: it exists already, and is no racesim {kind}")


@contextmanager
def _temporary_beside(path: Path) -> Iterator[tuple[Path, Path]]:
    """A free name, and the file that `path` leads to through any links."""
    try:
        target = Path(os.path.realpath(path))
        if target.exists():
            if not target.is_file():
                raise InputError(f"cannot write {path}: it is a folder or a device")
            target.open("ab").close()  # a locked file would not stop the rename
        temporary = target.parent / f".{uuid.uuid4().hex}.tmp"
        try:
            yield temporary, target
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error


def _rename(source: Path, target: Path) -> None:
    """On Windows, this fails for as long as anyone is reading the target."""
    for _ in range(RENAME_TRIES - 1):
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(RENAME_PAUSE)
    source.replace(target)


def require_suffix(path: Path, suffix: str) -> None:
    if path.suffix.lower() != suffix:
        raise InputError(f"cannot write {path}: the name must end in {suffix}")


def free_path(folder: Path, stem: str, suffix: str = "") -> Path:
    """A numbered name that nothing in the folder has yet. The folder is made if need be."""
    make_folder(folder)
    paths = (folder / f"{stem}-{number}{suffix}" for number in count(1))
    return next(path for path in paths if not path.exists())


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {path}: {error.strerror}") from error

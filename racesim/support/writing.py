"""Writing files so that nothing is lost: not to a crash, a slip, or another racesim."""

import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from itertools import count
from pathlib import Path
from typing import IO

from racesim.support import interrupts
from racesim.support.errors import InputError, refusing

RENAME_TRIES = 10
RENAME_PAUSE = 0.05  # s
LOCK = ".racesim.lock"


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


def require_writable(path: Path) -> None:
    """Refuse a file now, and not after the work that is to fill it."""
    with interrupts.held(), _temporary_beside(path) as (temporary, _):
        temporary.touch()


def require_own_kind(
    path: Path, is_own: Callable[[Path], bool], kind: str, overwrite: bool = False
) -> None:
    """Only an empty file, or one that racesim wrote for the same purpose, is replaced unasked."""
    require_writable(path)
    if not overwrite and path.exists() and path.stat().st_size and not is_own(path):
        raise InputError(
            f"cannot write {path}: it exists already, and is no {kind} that racesim wrote. "
            "Move it, choose another name, or add --overwrite"
        )


@contextmanager
def _temporary_beside(path: Path) -> Iterator[tuple[Path, Path]]:
    """A free name, and the file that `path` leads to through any links."""
    with refusing(f"cannot write {path}"):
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


@contextmanager
def new_file(
    folder: Path, stem: str, suffix: str = "", plain_first: bool = False
) -> Iterator[Path]:
    """A numbered name, held by an empty file against other processes, for the block to fill."""
    path = _claim(folder, stem, suffix, plain_first, lambda path: path.touch(exist_ok=False))
    try:
        yield path
    finally:
        with suppress(OSError):
            if not path.stat().st_size:
                path.unlink()


def file_at(
    path: Path | None, folder: Path, stem: str, suffix: str
) -> AbstractContextManager[Path]:
    """A `new_file` for what has no `path` yet."""
    return nullcontext(path) if path else new_file(folder, stem, suffix)


def new_folder(parent: Path, stem: str) -> Path:
    return _claim(parent, stem, "", False, Path.mkdir)


def _claim(
    folder: Path, stem: str, suffix: str, plain_first: bool, make: Callable[[Path], None]
) -> Path:
    make_folder(folder)
    for number in count(0 if plain_first else 1):
        path = folder / (f"{stem}-{number}{suffix}" if number else stem + suffix)
        with refusing(f"cannot write {path}"), suppress(FileExistsError):
            make(path)
            break
    return path


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    """Two runs in one folder would mix their files. A killed process holds no lock."""
    import filelock  # only now, as it is slow to import

    make_folder(folder)
    path = folder.absolute() / LOCK
    lock = filelock.FileLock(path, blocking=False, thread_local=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InputError(f"another racesim is at work in {folder}: choose another folder") from None
    except OSError as error:
        raise InputError(f"cannot write in {folder}: {error.strerror}") from error
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()
        lock.release()


def make_folder(path: Path) -> None:
    with refusing(f"cannot make the folder {path}"):
        path.mkdir(parents=True, exist_ok=True)

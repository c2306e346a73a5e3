"""The files of a bot: what they come to, and a copy of them that can be built and run."""

import errno
import hashlib
import os
import shutil
import stat
import tempfile
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from racesim.drivers.outside.process.reaper import entrust
from racesim.support.errors import HostError, InputError

IGNORED = (".git", "__pycache__", ".venv", "venv", ".DS_Store", "__MACOSX")
MOST_FILES, MOST_BYTES = 20_000, 500_000_000  # of one bot, before its build and after it
LIMITS = f"a bot's folder may hold {MOST_FILES:,} files and {MOST_BYTES // 10**6} MB"


def digest_of_bot(path: Path) -> str:
    digest = hashlib.sha256()
    for name, file in _contents(path):
        if file.is_symlink() or file.is_file():
            content = os.fsencode(file.readlink()) if file.is_symlink() else file.read_bytes()
            digest.update(hashlib.sha256(os.fsencode(name.as_posix())).digest() + content)
    return digest.hexdigest()


def copy_bot(path: Path, copy: Path) -> None:
    """The copy is open to any user, as a confined bot may be another."""
    copy.mkdir()
    copy.chmod(0o777)
    for name, file in _contents(path):
        _copy(file, copy / name)


@cache
def workshop() -> Path:
    """A private folder, which is removed when racesim ends."""
    entrust(folder := tempfile.mkdtemp(prefix="racesim-"))
    return Path(folder)


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and os.path.isfile(path)  # noqa: PTH113


def unzipped(path: Path, room: int = 1) -> Path:
    """A folder of the same name in the workshop. It may hold as much as so many bots."""
    try:
        with ZipFile(path) as archive:
            members = archive.infolist()
            size = sum(each.file_size for each in members)
            if len(members) > room * MOST_FILES or size > room * MOST_BYTES:
                raise InputError(f"{path}: {LIMITS}")
            for each in members:  # as Windows PowerShell writes them
                each.filename = each.filename.replace("\\", "/")
            folder = Path(tempfile.mkdtemp(dir=workshop()), path.stem)
            folder.mkdir()
            archive.extractall(folder, members)
    except (BadZipFile, EOFError, OSError, RuntimeError, UnicodeError, zlib.error) as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise HostError(f"there is no room to unzip {path.name}: {error}") from error
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path} cannot be unzipped: {cause}") from error
    return folder


def is_within_limits(folder: Path) -> bool:
    """For a folder that a build is writing in."""
    try:
        for _ in _walk(folder, ignored=()):
            pass
    except (InputError, OSError, RecursionError) as error:
        return isinstance(error, FileNotFoundError)  # a temporary file, which has just gone
    return True


def _copy(file: Path, copy: Path) -> None:
    if file.is_symlink():
        copy.symlink_to(file.readlink())
        return
    if file.is_dir():
        copy.mkdir()
    elif _is_script_from_windows(file):
        copy.write_bytes(file.read_bytes().removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n"))
    else:
        shutil.copyfile(file, copy)
    copy.chmod(0o777)


def _is_script_from_windows(file: Path) -> bool:
    """A shell would take the carriage return for a part of each line's last word."""
    with file.open("rb") as content:
        first_line = content.readline(1000)
    is_script = file.suffix.lower() == ".sh" or b"#!" in first_line[:5]
    return is_script and first_line.endswith(b"\r\n")


def _contents(path: Path) -> Iterator[tuple[Path, Path]]:
    """Each file, link and folder, after its name within the bot."""
    if not path.is_dir():
        yield Path(path.name), path.resolve()
        return
    for each in _walk(path, IGNORED):
        yield each.relative_to(path), each


def _walk(top: Path, ignored: tuple[str, ...]) -> Iterator[Path]:
    """A link is not followed: it may lead to a rival's file."""

    def fail(error: OSError) -> None:
        raise error

    count = size = 0
    for folder, folders, names in os.walk(top, onerror=fail):
        folders[:] = sorted(set(folders).difference(ignored))
        for name in sorted({*names, *folders}.difference(ignored)):
            path = Path(folder, name)
            facts = path.lstat()
            count, size = count + 1, size + facts.st_size
            if count > MOST_FILES or size > MOST_BYTES:
                raise InputError(f"{top}: {LIMITS}")
            if stat.S_IFMT(facts.st_mode) in (stat.S_IFREG, stat.S_IFLNK, stat.S_IFDIR):
                yield path

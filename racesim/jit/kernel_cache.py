"""Keeping compiled code on disk. No trouble with that folder stops the program."""

import hashlib
import logging
import os
import re
import time
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path

import numba
import platformdirs

from racesim.support.errors import InputError
from racesim.support.writing import make_folder, write_file

NO_HOME = Path(os.devnull)  # in place of a cache folder: nothing can be kept under it
LONGEST_DISUSE = 30 * 86_400  # s
MOST_VERSIONS = 6  # of one function: enough for a few checkouts, Pythons and kinds of argument
CHECKSUM = 32  # bytes at the start of a file
OWN_NAMES = re.compile(r"(racesim\.[\w.]+)-[0-9a-f]{16}")

log = logging.getLogger(__name__)


def _root() -> Path:
    try:
        return Path(numba.config.CACHE_DIR or platformdirs.user_cache_path("racesim")).absolute()
    except RuntimeError:
        return NO_HOME


ROOT = _root()


def load(path: Path) -> bytes | None:
    """A damaged file is removed: running what it holds would crash the process."""
    with suppress(OSError):
        content = path.read_bytes()
        if content[:CHECKSUM] != hashlib.sha256(content[CHECKSUM:]).digest():
            path.unlink()
            return None
        with suppress(OSError):  # the folder may be read-only
            os.utime(path)
        return content[CHECKSUM:]
    return None


def save(path: Path, content: bytes) -> None:
    try:
        make_folder(ROOT)
        write_file(path, hashlib.sha256(content).digest() + content)
    except InputError as error:
        _warn_once(getattr(error.__cause__, "strerror", None) or "a file is in the way")
    with suppress(OSError):
        _prune()


def _prune() -> None:
    """The folder may be shared with other programs, whose files are left alone."""
    versions = defaultdict(list)
    for path in ROOT.iterdir():
        if name := OWN_NAMES.fullmatch(path.name):
            versions[name[1]].append((path.stat().st_mtime, path))
    for each in versions.values():
        for rank, (used, path) in enumerate(sorted(each, reverse=True)):
            if rank >= MOST_VERSIONS or used < time.time() - LONGEST_DISUSE:
                path.unlink()


@cache
def _warn_once(cause: str) -> None:
    log.warning(
        "The compiled simulation cannot be kept %s, so every start will be this slow. "
        "Set NUMBA_CACHE_DIR to a folder that has room and can be written to.",
        "without a home folder" if ROOT == NO_HOME else f"in {ROOT} ({cause})",
    )

"""Each driver has a working folder of its own, so that one's `os.chdir` misleads no one else."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

Answer = TypeVar("Answer")


class WorkingFolder:
    def __init__(self, first: Path | None = None) -> None:
        self._own = str(first.resolve()) if first else None  # while it differs from the program's

    def call(self, function: Callable[..., Answer], *arguments: Any) -> Answer:
        original = _current()
        try:
            if self._own:
                _enter(self._own)
            return function(*arguments)
        finally:
            now = _current()
            self._own = None if now == original else now
            if original and now != original:
                _enter(original)


class SharedFolder(WorkingFolder):
    """For a driver that runs no one's code in this process, and so need not be watched."""

    def call(self, function: Callable[..., Answer], *arguments: Any) -> Answer:
        return function(*arguments)


def _current() -> str | None:
    try:
        return os.getcwd()  # noqa: PTH109
    except OSError:  # it has been deleted
        return None


def _enter(folder: str) -> None:
    with suppress(OSError):
        os.chdir(folder)

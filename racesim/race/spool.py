"""A log of a race that waits in a nameless file, so that memory stays flat and nothing is left."""

import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Self

from racesim.race.feed import LiveFeed
from racesim.support.errors import InputError
from racesim.support.files import naming_file
from racesim.support.writing import atomic_write


class Spool(ABC):
    """It follows a race through a `with` block. A full disk ends the log, and never the race."""

    def __init__(self, race: LiveFeed) -> None:
        self._race = race

    def __enter__(self) -> Self:
        self._race.observers.append(self._observe)
        self._failure: OSError | None = None
        try:
            self._file = tempfile.TemporaryFile()
            self._begin()
        except OSError as error:
            self._failure = error
        return self

    def __exit__(self, *_: object) -> None:
        self._race.observers.remove(self._observe)
        with suppress(OSError, AttributeError):
            self._file.close()

    def write(self, file: IO[bytes]) -> None:
        """The race so far."""
        self._unless_failed(lambda: self._file.flush())
        if self._failure:
            cause = self._failure.strerror
            raise InputError(f"the race could not be kept in the temporary folder: {cause}")
        self._write(file)

    def save(self, path: Path) -> None:
        with atomic_write(path) as file, naming_file(path):
            self.write(file)

    def _observe(self) -> None:
        self._unless_failed(self._note)

    def _unless_failed(self, work: Callable[[], None]) -> None:
        try:
            if not self._failure:
                work()
        except OSError as error:
            self._failure = error

    @abstractmethod
    def _begin(self) -> None: ...

    @abstractmethod
    def _note(self) -> None: ...

    @abstractmethod
    def _write(self, file: IO[bytes]) -> None: ...

"""What each bot printed, and how it failed: in a file of its own, or else on standard error."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from racesim.support.errors import InputError
from racesim.support.text import printable
from racesim.support.writing import make_folder
from racesim.tournament.folder import LOGS
from racesim.tournament.heats import Heat
from racesim.tournament.tournament import Account

# Bytes of one bot's log after which its prints are left out, and its tracebacks
MOST_PRINTS, MOST_FAULTS = 100_000, 200_000
LONGEST_FAULT = 10_000  # characters

log = logging.getLogger(__name__)


class BotLogs:
    def __init__(self, names: Sequence[str], folder: Path | None) -> None:
        self._names, self._folder = names, folder and folder / LOGS
        self._sizes, self._have_failed = Counter[int](), set[int]()

    def add(self, account: Account) -> None:
        """A bot's first fault is told at once, even if it has a file."""
        heat = account.heat
        for driver in heat.grid:
            fault = account.faults.get(driver, "")[-LONGEST_FAULT:]
            if fault and driver not in self._have_failed:
                self._have_failed.add(driver)
                log.error("%s", fault)
            self._note(driver, heat, account.prints.get(driver, ""), MOST_PRINTS)
            if self._folder:
                self._note(driver, heat, fault, MOST_FAULTS)

    def _note(self, driver: int, heat: Heat, text: str, limit: int) -> None:
        if not text or (size := self._size(driver)) >= limit:
            return
        lines = [*map(printable, text.splitlines())]
        if size + len(text.encode()) >= limit:
            lines.append("[the log is full, and more of this kind is left out]")
        if self._folder:
            entry = "".join(f"{line}\n" for line in (f"--- {heat.name}", *lines))
            self._append(self._folder, driver, entry)
        else:
            log.warning("%s", "\n".join(f"[{self._names[driver]}] {each}" for each in lines))
            self._sizes[driver] += len(text.encode())

    def _size(self, driver: int) -> int:
        if self._folder and (path := self._folder / self._file_name(driver)).is_file():
            return path.stat().st_size
        return self._sizes[driver]

    def _file_name(self, driver: int) -> str:
        plain = re.sub(r"[^\w.]+", "-", self._names[driver], flags=re.ASCII)
        return f"{driver + 1:02}-{plain}.log"

    def _append(self, folder: Path, driver: int, text: str) -> None:
        make_folder(folder)
        try:
            with (folder / self._file_name(driver)).open("a", encoding="utf-8") as file:
                file.write(text)
        except OSError as error:
            path = error.filename or folder
            raise InputError(f"cannot write {path}: {error.strerror}") from error

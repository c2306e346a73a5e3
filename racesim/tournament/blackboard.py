"""Memory shared between the tournament and one worker. It outlasts a worker that is killed."""

import io
import multiprocessing
import sys
from collections.abc import Callable
from functools import cached_property
from typing import Any

from racesim.drivers.interface import Restart
from racesim.support.streams import STDERR

SPAWN = multiprocessing.get_context("spawn")
NO_ONE = -1
LONGEST_PLACE = 200  # bytes that name a line in a bot
LONGEST_ADDRESS = 32  # bytes
MOST_PRINTED = 8000  # bytes kept of a bot's prints in one race


class Blackboard:
    def __init__(self, drivers: int) -> None:
        self._pulse = SPAWN.RawArray("q", 2)  # whose code is running, and a count of such calls
        self._place = SPAWN.RawArray("c", LONGEST_PLACE)
        self._steps, self._seconds = SPAWN.RawArray("q", drivers), SPAWN.RawArray("d", drivers)
        self._prints = SPAWN.RawArray("c", drivers * MOST_PRINTED)
        self.clients = [SPAWN.RawArray("c", LONGEST_ADDRESS) for _ in range(drivers)]
        """Of each SCR driver, so that a new worker can tell it to restart."""
        self._printed = SPAWN.RawArray("q", drivers)  # bytes, with those that found no room

    @property
    def pulse(self) -> tuple[int, int]:
        return self._pulse[0], self._pulse[1]

    @property
    def stuck_at(self) -> str:
        """The line of a bot that is taking long over one call, if one is."""
        return self._place.value.decode(errors="ignore")

    @stuck_at.setter
    def stuck_at(self, line: str) -> None:
        self._place.value = line.encode()[: LONGEST_PLACE - 1]

    @property
    def step_times(self) -> list[tuple[int, float]]:
        """For each driver, its steps so far and the seconds that they took."""
        return list(zip(self._steps, self._seconds, strict=True))

    def add_step(self, driver: int, seconds: float) -> None:
        self._steps[driver] += 1
        self._seconds[driver] += seconds

    def watch(self, driver: int, function: Callable[[], Any]) -> Any:
        """Call a function so that a hang, a crash or a print in it can be traced to one driver."""
        self._pulse[0], self._pulse[1] = driver, self._pulse[1] + 1
        streams = sys.stdout, sys.stderr
        sys.stdout = sys.stderr = self._streams[driver]
        try:
            return function()
        except (KeyboardInterrupt, Restart) as error:  # here only the bot can have raised it
            raise RuntimeError(repr(error)) from error
        finally:
            sys.stdout, sys.stderr = streams
            self._pulse[0] = NO_ONE

    def forget_caller(self) -> None:
        self._pulse[0], self.stuck_at = NO_ONE, ""

    def print(self, driver: int, text: bytes) -> None:
        used = self._printed[driver]
        kept = text[: max(0, MOST_PRINTED - used)]
        start = driver * MOST_PRINTED + used
        if kept:
            self._prints[start : start + len(kept)] = kept
        self._printed[driver] += len(text)

    def take_prints(self, driver: int) -> str:
        size, start = self._printed[driver], driver * MOST_PRINTED
        self._printed[driver] = 0
        text = self._prints[start : start + min(size, MOST_PRINTED)].decode(errors="replace")
        return f"{text}\n[{size - MOST_PRINTED:,} more bytes]" if size > MOST_PRINTED else text

    @cached_property
    def _streams(self) -> list[io.TextIOWrapper]:
        sinks = (_Sink(self, driver) for driver in range(len(self._printed)))
        return [
            io.TextIOWrapper(each, "utf-8", "replace", "\n", write_through=True) for each in sinks
        ]


class _Sink(io.RawIOBase):
    name = "<log>"

    def __init__(self, board: Blackboard, driver: int) -> None:
        self._board, self._driver = board, driver

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        self._board.print(self._driver, bytes(content))
        return len(content)

    def fileno(self) -> int:
        """For a bot that hands its output to another program."""
        return STDERR

"""A process that answers in lines, and that is ended if it takes too long or says too much."""

import errno
import re
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path
from typing import IO, NamedTuple, cast

from racesim.drivers.outside.process.reaper import OWN_GROUP, end_group, entrust
from racesim.support.errors import HostError

TICK = 0.05  # s. Ticks are counted, and no clock read, so that a laptop's sleep condemns no one.
TICKS_TO_A_CHECK = 3
KILLED = (-9, 128 + 9)  # the status after SIGKILL, as the system and as bubblewrap report it
SHORTAGES = (errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE)
LONGEST_LINE, MOST_PRINTED = 1_000_000, 50_000_000  # bytes: of an answer, and on standard error
KEPT_HEAD, KEPT_TAIL = 8000, 3000  # bytes of what it prints
LAST_WORDS = 0.5  # s in which a process that is ending may do so by itself
COMPLAINT = re.compile(r"^.*(error|exception|fault|memory).*$", re.IGNORECASE | re.MULTILINE)
PLACE = re.compile(r"\b[\w-]{1,80}\.[a-z]{1,4}:\d+")  # such as bot.js:64


class Launch(NamedTuple):
    command: list[str]
    folder: Path | None
    variables: dict[str, str]
    checks: tuple[Callable[[int], str], ...] = ()
    """Each is given the process's number from time to time, and names a fault that ends it."""


class ChildError(Exception):
    """The process has ended, for the cause in the message."""


@dataclass
class Wait:
    seconds: float
    what: str
    """That it fails to do in time."""
    ticks: int = 0


class Child:
    def __init__(self, launch: Launch, echo: Callable[[bytes], None] | None = None) -> None:
        """`echo` gets what it prints on standard error, as that comes."""
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                launch.command,
                cwd=launch.folder,
                env=launch.variables,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                **OWN_GROUP,
            )
        except (OSError, ValueError) as error:
            kind = HostError if getattr(error, "errno", None) in SHORTAGES else ChildError
            cause = getattr(error, "strerror", error)
            raise kind(f"cannot start {Path(launch.command[0]).name}: {cause}") from error
        entrust(self._process.pid)
        self._input, self._output = (
            cast(IO[bytes], each) for each in (self._process.stdin, self._process.stdout)
        )
        self.wait: Wait | None = None
        """Set this while an answer is due."""
        self.was_killed = False
        """By someone else, such as a system that is short of memory."""
        self._head, self._tail, self._printed = b"", b"", 0
        self._fault, self._has_ended, self._ending = "", threading.Event(), threading.Lock()
        self._listener = threading.Thread(target=self._listen, args=(echo,), daemon=True)
        self._listener.start()
        threading.Thread(target=self._watch, args=(launch,), daemon=True).start()

    @property
    def prints(self) -> str:
        text, more = self._head.decode(errors="replace"), self._printed - len(self._head)
        return f"{text}\n[{more:,} more bytes]" if more else text

    @property
    def last_prints(self) -> str:
        return self._tail.decode(errors="replace")

    def send(self, request: bytes) -> None:
        try:
            self._input.write(request)
            self._input.flush()
        except (OSError, ValueError):
            raise self._cause_of_end() from None

    def receive(self) -> bytes:
        line = self._output.readline(LONGEST_LINE)
        if line.endswith(b"\n"):
            return line
        if len(line) == LONGEST_LINE:
            self._kill(f"it wrote a line of over {LONGEST_LINE:,} bytes")
        raise self._cause_of_end()

    def run_to_end(self) -> None:
        """For a process that is asked nothing. All that it writes counts as printed."""
        self._input.close()
        self._listen(None, self._output)
        status = self._process.wait()
        if status or self._fault:
            raise self._cause_of_end()

    def stop(self) -> None:
        """It gets a moment to end by itself, once its input has."""
        self.wait = Wait(LAST_WORDS, "end")
        with suppress(OSError):
            self._input.close()
        self._process.wait()
        self._kill("")
        self._listener.join(LAST_WORDS)
        self._output.close()

    def _cause_of_end(self) -> ChildError:
        self.stop()
        if self._fault:
            return ChildError(self._fault)
        self.was_killed = self._process.returncode in KILLED
        complaint = COMPLAINT.search(self.last_prints)
        status = f"it ended the process that it ran in, with status {self._process.returncode}"
        if not complaint:
            return ChildError(status)
        place = None if PLACE.search(complaint[0]) else PLACE.search(self.last_prints)
        return ChildError(f"{status}: {complaint[0].strip()}" + (f" ({place[0]})" if place else ""))

    def _kill(self, fault: str) -> None:
        with self._ending:
            if not self._has_ended.is_set():
                self._fault = fault
                self._has_ended.set()
                end_group(self._process.pid)
                self._process.kill()
                entrust(self._process.pid, is_there=False)

    def _watch(self, launch: Launch) -> None:
        ticks = 0
        while not self._has_ended.wait(TICK):
            if wait := self.wait:
                wait.ticks += 1
                if wait.ticks * TICK > wait.seconds + TICK:
                    self._kill(f"it did not {wait.what} within {wait.seconds:g} s")
            ticks += 1
            if ticks % TICKS_TO_A_CHECK == 0:
                for check in launch.checks:
                    if fault := check(self._process.pid):
                        self._kill(fault)

    def _listen(
        self, echo: Callable[[bytes], None] | None, stream: IO[bytes] | None = None
    ) -> None:
        with cast(BufferedReader, stream or self._process.stderr) as source:
            while block := source.read1():
                self._head += block[: KEPT_HEAD - len(self._head)]
                self._tail = (self._tail + block)[-KEPT_TAIL:]
                self._printed += len(block)
                if echo:
                    echo(block)
                if self._printed > MOST_PRINTED:
                    self._kill(f"it printed over {MOST_PRINTED // 10**6} MB")

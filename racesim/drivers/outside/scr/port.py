"""One car's UDP port, and the client that holds it."""

import math
import select
import socket
import time
import weakref
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from racesim.drivers.outside.scr import wire
from racesim.support.errors import InputError, require_within

PORTS = (1, 65_535)
TIMEOUTS = (0.01, 86_400)  # s
LONGEST_DATAGRAM = 65_535  # bytes: Windows fails a read that would cut one short
LONGEST_WAIT = 0.2  # s in one go, since Ctrl-C cannot break into a wait on Windows
MOST_QUEUED = 256  # datagrams read once the time is up, so that a flood cannot hold up the race


@dataclass(frozen=True)
class Link:
    """Where to listen, and how long to bear with a client."""

    host: str = "127.0.0.1"
    port: int = 3001
    timeout: float = 10.0
    """Seconds of silence after which a client counts as dead."""
    real_time: bool = False
    """Whether the race goes on without a late answer. If not, it is in lock step."""
    patience: float = math.inf
    """Seconds for which a race waits for a client to say hello."""

    def later(self, ports: int) -> "Link":
        return replace(self, port=self.port + ports)


class Port:
    def __init__(self, link: Link) -> None:
        require_within("the SCR port", link.port, PORTS)
        require_within("the SCR timeout", link.timeout, TIMEOUTS, " s")
        self.address = f"{link.host}:{link.port}"
        self.client: tuple[str, int] | None = None
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        # Also closed if the race that it was meant for never comes to be.
        self.close = weakref.finalize(self, self._socket.close)
        try:
            self._socket.bind((link.host, link.port))
        except (OSError, TypeError) as error:
            raise InputError(f"cannot listen on {self.address}: {error}") from error
        self._socket.setblocking(False)

    def greet(self, seconds: float) -> list[float] | None:
        """Take on the first client to say hello, and return the degrees of its rays."""
        for message, sender in self._receive(seconds):
            if degrees := wire.read_handshake(message):
                self.client = sender
                self.send(wire.IDENTIFIED)
                return degrees
        return None

    def actions(self, seconds: float) -> Iterator[wire.ClientAction]:
        """The client's alone. A repeated handshake is no action, and gets no second answer."""
        for message, sender in self._receive(seconds):
            if sender == self.client and (action := wire.read_action(message)):
                yield action

    def send(self, message: bytes) -> None:
        if self.client:
            with suppress(OSError):  # a client that has gone shows in its silence
                self._socket.sendto(message, self.client)

    def dismiss(self, farewell: bytes) -> None:
        self.send(farewell)
        self.client = None

    def _receive(self, seconds: float) -> Iterator[tuple[bytes, tuple[str, int]]]:
        deadline, queued = time.monotonic() + seconds, 0
        while queued < MOST_QUEUED:
            wait = min(LONGEST_WAIT, max(0.0, deadline - time.monotonic()))
            if select.select([self._socket], [], [], wait)[0]:
                queued += not wait
                with suppress(OSError):  # Windows reports here that an earlier send found no one
                    yield self._socket.recvfrom(LONGEST_DATAGRAM)
            elif not wait:
                return

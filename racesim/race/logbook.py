"""The files that are written as a race runs."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from racesim.errors import InputError
from racesim.files import replacing
from racesim.race.contest import Contest
from racesim.race.replay.recorder import Recorder
from racesim.race.telemetry import telemetry_log


@dataclass(frozen=True)
class Logbook:
    telemetry: Path | None = None
    replay: Path | None = None

    def __post_init__(self) -> None:
        """A slip on the command line must not turn a bot or a track into a log."""
        if self.telemetry:
            _require_own_kind(self.telemetry, b"time_s", "telemetry")
        if self.replay:
            _require_own_kind(self.replay, b"PK", "replay")
        if self.replay and self.replay == self.telemetry:
            raise InputError("the telemetry and the replay need a file each")

    @contextmanager
    def keep(self, race: Contest) -> Iterator[Callable[[], None]]:
        """What to call after each step. After Ctrl-C, the files have the race so far."""
        observers: list[Callable[[], None]] = []
        interruption = None

        def after_step() -> None:
            for observe in observers:
                observe()

        with ExitStack() as stack:
            if self.telemetry:
                log = stack.enter_context(telemetry_log(self.telemetry))
                observers.append(lambda: log(race.views))
            if self.replay:
                temporary = stack.enter_context(replacing(self.replay))
                recorder = stack.enter_context(Recorder(race))
                observers.append(recorder.observe)
            try:
                yield after_step
            except KeyboardInterrupt as caught:
                interruption = caught
            if self.replay:
                recorder.write(temporary)
        if interruption:
            raise interruption


def _require_own_kind(path: Path, beginning: bytes, kind: str) -> None:
    """Only an empty file, or one that begins as ours do, may be replaced."""
    with suppress(OSError):  # one that cannot be read is refused when it is to be written
        if path.is_file():
            with path.open("rb") as file:
                if file.read(len(beginning)) in (b"", beginning):
                    return
        if path.exists():
            raise InputError(f"cannot write {path}: it exists already, and is no {kind}")

"""The files that are written as a race runs."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from racesim.race.feed import LiveFeed
from racesim.race.replay.archive import is_replay
from racesim.race.replay.recorder import Recorder
from racesim.race.telemetry import Telemetry, is_telemetry
from racesim.support import interrupts
from racesim.support.errors import InputError
from racesim.support.writing import require_own_kind


@dataclass(frozen=True)
class RaceFiles:
    telemetry: Path | None = None
    replay: Path | None = None
    overwrite: bool = False

    def __post_init__(self) -> None:
        """A slip on the command line must not turn a bot or a model into a log."""
        if self.telemetry:
            require_own_kind(self.telemetry, is_telemetry, "telemetry", self.overwrite)
        if self.replay:
            require_own_kind(self.replay, is_replay, "replay", self.overwrite)
        if self.replay and self.telemetry and self.replay.resolve() == self.telemetry.resolve():
            raise InputError("the telemetry and the replay need a file each")

    @contextmanager
    def writing(self, race: LiveFeed) -> Iterator[None]:
        """However the block ends, the files have the race so far.

        A file that cannot be written does not end the race: it is complained of afterward.
        """
        with ExitStack() as stack:
            if self.telemetry or self.replay:
                stack.enter_context(interrupts.held())
            for kind, path in ((Telemetry, self.telemetry), (Recorder, self.replay)):
                if path:
                    stack.callback(stack.enter_context(kind(race)).save, path.absolute())
            yield

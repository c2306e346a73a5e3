"""The files that are written as a race runs."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from racesim.files import replacing
from racesim.race.contest import Contest
from racesim.race.replay.recorder import Recorder
from racesim.race.telemetry import telemetry_log


@dataclass(frozen=True)
class Logbook:
    telemetry: Path | None = None
    replay: Path | None = None

    @contextmanager
    def keep(self, race: Contest) -> Iterator[Callable[[], None]]:
        """What to call after each step. A file that cannot be written is refused at once."""
        observers: list[Callable[[], None]] = []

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
            yield after_step
            if self.replay:
                recorder.write(temporary)

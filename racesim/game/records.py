"""A person's best laps: a file for each track, car and physics."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta

from racesim.game.ghosts import SUFFIX, Ghost, encode_ghost, read_ghost
from racesim.game.kept_file import KeptFile
from racesim.game.medals import Medal, best_medal, medal_for
from racesim.game.venue import Venue, find_venue
from racesim.options import Physics
from racesim.support.documents import load_document
from racesim.support.errors import InputError
from racesim.support.home import data_folder, newest_first
from racesim.support.writing import write_file

FORMAT, VERSION = "racesim-record", 1
FOLDER = "records"


class RecordLap(msgspec.Struct, frozen=True):
    track: str
    time: Annotated[float, Meta(gt=0)]
    trace: Annotated[list[tuple[float, float, float, float, float]], Meta(min_length=2)]
    """Seconds into the lap, meters along it, x, y and yaw."""
    car: str = ""
    medal: Medal | None = None


class LapRecord:
    """The best lap at one venue."""

    def __init__(self, venue: Venue) -> None:
        self.venue, self.path = venue, data_folder(FOLDER) / f"{venue.key}.json"
        self._file = KeptFile(self.path, FORMAT, VERSION, RecordLap)
        self.lap = self._file.load()

    def offer(self, lap: RecordLap) -> bool:
        """Keep a lap if it is the best, and say whether it was."""
        self.lap = self._file.load()
        if self.lap and self.lap.time <= lap.time:
            return False
        held = self.lap.medal if self.lap else None
        self._keep(msgspec.structs.replace(lap, medal=best_medal(lap.medal, held)))
        return True

    def has_won(self, medal: Medal) -> bool:
        """That one, or a better one. It stays won even if the times to beat get harder."""
        return self.lap is not None and best_medal(self.lap.medal, medal) == self.lap.medal

    def complete(self, medal_times: dict[Medal, float]) -> None:
        """Give the lap any better medal that it is now worth, and a file with its venue."""
        if lap := self.lap:
            medal = best_medal(lap.medal, medal_for(lap.time, medal_times))
            if medal != lap.medal or not _venue_beside(self.venue.key):
                self._keep(msgspec.structs.replace(lap, medal=medal))

    def ghost(self, name: str) -> Ghost | None:
        return Ghost(name, self.venue, self.lap.time, self.lap.trace) if self.lap else None

    def _keep(self, lap: RecordLap) -> None:
        self.lap = lap
        if self._file.save(lap):
            with suppress(InputError):  # it is written again at the next visit
                ghost = Ghost("", self.venue, lap.time, lap.trace)
                write_file(self.path.with_suffix(SUFFIX), encode_ghost(ghost))


class StoredBest(NamedTuple):
    key: str
    """Its venue's."""
    lap: RecordLap

    @property
    def physics(self) -> Physics:
        return "dynamic" if self.key.endswith("dynamic") else "kinematic"

    def ghost(self, name: str) -> Ghost:
        """A record has its venue in a file beside it. Without that, the track's name may do."""
        lap = self.lap
        venue = _venue_beside(self.key) or find_venue(
            self.key, lap.track, lap.car, self.physics, lap.trace[-1][1]
        )
        if venue is None:
            raise InputError(f"Open {lap.track} in a time trial once, and this row will lead to it")
        return Ghost(name, venue, lap.time, lap.trace)


def all_records() -> Iterator[StoredBest]:
    """The latest first. One that cannot be read is left out."""
    for path in newest_first(FOLDER, ".json"):
        with suppress(InputError):
            yield StoredBest(path.stem, load_document(path, FORMAT, VERSION, RecordLap))


def _venue_beside(key: str) -> Venue | None:
    try:
        return read_ghost(data_folder(FOLDER) / f"{key}{SUFFIX}").venue
    except InputError:
        return None

"""Recording a race as it runs."""

import tempfile
from pathlib import Path
from typing import IO, Self
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from msgspec.structs import replace

from racesim.documents import encode_document
from racesim.files import replacing
from racesim.race.contest import Contest
from racesim.race.events import Event
from racesim.race.replay import archive
from racesim.race.replay.archive import REEL, Change, Header
from racesim.race.sheet import Sheet
from racesim.sim.state import ROW
from racesim.track.formats import native


class Recorder:
    """For the length of a `with` block. Full reels wait on disk, so memory stays flat."""

    def __init__(self, race: Contest) -> None:
        self._race = race

    def __enter__(self) -> Self:
        self._file = tempfile.TemporaryFile()
        self._begin()
        return self

    def __exit__(self, *_: object) -> None:
        self._reels.close()
        self._file.close()

    def observe(self) -> None:
        """Call this after every step."""
        if self._race.time > self._time:
            self._note()
        else:
            self._reels.close()
            self._begin()

    def save(self, path: Path) -> None:
        with replacing(path) as temporary:
            self.write(temporary)

    def write(self, file: Path | IO[bytes]) -> None:
        """The race so far."""
        race = self._race
        header = Header(
            race.results(),
            race.car,
            self._first_time,
            self._steps,
            self._changes,
            race.person,
            self._events,
        )
        with ZipFile(file, "w", ZIP_DEFLATED) as replay:
            replay.writestr(
                archive.HEADER, encode_document(archive.FORMAT, archive.VERSION, header)
            )
            replay.writestr(archive.TRACK, native.encode(race.track))
            for name in map(archive.reel_name, range(self._full_reels)):
                replay.writestr(name, self._reels.read(name))
            if self._rows:
                self._write_reel(replay)

    def _begin(self) -> None:
        """Also when the race has been restarted."""
        self._file.truncate(self._file.seek(0))
        self._reels = ZipFile(self._file, "w", ZIP_DEFLATED, compresslevel=1)
        self._rows, self._full_reels = bytearray(), 0
        self._steps, self._first_time = 0, self._race.time
        self._sheets = (Sheet("", None),) * len(self._race.moment.sheets)
        self._changes: list[list[Change]] = [[] for _ in self._sheets]
        self._events: list[tuple[int, Event]] = []
        self._note()

    def _note(self) -> None:
        moment = self._race.moment
        for changes, old, new in zip(self._changes, self._sheets, moment.sheets, strict=True):
            if new is not old:
                news = replace(new, lap_ends=new.lap_ends[len(old.lap_ends) :])
                changes.append(Change(self._steps, news))
        self._events += [(self._steps, event) for event in self._race.events]
        self._rows += bytearray(moment.cars)
        self._steps, self._time, self._sheets = self._steps + 1, moment.time, moment.sheets
        if self._steps % REEL == 0:
            self._write_reel(self._reels)
            self._rows, self._full_reels = bytearray(), self._full_reels + 1

    def _write_reel(self, into: ZipFile) -> None:
        rows = np.frombuffer(self._rows, ROW).reshape(-1, len(self._sheets))
        into.writestr(archive.reel_name(self._full_reels), archive.pack_reel(rows))

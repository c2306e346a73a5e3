"""Recording a race as it runs."""

import io
import math
import zlib
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from msgspec.structs import replace

from racesim.race.contest import Contest
from racesim.race.events import Event
from racesim.race.replay import archive
from racesim.race.replay.archive import REEL, Change, Header
from racesim.race.sheet import Sheet
from racesim.race.spool import Spool
from racesim.sim.state import ROW
from racesim.support.documents import encode_document
from racesim.track.formats import native


class Recorder(Spool):
    def __init__(self, race: Contest) -> None:
        self._race = race

    def _write(self, file: IO[bytes]) -> None:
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
            self._file.seek(0)
            for number, size in enumerate(self._reel_sizes):
                replay.writestr(archive.reel_name(number), zlib.decompress(self._file.read(size)))
            if self._rows:
                replay.writestr(archive.reel_name(len(self._reel_sizes)), self._pack())

    def _begin(self) -> None:
        """Also when the race has been restarted."""
        self._file.truncate(self._file.seek(0))
        self._rows, self._reel_sizes = bytearray(), list[int]()
        self._steps, self._first_time, self._time = 0, self._race.time, -math.inf
        self._sheets = (Sheet("", None),) * len(self._race.moment.sheets)
        self._changes: list[list[Change]] = [[] for _ in self._sheets]
        self._events: list[tuple[int, Event]] = []
        self._note()

    def _note(self) -> None:
        moment = self._race.moment
        if moment.time <= self._time:
            self._begin()
            return
        for changes, old, new in zip(self._changes, self._sheets, moment.sheets, strict=True):
            if new is not old:
                news = replace(new, lap_ends=new.lap_ends[len(old.lap_ends) :])
                changes.append(Change(self._steps, news))
        self._events += [(self._steps, event) for event in self._race.events]
        self._rows += bytearray(moment.cars)
        self._steps, self._time, self._sheets = self._steps + 1, moment.time, moment.sheets
        if self._steps % REEL == 0:
            self._file.seek(0, io.SEEK_END)
            self._reel_sizes.append(self._file.write(zlib.compress(self._pack(), level=1)))
            self._rows = bytearray()

    def _pack(self) -> bytes:
        return archive.pack_reel(np.frombuffer(self._rows, ROW).reshape(-1, len(self._sheets)))

"""Recording a race as it runs."""

import io
import zlib
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec

from racesim.drivers.frame import Frame
from racesim.jit.records import rows_over
from racesim.race.replay import archive
from racesim.race.replay.archive import REEL, Change, Header
from racesim.race.replay.timings import stored
from racesim.race.spool import Spool
from racesim.rules.events import Event
from racesim.sim.state import STEP, CarState
from racesim.support.documents import encode_document
from racesim.track.formats import native


class Recorder(Spool):
    def _write(self, file: IO[bytes]) -> None:
        race, cars = self._race, self._race.frame.info.cars
        header = Header(
            results=race.results(),
            car=cars[0],
            first_time=self._first_time,
            steps=self._steps,
            changes=self._changes,
            person=next(iter(race.people), None),
            events=self._events,
            cars=list(cars) if len(set(cars)) > 1 else [],
            columns=len(archive.COLUMNS),
            size=race.views[0].size,
            obstacles=[(float(box.distance), float(box.offset)) for box in race.frame.obstacles],
        )
        with ZipFile(file, "w", ZIP_DEFLATED) as replay:
            document = encode_document(archive.FORMAT, archive.VERSION, header)
            replay.writestr(archive.HEADER, document)
            replay.writestr(archive.TRACK, native.encode(race.track))
            self._file.seek(0)
            for name, size in self._sizes.items():
                replay.writestr(name, zlib.decompress(self._file.read(size)))
            if self._rows:
                for name, content in self._last_reel().items():
                    replay.writestr(name, content)

    def _begin(self) -> None:
        """Start afresh: at first, and when the race is restarted or restored."""
        self._file.truncate(self._file.seek(0))
        self._rows, self._channels = bytearray(), archive.Channels()
        self._sizes: dict[str, int] = {}  # of the members in the spool, in their order
        self._steps, self._first_time = 0, self._race.time
        self._last: Frame | None = None
        self._changes: list[list[Change]] = [[] for _ in self._race.frame.info.names]
        self._events: list[tuple[int, Event]] = []
        self._note()

    def _note(self) -> None:
        frame = self._race.frame
        if self._last and not 0 < frame.time - self._last.time < 2 * STEP:
            self._begin()
            return
        if self._last is None or frame.timing_bytes != self._last.timing_bytes:
            self._note_timings(frame, self._last)
        self._events += [(self._steps, event) for event in self._race.events]
        self._rows += frame.car_bytes
        for car, values in self._race.channels.items():
            for name, value in values.items():
                series = self._channels.setdefault(car, {}).setdefault(name, [None] * REEL)
                series[self._steps % REEL] = value
        self._steps, self._last = self._steps + 1, frame
        if self._steps % REEL == 0:
            self._file.seek(0, io.SEEK_END)
            for name, content in self._last_reel().items():
                self._sizes[name] = self._file.write(zlib.compress(content, level=1))
            self._rows, self._channels = bytearray(), {}

    def _note_timings(self, frame: Frame, last: Frame | None) -> None:
        for index, timing in enumerate(frame.timings):
            if last is None or timing != last.timings[index]:
                known_laps = last.timings[index].laps if last else 0
                new_laps = self._race.lap_ends(index)[known_laps:]
                change = Change(self._steps, stored(timing, frame.info.names[index], new_laps))
                self._changes[index].append(change)

    def _last_reel(self) -> dict[str, bytes]:
        """The archive members for the reel that is being filled, by name."""
        number = (self._steps - 1) // REEL
        rows = rows_over(CarState, self._rows).reshape(-1, len(self._changes))
        members = {archive.reel_name(number): archive.pack_reel(rows, self._race.views[0].size)}
        if self._channels:
            members[archive.channels_name(number)] = msgspec.json.encode(self._channels)
        return members

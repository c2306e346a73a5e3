"""A replay, read as a race is: but it can go to any step."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import count, islice
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import msgspec
import numpy as np

from racesim.drivers.frame import Frame, RaceInfo
from racesim.drivers.interface import MOST_CHANNELS
from racesim.drivers.view import View, views_of
from racesim.jit.records import Table
from racesim.race.gaps import Gaps
from racesim.race.replay import archive
from racesim.race.replay.archive import REEL, Change, Header
from racesim.race.replay.timings import restored
from racesim.race.results import Results
from racesim.rules.events import Event
from racesim.rules.obstacles import obstacles_at
from racesim.sim.road import road_of
from racesim.sim.sensors import DEFAULT_RAY_ANGLES
from racesim.sim.state import STEP, CarState
from racesim.support.documents import decode_document
from racesim.support.errors import InputError, require_within
from racesim.support.files import MAX_FILE_SIZE, naming_file
from racesim.track.formats import native
from racesim.track.formats.loading import from_survey
from racesim.track.geometry import Floats
from racesim.track.ground import footing_of

MOST_STEPS = 24 * 3600 * 50  # a day
FASTEST = 400.0  # m/s: a replay in which anything goes faster is damaged


@contextmanager
def open_replay(file: Path | IO[bytes]) -> Iterator["Playback"]:
    """All of the file is checked here, so none of it fails in the middle of playing."""
    with _reading(file):
        members = ZipFile(file)
    with members:
        with _reading(file):
            playback = Playback(members)
        yield playback


def read_header(path: Path) -> Header:
    """Far quicker than opening the whole replay."""
    with _reading(path), ZipFile(path) as members:
        return _header_of(members)


def _header_of(members: ZipFile) -> Header:
    with members.open(archive.HEADER) as member:
        return decode_document(member.read(MAX_FILE_SIZE), archive.FORMAT, archive.VERSION, Header)


@contextmanager
def _reading(file: Path | IO[bytes]) -> Iterator[None]:
    with naming_file(file if isinstance(file, Path) else Path("the replay")):
        try:
            yield
        except archive.DAMAGE as error:
            if isinstance(error, OSError) and error.filename:
                raise InputError(f"cannot be read: {error.strerror}") from error
            raise InputError("this is no racesim replay, or is damaged or cut short") from error


class Playback:
    def __init__(self, members: ZipFile) -> None:
        self._members = members
        self._header = header = _header_of(members)
        if header.steps > MOST_STEPS:
            raise InputError("a replay may last 24 hours at most")
        track = self._read(archive.TRACK).decode(errors="replace")
        with naming_file(Path(archive.TRACK)):
            self.track = from_survey(native.read(track))
        self._footing = footing_of(self.track.surfaces)
        self.people: tuple[int, ...] = () if header.person is None else (header.person,)
        self.last_step = header.steps - 1
        self.events: list[Event] = []
        results, cars = header.results, len(header.changes)
        self._info = RaceInfo(
            self.track,
            results.physics,
            results.laps,
            contact=True,
            competitors=len(results.cars),
            names=tuple(changes[0].timing.name for changes in header.changes),
            cars=tuple(header.cars or [header.car] * cars),
            ray_angles=(DEFAULT_RAY_ANGLES,) * cars,
            size=header.size,
        )
        side = max(car.width for car in self._info.cars)
        boxes = obstacles_at(road_of(self.track), self.track.length, header.obstacles, side)
        self._obstacles = boxes.tobytes()
        self._events = defaultdict(list)
        for step, event in header.events:
            self._events[step].append(event)
        self._reel = lru_cache(maxsize=2)(self._unpack)
        self._timing = lru_cache(maxsize=2 * cars)(self._pack_timing)
        self.gaps = self._measure_gaps()
        self.seek(0)

    @property
    def time(self) -> float:
        return self.time_at(self.place)

    @property
    def finished(self) -> bool:
        return self.place == self.last_step

    @property
    def views(self) -> list[View]:
        return self._views[: self._info.competitors]

    @property
    def slow_cars(self) -> list[View]:
        return self._views[self._info.competitors :]

    @property
    def all_events(self) -> list[tuple[int, Event]]:
        """Each after its step."""
        return self._header.events

    def results(self) -> Results:
        return self._header.results

    def time_at(self, step: int) -> float:
        return self._header.first_time + step * STEP

    def step_at(self, time: float) -> int:
        return round((time - self._header.first_time) / STEP)

    def go_to(self, time: float) -> None:
        span = round(self.time_at(0), 2), round(self.time_at(self.last_step), 2)
        require_within("a time in this replay", round(time, 2), span, " s")
        self.seek(self.step_at(time))

    def seek(self, step: int) -> None:
        self.place = step = max(0, min(self.last_step, step))
        timings = b"".join(
            self._timing(car, bisect_right(changes, step, key=_step_of))
            for car, changes in enumerate(self._header.changes)
        )
        cars = self._reel(step // REEL)[step % REEL].tobytes()
        self._views = views_of(Frame(self._info, self.time, cars, timings, self._obstacles))
        self.events = self._events.get(step, [])

    def lap_ends(self, car: int) -> list[float]:
        """The race time at which its first lap began, and then at which each lap ended."""
        history = [change.timing for change in self._header.changes[car]]
        return [history[-1].first_lap_start, *(end for each in history for end in each.lap_ends)]

    def trace(self, car: int, steps: range) -> dict[str, Floats]:
        """Each of the replay's columns for one car, over some steps."""
        reels, span = _reels_of(steps)
        rows = np.concatenate([self._reel(number).take(car, axis=1) for number in reels])[span]
        return {name: rows[name].astype(float) for name in archive.COLUMNS}

    def traces(self, columns: Sequence[str]) -> list[dict[str, Floats]]:
        """Some columns for every car, from first step to last. Each reel is unpacked once."""
        reels = map(self._reel, range(self.last_step // REEL + 1))
        whole = np.concatenate([np.array([reel[name] for name in columns]).T for reel in reels], 1)
        return [dict(zip(columns, car.T, strict=True)) for car in whole]

    def channels(self, car: int, steps: range) -> dict[str, Floats]:
        """What a car's bot logged over some steps, with NaN where that was nothing."""
        reels, span = _reels_of(steps)
        series: defaultdict[str, Floats] = defaultdict(lambda: np.full(len(reels) * REEL, np.nan))
        for first, number in zip(count(0, REEL), reels):
            for name, values in islice(self._logged(number).get(car, {}).items(), MOST_CHANNELS):
                series[name][first : first + REEL] = np.resize(np.array(values, float), REEL)
        return {name: values[span] for name, values in series.items()}

    def _logged(self, number: int) -> archive.Channels:
        if (name := archive.channels_name(number)) not in self._members.NameToInfo:
            return {}
        with _reading(Path(name)):
            return msgspec.json.decode(self._read(name), type=archive.Channels)

    def _read(self, name: str) -> bytes:
        with self._members.open(name) as member:
            return member.read(MAX_FILE_SIZE)

    def _unpack(self, number: int) -> Table[CarState]:
        cars, steps = len(self._header.changes), min(REEL, self._header.steps - number * REEL)
        packed = self._read(archive.reel_name(number))
        columns = self._header.columns
        if len(packed) != archive.reel_size(steps, cars, columns):
            raise BadZipFile
        rows = archive.unpack_reel(packed, cars, columns, self._header.size)
        if columns == archive.FIRST_COLUMNS:
            rows["grip"] = [car.grip for car in self._info.cars]
        reach = self.track.length + FASTEST * STEP * (number + 1) * REEL
        if abs(rows["speed"]).max() > FASTEST or abs(rows["progress"]).max() > reach:
            raise BadZipFile
        rows["distance"] = rows["progress"] % self.track.length
        rows["cell"] = rows["distance"] // self.track.spacing % len(self.track.centerline)
        rows["spacing"], rows["lap_length"] = self.track.spacing, self.track.length
        rows["heading"], rows["step"] = np.exp(1j * rows["yaw"]), STEP
        rows["car_length"], rows["car_width"] = np.transpose(
            [(car.length, car.width) for car in self._info.cars]
        )
        rows["surface_grip"], rows["looseness"] = self._footing[:, rows["cell"]]
        return rows

    def _pack_timing(self, car: int, count: int) -> bytes:
        """A car's timing after so many of its changes."""
        timing: Any = restored([change.timing for change in self._header.changes[car][:count]])
        return timing.tobytes()

    def _measure_gaps(self) -> Gaps:
        gaps = Gaps()
        for first in range(0, self._header.steps, REEL):
            progresses = self._reel(first // REEL)["progress"][:, : self._info.competitors]
            for step, row in enumerate(progresses.tolist(), start=first):
                gaps.observe(self.time_at(step), row)
        return gaps


def _reels_of(steps: range) -> tuple[range, slice]:
    """The numbers of the reels that hold some steps, and where those lie once they are joined."""
    reels = range(steps.start // REEL, (steps.stop - 1) // REEL + 1)
    skipped = reels.start * REEL
    return reels, slice(steps.start - skipped, steps.stop - skipped)


def _step_of(change: Change) -> int:
    return change.step

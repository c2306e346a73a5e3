"""Running one heat of a tournament."""

import io
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from racesim.drivers.bot_file import NonStarter
from racesim.drivers.field import AnyDriver, is_bot_file, labels, links, make_driver
from racesim.drivers.scr import Link
from racesim.drivers.view import warm_up
from racesim.race.race import Race
from racesim.race.replay.recorder import Recorder
from racesim.race.results import Results
from racesim.race.setup import RaceKeywords, numbered
from racesim.support.errors import InputError
from racesim.support.files import write_file
from racesim.tournament.schedule import Heat
from racesim.tournament.watched import Watched
from racesim.track.options import TrackOptions

Watcher = Callable[[int, Callable[[], Any]], Any]
"""A `Watch`, for the driver with that index."""


class Outcome(NamedTuple):
    """Workers write no files, since one may be killed at any moment."""

    results: Results
    replay: bytes

    def save(self, folder: Path, heat: Heat) -> None:
        write_file(folder / f"{heat.name}.json", msgspec.json.encode(self.results))
        if not self.replay:
            raise InputError(f"the replay of {heat.name} found no room in the temporary folder")
        write_file(folder / f"{heat.name}.replay", self.replay)


@dataclass(frozen=True)
class Tournament:
    where: TrackOptions
    rules: RaceKeywords
    drivers: list[str]
    link: Link
    records: bool
    """Whether each heat is to have a replay."""

    def try_out(self, cars: int) -> Race:
        """A race that is never run: it refuses bad options, and readies every kernel."""
        race = Race(
            self.where.build(), ["follower"] * cars, seed=self.where.seed or 0, **self.rules
        )
        if any(map(is_bot_file, self.drivers)):
            warm_up(race.views[0])
        return race

    def run(self, heat: Heat, barred: Mapping[int, str], watch: Watcher) -> Outcome:
        """`barred` says why some of the drivers may not start."""
        where = replace(self.where, seed=(self.where.seed or 0) + heat.round)
        names = numbered(labels(self.drivers))
        race = Race(
            where.build(),
            [self._enter(index, barred.get(index), watch) for index in heat.grid],
            names=[names[index] for index in heat.grid],
            seed=where.seed or 0,
            **self.rules,
        )
        race.options["drivers"] = [self.drivers[index] for index in heat.grid]
        if not self.records:
            return Outcome(race.run(), b"")
        replay = io.BytesIO()
        with Recorder(race) as recorder:
            race.run()
            with suppress(InputError):
                recorder.write(replay)
        return Outcome(race.results(), replay.getvalue())

    def _enter(self, index: int, bar: str | None, watch: Watcher) -> AnyDriver:
        choice, label = self.drivers[index], labels(self.drivers)[index]
        link = links(self.drivers, self.link)[index]
        make = partial(make_driver, choice, label, link, forgiving=True)
        if bar:
            stand_in = NonStarter(bar)
            stand_in.name = label
            return stand_in
        return Watched(make, partial(watch, index)) if is_bot_file(choice) else make()

"""Running one heat of a tournament."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from racesim.api import numbered
from racesim.drivers import is_bot_file, labels, links, make_driver
from racesim.drivers.bot_file import NonStarter
from racesim.drivers.scr import Link
from racesim.files import replacing
from racesim.options import Rules, TrackOptions
from racesim.race.driver import Driver
from racesim.race.logbook import Logbook
from racesim.race.results import Results
from racesim.tournament.schedule import Heat

HOOKS = ("new_track", "new_race", "drive", "pit_command", "end_race", "shutdown")

Watch = Callable[[int, Callable[..., Any]], Callable[..., Any]]
"""Wraps a function so that a hang or a crash in it can be traced to the driver with that index."""


@dataclass(frozen=True)
class Series:
    where: TrackOptions
    rules: Rules
    drivers: list[str]
    link: Link
    folder: Path | None
    """For each heat's results and replay."""

    def run(self, heat: Heat, barred: Mapping[int, str], watch: Watch) -> Results:
        """`barred` says why some of the drivers may not start."""
        where = replace(self.where, seed=(self.where.seed or 0) + heat.round)
        names = numbered(labels(self.drivers))
        race = self.rules.race(
            where.build(),
            where,
            [self._enter(index, barred.get(index), watch) for index in heat.grid],
            [names[index] for index in heat.grid],
        )
        race.options["drivers"] = [self.drivers[index] for index in heat.grid]
        replay = self.folder and self.folder / f"{heat.name}.replay"
        with race, Logbook(replay=replay).keep(race) as after_step:
            while not race.finished:
                race.step()
                after_step()
        if self.folder:
            with replacing(self.folder / f"{heat.name}.json") as temporary:
                temporary.write_bytes(msgspec.json.encode(race.results()))
        return race.results()

    def _enter(self, index: int, bar: str | None, watch: Watch) -> Driver:
        choice, label = self.drivers[index], labels(self.drivers)[index]
        link = links(self.drivers, self.link)[index]
        make = partial(make_driver, choice, label, link, margin=0.0, forgiving=True)
        if bar:
            stand_in = NonStarter(bar)
            stand_in.name = label
            return stand_in
        if not is_bot_file(choice):
            return make()
        driver: Driver = watch(index, make)()
        for hook in HOOKS:
            object.__setattr__(driver, hook, watch(index, getattr(driver, hook)))
        return driver

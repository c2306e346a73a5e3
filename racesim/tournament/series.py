"""Running one heat of a tournament."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from racesim.api import numbered
from racesim.drivers import is_bot_file, labels, links, make_driver
from racesim.drivers.bot_file import NonStarter
from racesim.drivers.scr import Link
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
    replays: Path | None
    """A folder."""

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
        replay = self.replays and self.replays / f"{heat.name}.replay"
        with race, Logbook(replay=replay).keep(race) as after_step:
            while not race.finished:
                race.step()
                after_step()
        return race.results()

    def _enter(self, index: int, bar: str | None, watch: Watch) -> Driver:
        choice, label = self.drivers[index], labels(self.drivers)[index]
        entry = choice, label, links(self.drivers, self.link)[index], 0.0, True
        if bar:
            stand_in = NonStarter(bar)
            stand_in.name = label
            return stand_in
        if not is_bot_file(choice):
            return make_driver(*entry)
        driver = watch(index, make_driver)(*entry)
        for hook in HOOKS:
            setattr(driver, hook, watch(index, getattr(driver, hook)))
        return driver

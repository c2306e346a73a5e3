"""Running one heat of a tournament."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

from racesim.drivers.bot_file import NonStarter
from racesim.drivers.field import AnyDriver, is_bot_file, labels, links, make_driver
from racesim.drivers.scr.driver import Scr
from racesim.drivers.scr.port import Link, Port
from racesim.drivers.view import warm_up
from racesim.options import RaceOptions
from racesim.race.race import Race
from racesim.race.replay.recorder import Recorder
from racesim.race.results import Billing, Results
from racesim.race.setup import numbered
from racesim.support.errors import InputError
from racesim.tournament.blackboard import Blackboard
from racesim.tournament.schedule import Heat
from racesim.tournament.watched import Watched
from racesim.track.options import TrackOptions


class Outcome(NamedTuple):
    """Workers write no files, since one may be killed at any moment."""

    results: Results
    replay: bytes


@dataclass(frozen=True)
class Tournament:
    where: TrackOptions
    options: RaceOptions
    drivers: list[str]
    link: Link
    rounds: int
    records: bool
    """Whether each heat is to have a replay."""
    budget: float | None = None
    """The most seconds that a bot's step may take, on average."""

    @cached_property
    def names(self) -> list[str]:
        return numbered(labels(self.drivers))

    @property
    def has_clients(self) -> bool:
        return Scr.name in map(str.lower, self.drivers)

    def try_out(self, cars: int) -> Race:
        """A race that is never run: it refuses bad options, and readies every kernel."""
        track = self.where.build()
        race = Race(track, ["follower"] * cars, seed=self.where.seed or 0, **self.options.keywords)
        if any(map(is_bot_file, self.drivers)):
            warm_up(race.views[0])
        return race

    def run(self, heat: Heat, barred: Mapping[int, str], board: Blackboard) -> Outcome:
        """`barred` says why some of the drivers may not start."""
        where = replace(self.where, seed=(self.where.seed or 0) + heat.round)
        race = Race(
            where.build(),
            [self._enter(heat, index, barred.get(index), board) for index in heat.grid],
            names=[self.names[index] for index in heat.grid],
            seed=where.seed or 0,
            billing=Billing([self.drivers[index] for index in heat.grid]),
            **self.options.keywords,
        )
        if not self.records:
            return Outcome(race.run(), b"")
        replay = io.BytesIO()
        with Recorder(race) as recorder:
            race.run()
            try:
                recorder.write(replay)
            except InputError:
                return Outcome(race.results(), b"")
        return Outcome(race.results(), replay.getvalue())

    def _enter(self, heat: Heat, index: int, bar: str | None, board: Blackboard) -> AnyDriver:
        choice, label = self.drivers[index], labels(self.drivers)[index]
        link = links(self.drivers, self.link)[index]
        make = partial(make_driver, choice, label, link, forgiving=True)
        if bar:
            stand_in = NonStarter(bar)
            stand_in.name = label
            return stand_in
        if is_bot_file(choice):
            return Watched(make, board, index, self.budget)
        driver = self._clients.get(index) or make()
        if isinstance(driver, Scr):
            _remember_client(driver.port, board.clients[index])
            self._clients[index], driver.races_again = driver, heat.round + 1 < self.rounds
        return driver

    @cached_property
    def _clients(self) -> dict[int, Scr]:
        """Each keeps its port from race to race, and so its client."""
        return {}


def _remember_client(port: Port, note: Any) -> None:
    host, _, number = note.value.decode().rpartition(":")
    port.client = (host, int(number)) if host else None
    port.on_hello = lambda client: setattr(note, "value", "{}:{}".format(*client).encode())

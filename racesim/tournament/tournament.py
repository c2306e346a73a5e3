"""Running one heat of a tournament."""

import io
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from racesim.drivers.field import AnyDriver, labels, links, make_driver
from racesim.drivers.process.drivers import HostedBot, Patience, PipedBot, piped
from racesim.drivers.process.excerpt import cut_out
from racesim.drivers.process.program import Program
from racesim.drivers.scr.driver import Scr
from racesim.drivers.scr.port import Link
from racesim.drivers.view import warm_up
from racesim.options import RaceOptions
from racesim.race.best_lap import best_lap
from racesim.race.race import Race
from racesim.race.replay.recorder import Recorder
from racesim.race.results import Billing, Results
from racesim.support.errors import InputError
from racesim.tournament.entrants import require_confinement
from racesim.tournament.schedule import Heat
from racesim.track.options import TrackOptions


class Account(NamedTuple):
    """Of one heat. Workers write no files, since one may be killed at any moment."""

    results: Results
    replay: bytes
    has_killed_bot: bool
    # The rest are by driver.
    prints: dict[int, str]
    faults: dict[int, str]
    step_times: dict[int, tuple[int, float]]


@dataclass(frozen=True)
class Tournament:
    where: TrackOptions
    options: RaceOptions
    drivers: list[str]
    names: list[str]
    """Of their cars."""
    link: Link
    rounds: int
    records: bool
    """Whether each heat is to have a replay."""
    patience: Patience = Patience()
    programs: dict[int, Program] = field(default_factory=dict)
    """Of the drivers that are someone's code."""

    @property
    def has_clients(self) -> bool:
        return Scr.name in map(str.lower, self.drivers)

    def try_out(self, cars: int) -> None:
        """A race that is never run. It refuses bad options, and compiles what bots may use."""
        track = self.where.build()
        race = Race(track, ["follower"] * cars, seed=self.where.seed or 0, **self.options.keywords)
        if self.programs:
            warm_up(race.views[0])
            cut_out(race.views[0])
            best_lap(track, race.car)

    def run(self, heat: Heat) -> Account:
        """Raises `HostError` rather than blame a bot for a fault of this machine."""
        account = self._attempt(heat)
        if account.has_killed_bot and not self.has_clients:  # one that kills itself does so again
            account = self._attempt(heat)
        require_confinement(self.programs[each] for each in account.faults if each in self.programs)
        return account

    def _attempt(self, heat: Heat) -> Account:
        where = replace(self.where, seed=(self.where.seed or 0) + heat.round)
        with ExitStack() as stack:
            drivers = {index: self._enter(heat, index, stack) for index in heat.grid}
            bots = {index: each for index, each in drivers.items() if isinstance(each, PipedBot)}
            for index, bot in bots.items():  # only now, so that they all load at once
                if isinstance(bot, HostedBot):
                    bot.load()
                bot.name = bot.name or self._labels[index]
            race = Race(
                where.build(),
                list(drivers.values()),
                names=[self.names[index] for index in heat.grid],
                seed=where.seed or 0,
                billing=Billing([self.drivers[index] for index in heat.grid]),
                **self.options.keywords,
            )
            replay = _recorded(race) if self.records else b""
            results = race.results() if race.finished else race.run()
        errors = {self.names.index(car.name): car.error for car in results.cars if car.error}
        faults = {
            index: f"{self.names[index]} has failed:\n{_explained(error, bots.get(index))}"
            for index, error in errors.items()
        }
        prints = {index: bot.prints for index, bot in bots.items()}
        times = {index: (bot.steps, bot.seconds) for index, bot in bots.items()}
        has_killed_bot = any(bot.was_killed for bot in bots.values())
        return Account(results, replay, has_killed_bot, prints, faults, times)

    def _enter(self, heat: Heat, index: int, stack: ExitStack) -> AnyDriver:
        if program := self.programs.get(index):
            bot = piped(program, self.patience, echoes=False)
            stack.callback(bot.shutdown)
            bot.launch()
            return bot
        link = links(self.drivers, self.link)[index]
        choice, label = self.drivers[index], self._labels[index]
        driver = self._clients.get(index) or make_driver(choice, label, link, forgiving=True)
        if isinstance(driver, Scr):
            self._clients[index], driver.races_again = driver, heat.round + 1 < self.rounds
        return driver

    @cached_property
    def _labels(self) -> list[str]:
        return labels(self.drivers)

    @cached_property
    def _clients(self) -> dict[int, Scr]:
        """Each keeps its port from race to race, and so its client."""
        return {}


def _recorded(race: Race) -> bytes:
    """Empty, if the replay finds no room."""
    replay = io.BytesIO()
    with Recorder(race) as recorder:
        race.run()
        try:
            recorder.write(replay)
        except InputError:
            return b""
    return replay.getvalue()


def _explained(error: str, bot: PipedBot | None) -> str:
    details = bot.details if bot else ""
    return details if error in details else f"{details}\n{error}".strip()

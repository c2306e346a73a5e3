"""Running one race of a tournament: a heat, or a driver's run alone or in a chase."""

import io
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from racesim.drivers.built_in.pace_car import PaceCar
from racesim.drivers.field import AnyDriver, is_scr, labels, links, make_driver
from racesim.drivers.outside.process.drivers import HostedBot, Patience, PipedBot, piped
from racesim.drivers.outside.process.excerpt import cut_out
from racesim.drivers.outside.process.program import Program
from racesim.drivers.outside.scr.driver import Scr
from racesim.drivers.outside.scr.port import Link
from racesim.drivers.view import warm_up
from racesim.options import RaceOptions
from racesim.race.best_lap import best_lap
from racesim.race.race import Race
from racesim.race.replay.recorder import Recorder
from racesim.race.results import Billing, Results
from racesim.race.setup import numbered
from racesim.sim.fit import SCR_CLASS, fits, own_car, shipped_car
from racesim.support.errors import InputError
from racesim.tournament.chase import Chase, Trace
from racesim.tournament.entrants import require_confinement
from racesim.tournament.heats import Heat
from racesim.track.model import Track
from racesim.track.options import TrackOptions

TRACE_STEPS = 5  # between two entries of a trace


class Account(NamedTuple):
    """Of one race. Workers write no files, since one may be killed at any moment."""

    heat: Heat
    results: Results
    replay: bytes | None
    """`None` if none was wanted, and empty if it found no room."""
    trace: Trace | None
    """Of a driver that raced no other."""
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
    tracks: int
    heat_size: int
    is_solo: bool
    records: bool
    """Whether races are to have replays."""
    patience: Patience = Patience()
    programs: dict[int, Program] = field(default_factory=dict)
    """Of the drivers that are someone's code."""

    @property
    def has_clients(self) -> bool:
        return any(map(is_scr, self.drivers))

    @property
    def heats_on_track(self) -> int:
        return -(-len(self.drivers) // self.heat_size)

    def seed_of(self, track: int) -> int:
        return (self.where.seed or 0) + track

    def track_of(self, track: int) -> Track:
        return _built(replace(self.where, seed=self.seed_of(track)))

    @property
    def wants_scr_class(self) -> bool:
        """Whether all are to race the car that SCR clients are tuned for. It has to fit."""
        if self.options.car or not self.has_clients:
            return False
        tracks = range(1 if self.track_of(0).size == 1 else self.tracks)
        return all(fits(shipped_car(SCR_CLASS), self.track_of(each)) for each in tracks)

    def try_out(self) -> None:
        """A race that is never run. It refuses bad options, and compiles what bots may use."""
        cars = [PaceCar(offsets=(), speeds=())] * self.heat_size
        race = Race(self.track_of(0), cars, **self.options.changed(balance=False).keywords)
        if self.programs:
            warm_up(race.views[0])
            cut_out(race.views[0])
            best_lap(race.track, race.car)

    def run(self, heat: Heat, chase: Chase | None = None, seconds: float = np.inf) -> Account:
        """Raises `HostError` rather than blame a bot for a fault of this machine.

        A driver that races no other is stopped after so many seconds.
        """
        account, has_killed_bot = self._attempt(heat, chase, seconds)
        if has_killed_bot and not self.has_clients:  # one that kills itself will do so again
            account, _ = self._attempt(heat, chase, seconds)
        require_confinement(self.programs[each] for each in account.faults if each in self.programs)
        return account

    def dismiss_clients(self) -> None:
        for client in self._clients.values():
            client.dismiss()

    def _attempt(self, heat: Heat, chase: Chase | None, seconds: float) -> tuple[Account, bool]:
        with ExitStack() as stack:
            drivers = {index: self._enter(index, stack) for index in heat.grid}
            bots = {index: each for index, each in drivers.items() if isinstance(each, PipedBot)}
            for index, bot in bots.items():  # only now, so that they all load at once
                if isinstance(bot, HostedBot):
                    bot.load()
                bot.name = bot.name or self._labels[index]
            race = stack.enter_context(self._line_up(heat, list(drivers.values()), chase))
            # Recording slows a built-in driver's runs tenfold, and they are no one's to learn from.
            is_recorded = self.records and (
                bots or len(drivers) == self.heat_size or len(drivers) > 1
            )
            recorder = stack.enter_context(Recorder(race)) if is_recorded else None
            trace = _traced(race, seconds) if len(drivers) == 1 else None
            results = race.results() if trace else race.run()
            replay = _bytes_of(recorder.write) if recorder else None
        errors = {car.name: car.error for car in results.cars}
        faults = {
            index: f"{self.names[index]} has failed:\n{_explained(error, bots.get(index))}"
            for index in heat.grid
            if (error := errors[self.names[index]])
        }
        prints = {index: bot.prints for index, bot in bots.items()}
        times = {index: (bot.steps, bot.seconds) for index, bot in bots.items()}
        account = Account(heat, results, replay, trace, prints, faults, times)
        return account, any(bot.was_killed for bot in bots.values())

    def _line_up(self, heat: Heat, drivers: list[AnyDriver], chase: Chase | None) -> Race:
        options, pace_cars = self.options, chase.pace_cars if chase else []
        if not options.car:  # a race would choose by who is in this heat
            options = options.changed(car=[own_car(self.track_of(heat.track))])
        if len(drivers) == 1:
            options = options.changed(balance=False, car=options.car and options.car[:1])
        if chase:
            options = options.changed(laps=1, traffic=0, obstacles=0, stewards=True)
        names, kinds = [self.names[each] for each in heat.grid], [each.name for each in pace_cars]
        free_names = [name for name in numbered([*kinds, PaceCar.name]) if name not in names]
        return Race(
            self.track_of(heat.track),
            [*pace_cars, *drivers],
            names=free_names[: len(kinds)] + names,
            seed=self.seed_of(heat.track),
            starts=chase.starts if chase else None,
            billing=Billing(kinds + [self.drivers[index] for index in heat.grid]),
            **options.keywords,
        )

    def _enter(self, index: int, stack: ExitStack) -> AnyDriver:
        if program := self.programs.get(index):
            bot = piped(program, self.patience, echoes=False)
            stack.callback(bot.shutdown)
            bot.launch()
            return bot
        link = links(self.drivers, self.link)[index]
        choice, label = self.drivers[index], self._labels[index]
        driver = self._clients.get(index) or make_driver(choice, label, link, forgiving=True)
        if isinstance(driver, Scr):
            self._clients[index], driver.races_again = driver, True
        return driver

    @cached_property
    def _labels(self) -> list[str]:
        return labels(self.drivers)

    @cached_property
    def _clients(self) -> dict[int, Scr]:
        """Each keeps its port from race to race, and so its client."""
        return {}


_built = lru_cache(maxsize=4)(TrackOptions.build)


def _traced(race: Race, seconds: float) -> Trace:
    """Run it for as long as its last car does."""
    rows = list[tuple[float, ...]]()
    while True:
        view = race.views[-1]
        if view.time <= 0:  # it waits for the start, perhaps of a restarted race
            rows.clear()
        rows.append((view.time, view.progress, view.offset, view.speed))
        if view.status != "running" or view.time >= seconds:
            break
        race.step(TRACE_STEPS)
    time, progress, offset, speed = np.array(rows).T
    return Trace(time, np.maximum.accumulate(progress), offset, speed)


def _bytes_of(write: Callable[[io.BytesIO], None]) -> bytes:
    """Empty, if the replay finds no room."""
    replay = io.BytesIO()
    try:
        write(replay)
    except InputError:
        return b""
    return replay.getvalue()


def _explained(error: str, bot: PipedBot | None) -> str:
    details = bot.details if bot else ""
    return details if error.rpartition(": ")[2] in details else f"{details}\n{error}".strip()

"""A race from the grid to the results, one fixed step at a time."""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from racesim.race.driver import Driver, Restart, Sketch
from racesim.race.entrant import Entrant
from racesim.race.events import Event
from racesim.race.grid import MOST_CARS, grid_slots, traffic_slots
from racesim.race.results import Results
from racesim.race.sheet import Sheet
from racesim.race.view import Moment, Venue, View
from racesim.sim.car import Car
from racesim.sim.state import ROW, STEP
from racesim.sim.world import Physics, World
from racesim.support.errors import require_within, whole_within
from racesim.track.generate.pipeline import SEEDS
from racesim.track.model import Track

LAPS = (1, 10_000)
COUNTDOWN_STEPS = 150
CONTROLS = ROW[["steer", "throttle", "brake", "wanted_gear"]]

log = logging.getLogger(__name__)


class Entry(NamedTuple):
    name: str
    kind: str
    driver: Driver


class Contest:
    """A race among driver objects. `racesim.Race` makes one from names and paths."""

    def __init__(
        self,
        track: Track,
        field: Sequence[Entry],
        car: Car,
        *,
        laps: int,
        physics: Physics,
        seed: int,
        contact: bool,
        options: dict[str, Any],
        traffic: Sequence[Driver] = (),
    ) -> None:
        require_within("the number of cars", len(field), (1, MOST_CARS))
        self.laps = whole_within("the number of laps", laps, LAPS)
        self.seed = whole_within("the seed", seed, SEEDS)
        self.track, self.car = track, car
        self.drivers = [entry.driver for entry in field]
        self.events: list[Event] = []
        """What happened in the last step."""
        self.options = options
        self._field = [*field, *(Entry("traffic", "traffic", driver) for driver in traffic)]
        self._closed = False
        self._world = World([track], car, physics, len(self._field))
        self._world.warm_up()
        self._controls = self._world.cars.view(CONTROLS)
        self._venue = Venue(track, car, physics, self.laps, contact, self._world, len(field))
        self._start()

    @property
    def time(self) -> float:
        """Seconds since the start; negative in the countdown."""
        return self._steps * STEP

    @property
    def finished(self) -> bool:
        """Whether every car has finished or retired."""
        return not any(entrant.running for entrant in self._competitors)

    @property
    def person(self) -> int | None:
        """The place on the grid, from 0, of the first car that a person drives."""
        return next((index for index, each in enumerate(self.drivers) if each.is_person), None)

    @property
    def views(self) -> list[View]:
        """What each car sees now, in grid order."""
        return self._views[: len(self.drivers)]

    @property
    def slow_cars(self) -> list[View]:
        """The same for the traffic that is not in the race."""
        return self._views[len(self.drivers) :]

    def step(self) -> None:
        """Advance 0.02 s: all decide, then all move."""
        try:
            self._controls[:] = list(map(Entrant.orders, self._entrants, self._views))
        except Restart:
            self._start()
            return
        self._world.step()
        self._steps += 1
        for entrant in self._entrants[len(self.drivers) :]:
            entrant.refit(self.car)  # traffic that ran dry would block the road
        self._look()
        self._judge()

    def run(self) -> Results:
        """Race to the end."""
        with self:
            while not self.finished:
                self.step()
        return self.results()

    def results(self) -> Results:
        """The results; before the end, the order so far."""
        return Results(
            track={"name": self.track.name, "length_m": round(self.track.length, 1)},
            seed=self.seed,
            laps=self.laps,
            physics=self._venue.physics,
            cars=[
                self._entrants[index].result(position, max(0.0, self.time))
                for position, index in enumerate(self.moment.order, start=1)
            ],
            options=self.options,
        )

    def rescue(self, index: int) -> None:
        """Put a stranded car back on the road, level with where it is, at a cost in time."""
        if self._entrants[index].rescue(self.time):
            self._world.place(index, self._views[index].progress)
            self._look()

    def sketch(self, index: int) -> Sketch:
        """What a car's driver intends now."""
        return self._entrants[index].cockpit.sketch(self._views[index])

    def close(self) -> None:
        """Shut the drivers down. A race does this itself when it ends."""
        if not self._closed:
            self._closed = True
            for entrant in self._entrants:
                entrant.cockpit.call(entrant.cockpit.driver.shutdown)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self) -> None:
        self._steps, self.events = -COUNTDOWN_STEPS, []
        self._entrants = self._line_up()
        self._competitors = self._entrants[: len(self.drivers)]
        cockpits = [entrant.cockpit for entrant in self._entrants]
        self._venue.fans[:] = [
            cockpit.prepare(self.track, self.car, np.random.default_rng([self.seed, index]))
            for index, cockpit in enumerate(cockpits)
        ]
        self._look()
        for cockpit, view in zip(cockpits, self._views, strict=True):
            cockpit.start(view)

    def _line_up(self) -> list[Entrant]:
        track, racing = self.track, len(self.drivers)
        boxes = track.pit_lane.boxes[::-1] if track.pit_lane else (None,)
        slots = grid_slots(track, racing) + traffic_slots(track, racing, len(self._field) - racing)
        entrants = []
        for index, (name, kind, driver) in enumerate(self._field):
            self._world.reset(index, 0, slots[index], group=0 if self._venue.contact else None)
            sheet = Sheet(name, boxes[index % len(boxes)] if index < racing else None)
            entrants.append(Entrant(index, self._world.cars[index], kind, driver, sheet))
        return entrants

    def _look(self) -> None:
        sheets = tuple([entrant.sheet for entrant in self._entrants])
        self.moment = Moment(self._venue, self.time, sheets, self._world.cars)
        self._views = self.moment.views()

    def _judge(self) -> None:
        sheets = self.moment.sheets
        flag_is_out = "finished" in [sheet.status for sheet in sheets]
        busy_boxes = [sheet.pit_box for sheet in sheets if sheet.service_ends]
        self.events = []
        changed = False
        for entrant, view, sheet in zip(self._competitors, self._views, sheets, strict=False):
            if entrant.running:
                entrant.judge(view, flag_is_out, busy_boxes)
                changed |= entrant.sheet is not sheet
                self.events += entrant.events
                entrant.events.clear()
        for kind, index, amount in self.events:
            log.info("%.2f s: %s: %s %.3f", self.time, sheets[index].name, kind, amount)
        if changed:
            self._look()
            if self.finished:
                self._end()

    def _end(self) -> None:
        for index, result in zip(self.moment.order, self.results().cars, strict=True):
            cockpit = self._entrants[index].cockpit
            if cockpit.error is None:
                cockpit.call(cockpit.driver.end_race, result)
        self.close()

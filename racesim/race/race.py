"""The public `Race`: one race, from the grid to the results."""

import hashlib
import logging
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from racesim.drivers.built_in.catalog import DEFAULT_FIELD
from racesim.drivers.field import AnyDriver, DriverChoice, is_scr, make_field
from racesim.drivers.frame import Frame, Scan
from racesim.drivers.interface import Restart, Sketch
from racesim.drivers.view import View, at_full_size, views_of
from racesim.options import RaceOptions
from racesim.race.advance import compiled_for
from racesim.race.balance import balanced
from racesim.race.files import RaceFiles
from racesim.race.model import RaceModel, build_model, driver_rng
from racesim.race.outside import OutsideDrivers
from racesim.race.results import Billing, Results, describe
from racesim.race.setup import CarChoice, RaceSetup, enter, make_car
from racesim.race.starts import Start, place_at_starts, read_starts
from racesim.race.state import (
    RaceState,
    copy_state,
    line_up,
    new_state,
    scene_of,
    take_frame,
)
from racesim.rules.events import CONTACT, Event
from racesim.rules.obstacles import scatter_obstacles
from racesim.rules.reports import collect_events
from racesim.rules.rescue import rescue
from racesim.rules.result import Penalty, car_result
from racesim.rules.retirement import NEVER
from racesim.sim.car import Car
from racesim.sim.fit import own_car
from racesim.sim.scale import enlarged_figures, shrunk, unit
from racesim.sim.state import STEP
from racesim.support import interrupts
from racesim.support.errors import InputError, whole_within
from racesim.support.pickling import Writable, state_of
from racesim.track.formats.loading import load_track
from racesim.track.model import Track
from racesim.track.styles import SEEDS

LONGEST_CALL = 2000  # steps in one compiled call, during which Ctrl-C has to wait
OBSTACLE_STREAM = (0, 1)  # with the seed: random numbers that are no driver's
DERIVED = ("_model", "_kernel")  # attributes that a copy works out again

log = logging.getLogger(__name__)


Penalties = tuple[tuple[int, Penalty], ...]  # each after its car


class Snapshot(NamedTuple):
    """A race at one moment. It can be restored any number of times, and pickled."""

    model_digest: bytes
    state: RaceState
    events: tuple[Event, ...]
    errors: dict[int, str | None]
    penalties: Penalties


class Race:
    """A race, ready on the grid. `run` it to the end, or `step` it 0.02 s at a time.

    `drivers` are built-in names, bot files, brain files or `Driver` objects, pole position first;
    `names` are what to call their cars. `car` is a class's name or a TOML file, or a list of them
    to cycle through the field; without one, the track's own, or `trb1` with an `scr` driver. `seed`
    feeds the drivers' `rng`. With a `flying_start`, cars have a run-up to the line, and their first
    lap is timed from there. With `starts`, there is no grid and no countdown: each car has a dict
    of `progress`, `offset`, `angle` and `speed`, or of `x`, `y`, `yaw` and `speed`. The other
    keywords, such as `laps`, `physics` and `weather`, are the flags of `racesim --help`, and the
    fields of `RaceOptions`.
    """

    def __init__(
        self,
        track: Track | str | Path,
        drivers: Sequence[DriverChoice] | None = None,
        *,
        seed: int = 0,
        car: CarChoice | Sequence[CarChoice] | None = None,
        names: Sequence[str] | None = None,
        flying_start: bool = False,
        starts: Sequence[Mapping[str, float]] | None = None,
        billing: Billing = Billing(),
        **keywords: Any,
    ) -> None:
        track = track if isinstance(track, Track) else load_track(track)
        entered = DEFAULT_FIELD if drivers is None else drivers
        choices = [entered] if isinstance(entered, DriverChoice) else list(entered)
        car = own_car(track, any(map(is_scr, choices))) if car is None else car
        classes: list[Any] = list(car) if isinstance(car, list | tuple) and car else [car]
        labels = [each.name if isinstance(each, Car) else str(each) for each in classes]
        options = RaceOptions().changed(car=labels, **keywords)
        if options.balance is None:
            options = options.changed(balance=drivers is None)
        cars, made = [make_car(each, options.fuel) for each in classes], make_field(choices)
        field, seed = enter(made, cars, names), whole_within("the seed", seed, SEEDS)
        places = () if starts is None else read_starts(starts, track, len(field))
        setup = RaceSetup(
            track, field, options, seed=seed, flying_start=bool(flying_start), starts=places
        )
        self.setup = self._evened_out(setup, made)
        self._recorded = describe(setup, choices, classes, cars, billing)
        self.observers: list[Callable[[], None]] = []
        """Each is called after every step, up to the one in which the race ends."""
        self._outside = OutsideDrivers(self.setup, made)
        self._penalties: Penalties = ()
        self._state = new_state(self._model)
        self._start()

    @property
    def track(self) -> Track:
        return self.setup.track

    @property
    def laps(self) -> int:
        return self.setup.options.laps

    @property
    def seed(self) -> int:
        return self.setup.seed

    @property
    def car(self) -> Car:
        """The class of the car on pole position."""
        return self.setup.field[0].car

    @property
    def drivers(self) -> list[AnyDriver]:
        guards = self._outside.guards
        return [
            each.built_in or guards[index].driver for index, each in enumerate(self.setup.field)
        ]

    @property
    def time(self) -> float:
        """Seconds since the start; negative in the countdown."""
        return self._state.clocks["step"].item(0) * STEP

    @property
    def finished(self) -> bool:
        """Whether every car has finished or retired."""
        return not self._state.clocks["running"].item(0)

    @property
    def people(self) -> tuple[int, ...]:
        """The places on the grid, from 0, of the cars that people drive."""
        return self._outside.people

    @property
    def channels(self) -> dict[int, dict[str, float]]:
        """What each bot has last given to `Driver.log`, by its place on the grid."""
        return self._outside.channels

    @property
    def frame(self) -> Frame:
        self._frame: Frame | None = self._frame or take_frame(self._info, self._state)
        return self._frame

    @property
    def views(self) -> list[View]:
        """What each car sees now, in grid order."""
        return self._views[: len(self.setup.field)]

    @property
    def slow_cars(self) -> list[View]:
        """The same for the traffic that is not in the race."""
        return self._views[len(self.setup.field) :]

    def step(self, steps: int = 1) -> None:
        """Advance 0.02 s, so many times. `events` then has all that happened in them."""
        steps = whole_within("the number of steps", steps, (0, NEVER))
        events = []
        while steps:
            steps -= self._advance(steps)
            events += self.events
        self.events: list[Event] = events

    def run(
        self,
        record: str | Path | None = None,
        telemetry: str | Path | None = None,
        *,
        overwrite: bool = False,
    ) -> Results:
        """Race to the end. `record` names a file for a replay, and `telemetry` one for a CSV.

        Without `overwrite`, each replaces only a file of its own kind.
        """
        table, replay = (Path(name) if name else None for name in (telemetry, record))
        with self, RaceFiles(table, replay, overwrite).writing(self):
            while not self.finished:
                self._advance(NEVER)
        return self.results()

    def results(self) -> Results:
        """The results; before the end, the order so far."""
        scene, errors = scene_of(self._model, self._state, 0), self._outside.errors
        scene = scene._replace(cars=self.frame.cars, notes=shrunk(scene.notes, self.setup.size))
        placed = zip(self.frame.positions, self.setup.field, strict=True)
        cars = [
            car_result(
                scene,
                index,
                position,
                entry.name,
                entry.kind,
                error=errors.get(index),
                penalties=tuple(each for car, each in self._penalties if car == index),
                handicap=entry.handicap,
            )
            for index, (position, entry) in enumerate(placed)
        ]
        return Results(
            track={"name": self.track.name, "length_m": round(self.track.length, 1)},
            seed=self.seed,
            laps=self.laps,
            physics=self.setup.options.physics,
            cars=sorted(cars, key=lambda car: car.position),
            options=self._recorded,
        )

    def snapshot(self) -> Snapshot:
        """The cars, the rules and the built-in drivers; but not a Python bot's own attributes."""
        state, events = copy_state(self._state), tuple(self.events)
        return Snapshot(self._digest, state, events, self._outside.errors, self._penalties)

    def restore(self, snapshot: Snapshot) -> None:
        """Go back, or forward, to a snapshot of this race or of one that was set up the same."""
        if not isinstance(snapshot, Snapshot) or snapshot.model_digest != self._digest:
            raise InputError("that is not a snapshot of this race")
        self._state, self.events = copy_state(snapshot.state), list(snapshot.events)
        self._penalties = snapshot.penalties
        self._outside.resume(snapshot.errors, is_over=self.finished)
        self._forget_frame()

    def lap_ends(self, index: int) -> list[float]:
        """The race time at which a car completed each of its laps so far."""
        return self._state.lap_ends["time"][0, index, : self._state.timings[0, index].laps].tolist()

    def rescue(self, index: int) -> None:
        """Put a stranded car back on the road, level with where it is, at a cost in time."""
        model, state, at = self._model, self._state, (0, index)
        car, spec = state.cars[at], model.specs[0, index]
        rescue(car, spec, model.roads[0], state.timings[at], state.notes[at], self.time)
        self._forget_frame()

    def retire(self, index: int) -> None:
        """Give up a car's race. It ends with the next step, unless it is over by then."""
        self._state.notes[0, index].gives_up = True

    def sketch(self, index: int) -> Sketch:
        """What a car's driver intends now."""
        view, built_in = self._views[index], self.setup.entries[index].built_in
        if built_in is None:
            return self._outside.guards[index].sketch(view)
        lines = self._model.plans[0, self._model.seats[index].plan]
        sketch = built_in.sketch(at_full_size(view), lines, self._state.memories[0, index])
        return Sketch(
            sketch.label,
            sketch.target_speed and sketch.target_speed * unit("speed", view.size),
            [(x * view.size, y * view.size) for x, y in sketch.points],
            [np.multiply(line, view.size) for line in sketch.lines],
        )

    def last_scan(self, index: int) -> Scan | None:
        """What a bot last asked of its lidar, if it has used that."""
        guard = self._outside.guards.get(index)
        return guard.last_scan if guard else None

    def close(self) -> None:
        """Shut the drivers down. A race does this itself when it ends."""
        self._outside.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        """A copy builds its model again from the setup, and is watched by no one."""
        return state_of(self, without=DERIVED, observers=[], _seen=[], _state=Writable(self._state))

    @cached_property
    def _model(self) -> RaceModel:
        return build_model(self.setup)

    @cached_property
    def _kernel(self) -> Callable[[RaceModel, RaceState, int], int]:
        return compiled_for(self._model, self._state)

    @cached_property
    def _digest(self) -> bytes:
        model = self._model
        arrays = model.rules, model.tracks, model.forecast, model.genes
        road = self.track.centerline, self.track.widths, self.track.surfaces, self.track.edges
        figures = [array.tolist() for array in (*arrays, *road, model.walls)]
        drivers = [type(entry.built_in).__name__ for entry in self.setup.entries]
        return hashlib.sha256(repr((figures, drivers, self._info.cars)).encode()).digest()

    @property
    def _views(self) -> list[View]:
        self._seen: list[View] = self._seen or views_of(self.frame)
        return self._seen

    def _evened_out(self, setup: RaceSetup, drivers: Sequence[AnyDriver]) -> RaceSetup:
        return balanced(setup, drivers) if setup.options.balance else setup

    def _forget_frame(self) -> None:
        self._frame, self._seen = None, []

    def _start(self) -> None:
        """Kernels are compiled, or loaded, here and not in the middle of the first step."""
        order = np.arange(len(self._model.seats))
        self._kernel(self._model, self._state, 0)
        line_up(self._model, self._state, 0, 0, order, NEVER)
        scene, size = scene_of(self._model, self._state, 0), self.setup.size
        if starts := [enlarged_figures(each._asdict(), size) for each in self.setup.starts]:
            place_at_starts(scene, [Start(**each) for each in starts])
        if self.setup.options.obstacles:
            scatter_obstacles(scene, np.random.default_rng([self.seed, *OBSTACLE_STREAM]))
        self.events = []
        self._penalties = ()
        self._info = self._outside.prepare(self.setup, lambda index: driver_rng(self.setup, index))
        self._forget_frame()
        self._outside.start(self.frame)

    def _advance(self, most: int) -> int:
        """As many steps as can be taken before Python has something to do. Returns how many."""
        observers = () if not self.observers or self.finished else tuple(self.observers)
        outside = self._outside
        try:
            is_attended = outside.guards and outside.drive(self.frame, self._state.orders[0])
        except Restart:
            self._start()
            taken = 1
        else:
            steps = 1 if is_attended or observers else min(most, LONGEST_CALL)
            taken = self._kernel(self._model, self._state, steps)
            self.events = []
            self._forget_frame()
            if self._state.clocks["has_events"].item(0):
                self._attend_to_events()
        for observe in observers:
            observe()
        interrupts.check()
        return taken

    def _attend_to_events(self) -> None:
        notes, outside = self._state.notes[0], self._outside
        if outside.guards:
            outside.instruct_crews(self.frame, scene_of(self._model, self._state, 0))
            self._forget_frame()
        notes["amounts"][:, CONTACT] *= unit("impact", self.setup.size)
        self.events = collect_events(notes)
        for event in self.events:
            kind, index, amount = event
            log.info("%.2f s: %s: %s %.3f", self.time, self._info.names[index], kind, amount)
            if event.reason:
                self._penalties += ((index, Penalty(round(self.time, 2), amount, event.reason)),)
        if self.finished and outside.guards:
            outside.end(self.frame, self.results())

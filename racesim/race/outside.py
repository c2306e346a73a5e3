"""The drivers of a race that are not compiled: Python bots, people and SCR clients."""

from collections.abc import Callable, Sequence

import numpy as np

from racesim.drivers.field import AnyDriver
from racesim.drivers.frame import Frame, RaceInfo
from racesim.drivers.interface import Driver
from racesim.drivers.view import view_of
from racesim.jit.records import Rows
from racesim.race.guard import TIRE_ORDERS, Guard
from racesim.race.results import Results
from racesim.race.setup import RaceSetup
from racesim.rules.pits import begin_service
from racesim.rules.records import RUNNING, Orders
from racesim.rules.scene import Scene
from racesim.sim.sensors import DEFAULT_RAY_ANGLES
from racesim.sim.state import STEP
from racesim.support.text import tidy_name


class OutsideDrivers:
    def __init__(self, setup: RaceSetup, drivers: Sequence[AnyDriver | None]) -> None:
        self._is_closed = False
        self.guards = {
            index: Guard(driver, setup.field[index].name)
            for index, driver in enumerate(drivers)
            if isinstance(driver, Driver)
        }
        self.people = tuple(index for index, each in self.guards.items() if each.driver.is_person)

    @property
    def errors(self) -> dict[int, str | None]:
        return {index: guard.error for index, guard in self.guards.items()}

    @property
    def channels(self) -> dict[int, dict[str, float]]:
        return {
            index: {tidy_name(name): value for name, value in guard.driver._channels.items()}
            for index, guard in self.guards.items()
            if guard.driver._channels
        }

    def prepare(self, setup: RaceSetup, rng_of: Callable[[int], np.random.Generator]) -> RaceInfo:
        """Show them the track, and learn where their rays point."""
        track, entries = setup.track, setup.entries
        fans = [
            each.built_in.ray_angles if each.built_in else DEFAULT_RAY_ANGLES for each in entries
        ]
        for index, guard in self.guards.items():
            fans[index] = guard.prepare(track, entries[index].raced_car, rng_of(index))
        return RaceInfo(
            track,
            setup.options.physics,
            setup.options.laps,
            setup.options.contact,
            competitors=len(setup.field),
            names=tuple(entry.name for entry in entries),
            cars=tuple(entry.raced_car for entry in entries),
            ray_angles=tuple(fans),
            delay=setup.delay_steps * STEP,
            condition_bytes=np.array(setup.conditions).tobytes(),
            size=setup.size,
        )

    def start(self, frame: Frame) -> None:
        for index, guard in self.guards.items():
            guard.start(view_of(frame, index))

    def drive(self, frame: Frame, orders: Rows[Orders]) -> bool:
        """Fill in their orders for the next step. Returns whether any of them is still racing."""
        statuses = frame.timings["status"]
        is_anyone_racing = False
        for index, guard in self.guards.items():
            if statuses.item(index) == RUNNING:
                orders[index] = guard.orders(view_of(frame, index))
                guard.last_scan = frame.scans.get(index, guard.last_scan)
                is_anyone_racing = True
        return is_anyone_racing

    def instruct_crews(self, frame: Frame, scene: Scene) -> None:
        """Ask those whose stop begins now what it is for."""
        for index, guard in self.guards.items():
            notes, orders = scene.notes[index], scene.orders[index]
            is_asked = notes.crew_waits and scene.timings[index].status == RUNNING
            if is_asked and (service := guard.service(view_of(frame, index))):
                orders.fuel, orders.repair = service.fuel, service.repair
                orders.tires = TIRE_ORDERS[service.tires]
                car, spec, timing = scene.cars[index], scene.specs[index], scene.timings[index]
                begin_service(car, spec, timing, notes, orders, frame.time)

    def resume(self, errors: dict[int, str | None], is_over: bool) -> None:
        """The race has been put back to another moment."""
        self._is_closed &= is_over
        for index, guard in self.guards.items():
            guard.error = errors[index]

    def end(self, frame: Frame, results: Results) -> None:
        for index, guard in self.guards.items():
            if guard.error is None:
                guard.call(guard.driver.end_race, results.cars[frame.positions[index] - 1])
        self.close()

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            for guard in self.guards.values():
                guard.call(guard.driver.shutdown)

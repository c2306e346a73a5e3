"""The Python drivers of one of an environment's races."""

from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np

from racesim.drivers.interface import Driver
from racesim.drivers.view import View, view_of
from racesim.envs.pacing import eased_pedal, speed_up
from racesim.jit.compiled import entry_point
from racesim.jit.records import Ints, table
from racesim.race.guard import Guard, OrdersRow
from racesim.race.outside import OutsideDrivers
from racesim.race.setup import RaceSetup
from racesim.sim.car import pack_car
from racesim.sim.state import CarState
from racesim.track.geometry import Floats

_eased_pedal = entry_point(eased_pedal)


class Bots(OutsideDrivers):
    """Only those that were drawn for the episode are among its `guards`."""

    def __init__(self, setup: RaceSetup, drivers: Mapping[tuple[int, int], Driver]) -> None:
        """`drivers` are by their car, and their place in its pool."""
        super().__init__(setup, [])
        self._all = {
            key: PacedGuard(each, setup.field[key[0]].name) for key, each in drivers.items()
        }
        self.are_any = bool(drivers)
        self.guards = {car: guard for (car, member), guard in self._all.items() if member == 0}

    def seat(self, members: Ints, paces: Floats) -> None:
        """Each has an entry for each opponent."""
        for car, member in enumerate(members.tolist()):
            self.guards.pop(car, None)
            if guard := self._all.get((car, member)):
                self.guards[car], guard.pace = guard, paces.item(car)

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            for guard in self._all.values():
                guard.call(guard.driver.shutdown)


class PacedGuard(Guard):
    pace = 1.0

    def orders(self, view: View) -> OrdersRow:
        if self.pace == 1:
            return super().orders(view)
        frame, index = view._frame, view._index
        shown = table(CarState, 1, len(frame.cars))
        cars: Any = frame.cars.reshape(shown.shape)
        speed_up(cars, np.arange(1), np.array([self.pace]), shown)
        car, seen, spec = frame.cars[index], shown[0, index], pack_car(view.car)[0]

        def eased(pedal: float) -> float:
            return abs(_eased_pedal(car, seen, spec, pedal, self.pace)) if pedal else 0.0

        # Traction control and anti-lock brakes go on from the last step's pedals.
        seen.throttle = min(1.0, car.throttle / (eased(1.0) or 1.0))
        seen.brake = min(1.0, car.brake / self.pace**2)
        quicker = view_of(msgspec.structs.replace(frame, car_bytes=shown.tobytes()), index)
        steer, throttle, brake, *rest = super().orders(quicker)
        return steer, eased(max(0.0, throttle)), eased(-max(0.0, brake)), *rest

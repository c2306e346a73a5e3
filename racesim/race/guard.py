"""What stands between a race and a driver's Python code, whose faults must cost no one else."""

import logging
import math
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from racesim.drivers.controls import Controls
from racesim.drivers.frame import Scan
from racesim.drivers.interface import NO_FAULTS, Driver, PitService, Sketch, Withdrawal, endow
from racesim.drivers.outside.bot_file import place_in_bot, portable
from racesim.drivers.view import View
from racesim.rules.records import SAME_TIRES, SLICKS, WETS
from racesim.sim.car import Car
from racesim.sim.sensors import MOST_RAYS
from racesim.sim.state import AUTOMATIC, MOST_GEARS
from racesim.support.errors import LONGEST_ERROR, describe_error
from racesim.support.files import PACKAGE
from racesim.support.interrupts import interruptible
from racesim.support.text import printable
from racesim.track.geometry import Floats
from racesim.track.model import Track

Answer = TypeVar("Answer")
OrdersRow = tuple[Any, ...]  # the fields of `Orders`
NO_SERVICE = (False, 0.0, 0.0, SAME_TIRES)
WITHDRAWN: OrdersRow = (0.0, 0.0, 1.0, 0.0, 0, False, *NO_SERVICE, True)
TIRE_ORDERS = {None: SAME_TIRES, "slick": SLICKS, "wet": WETS}

log = logging.getLogger(__name__)


def _places(places: ArrayLike) -> Floats:
    return np.asarray_chkfinite(places, dtype=float).reshape(-1, 2)


class Guard:
    """Calls a driver, checks what it answers, and keeps the first error that it makes."""

    def __init__(self, driver: Driver, name: str) -> None:
        self.driver, self.name = driver, name
        self.error: str | None = None
        self.account = ""  # of that error, with its traceback
        self.place = ""  # its file and line
        self.last_scan: Scan | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"driver": portable(self.driver)}

    @interruptible
    def call(self, function: Callable[..., Answer], *arguments: Any) -> Answer | None:
        """The answer, or `None` if the driver failed."""
        try:
            return self.driver._working_folder.call(function, *arguments)
        except NO_FAULTS:
            raise
        except BaseException as error:
            if self.error is None:
                self._report(error)
            return None

    def prepare(self, track: Track, car: Car, rng: np.random.Generator) -> tuple[float, ...]:
        """All that comes before the first view. Returns the angles of the driver's rays."""
        endow(self.driver, rng=rng)
        self.call(self.driver.new_track, track, car)
        return self.call(self._checked_ray_angles) or ()

    def start(self, view: View) -> None:
        if self.error is None:
            self.call(self.driver.new_race, view)

    def orders(self, view: View) -> OrdersRow:
        if self.error is not None:
            return WITHDRAWN
        return self.call(self._checked_orders, view) or WITHDRAWN

    def service(self, view: View) -> PitService | None:
        return self.call(self._checked_service, view)

    @interruptible
    def sketch(self, view: View) -> Sketch:
        """A fault here is shown and not punished: looking at a race must not change it."""
        try:
            if self.error is not None:
                return Sketch(self.error)
            sketch = self.driver._working_folder.call(self.driver.sketch, view)
            return Sketch(
                printable(str(sketch.label)),
                None if sketch.target_speed is None else float(sketch.target_speed),
                _places(sketch.points).tolist(),
                [_places(line) for line in sketch.lines],
            )
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return Sketch(f"sketch() failed with {describe_error(error)}")

    def _report(self, error: BaseException) -> None:
        """Log the driver's own part of the traceback."""
        self.error = describe_error(error)
        frames = error.__traceback__
        self.place = (place_in_bot(traceback.walk_tb(frames)) or "").partition(":")[0]
        while frames and Path(frames.tb_frame.f_code.co_filename).is_relative_to(PACKAGE):
            frames = frames.tb_next
        account = "".join(traceback.format_exception(type(error), error, frames))
        if isinstance(error, Withdrawal):
            self.error = account = printable(str(error))[:LONGEST_ERROR]
        self.account = account.rstrip()
        log.error("%s has failed:\n%s", self.name, self.account, extra={"car": self.name})

    def _checked_ray_angles(self) -> tuple[float, ...]:
        angles = np.array(self.driver.ray_angles, dtype=float)
        if angles.ndim != 1 or len(angles) > MOST_RAYS or not np.isfinite(angles).all():
            raise ValueError(f"ray_angles must be a list of up to {MOST_RAYS} angles in radians")
        return tuple(angles.tolist())

    def _checked_orders(self, view: View) -> OrdersRow:
        controls = self.driver.drive(view)
        if not isinstance(controls, Controls):
            raise TypeError(f"drive() must return Controls, not {controls!r}")
        try:
            steer, throttle = float(controls.steer), float(controls.throttle)
            brake, handbrake = float(controls.brake), float(controls.handbrake)
        except (TypeError, ValueError):
            raise TypeError(f"each control must be one number, not as in {controls!r}") from None
        if math.isnan(steer) or math.isnan(throttle) or math.isnan(brake) or math.isnan(handbrake):
            raise ValueError(f"drive() returned {controls!r}")
        gear = AUTOMATIC if controls.gear is None else max(-1, min(MOST_GEARS, int(controls.gear)))
        return steer, throttle, brake, handbrake, gear, bool(controls.pit), *NO_SERVICE, False

    def _checked_service(self, view: View) -> PitService:
        service = self.driver.pit_command(view)
        if not isinstance(service, PitService):
            raise TypeError(f"pit_command() must return PitService, not {service!r}")
        if math.isnan(service.fuel) or math.isnan(service.repair):
            raise ValueError(f"pit_command() returned {service!r}")
        if service.tires not in tuple(TIRE_ORDERS):
            raise ValueError(f'tires must be "slick", "wet" or None, not {service.tires!r}')
        return PitService(float(service.fuel), float(service.repair), service.tires)

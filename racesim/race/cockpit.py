"""The seat between a race and a driver's code, whose faults must cost no one else."""

import logging
import math
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from racesim.race.driver import NO_FAULTS, Controls, Driver, PitService, Sketch, Withdrawal
from racesim.race.view import View
from racesim.sim.car import Car
from racesim.sim.state import AUTOMATIC, MOST_GEARS, Records
from racesim.sim.world import make_fan
from racesim.support.interrupts import interruptible
from racesim.support.text import printable
from racesim.track.geometry import Floats
from racesim.track.model import Track

PACKAGE = Path(__file__).parents[1]
MOST_RAYS = 720
LONGEST_ERROR = 300  # characters kept in the results

Answer = TypeVar("Answer")
Orders = tuple[float, float, float, int]  # steer, throttle, brake and gear, as kernels take them
HELD: Orders = (0.0, 0.0, 1.0, 0)

log = logging.getLogger(__name__)


def describe(error: BaseException) -> str:
    """One line, which ends a traceback too."""
    summary = traceback.TracebackException.from_exception(error)
    return printable(f"{type(error).__name__}: {summary}".removesuffix(": "))[:LONGEST_ERROR]


def _places(places: ArrayLike) -> Floats:
    return np.asarray_chkfinite(places, dtype=float).reshape(-1, 2)


class Cockpit:
    """Calls a driver, checks what it answers, and keeps the first error that it makes."""

    def __init__(self, driver: Driver, name: str) -> None:
        self.driver, self.name = driver, name
        self.error: str | None = None
        self.wants_pit = False
        self._folder = driver._working_folder

    @interruptible
    def call(self, function: Callable[..., Answer], *arguments: Any) -> Answer | None:
        """The answer, or `None` if the driver failed."""
        try:
            return self._folder.call(function, *arguments)
        except NO_FAULTS:
            raise
        except BaseException as error:
            if self.error is None:
                self._report(error)
            return None

    def prepare(self, track: Track, car: Car, rng: np.random.Generator) -> Records:
        """All that comes before the first view. Returns the fan of the driver's rays."""
        vars(self.driver)["rng"] = rng  # even if it is a frozen dataclass
        self.call(self.driver.new_track, track, car)
        fan = self.call(self._checked_fan)
        return make_fan([[]]) if fan is None else fan

    def start(self, view: View) -> None:
        if self.error is None:
            self.call(self.driver.new_race, view)

    def orders(self, view: View) -> Orders:
        return (self.error is None and self.call(self._checked_orders, view)) or HELD

    def service(self, view: View) -> PitService | None:
        return self.call(self._checked_service, view)

    @interruptible
    def sketch(self, view: View) -> Sketch:
        """A fault here is shown and not punished: looking at a race must not change it."""
        try:
            if self.error is not None:
                return Sketch(self.error)
            sketch = self._folder.call(self.driver.sketch, view)
            return Sketch(
                printable(str(sketch.label)),
                None if sketch.target_speed is None else float(sketch.target_speed),
                _places(sketch.points).tolist(),
                [_places(line) for line in sketch.lines],
            )
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return Sketch(f"sketch() failed with {describe(error)}")

    def _report(self, error: BaseException) -> None:
        """Log the driver's own part of the traceback."""
        self.error = describe(error)
        frames = error.__traceback__
        while frames and Path(frames.tb_frame.f_code.co_filename).is_relative_to(PACKAGE):
            frames = frames.tb_next
        account = "".join(traceback.format_exception(type(error), error, frames))
        if isinstance(error, Withdrawal):
            self.error = account = printable(str(error))[:LONGEST_ERROR]
        log.error("%s has failed:\n%s", self.name, account.rstrip())

    def _checked_fan(self) -> Records:
        angles = np.array(self.driver.ray_angles, dtype=float)
        if angles.ndim != 1 or len(angles) > MOST_RAYS or not np.isfinite(angles).all():
            raise ValueError(f"ray_angles must be a list of up to {MOST_RAYS} angles in radians")
        return make_fan([angles])

    def _checked_orders(self, view: View) -> Orders:
        controls = self.driver.drive(view)
        if not isinstance(controls, Controls):
            raise TypeError(f"drive() must return Controls, not {controls!r}")
        try:
            steer, throttle = float(controls.steer), float(controls.throttle)
            brake = float(controls.brake)
        except (TypeError, ValueError):
            raise TypeError(f"each control must be one number, not as in {controls!r}") from None
        if math.isnan(steer) or math.isnan(throttle) or math.isnan(brake):
            raise ValueError(f"drive() returned {controls!r}")
        self.wants_pit = bool(controls.pit)
        return (
            -1.0 if steer < -1 else 1.0 if steer > 1 else steer,
            0.0 if throttle < 0 else 1.0 if throttle > 1 else throttle,
            0.0 if brake < 0 else 1.0 if brake > 1 else brake,
            AUTOMATIC if controls.gear is None else max(-1, min(MOST_GEARS, int(controls.gear))),
        )

    def _checked_service(self, view: View) -> PitService:
        service = self.driver.pit_command(view)
        if not isinstance(service, PitService):
            raise TypeError(f"pit_command() must return PitService, not {service!r}")
        if math.isnan(service.fuel) or math.isnan(service.repair):
            raise ValueError(f"pit_command() returned {service!r}")
        return PitService(
            fuel=max(0.0, min(float(service.fuel), view.car.tank - view.fuel)),
            repair=max(0.0, min(float(service.repair), view.damage)),
        )

"""The seat between a race and a driver's code, whose faults must cost no one else."""

import math
import traceback
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from racesim.race.driver import Controls, Driver, PitService, Sketch
from racesim.race.view import View
from racesim.sim.state import AUTOMATIC, MOST_GEARS, Records
from racesim.sim.world import make_fan
from racesim.text import printable
from racesim.track.geometry import Floats

MOST_RAYS = 720

Answer = TypeVar("Answer")
Orders = tuple[float, float, float, int]  # steer, throttle, brake and gear, as kernels take them


def _places(places: ArrayLike) -> Floats:
    return np.asarray_chkfinite(places, dtype=float).reshape(-1, 2)


class Cockpit:
    """Calls a driver, checks what it answers, and keeps the first error that it makes."""

    def __init__(self, driver: Driver) -> None:
        self.driver = driver
        self.error: str | None = None
        self.wants_pit = False

    def call(self, function: Callable[..., Answer], *arguments: Any) -> Answer | None:
        """The answer, or `None` if the driver failed."""
        try:
            return function(*arguments)
        except (Exception, SystemExit) as error:
            if self.error is None:
                self.error = printable(f"{type(error).__name__}: {error}")
                own_frames = error.__traceback__
                while own_frames and own_frames.tb_frame.f_code.co_filename == __file__:
                    own_frames = own_frames.tb_next
                traceback.print_exception(type(error), error, own_frames)
            return None

    def fan(self) -> Records:
        fan = self.call(self._checked_fan)
        return make_fan([[]]) if fan is None else fan

    def orders(self, view: View) -> Orders | None:
        return self.call(self._checked_orders, view)

    def service(self, view: View) -> PitService | None:
        return self.call(self._checked_service, view)

    def sketch(self, view: View) -> Sketch:
        """A fault here is shown and not punished: looking at a race must not change it."""
        try:
            sketch = self.driver.sketch(view) if self.error is None else Sketch(self.error)
            return Sketch(
                printable(str(sketch.label)),
                None if sketch.target_speed is None else float(sketch.target_speed),
                _places(sketch.points).tolist(),
                [_places(line) for line in sketch.lines],
            )
        except Exception as error:
            return Sketch(printable(f"sketch() failed with {type(error).__name__}: {error}"))

    def _checked_fan(self) -> Records:
        angles = np.array(self.driver.ray_angles, dtype=float)
        if angles.ndim != 1 or len(angles) > MOST_RAYS or not np.isfinite(angles).all():
            raise ValueError(f"ray_angles must be a list of up to {MOST_RAYS} angles in radians")
        return make_fan([angles])

    def _checked_orders(self, view: View) -> Orders:
        controls = self.driver.drive(view)
        if not isinstance(controls, Controls):
            raise TypeError(f"drive() must return Controls, not {controls!r}")
        steer, throttle, brake = (
            float(controls.steer),
            float(controls.throttle),
            float(controls.brake),
        )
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

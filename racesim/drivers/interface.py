"""What a driver is, and what it answers."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from racesim.drivers.controls import Controls
from racesim.drivers.view import View
from racesim.rules.result import CarResult
from racesim.sim.car import Car
from racesim.sim.sensors import DEFAULT_RAY_ANGLES
from racesim.sim.tires import Tires, wants_wet_tires
from racesim.support.working_folder import WorkingFolder
from racesim.track.model import Track


class PitService(msgspec.Struct, frozen=True):
    """What to do in a stop. The crew does no more than the tank holds and the car needs."""

    fuel: float = 0.0
    """Liters to add."""
    repair: float = 0.0
    """Points of damage to mend."""
    tires: Tires | None = None
    """The kind of a new set to fit."""


class Sketch(msgspec.Struct, frozen=True):
    """What a driver intends, for the window's overlay. Places are x and y in meters."""

    label: str = ""
    target_speed: float | None = None
    points: Sequence[tuple[float, float]] = ()
    lines: Sequence[ArrayLike] = ()


class Withdrawal(Exception):  # noqa: N818
    """Retires the driver that raises it, for a cause that a traceback would not explain."""


class Restart(BaseException):
    """Raised in `drive`, this puts every car back on the grid."""


MOST_CHANNELS = 32
NO_FAULTS = (KeyboardInterrupt, Restart)  # all else that a driver raises is its own fault


class Driver(ABC):
    """Subclass this and write `drive`. The other methods are optional hooks, as in TORCS."""

    name: str = ""
    ray_angles: Sequence[float] = DEFAULT_RAY_ANGLES
    """Where `View.rays` point, in radians to the left of the nose, in any order."""
    is_person: bool = False
    """A person may sit still for as long as they like; a bot times out."""

    @cached_property
    def rng(self) -> np.random.Generator:
        """The race replaces this with one seeded from its own seed, before any hook."""
        return np.random.default_rng()

    @cached_property
    def _working_folder(self) -> WorkingFolder:
        return WorkingFolder()

    @cached_property
    def _channels(self) -> dict[str, float]:
        return {}

    def log(self, name: str, value: float) -> None:
        """Show a number of your own in telemetry and reports. It holds until you log another."""
        if name in self._channels or len(self._channels) < MOST_CHANNELS:
            self._channels[str(name)] = float(value)
        else:
            message = f"a bot may log {MOST_CHANNELS} names, and more are left out"
            warnings.warn(message, stacklevel=2)

    def new_track(self, track: Track, car: Car) -> None:
        """Called first: the place to work things out ahead."""

    def new_race(self, view: View) -> None:
        """Called on the grid."""

    @abstractmethod
    def drive(self, view: View) -> Controls:
        """Called every 0.02 s of race time, from the countdown on."""

    def pit_command(self, view: View) -> PitService:
        """Called when a stop begins. Unless overridden, fills the tank and mends everything.

        It also fits the tires that suit the road, unless the car has those and they are as new.
        """
        best: Tires = "wet" if wants_wet_tires(view.wetness) else "slick"
        tires = best if view.tire_wear or view.tires != best else None
        return PitService(view.car.tank, view.damage, tires)

    def sketch(self, view: View) -> Sketch:
        """Called by the window while its overlay follows this car. It must change nothing."""
        return Sketch()

    def end_race(self, result: CarResult) -> None:
        """Called when every car's race is over."""

    def shutdown(self) -> None:
        """Called last, even if the race was abandoned."""


def endow(driver: object, **attributes: object) -> None:
    """Give a user's driver what a race provides, even if its class is a frozen dataclass."""
    vars(driver).update(attributes)

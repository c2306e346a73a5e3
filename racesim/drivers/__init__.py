"""The built-in drivers."""

from collections.abc import Callable
from pathlib import Path

from racesim.drivers.ace import Ace
from racesim.drivers.ars import Ars
from racesim.drivers.brain_driver import Neural, Sensor
from racesim.drivers.follower import Follower
from racesim.drivers.torcs import Torcs
from racesim.errors import InputError
from racesim.race.driver import Driver

BUILT_IN: dict[str, Callable[[], Driver]] = {
    kind.name: kind for kind in (Follower, Sensor, Neural, Torcs, Ars, Ace)
}

# The quicker ones start behind, so that there is overtaking to watch.
DEFAULT_FIELD = ("sensor", "sensor", "torcs", "torcs", "ars", "ars", "ace", "ace")


def make_driver(driver: str | Path | Driver) -> Driver:
    """A new driver for a name; an object is its own."""
    if isinstance(driver, Driver):
        return driver
    if not isinstance(driver, str | Path):
        raise InputError(f"a driver must be a name or an instance of Driver, not {driver!r}")
    if make := BUILT_IN.get(str(driver).lower()):
        return make()
    raise InputError(f"no driver {str(driver)!r}: choose from {', '.join(BUILT_IN)}")

"""The built-in drivers."""

from collections.abc import Callable

from racesim.drivers.ace import Ace
from racesim.drivers.ars import Ars
from racesim.drivers.brain_driver import Sensor
from racesim.drivers.follower import Follower
from racesim.drivers.torcs import Torcs
from racesim.race.driver import Driver

BUILT_IN: dict[str, Callable[[], Driver]] = {
    kind.name: kind for kind in (Follower, Sensor, Torcs, Ars, Ace)
}

# The quicker ones start behind, so that there is overtaking to watch.
DEFAULT_FIELD = ("sensor", "sensor", "torcs", "torcs", "ars", "ars", "ace", "ace")

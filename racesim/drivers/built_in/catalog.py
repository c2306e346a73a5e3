"""The one list of built-in drivers. Menus, settings and seasons all go by it."""

from racesim.drivers.built_in.ace.driver import Ace
from racesim.drivers.built_in.ars.judgment import Ars
from racesim.drivers.built_in.base import BuiltIn
from racesim.drivers.built_in.brains.driver import Neural, Sensor
from racesim.drivers.built_in.follower import Follower
from racesim.drivers.built_in.learned.driver import Learned
from racesim.drivers.built_in.torcs import Torcs

# Those of the default race and the menu, the slowest first.
RACERS: dict[str, type[BuiltIn]] = {kind.name: kind for kind in (Sensor, Ars, Torcs, Neural, Ace)}
# All that can be asked for by name. A new driver goes here, or among the racers.
BUILT_IN: dict[str, type[BuiltIn]] = {Follower.name: Follower, **RACERS, Learned.name: Learned}

# The quicker ones start behind, so that there is overtaking to watch.
DEFAULT_FIELD = tuple(name for name in RACERS for _ in range(2))

"""How hard the built-in drivers try. They slow only themselves: their cars stay as they are."""

from dataclasses import replace

from racesim.drivers.catalog import RACERS
from racesim.drivers.field import AnyDriver
from racesim.options import Difficulty

# Their lap time, as a multiple of the best that they can do
LAP_TIMES: dict[Difficulty, float] = {"easy": 1.75, "medium": 1.5, "hard": 1.25, "expert": 1.0}
# A lap takes t times as long with t to these powers of the grip, and of the throttle. Holding back
# both keeps a slow driver from being a rocket on the straights and a roadblock in the corners.
GRIP_POWER, THROTTLE_POWER = -2.15, -1.9


def held_back(driver: AnyDriver, difficulty: Difficulty, margin: float = 0.0) -> AnyDriver:
    """`margin` is a further share of the grip to leave unused. Users' drivers are left alone."""
    for kind in RACERS.values():
        if isinstance(driver, kind):
            grip = LAP_TIMES[difficulty] ** GRIP_POWER
            throttle = LAP_TIMES[difficulty] ** THROTTLE_POWER
            return replace(driver, margin=1 - grip * (1 - margin), lift=1 - throttle)
    return driver

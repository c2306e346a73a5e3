"""Slow traffic."""

from racesim.drivers.skills.lanes import RIGHT_LANE
from racesim.drivers.torcs import Torcs
from racesim.race.driver import Controls
from racesim.race.view import View

MARGIN = 0.6  # share of the grip that it leaves unused
CRUISING = (19.0, 26.0)  # m/s: each car keeps to a speed of its own in this range


class Commuter(Torcs):
    """Keeps right, and is in no hurry."""

    name = "traffic"
    home_lane = RIGHT_LANE

    def __init__(self) -> None:
        super().__init__(MARGIN)

    def plan(self, view: View) -> None:
        super().plan(view)
        self._cruising = self.rng.uniform(*CRUISING)

    def race(self, view: View, limit: float) -> Controls:
        return super().race(view, min(limit, self._cruising))

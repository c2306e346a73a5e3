"""Drivers that share a track with the agents."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from racesim.drivers import make_field
from racesim.race.cockpit import Cockpit
from racesim.race.contest import CONTROLS
from racesim.race.view import Venue, practice_views
from racesim.sim.state import Records


class Opponents:
    """They have the first rows of their race. No one keeps their times, and they never pit."""

    def __init__(self, choices: Sequence[str | Path]) -> None:
        self._cockpits = [Cockpit(driver, driver.name) for driver in make_field(choices)]

    def start(self, venue: Venue, cars: Records, rng: np.random.Generator) -> None:
        self._venue = venue
        for cockpit in self._cockpits:
            cockpit.error = None
            own_rng = np.random.default_rng(rng.integers(2**63))
            venue.fans.append(cockpit.prepare(venue.track, venue.car, own_rng))
        for cockpit, view in zip(self._cockpits, practice_views(venue, 0.0, cars), strict=False):
            cockpit.start(view)

    def drive(self, time: float, cars: Records) -> None:
        orders = list(map(Cockpit.orders, self._cockpits, practice_views(self._venue, time, cars)))
        cars.view(CONTROLS)[: len(orders)] = orders

    def close(self) -> None:
        for cockpit in self._cockpits:
            cockpit.call(cockpit.driver.shutdown)

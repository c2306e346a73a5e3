"""What a race engineer would know of a car: how far its fuel goes, and whether it should stop."""

from racesim.drivers.skills.strategy import (
    FIRST_FUEL_GUESS,
    FUEL_RESERVE,
    REPAIR_DAMAGE,
    STINT_WEAR,
)
from racesim.drivers.view import View
from racesim.sim.tires import grip_share

GUESS_WORTH = 100.0  # m of driving that the first guess at its fuel use counts as
LEAST_LAPS_LEFT = 0.5  # after the pit entry, for tires or repairs to be worth a stop
WRONG_TIRES = 1.08  # times its grip that the other kind would have


class Engineer:
    def __init__(self, view: View) -> None:
        self._view = view
        self._burned, self._driven = FIRST_FUEL_GUESS * GUESS_WORTH, GUESS_WORTH
        self.has_stopped = False
        """On this visit to the pit lane."""

    def observe(self, view: View) -> None:
        """Call this often: at least once a second."""
        before, self._view = self._view, view
        if view.fuel <= before.fuel and view.progress > before.progress:
            self._burned += before.fuel - view.fuel
            self._driven += view.progress - before.progress
        self.has_stopped = view.in_pit_lane and (self.has_stopped or view.service_time_left > 0)

    @property
    def laps_of_fuel(self) -> float:
        return self._view.fuel * self._driven / self._burned / self._view.track.length

    @property
    def laps_to_go(self) -> float:
        return self._view.laps - self._view.progress / self._view.track.length

    @property
    def fuel_lasts(self) -> bool:
        return self.laps_of_fuel >= self.laps_to_go

    def reason_to_stop(self) -> str | None:
        """At the next pit entry, if the flag does not come first."""
        view, lane = self._view, self._view.track.pit_lane
        if lane is None or view.pit_box is None:
            return None
        to_entry = (lane.entry - view.distance) % view.track.length / view.track.length
        if not self.fuel_lasts and self.laps_of_fuel < FUEL_RESERVE * (to_entry + 1):
            return "fuel"
        if self.laps_to_go < to_entry + LEAST_LAPS_LEFT:
            return None
        is_wet = view.tires == "wet"
        own, other = (grip_share(each, 0.0, view.wetness) for each in (is_wet, not is_wet))
        if other > WRONG_TIRES * own:
            return "slick tires" if is_wet else "wet tires"
        if view.damage > REPAIR_DAMAGE:
            return "repairs"
        return "new tires" if view.tire_wear > STINT_WEAR else None

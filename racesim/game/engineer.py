"""What a race engineer would know of a car: how far its fuel goes, and whether it should stop."""

from racesim.drivers.built_in.skills import strategy
from racesim.drivers.view import View
from racesim.jit.records import make_record
from racesim.sim.road import pack_facts
from racesim.sim.tires import wants_wet_tires


class Engineer:
    """It reasons as the built-in drivers do."""

    def __init__(self, view: View) -> None:
        self._view, self._track = view, pack_facts(view.track)
        self._trends = make_record(strategy.Trends)
        strategy.watch(view, self._trends, 0.0)
        self.has_stopped = False
        """On this visit to the pit lane."""

    def observe(self, view: View) -> None:
        """Call this often: at least once a second."""
        if view.time > self._view.time:
            strategy.watch(view, self._trends, view.time - self._view.time)
        self._view = view
        self.has_stopped = view.in_pit_lane and (self.has_stopped or view.service_time_left > 0)

    @property
    def laps_of_fuel(self) -> float:
        use = strategy.fuel_per_meter(self._view, self._trends) or strategy.FIRST_FUEL_GUESS
        return float(self._view.fuel / use / self._view.track.length)

    @property
    def fuel_lasts(self) -> bool:
        return self.laps_of_fuel * self._view.track.length >= strategy.way_to_flag(self._view)

    def reason_to_stop(self) -> str | None:
        """At the next pit entry."""
        view, lane, lap = self._view, self._view.track.pit_lane, self._view.track.length
        if lane is None or view.pit_box is None:
            return None
        to_box = (lane.entry - view.distance) % lap + (view.pit_box - lane.entry) % lap
        reason = strategy.reason_to_stop(view, self._track, self._trends, to_box)
        wants_wets = wants_wet_tires(strategy.coming_wetness(view, self._trends))
        tires = "new" if wants_wets == view.has_wet_tires else "wet" if wants_wets else "slick"
        words = {
            strategy.FUEL: "fuel",
            strategy.TIRES: f"{tires} tires",
            strategy.REPAIRS: "repairs",
        }
        return words.get(reason)

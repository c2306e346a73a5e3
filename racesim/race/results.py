"""How a race ended."""

from typing import Any, Literal

import msgspec

from racesim.sim.world import Physics
from racesim.support.text import clock, counted
from racesim.support.version import __version__

Status = Literal["running", "finished", "wrecked", "out_of_fuel", "timed_out", "driver_error"]


class CarResult(msgspec.Struct, frozen=True, omit_defaults=True):
    position: int
    name: str
    driver: str
    status: Status
    laps: int
    time_s: float
    """From the start to the car's finish or retirement, with any penalty."""
    lap_times_s: list[float]
    best_lap_s: float | None
    """The fastest lap in which the car never had all four wheels off the road."""
    off_track_s: float
    contacts: int
    damage: int
    fuel_l: float
    pit_stops: int
    penalty_s: float
    error: str | None = None


class Results(msgspec.Struct, frozen=True):
    track: dict[str, Any]
    seed: int
    laps: int
    physics: Physics
    cars: list[CarResult]
    """In finishing order."""
    options: dict[str, Any]
    """What else it takes to make this race again."""
    racesim_version: str = __version__

    def outcome(self, car: CarResult) -> str:
        """The winner's time, another finisher's gap, or why a car did not finish."""
        winner = self.cars[0]
        if car.status != "finished":
            return car.status.replace("_", " ")
        if car.laps < winner.laps:
            return f"+{counted(winner.laps - car.laps, 'lap')}"
        return clock(car.time_s) if car is winner else f"+{car.time_s - winner.time_s:.3f}"

    def to_dict(self) -> dict[str, Any]:
        """The results as plain lists and dictionaries, ready for JSON."""
        return msgspec.to_builtins(self)

"""How a race ended."""

from typing import Any

import msgspec

from racesim.rules.result import CarResult
from racesim.sim.state import Physics
from racesim.support.text import clock, counted
from racesim.support.version import __version__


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

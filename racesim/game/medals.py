"""The times to beat in a time trial."""

from typing import Literal

from racesim.race.race import Race
from racesim.sim.car import Car
from racesim.sim.state import Physics
from racesim.track.model import Track

Medal = Literal["gold", "silver", "bronze"]

ACE_MULTIPLES: dict[Medal, float] = {"gold": 1.10, "silver": 1.24, "bronze": 1.42}


def medal_times(track: Track, car: Car, physics: Physics) -> dict[Medal, float]:
    """From `ace`'s flying lap in the dry, the quickest first. None, if it cannot get round."""
    race = Race(track, ["ace"], laps=1, car=car, physics=physics, flying_start=True)
    (ace,) = race.run().cars
    return {
        medal: round(multiple * lap, 1)
        for lap in ace.lap_times_s
        for medal, multiple in ACE_MULTIPLES.items()
    }


def medal_for(lap: float, times: dict[Medal, float]) -> Medal | None:
    return next((medal for medal, time in times.items() if lap <= time), None)

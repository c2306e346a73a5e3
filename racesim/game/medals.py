"""The times to beat in a time trial."""

from typing import Literal, get_args

from racesim.drivers.built_in.ace.driver import Ace
from racesim.game.difficulty import Stopwatch
from racesim.game.levels import MEDIUM
from racesim.options import Physics, RaceOptions
from racesim.race.race import Race
from racesim.race.setup import RaceSetup, enter
from racesim.sim.car import Car
from racesim.track.model import Track

Medal = Literal["gold", "silver", "bronze"]

ACE_MULTIPLES: dict[Medal, float] = {"gold": 1.10, "silver": 1.24, "bronze": 1.42}
# Bronze is never harder than this times the quickest rival's lap on medium. A winner there may be
# slower than that rival, who has traffic and mistakes to contend with.
MEDIUM_MULTIPLE = 1.05


def ace_lap(
    track: Track, car: Car | str | None = None, physics: Physics = "kinematic"
) -> float | None:
    """A flying one in the dry; `None` if it cannot get round."""
    race = Race(track, ["ace"], laps=1, car=car, physics=physics, flying_start=True)
    return next(iter(race.run().cars[0].lap_times_s), None)


def medal_times(track: Track, car: Car, physics: Physics) -> dict[Medal, float]:
    """The quickest first."""
    if not (lap := ace_lap(track, car, physics)):
        return {}
    times = {medal: multiple * lap for medal, multiple in ACE_MULTIPLES.items()}
    setup = RaceSetup(track, enter([Ace()], [car]), RaceOptions(physics=physics))
    on_medium = Stopwatch(setup).lap_at(MEDIUM, setup.field[0])
    times["bronze"] = max(times["bronze"], MEDIUM_MULTIPLE * on_medium)
    return {medal: round(time, 1) for medal, time in times.items()}


def medal_for(lap: float, times: dict[Medal, float]) -> Medal | None:
    return next((medal for medal, time in times.items() if lap <= time), None)


def best_medal(*medals: Medal | None) -> Medal | None:
    return next((medal for medal in get_args(Medal) if medal in medals), None)

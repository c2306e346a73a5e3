"""Running a driver's qualifying, and the yardstick's."""

from typing import NamedTuple

import msgspec
import numpy as np

from racesim.race.best_lap import best_lap
from racesim.race.race import Race
from racesim.race.setup import make_car
from racesim.rules.result import CarResult
from racesim.sim.car import Car
from racesim.sim.fit import own_car, race_size
from racesim.tournament.chase import Trace, has_room_to_chase, plan_chase, time_saved
from racesim.tournament.heats import Heat, run_name
from racesim.tournament.scores import YARDSTICK, Qualifying, Score, mark_passing
from racesim.tournament.tournament import Account, Tournament
from racesim.track.model import Track
from racesim.track.sections import sections_of

OUTLINE_POINTS = 300
POOR_PASSING = 0.6  # a mark under which a chase is kept to learn from


class Runs(NamedTuple):
    score: Score
    alone: Account
    chase: Account | None


def open_qualifying(plan: Tournament, number: int) -> Qualifying:
    """With no scores yet."""
    track, seed = plan.track_of(number), plan.seed_of(number)
    race = Race(track, [YARDSTICK], seed=seed, **plan.options.changed(balance=False).keywords)
    [result] = race.run().cars
    time = result.time_s
    if result.status != "finished":  # as where the fuel runs out, with no pits
        time = plan.options.laps * best_lap(track, race.car).time
    places = np.linspace(0, track.length, OUTLINE_POINTS, endpoint=False)
    outline = [(round(x, 2), round(y, 2)) for x, y in map(track.point_at, places.tolist())]
    return Qualifying(seed, time, sections_of(track), outline, [])


def qualify(plan: Tournament, number: int, driver: int, yardstick_time: float) -> Runs:
    """Replays take room, so after the first track only the runs that went wrong keep theirs."""
    track = plan.track_of(number)
    alone = plan.run(Heat(run_name(number, driver, "alone"), number, (driver,)))
    [result], car = alone.results.cars, _car(plan, track)
    has_finished = result.status == "finished"
    is_telling = (number == 0 or result.penalties) if has_finished else result.time_s > 0
    if not is_telling and plan.heat_size > 1:
        alone = alone._replace(replay=None)
    if not has_finished:
        return Runs(Score(result, 0.0, []), alone, None)
    assert alone.trace
    pace = round(yardstick_time / result.time_s, 5)
    score = Score(result, pace, _section_times(alone.trace, track, result))
    if plan.is_solo or not plan.options.contact or not has_room_to_chase(track, car):
        return Runs(score, alone, None)

    chase = plan_chase(alone.trace, track, car, race_size(track, [car]))
    chased = plan.run(Heat(run_name(number, driver, "chase"), number, (driver,)), chase)
    [own] = [each for each in chased.results.cars if each.name == result.name]
    touches = min(own.contacts, sum(each.contacts for each in chased.results.cars) - own.contacts)
    passing = mark_passing(own, touches, time_saved(chase, own))
    if passing >= POOR_PASSING and number > 0:
        chased = chased._replace(replay=None)
    score = msgspec.structs.replace(score, chase=own, touches=touches, passing=passing)
    return Runs(score, alone, chased)


def _car(plan: Tournament, track: Track) -> Car:
    """Where there are several classes, all qualify in the first."""
    return make_car(plan.options.car[0] if plan.options.car else own_car(track))


def _section_times(trace: Trace, track: Track, result: CarResult) -> list[float]:
    """The way from the grid to the line counts toward the first."""
    ends = np.array([each.end for each in sections_of(track)])
    times = trace.time_at(track.length * np.arange(result.laps)[:, None] + ends)
    return np.diff(times.ravel(), prepend=0).reshape(times.shape).sum(axis=0).round(2).tolist()

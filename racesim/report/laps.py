"""The laps of a replay, laid side by side by distance, for the report that compares two."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from racesim.drivers.built_in.catalog import BUILT_IN
from racesim.race.replay.playback import Playback
from racesim.report.page import rounded, write_page
from racesim.sim.state import KMH, STEP
from racesim.support.errors import InputError
from racesim.support.text import clock, nearest
from racesim.track.geometry import Floats
from racesim.track.sections import Section, sections_of

MOST_MARKS = 1500
MARK_SPACING = 4.0  # m between the places at which laps are compared
MOST_LAPS = 80  # on one page
BRAKING = 0.2  # share of the pedal's travel beyond which a car is braking
DIGITS = {"x": 2, "y": 2, "throttle": 2, "brake": 2, "steer": 3}


class Lap(NamedTuple):
    seconds: float
    car: int
    number: int


class MarkedSection(NamedTuple):
    """A section of the lap, whose places are the numbers of marks."""

    name: str
    side: str
    first: int
    apex: int
    end: int


def write_lap_report(path: Path, playback: Playback, wishes: Sequence[str] = ()) -> None:
    """`wishes` name the laps to open with, each as a car's name or as `name:lap`."""
    track, laps = playback.track, completed_laps(playback)
    opening = _opening_laps(playback, laps, wishes)
    bests = {lap.car: lap for lap in reversed(laps)}
    kept = list(dict.fromkeys([*opening, *bests.values(), *laps]))[:MOST_LAPS]
    kept.sort(key=lambda lap: (lap.car, lap.number))
    count = min(MOST_MARKS, round(track.full_size.length / MARK_SPACING))
    marks = np.linspace(0, track.length, count + 1)
    sections = [_marked(each, marks) for each in sections_of(track)]
    rings = track.walls or (track.left_border, track.right_border)
    borders = (np.vstack([ring, ring[:1]]).T for ring in rings)
    data = {
        "marks": rounded(marks, 2),
        "borders": [[rounded(x, 2), rounded(y, 2)] for x, y in borders],
        "sections": [each._asdict() for each in sections],
        "laps": [describe_lap(playback, lap, marks, sections) for lap in kept],
        "opening": [kept.index(lap) for lap in opening],
    }
    write_page(
        path,
        "laps.html",
        track=track,
        results=playback.results(),
        data=data,
        laps_left_out=len(laps) - len(kept),
    )


def completed_laps(playback: Playback) -> list[Lap]:
    """The quickest first."""
    laps = sorted(
        Lap(seconds, car, number)
        for car in range(len(playback.views))
        for number, seconds in enumerate(np.diff(playback.lap_ends(car)).tolist(), start=1)
    )
    if not laps:
        raise InputError("no car in this replay completes a lap, so there is nothing to compare")
    return laps


def _marked(section: Section, marks: Floats) -> MarkedSection:
    places = section.start, section.apex, section.end
    return MarkedSection(section.name, section.side, *(round(each / marks[1]) for each in places))


def describe_lap(
    playback: Playback, lap: Lap, marks: Floats, sections: list[MarkedSection]
) -> dict[str, Any]:
    began, ended = playback.lap_ends(lap.car)[lap.number - 1 : lap.number + 1]
    first_step = max(0, playback.step_at(began) - 1)
    last_step = min(playback.last_step, playback.step_at(ended) + 1)
    steps = range(first_step, last_step + 1)
    trace = playback.trace(lap.car, steps)
    along = np.maximum.accumulate(trace["progress"]) - (lap.number - 1) * playback.track.length
    clock_times, length = playback.time_at(0) + STEP * np.array(steps), playback.track.length
    # An episode's laps may begin anywhere. What lies before that place, it drove last.
    origin = np.interp(ended, clock_times, along) - length
    is_wrapped = (marks < origin) & (origin > marks[1])
    places = np.where(is_wrapped, marks + length, marks)

    def at_marks(values: Floats) -> Floats:
        return np.interp(places, along, values)

    times = np.minimum(lap.seconds, at_marks(clock_times) - began)
    if is_wrapped.any():
        times = (times - times[0]) % lap.seconds
    times[-1] = lap.seconds
    speeds, brakes = KMH * at_marks(trace["speed"]), at_marks(trace["brake"])
    # A logged number is shown as it was logged: there may be no sense in one between two.
    rows = np.searchsorted(along, places).clip(max=len(steps) - 1)
    return {
        "label": f"{playback.views[lap.car].name}, lap {lap.number}: {clock(lap.seconds)}",
        "time": rounded(times, 3),
        "speed": rounded(speeds, 1),
        **{name: rounded(at_marks(trace[name]), digits) for name, digits in DIGITS.items()},
        "channels": [
            [name, [None if math.isnan(value) else value for value in each[rows].tolist()]]
            for name, each in playback.channels(lap.car, steps).items()
        ],
        "sections": [_describe_section(each, marks, speeds, brakes) for each in sections],
    }


def _describe_section(
    section: MarkedSection, marks: Floats, speeds: Floats, brakes: Floats
) -> dict[str, Any]:
    braking = np.flatnonzero(brakes[section.first : section.apex + 1] > BRAKING)
    brakes_at = round(marks[section.first + braking[0]]) if len(braking) else None
    past_apex = min(section.end, 2 * section.apex - section.first)
    return {"slowest": round(speeds[section.first : past_apex + 1].min()), "brakesAt": brakes_at}


def _opening_laps(playback: Playback, laps: list[Lap], wishes: Sequence[str]) -> list[Lap]:
    """Unless wished otherwise: the best lap of a user's own car, against the best of another."""
    if len(wishes) > 2:
        raise InputError("--compare takes one lap or two")
    names = [view.name for view in playback.views]
    own = [names.index(car.name) for car in playback.results().cars if car.driver not in BUILT_IN]
    chosen = [_find_lap(wish, names, laps) for wish in wishes]
    if not chosen:
        others = [lap for lap in laps if lap.car != laps[0].car] or laps[1:] or laps
        chosen.append(next((lap for lap in laps if lap.car in own), others[0]))
    rivals = sorted(laps, key=lambda lap: (lap.car == chosen[0].car, lap == chosen[0]))
    return [*chosen, rivals[0]][:2]


def _find_lap(wish: str, names: list[str], laps: list[Lap]) -> Lap:
    name, number = wish, ""
    if wish not in names and ":" in wish:
        name, _, number = wish.rpartition(":")
    cars = [car for car, each in enumerate(names) if name in (each, each.rpartition(" ")[0])]
    if not cars:
        raise InputError(f"there is no car {name!r} in this replay{nearest(name, names)}")
    for lap in laps:
        if lap.car in cars and number in ("", str(lap.number)):
            return lap
    wanted = f"lap {number}" if number else "a lap"
    raise InputError(f"{name} has not completed {wanted}")

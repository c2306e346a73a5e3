"""Time trials as the game sets them up, and what a cheat might do to their ghosts."""

import math
from unittest.mock import patch

import numpy as np

from racesim.drivers.aids import Aids
from racesim.game.request import RaceRequest
from racesim.game.time_trial import TimeTrial
from racesim.options import RaceOptions
from racesim.track.options import TrackOptions
from tests.support.player import ScriptedPlayer, Skill


def trial_race(track, skill=Skill(), player=ScriptedPlayer, seed=0, **rules):
    with patch("racesim.game.request.Person") as person:
        person.name, person.side_effect = "you", lambda: player(Aids(braking=False), skill)
        request = RaceRequest(TrackOptions(seed=seed), RaceOptions(**rules), role="time trial")
        return request.prepare(own=track)


def driven(race, ghosts=()):
    trial = TimeTrial(race.views[0], ghosts)
    while not race.finished:
        race.step()
        trial.observe(race.views[0])
    return trial


def retimed(ghost, share):
    """Every time in it is multiplied."""
    trace = [(round(share * time, 3), *rest) for time, *rest in ghost.trace]
    return ghost._replace(time=share * ghost.time, trace=trace)


def sped_up(ghost, share):
    """The same, with new marks at the intervals that racesim leaves."""
    marks = np.array(list(dict.fromkeys(map(tuple, ghost.trace))))
    marks[:, 0], marks[:, 4] = share * marks[:, 0], np.unwrap(marks[:, 4])
    first, time = round(marks[0, 0], 3), share * ghost.time
    last = first + 0.02 * math.ceil((time - first) / 0.02)
    trace = []
    for moment in [*np.arange(first, last - 0.01, 0.1), last]:
        near = marks[np.argsort(abs(marks[:, 0] - moment))[:4]]
        figures = np.polyfit(near[:, 0] - moment, near[:, 1:], 3)[-1]
        trace.append(tuple(np.round([moment, *figures], 3).tolist()))
    return ghost._replace(time=time, trace=trace)


def teleported(ghost, first, marks):
    """So many marks are cut out, and the later ones moved up."""
    saved = 0.1 * marks
    later = [(round(time - saved, 3), *rest) for time, *rest in ghost.trace[first + marks :]]
    return ghost._replace(time=ghost.time - saved, trace=[*ghost.trace[:first], *later])


def cut_across(ghost):
    """Straight over the quarter of the lap where that saves the most, at its speed along there."""
    marks, span = np.array(ghost.trace), len(ghost.trace) // 4
    ways, chords = (abs(each[span:-1] - each[: -span - 1]) for each in (marks[:, 1], _xy(marks)))
    first = int(np.argmin(chords / ways))
    count = max(1, round(span * chords[first] / ways[first]))
    across = np.linspace(marks[first], marks[first + span], count + 1)
    across[:, 0] = marks[first : first + count + 1, 0]
    cut = teleported(ghost, first + count, span - count)
    cut.trace[first : first + count + 1] = map(tuple, across.round(3).tolist())
    return cut


def _xy(marks):
    return marks[:, 2] + 1j * marks[:, 3]

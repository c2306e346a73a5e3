"""A ghost is refused if its car could not have driven it, and only then."""

import shutil
from pathlib import Path

import msgspec
import numpy as np
import pytest

import racesim
from racesim.game.ghosts import load_ghost, save_to_send
from racesim.game.records import LapRecord, all_records
from racesim.game.scrutiny import Scrutiny
from racesim.game.venue import Venue
from racesim.sim.car import load_car
from racesim.support.errors import InputError
from tests.support import trials
from tests.support.player import Skill, WallLeaner

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture(scope="module")
def ghost():
    return load_ghost(STORED / "v6" / "lap.ghost")


def in_car(ghost, name):
    return ghost._replace(venue=Venue(ghost.venue.track, load_car(name)))


def with_marks(ghost, change):
    marks = np.array(ghost.trace)
    change(marks)
    return ghost._replace(trace=marks.round(3).tolist())


def head_start(marks):
    marks[:, 0] -= marks[0, 0]


FORGERIES = {
    "a better time": (lambda it: it._replace(time=it.time - 0.01), "its time"),
    "a worse time": (lambda it: it._replace(time=it.time + 0.05), "its time"),
    "a head start": (lambda it: with_marks(it, head_start)._replace(time=it.time - 0.007), "time"),
    "a late start": (lambda it: trials.teleported(it, 0, 3), "its time"),
    "an early end": (lambda it: it._replace(time=it.trace[-9][0], trace=it.trace[:-8]), "its time"),
    "all its times": (lambda it: trials.retimed(it, 0.99), "clock"),
    "hardly a trace": (lambda it: it._replace(trace=[*it.trace[:-1:20], it.trace[-1]]), "clock"),
    "two marks alike": (lambda it: it._replace(trace=it.trace[:1] * 2), "clock"),
    "sped up": (lambda it: trials.sped_up(it, 0.97), "engine"),
    "the infield": (trials.cut_across, "leaves the road"),
    "a hop to a later part": (lambda it: trials.teleported(it, 100, 60), "leaves the road"),
    "a weaker car": (lambda it: in_car(it, "tenth"), "faster than the car"),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forgery_is_refused_with_its_reason(ghost, forgery):
    forge, reason = FORGERIES[forgery]
    with pytest.raises(InputError, match=rf"\.ghost.*cannot have driven.*{reason}"):
        load_ghost(save_to_send(forge(ghost)))


def test_a_tenth_of_a_second_cannot_be_cut_out_anywhere(ghost):
    for first in range(1, len(ghost.trace) - 3):
        forged = trials.teleported(ghost, first, 1)
        assert Scrutiny(ghost.venue, forged.time, forged.trace).objection(), first


def test_a_lap_that_needs_better_tires_is_refused(ghost):
    car = msgspec.structs.replace(ghost.venue.car, grip=0.8 * ghost.venue.car.grip)
    with pytest.raises(InputError, match="tires"):
        load_ghost(save_to_send(ghost._replace(venue=Venue(ghost.venue.track, car))))


@pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
@pytest.mark.parametrize(("style", "length"), [("kart", 600), ("indoor", 60)])
def test_a_wet_lap_from_wall_to_wall_is_taken(style, length, physics, monkeypatch):
    """Records from before walls spoiled a lap may be like this."""
    monkeypatch.setattr("racesim.game.time_trial.last_lap_fault", lambda _: None)
    track = racesim.generate_track(3, style=style, length=length)
    race = trials.trial_race(track, Skill(), WallLeaner, physics=physics, weather="rain", laps=1)
    sent = trials.driven(race).record.ghost("Ada")
    assert race.results().cars[0].contacts > 3
    assert load_ghost(save_to_send(sent)).time == sent.time


def test_the_oldest_records_begin_on_the_grid_and_are_taken(home):
    for folder in ("records", "records-of-seed-11"):
        shutil.copytree(STORED / "v1" / folder, home / "records", dirs_exist_ok=True)
    stadium, seeded = (
        racesim.load_track(STORED / "v1/track.json"),
        racesim.generate_track(11, length=1000),
    )
    venues = [Venue(seeded, load_car(car)) for car in ("gt", "touring", "formula")]
    venues.append(Venue(stadium, load_car(STORED / "v1/car.toml")))
    times = [load_ghost(save_to_send(LapRecord(each).ghost("Ada"))).time for each in venues]
    assert sorted(times) == sorted(each.lap.time for each in all_records())

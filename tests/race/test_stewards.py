"""Staged incidents, and the verdict on each. The oval's straight runs from −200 m to 200 m."""

import pytest

import racesim
from racesim import Controls
from racesim.race.replay.playback import open_replay
from tests.support.rigs import Scripted, cruise, parked, staged

BOTH = pytest.mark.parametrize("physics", ["kinematic", "dynamic"])


def steady(speed, offset=0.0):
    return Scripted(lambda view: cruise(view, speed, offset))


def verdicts(race, seconds):
    """Each penalty as (car, kind), and whether there was any contact."""
    race.step(round(seconds / 0.02))
    penalties = [(event.car, event.kind) for event in race.events if event.reason]
    return penalties, any(event.kind == "contact" for event in race.events)


@BOTH
def test_the_car_behind_is_to_blame_for_rear_ending(oval, physics):
    race = staged(oval, [steady(15), steady(22)], (-130, 0, 15), (-150, 0, 22), physics=physics)
    assert verdicts(race, 4) == ([(1, "collision")], True)
    assert [view.penalty for view in race.views] == [0, 5]


def test_a_crash_costs_more_and_the_car_that_is_knocked_into_a_third_is_not_blamed(oval):
    field, places = [parked(), parked(), steady(25)], [(-94, 0, 0), (-100, 0, 0), (-130, 0, 25)]
    race = staged(oval, field, *places)
    assert verdicts(race, 2.5) == ([(2, "collision")], True)
    assert race.views[0].contacts
    assert race.views[2].penalty == 10


@BOTH
def test_a_rub_is_no_offense(oval, physics):
    race = staged(oval, [steady(15), steady(17)], (-143, 0, 15), (-150, 0, 17), physics=physics)
    assert verdicts(race, 4) == ([], True)


@BOTH
def test_squeezing_a_car_off_the_road(oval, physics):
    field, places = [steady(20, 7), steady(20, 14)], [(-150, 7, 20), (-150, 3, 20)]
    penalties, _ = verdicts(staged(oval, field, *places, physics=physics), 2.5)
    assert penalties == [(1, "squeeze")]


@BOTH
def test_a_brake_test_is_the_fault_of_the_car_in_front(oval, physics):
    tester = Scripted(lambda view: Controls(brake=0.6) if view.time > 0.5 else cruise(view, 30))
    race = staged(oval, [tester, steady(30)], (-135, 0, 30), (-150, 0, 30), physics=physics)
    assert verdicts(race, 3) == ([(0, "brake_test")], True)


def test_braking_for_a_corner_is_no_brake_test(oval):
    leader = Scripted(lambda view: Controls(brake=0.6) if view.time > 0.5 else cruise(view, 45))
    race = staged(oval, [leader, steady(45)], (90, 0, 45), (78, 0, 45))
    assert verdicts(race, 2.2) == ([(1, "collision")], True)


@BOTH
def test_rejoining_into_traffic(oval, physics):
    places = (-100, -10, 10, -0.3), (-135, -5, 30)
    race = staged(oval, [steady(10, -5), steady(30, -5)], *places, physics=physics)
    assert verdicts(race, 3) == ([(0, "unsafe_rejoin")], True)


@pytest.mark.parametrize(("side", "penalties"), [(1, [(0, "shortcut")]), (-1, [])])
def test_cutting_a_corner_costs_and_running_wide_does_not(oval, side, penalties):
    inside = side * (1 if oval.curvature.sum() > 0 else -1)
    bot = Scripted(lambda view: cruise(view, 12, 15 * inside * (230 < view.progress < 380)))
    race = staged(oval, [bot], (200, 0, 12))
    assert verdicts(race, 30) == (penalties, False)
    assert race.results().cars[0].off_track_s > 3


def test_passing_over_the_grass_costs(oval):
    passer = Scripted(lambda view: cruise(view, 18, -11 if view.time < 5 else -4))
    race = staged(oval, [steady(12), passer], (-170, 0, 12), (-185, -11, 18))
    assert verdicts(race, 9) == ([(1, "shortcut")], False)


def test_a_penalty_is_told_with_its_reason_in_results_and_replays(oval, tmp_path):
    race = staged(oval, [steady(15), steady(22)], (-130, 0, 15), (-150, 0, 22), laps=1)
    results = race.run(record=tmp_path / "race.replay")
    (penalty,) = [each for car in results.to_dict()["cars"] for each in car.get("penalties", [])][
        :1
    ]
    assert (penalty["reason"], penalty["seconds"]) == ("causing a collision", 5)
    with open_replay(tmp_path / "race.replay") as playback:
        playback.go_to(penalty["time_s"])
        assert "causing a collision" in [event.reason for event in playback.events]
        assert playback.results() == results


def test_without_stewards_nothing_is_punished(oval):
    race = staged(oval, [steady(15), steady(22)], (-130, 0, 15), (-150, 0, 22), stewards=False)
    assert verdicts(race, 4) == ([], True)


def test_finishers_park_apart_beside_the_road_after_the_race_has_ended(short_track):
    race = racesim.Race(short_track, laps=1)
    results = race.run()
    assert max(view.speed for view in race.views) > 20
    race.step(3000)
    places = sorted(view.progress for view in race.views)
    assert all(abs(view.speed) < 1 and abs(view.offset) > 4 for view in race.views)
    assert min(map(float.__sub__, places[1:], places)) > race.car.length
    assert race.results() == results

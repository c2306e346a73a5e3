"""Staged incidents, and the verdict on each. The oval's straight runs from −200 m to 200 m."""

import math

import numpy as np
import pytest
import shapely

import racesim
from racesim import Controls
from racesim.race.replay.playback import open_replay
from racesim.rules.classification import Finish, full_distance_times
from racesim.rules.result import finishing_times
from tests.support.rigs import Scripted, cruise, parked, set_down, staged, watch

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


@pytest.mark.parametrize(("closing", "seconds"), [(2.5, 0), (3.5, 5), (9.5, 5), (10.5, 10)])
def test_the_penalty_goes_by_the_speed_of_the_contact(oval, closing, seconds):
    speed = 15 + closing
    race = staged(oval, [steady(15), steady(speed)], (-144, 0, 15), (-150, 0, speed))
    assert verdicts(race, 1)[1]
    assert race.views[1].penalty == seconds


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


@BOTH
def test_each_car_of_a_row_that_is_shoved_along_is_excused(oval, physics):
    row = [(-100 + 5 * place, 0, 0) for place in range(4)]
    race = staged(
        oval, [steady(30), *(steady(0) for _ in row)], (-125, 0, 30), *row, physics=physics
    )
    assert verdicts(race, 1.8) == ([(0, "collision")], True)
    assert all(view.contacts for view in race.views)


def test_a_car_that_was_rubbing_another_is_not_blamed_for_being_shoved_into_it(oval):
    places = (-150, 0, 15), (-154.6, 0, 16), (-172, 0, 30)
    race = staged(oval, [steady(15), steady(16), steady(30)], *places)
    assert verdicts(race, 2.5) == ([(2, "collision")], True)


def test_a_long_rub_off_the_road_costs_nothing(oval):
    def push(view):
        return Controls(throttle=0.12 * (view.speed < 0.3))

    race = staged(oval, [parked(), Scripted(push)], (-100, -13), (-104.6, -13))
    assert verdicts(race, 14) == ([], True)


def test_the_car_that_goes_the_wrong_way_is_to_blame(oval):
    oncoming = Scripted(lambda view: Controls())
    race = staged(oval, [steady(8), oncoming], (-120, 0, 8), (-100, 0, 8, math.pi))
    assert verdicts(race, 2) == ([(1, "collision")], True)


def test_no_one_is_to_blame_for_hitting_a_car_that_has_spun(oval):
    race = staged(oval, [parked(), steady(15)], (-100, 0, 0, 1.2), (-120, 0, 15))
    assert verdicts(race, 1.6) == ([], True)


@pytest.mark.parametrize("is_knocked", [True, False])
def test_a_car_that_is_knocked_off_the_road_may_gain_by_it(oval, is_knocked):
    passer = Scripted(lambda view: cruise(view, 20, -11 if view.time < 1.3 else -4))
    pusher = (-185, -3.8, 20, 0.35) if is_knocked else (-300, 0, 0)
    field = [steady(12, 5), passer, Scripted(lambda view: Controls(brake=float(view.time > 0.5)))]
    race = staged(oval, field, (-174, 5, 12), (-185, -7, 20), pusher)
    penalties, _ = verdicts(race, 5)
    assert race.views[1].progress > race.views[0].progress
    assert ((1, "shortcut") in penalties) != is_knocked


def test_a_shortcut_costs_twice_the_time_gained_and_three_seconds_at_least(oval):
    def run(depth):
        bot = Scripted(lambda view: cruise(view, 8, depth if 190 < view.progress < 500 else 0))
        race = staged(oval, [bot], (150, 0, 8))
        until = [view for view in watch(race, 60) if view.progress > 560]
        return until[0].time, until[0].penalty

    (by_the_edge, _), (shallow, least), (deep, most) = run(7.9), run(9.5), run(17)
    assert 0 < by_the_edge - shallow < 1
    assert least == 3
    assert most == pytest.approx(2 * (by_the_edge - deep), abs=1.2)
    assert most > 3


def test_a_shortcuts_gain_is_measured_against_the_way_along_the_roads_edge(oval):
    """A slow car gains enough seconds for a wrong factor to show, though penalties are whole."""
    bot = Scripted(lambda view: cruise(view, 4, 17 if 190 < view.progress < 500 else 0))
    views = watch(staged(oval, [bot], (150, 0, 4)), 90)
    off = next(view for view in views if view.wheels_off == 4)
    back = next(view for view in views if view.time > off.time and view.on_road)
    edge = shapely.LinearRing(oval.left_border)
    start, end = (edge.project(shapely.Point(view.x, view.y)) for view in (off, back))
    gain = (end - start) / off.speed - (back.time - off.time)
    assert views[-1].penalty == math.ceil(2 * gain) > 6


def test_a_rescued_car_stays_a_ghost_while_a_fast_one_comes(oval):
    race = staged(oval, [steady(5), steady(56)], (20, 12), (-110, 0, 56))
    race.rescue(0)
    assert verdicts(race, 3) == ([], False)
    assert watch(race, 0.5)[-1].solid


def test_a_rescued_car_answers_for_a_contact_as_it_rejoins(oval):
    race = staged(oval, [parked(), steady(20)], (0, 12), (-400, 0, 20))
    race.rescue(0)
    assert watch(race, 1.6)[-1].solid
    set_down(race, 1, -15, 0, 20)
    assert verdicts(race, 1) == ([(0, "unsafe_rejoin")], True)


@pytest.mark.parametrize(("penalty", "order"), [(60, ["quick", "slow"]), (100, ["slow", "quick"])])
def test_a_long_penalty_drops_a_car_behind_one_that_it_has_lapped(oval, penalty, order):
    race = racesim.Race(
        oval, [steady(25), steady(18)], names=["quick", "slow"], laps=4, contact=False
    )
    race._state.timings["penalty"][0, 0] = penalty
    results = race.run()
    cars = {car.name: car for car in results.cars}
    assert (cars["quick"].laps, cars["slow"].laps) == (4, 3)
    lead = cars["slow"].time_s * 4 / 3 - cars["quick"].time_s
    assert (lead > 0) == (order[0] == "quick")
    assert list(cars) == order
    times = finishing_times(results.cars)
    assert sorted(times, key=times.get) == order
    assert results.outcome(results.cars[1]) == ("+1 lap" if lead > 0 else f"+{-lead:.3f}")


def test_without_penalties_a_car_that_limps_home_stays_ahead_of_a_lapped_one():
    finishes = [Finish(5, 300, 0), Finish(5, 500, 0), Finish(4, 310, 0), Finish(3, 305, 0)]
    assert list(np.argsort(full_distance_times(finishes))) == [0, 1, 2, 3]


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

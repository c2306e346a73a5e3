"""Whatever its drivers do, and without putting out a car that others hold up."""

import math

import pytest

import racesim
from racesim import Controls, Race
from tests.support.nuisances import HONEST, STALLING, creeping, nuisance_race
from tests.support.rigs import Scripted, parked, set_down, staged, upset


@pytest.fixture(scope="module")
def alley():
    """Too narrow to pass in."""
    return racesim.load_track("sportshall", width=0.8)


def cars_after(race, most_seconds):
    while not race.finished:
        race.step(100)
        assert race.time < most_seconds
    return race.results().cars


def lap_limit(race):
    return 600 + race.track.length / (5 * race.views[0].size)


def test_traffic_that_passes_does_not_hold_up_a_parked_car():
    track = racesim.generate_track(1, style="cones")
    ace, still = cars_after(Race(track, [parked(), "ace"], seed=1, traffic=2), 150)
    assert (ace.status, still.status) == ("finished", "timed_out")
    assert still.time_s - still.penalty_s == pytest.approx(60, abs=5)


@pytest.mark.parametrize("seed", range(6))
def test_bots_that_get_nowhere_are_soon_out_in_every_style(seed):
    for car in cars_after(nuisance_race(seed, STALLING), 600):
        assert (car.status == "finished") == (car.driver in HONEST)


def test_a_car_that_creeps_is_out_at_the_laps_limit_and_the_one_behind_it_is_not(alley):
    race = Race(alley, [creeping(), "torcs"], laps=1)
    honest, creeper = cars_after(race, lap_limit(race) + 60)
    assert (honest.status, creeper.status) == ("finished", "timed_out")
    assert honest.time_s > creeper.time_s == pytest.approx(lap_limit(race), abs=0.1)


def test_the_limit_is_for_each_lap():
    track = racesim.generate_track(1, style="indoor", length=60)
    race = Race(track, [creeping()], laps=2)
    (car,) = cars_after(race, 2 * lap_limit(race))
    assert (car.status, car.time_s > lap_limit(race)) == ("finished", True)


def test_a_car_outwaits_a_row_of_parked_ones_which_go_every_half_minute(alley):
    race = Race(alley, [*(parked() for _ in range(4)), "torcs"], laps=1)
    honest, *row = cars_after(race, 240)
    assert honest.status == "finished"
    assert sorted(car.time_s for car in row) == pytest.approx([60, 93, 126, 159], abs=1)


def test_between_walls_cars_can_block_a_road_of_any_width():
    track = racesim.generate_track(1, style="indoor", width=1.5)
    across = [(2, offset, 0, math.pi / 2) for offset in (-0.4, 0.4)]
    race = staged(track, [parked(), parked(), "torcs"], *across, (0,), laps=1)
    first = cars_after(race, 150)[0]
    assert (first.driver, first.status, first.time_s > 60) == ("torcs", "finished", True)


def test_without_contact_no_car_holds_up_another(alley):
    cars = Race(alley, [parked(), parked()], contact=False).run().cars
    assert [car.time_s for car in cars] == [60, 60]


def test_no_car_waits_for_ever(alley):
    race = staged(alley, ["torcs"], (5,), (6,), traffic=1)
    upset(race, 1, active=False)  # slow traffic, which nothing puts out, has jammed
    (car,) = cars_after(race, 2 * lap_limit(race) + 65)
    assert (car.status, car.time_s > 2 * lap_limit(race)) == ("timed_out", True)


def test_one_pit_stop_after_another_buys_only_the_time_that_they_take(oval):
    race = staged(oval, [Scripted(lambda view: Controls(brake=1, pit=True))])
    box = race.views[0].pit_box - oval.length * (race.views[0].pit_box > oval.length / 2)
    while not race.finished:
        set_down(race, 0, oval.pit_lane.entry - oval.length - 5, 12)
        race.step()
        set_down(race, 0, box, 16.75)
        race.step(1000)
        assert race.time < 150
    (car,) = race.results().cars
    assert (car.status, car.pit_stops > 2) == ("timed_out", True)


def test_a_person_who_has_left_a_race_with_no_winner_is_out_at_the_laps_limit(oval):
    idler = parked()
    idler.is_person = True
    race = Race(oval, [idler])
    assert cars_after(race, lap_limit(race) + 5)[0].time_s == pytest.approx(lap_limit(race), abs=1)

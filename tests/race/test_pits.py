import pytest

import racesim
from racesim import Controls, PitService, Race
from racesim.track.model import Track
from tests.support.rigs import Scripted, cruise, staged, upset, watch

LANE, BOX = 8 + 4.25, 8 + 8.75  # their middles' offsets on the oval


def in_box(oval, controls, shift=0.0, offset=BOX):
    driver = Scripted(lambda view: controls)
    driver.pit_command = lambda view: PitService(fuel=16, repair=5000)
    race = staged(oval, [driver], (oval.pit_lane.boxes[-1] + shift, offset))
    return upset(race, fuel=10, damage=1000)


def test_service_takes_time_and_holds_the_car(oval):
    race = in_box(oval, Controls(throttle=1, pit=True))
    during = watch(race, 6.9)[-1]
    assert during.service_time_left == pytest.approx(2 + 16 / 8 + 3 - 6.88, abs=0.03)
    assert (during.speed, during.damage) == (0, 1000)
    after = watch(race, 1)[-1]
    assert (after.fuel, after.damage, after.pit_stops) == (pytest.approx(26, abs=0.05), 0, 1)
    assert after.speed > 3


@pytest.mark.parametrize(
    ("asks", "shift", "offset"), [(False, 0, BOX), (True, -14, BOX), (True, 0, LANE)]
)
def test_no_service_unasked_or_outside_the_cars_own_box(oval, asks, shift, offset):
    assert watch(in_box(oval, Controls(pit=asks), shift, offset), 1)[-1].pit_stops == 0


@pytest.mark.parametrize(("speed", "penalty"), [(21.5, 0), (25, 5)])
def test_speeding_costs_time_once_a_visit(oval, speed, penalty):
    race = staged(oval, [Scripted(lambda view: cruise(view, speed, LANE))], (-80, LANE, speed))
    assert all(view.in_pit_lane for view in watch(race, 5))
    result = race.results().cars[0]
    assert (result.penalty_s, result.off_track_s) == (penalty, 0)
    assert result.time_s == pytest.approx(5 + penalty)


@pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
def test_cars_that_share_boxes_all_stop_and_finish(physics):
    track = racesim.generate_track(2, length=1000)
    field = ["torcs", "ars", "ace"] * 4
    assert len(track.pit_lane.boxes) < len(field)
    cars = Race(track, field, laps=4, fuel=1.0, physics=physics).run().cars
    assert {(car.status, car.pit_stops > 0) for car in cars} == {("finished", True)}
    # A queue this long can bump at a crawl, but no one may speed.
    assert {each.reason for car in cars for each in car.penalties} <= {"causing a collision"}


def test_heavy_damage_brings_a_driver_in(short_track):
    race = Race(short_track, ["torcs"], laps=3)
    upset(race, damage=6000)
    result = race.run().cars[0]
    assert (result.pit_stops, result.damage, result.off_track_s) == (1, 0, 0)


def test_a_track_without_a_lane_races_without(oval):
    result = (
        Race(Track("bare", oval.centerline, oval.widths), ["torcs"], laps=9, fuel=1).run().cars[0]
    )
    assert (result.status, result.pit_stops) == ("out_of_fuel", 0)


@pytest.mark.parametrize("driver", ["sensor", "neural"])
def test_a_brain_stops_for_fuel_without_a_fault(short_track, driver):
    (car,) = Race(short_track, [driver], laps=6, fuel=2).run().cars
    assert (car.status, car.pit_stops > 0) == ("finished", True)
    assert (car.penalty_s, car.off_track_s, car.contacts) == (0, 0, 0)

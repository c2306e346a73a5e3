from dataclasses import replace

import msgspec
import numpy as np
import pytest

import racesim
from racesim import Controls, PitService, Race
from racesim.drivers.built_in.catalog import DEFAULT_FIELD
from racesim.track.model import Track
from racesim.track.pit_lane import find_pit_lane
from tests.support.rigs import Scripted, cruise, parked, set_down, staged, upset, watch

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
@pytest.mark.parametrize("seed", [2, 3, 4])
def test_cars_that_share_boxes_all_stop_and_finish(physics, seed):
    track = racesim.generate_track(seed, length=1000)
    field = ["torcs", "ars", "ace"] * 4
    assert len(track.pit_lane.boxes) < len(field)
    cars = Race(track, field, laps=4, fuel=1.0, physics=physics).run().cars
    assert {(car.status, car.pit_stops > 0, car.penalty_s) for car in cars} == {
        ("finished", True, 0)
    }


def with_boxes(track, count):
    return replace(
        track, pit_lane=msgspec.structs.replace(track.pit_lane, boxes=track.pit_lane.boxes[-count:])
    )


def pit_visits(race):
    """Every view of a car in the lane, by step."""
    steps = []
    while not race.finished:
        race.step(5)
        steps.append([view for view in race.views if view.in_pit_lane and view.status == "running"])
    return steps


@pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
@pytest.mark.parametrize("rules", [{"weather": "changing", "laps": 9}, {"fuel": 1.5, "laps": 4}])
def test_forty_cars_get_through_a_short_lane_without_touching(physics, rules):
    track = racesim.generate_track(2, length=1000)
    race = Race(track, DEFAULT_FIELD * 4, physics=physics, seed=2, **rules)
    assert not [view.name for step in pit_visits(race) for view in step if view.impact]
    cars = race.results().cars
    assert {car.status for car in cars} == {"finished"}
    assert sum(car.pit_stops for car in cars) >= 20


def test_a_car_that_waits_for_its_box_leaves_the_way_free_for_others(oval):
    race = Race(with_boxes(oval, 2), ["torcs"] * 4, laps=3, fuel=1.6)
    waits = [
        (view, step)
        for step in pit_visits(race)
        for view in step
        if view.speed < 0.1 and not view.pit_box_free
    ]
    assert max(view.offset for view, _ in waits) < LANE - 0.9
    assert any(
        other.speed > 3 and abs(other.progress - view.progress) < 3
        for view, step in waits
        for other in step
    )


def test_a_car_that_needs_only_tires_stays_out_while_its_box_is_busy(oval):
    race = Race(with_boxes(oval, 1), ["torcs"] * 2, laps=8, weather="rain")
    race.step(400)
    set_down(race, 0, 300, 0, 25)
    for car in range(2):
        upset(race, car, has_wet_tires=False)
    assert max(map(len, pit_visits(race))) == 1
    assert [car.pit_stops for car in race.results().cars] == [1, 1]


def test_cars_go_round_one_that_stands_in_the_lane(oval):
    idler = parked()
    idler.is_person = True
    race = staged(
        oval, ["torcs", idler], (0, 0), (oval.pit_lane.boxes[2], LANE + 1.5), laps=3, fuel=1.6
    )
    (car, _) = race.run().cars
    assert (car.status, car.pit_stops > 0, car.contacts) == ("finished", True, 0)


def test_new_tires_take_two_seconds_more(oval):
    def stop_time(tires):
        race = in_box(oval, Controls(pit=True))
        race.drivers[0].pit_command = lambda view: PitService(0, 0, tires)
        race.step(5)
        return next(event.amount for event in race.events if event.kind == "pit_stop")

    assert (stop_time(None), stop_time("wet")) == (2, 4)


@pytest.mark.parametrize(("seconds", "penalty"), [(0.5, 0), (2, 5)])
def test_straying_into_the_lane_for_a_moment_is_no_speeding(oval, seconds, penalty):
    race = staged(oval, [Scripted(lambda view: cruise(view, 40, view.offset))], (-80, LANE, 40))
    assert all(view.in_pit_lane for view in watch(race, seconds))
    set_down(race, 0, race.views[0].progress, 0, 40)
    assert watch(race, 5)[-1].penalty == penalty


def test_a_moment_of_speeding_costs_a_car_that_goes_on_to_stop(oval):
    race = staged(oval, [Scripted(lambda view: Controls(pit=True))], (-80, LANE, 30))
    watch(race, 0.3)
    set_down(race, 0, oval.pit_lane.boxes[-1], BOX)
    assert watch(race, 0.2)[-1].penalty == 5


@pytest.mark.parametrize("samples", range(92, 200, 7))
def test_the_number_of_boxes_does_not_hang_on_rounding(samples):
    ground = np.zeros((500, 2))
    ground[-samples:, 0] = ground[0, 0] = 20
    lanes = [find_pit_lane(np.zeros(500), ground, 2 + error) for error in (-2e-15, 0, 2e-15)]
    assert [len(lane.boxes) for lane in lanes] == [(2 * samples - 114) // 14] * 3
    assert np.ptp([lane.entry for lane in lanes]) < 1e-6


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

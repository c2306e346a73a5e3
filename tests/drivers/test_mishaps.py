"""Drivers among cars that have stopped, and off the road. benchmarks/mishaps.py has the sweep."""

import math

import pytest

import racesim
from racesim import Race
from racesim.drivers.built_in.catalog import DEFAULT_FIELD
from racesim.track.gravel import gravel_edges
from tests.support.rigs import Scripted, cruise, parked, set_down, staged, upset, watch

BOTH = pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
EVERY = pytest.mark.parametrize("driver", ["sensor", "neural", "torcs", "ars", "ace", "learned"])


def contacts(race):
    return sum(view.contacts for view in race.views)


@BOTH
@pytest.mark.parametrize("slot", [0, 1, 2, 5])
def test_the_field_drives_round_a_car_that_stays_on_the_grid(physics, slot):
    field = list(DEFAULT_FIELD)
    field.insert(slot, parked())
    race = Race(racesim.generate_track(11 + slot), field, physics=physics)
    race.step(50 * 28)
    assert [car for car, view in enumerate(race.views) if view.progress < 100] == [slot]
    assert contacts(race) == 0


@BOTH
@EVERY
@pytest.mark.parametrize("gap", [5.0, 9.0])
def test_from_rest_close_behind_a_still_car(oval, physics, driver, gap):
    race = staged(oval, [driver, parked()], (-100 - gap, -6), (-100, -6), physics=physics)
    assert watch(race, 16)[-1].progress > -50
    assert contacts(race) == 0


@EVERY
@pytest.mark.parametrize("speed", [2, 5, 8])
def test_past_a_car_that_crawls_through_the_corners(short_track, driver, speed):
    crawler = Scripted(lambda view: cruise(view, speed))
    race = staged(short_track, [driver, crawler], (200, 0, 5), (260, 0, speed))
    watch(race, 25)
    assert race.views[0].progress > race.views[1].progress + 30
    assert contacts(race) == 0


@EVERY
def test_over_the_grass_where_the_road_is_blocked(driver):
    track = racesim.generate_track(3, length=1200, width=8)
    places = (-80, 0, 20), (0, -2.3, 0, math.pi / 2), (0, 2.3, 0, math.pi / 2)
    race = staged(track, [driver, parked(), parked()], *places)
    assert watch(race, 30)[-1].progress > 50
    assert (contacts(race), race.views[0].penalty) == (0, 0)


@EVERY
@pytest.mark.parametrize("angle", [0, 1.6, -1.6, 3.0])
def test_out_of_wet_gravel_on_worn_slicks(driver, angle):
    track = racesim.generate_track(3, length=1200)
    edges = gravel_edges(track)
    sample, column = divmod(int(edges.argmin()), 2)
    offset = (1 - 2 * column) * (track.barriers[sample, column] - 3)
    place = sample * track.spacing, offset, 0, angle
    race = staged(track, [driver], place, physics="dynamic", car="touring", weather="rain", laps=1)
    race._state.notes["headway_mark"] = place[0]
    assert race._state.cars[0, 0].wheels_in_gravel == 4
    upset(race, has_wet_tires=False, tire_wear=0.8)
    assert race.run().cars[0].status == "finished"


def test_the_sampling_planner_gets_going_again_after_a_spin():
    track = racesim.generate_track(7, length=1000)
    race = staged(track, ["examples/mppi.py"], (100, 12, 0, 2.5), physics="dynamic")
    view = watch(race, 25)[-1]
    assert view.on_road
    assert view.progress > 200


@pytest.mark.parametrize(("seconds", "is_obstacle"), [(0.6, False), (3.0, True)])
def test_a_car_is_no_obstacle_until_it_has_crawled_for_a_moment(oval, seconds, is_obstacle):
    race, labels = staged(oval, ["torcs", parked()], (-250, 0, 0), (-150, 0, 20)), set()
    for _ in range(100):
        set_down(race, 1, race.views[0].progress + 45, 4, 20)
        race.step()
    for _ in range(round(seconds / 0.02)):
        set_down(race, 1, race.views[0].progress + 45, 4, 1)
        race.step()
        labels.add(race.sketch(0).label)
    assert ("going round" in labels) == is_obstacle

"""The figures of docs/rules.md, each from just under it and from just over it."""

import numpy as np
import pytest

import racesim
from racesim import Controls, Race
from tests.support.rigs import Scripted, cruise, parked, ring, set_down, staged, upset, watch

LANE, BOX = 8 + 4.25, 8 + 8.75  # their middles' offsets on the oval


def steady(speed, offset=0.0):
    return Scripted(lambda view: cruise(view, speed, offset))


def coasting():
    return Scripted(lambda view: Controls(gear=0))


def reasons(race):
    """Of each car's penalties, in grid order."""
    cars = {car.name: car for car in race.results().cars}
    return [[each.reason for each in cars[view.name].penalties] for view in race.views]


def boxes_of(race):
    """All of the lap's, in driving order, as a car that is set down beside each sees them."""
    boxes = {}
    for progress in range(0, int(race.track.length), 150):
        set_down(race, 0, progress)
        seen = [rival for rival in race.views[0].rivals if rival.is_obstacle]
        boxes |= {round((progress + box.gap) % race.track.length, 2): box for box in seen}
    return dict(sorted(boxes.items()))


@pytest.mark.parametrize(("damage", "status"), [(9990, "running"), (10_000, "wrecked")])
def test_a_car_is_out_at_10_000_points_of_damage(oval, damage, status):
    assert watch(upset(staged(oval, [parked()]), damage=damage), 0.1)[-1].status == status


@pytest.mark.parametrize(("meters", "status"), [(49, "timed_out"), (51, "running")])
def test_a_car_has_a_minute_to_gain_50_meters(oval, meters, status):
    race = staged(oval, [parked()])
    race.step(1000)
    set_down(race, 0, race.views[0].progress + meters)
    race.step(2050)
    assert race.views[0].status == status


@pytest.mark.parametrize(("cars_wide", "seconds"), [(3.9, 93), (4.1, 60)])
def test_a_car_is_held_up_only_on_a_road_under_four_cars_wide(cars_wide, seconds):
    race = Race(ring(200, cars_wide * 1.95), [parked(), parked()])
    assert max(car.time_s for car in race.run().cars) == pytest.approx(seconds, abs=0.1)


def test_a_lap_in_which_a_car_is_put_back_on_the_road_is_not_clean(oval):
    race = staged(oval, [parked()], (100, 0))
    assert watch(race, 0.1)[-1].lap_is_clean
    race.rescue(0)
    assert not watch(race, 0.1)[-1].lap_is_clean


def bump(race, distance, box, speed):
    set_down(race, 0, distance - (box.car_length + race.car.length) / 2 - 0.01, box.offset, speed)
    race.step(2)
    set_down(race, 0, distance - 10, box.offset)


@pytest.mark.parametrize(
    ("speeds", "pause", "is_clean"),
    [([2.4], 0, True), ([2.6], 0, False), ([1.5, 1.5], 0.9, False), ([1.5, 1.5], 1.5, True)],
)
def test_pushes_add_up_to_a_hit_at_3_less_a_half_for_each_second(oval, speeds, pause, is_clean):
    race = staged(oval, [coasting()], obstacles=20)
    distance, box = next(each for each in boxes_of(race).items() if 700 < each[0] < 900)
    for speed in speeds:  # with the rebound, each push gives the car 1.2 times that
        bump(race, distance, box, speed)
        race.step(round(pause / 0.02))
    view = race.views[0]
    assert (view.contacts, view.lap_is_clean, view.penalty) == (len(speeds), is_clean, 0)


@pytest.mark.parametrize(
    ("km_h", "seconds", "penalty"), [(80, 2, 0), (81, 2, 5), (100, 0.9, 0), (100, 1.1, 5)]
)
def test_speeding_is_over_1_km_h_above_79_in_the_lane_for_a_second(oval, km_h, seconds, penalty):
    race = staged(oval, [coasting()])
    for _ in range(round(seconds / 0.02)):
        set_down(race, 0, -60, LANE, km_h / 3.6)
        race.step()
    set_down(race, 0, -60)
    assert watch(race, 3)[-1].penalty == penalty


def test_left_to_itself_the_crew_does_all_that_the_car_needs(oval):
    bot = Scripted(lambda view: Controls(brake=1, pit=view.time > 0))
    race = staged(oval, [bot], (oval.pit_lane.boxes[-1], BOX), weather="rain", fuel=20, laps=50)
    view = watch(upset(race, fuel=1, damage=500, has_wet_tires=False), 20)[-1]
    assert (view.pit_stops, view.damage, view.tires, view.fuel > 19) == (1, 0, "wet", True)


def test_a_cone_costs_each_car_once_in_each_lap():
    track = racesim.load_track("apron")
    race, side = staged(track, [parked(), parked()]), track.widths[0, 0]
    beside = track.distances[np.hypot(*(track.left_border - track.cones[8]).T).argmin()]

    def touch(car, laps):
        set_down(race, car, laps * track.length + beside, side)
        race.step(2)
        set_down(race, car, laps * track.length + beside + 10 + 10 * car)
        race.step(2)
        return race.views[car].penalty

    first, again, other, next_lap = touch(0, 0), touch(0, 0), touch(1, 0), touch(0, 1)
    assert 0 < first == again == other == next_lap / 2


def test_up_to_40_boxes_are_as_wide_as_the_widest_car_20_meters_apart_and_leave_a_way():
    track = ring(200, 8)
    race = Race(track, [parked(), parked()], car=["kart", "gt"], obstacles=40)
    boxes = boxes_of(race)
    assert [(box.car_length, box.car_width) for box in boxes.values()] == [(1.95, 1.95)] * 40
    assert min(np.diff([*boxes])) > 19.99
    assert min(4 + abs(box.offset) - 1.95 / 2 for box in boxes.values()) > 2.1 * 1.95 - 0.01
    with pytest.raises(racesim.InputError, match="40"):
        Race(track, [parked()], obstacles=41)


@pytest.mark.parametrize(
    ("seconds", "verdict"),
    [(1.8, [["rejoining unsafely"], []]), (2.2, [[], ["causing a collision"]])],
)
def test_a_car_answers_for_2_seconds_after_it_was_off_the_road(oval, seconds, verdict):
    race = staged(oval, [parked(), coasting()], (-100, -12), (-190, 5))
    race.step()
    set_down(race, 0, -100, -7)
    race.step(round(seconds / 0.02))
    set_down(race, 1, -104.7, -7, 5)
    race.step(5)
    assert reasons(race) == verdict


@pytest.mark.parametrize(
    ("seconds", "verdict"),
    [(2.8, [["braking without cause"], []]), (3.2, [[], ["causing a collision"]])],
)
def test_a_car_answers_for_3_seconds_after_it_braked_without_cause(oval, seconds, verdict):
    tester = Scripted(lambda view: Controls(brake=float(0.1 < view.time < 0.2)))
    race = staged(oval, [tester, coasting()], (-150, -3, 20), (-170, -3, 18))
    race.step(round((0.1 + seconds) / 0.02))
    ahead = race.views[0]
    set_down(race, 1, ahead.progress - 4.7, -3, ahead.speed + 5)
    race.step(5)
    assert reasons(race) == verdict


@pytest.mark.parametrize(
    ("seconds", "verdict"), [(1.7, []), (2.3, ["causing a collision"])], ids=["shoved", "at fault"]
)
def test_a_car_is_excused_for_2_seconds_after_it_was_hit(oval, seconds, verdict):
    race = staged(oval, [coasting(), coasting(), parked()], (-150, 0), (-154.7, 0, 6), (-100, 0))
    race.step(5)
    set_down(race, 1, -190)
    race.step(round(seconds / 0.02))
    set_down(race, 0, -104.7, 0, 5)
    race.step(5)
    assert reasons(race) == [verdict, ["causing a collision"], []]


@pytest.mark.parametrize(("ratio", "verdict"), [(1.7, []), (2.3, ["leaving no room"])])
def test_side_by_side_the_car_that_moves_across_twice_as_fast_is_to_blame(oval, ratio, verdict):
    places = (-150, 4, 30, 0.05 * ratio), (-150, -4, 30, -0.05)
    race = staged(oval, [coasting(), coasting()])
    race.step(100)
    for car, place in enumerate(places):
        set_down(race, car, *place)
    race.step(80)
    assert (race.views[0].contacts, reasons(race)) == (1, [verdict, []])


@pytest.mark.parametrize(
    ("seconds", "speed", "verdict"),
    [(3.7, 20, ["causing a collision"]), (4.3, 20, []), (1, 7, [])],
    ids=["too soon", "late enough", "a crawler"],
)
def test_a_car_may_not_pass_for_4_seconds_after_it_has_nudged(oval, seconds, speed, verdict):
    race = staged(oval, [steady(speed), coasting()], (-150, 0, speed), (-154.6, 0, speed + 2))
    race.step(5)
    assert (race.views[0].contacts, reasons(race)) == (1, [[], []])
    set_down(race, 1, race.views[0].progress - 20, 4, speed)
    race.step(round(seconds / 0.02))
    set_down(race, 1, race.views[0].progress + 1, 4, speed + 5)
    race.step(50)
    assert reasons(race) == [[], verdict]


def test_balance_takes_away_55_percent_of_an_advantage(short_track):
    def gap(balance):
        race = Race(short_track, ["torcs", "sensor"], balance=balance)
        alone = (Race(short_track, [view.name.split()[0]], car=view.car) for view in race.views)
        quick, slow = (each.run().cars[0].time_s for each in alone)
        return slow - quick

    assert gap(True) / gap(False) == pytest.approx(1 - 0.55, abs=0.02)


def test_a_person_gets_no_handicap(oval):
    person = steady(40)
    person.is_person = True
    race = Race(oval, ["follower", person, "torcs"], laps=1, balance=True)
    assert [view.car.mass > race.car.mass for view in race.views] == [False, False, True]


def test_the_default_field_is_two_of_each_racer_with_the_slowest_in_front(oval):
    kinds = "sensor", "ars", "torcs", "neural", "ace"
    names = [view.name for view in Race(oval, balance=False).views]
    assert names == [f"{kind} {number}" for kind in kinds for number in (1, 2)]


def test_a_rub_that_spins_the_other_car_is_an_offense(oval):
    race = staged(oval, [coasting(), coasting()], (-100, 0, 10), (-104.6, 0, 12))
    race.step(10)
    assert (race.views[0].contacts, reasons(race)) == (1, [[], []])
    set_down(race, 0, -50, 0, 0, 1.2)
    race.step(2)
    assert reasons(race) == [[], ["causing a collision"]]

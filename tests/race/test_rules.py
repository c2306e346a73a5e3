import json
import math

import numpy as np
import pytest

import racesim
from racesim import Controls, Race
from racesim.race.gaps import Gaps
from racesim.race.replay.playback import open_replay
from racesim.sim.car import load_car
from racesim.support.files import SHIPPED_CARS
from tests.support import oracles
from tests.support.rigs import Scripted, cruise, parked, staged, watch


def cruiser(speed, offset=0.0):
    return Scripted(lambda view: cruise(view, speed, offset))


def test_a_grid_of_forty_is_on_the_road_and_clear_even_round_a_bend():
    track = racesim.generate_track(1, length=1000, width=8)
    race = Race(track, [parked() for _ in range(40)])
    boxes = [oracles.outline(view, race.car) for view in race.views]
    assert all(view.wheels_off == 0 and view.progress < 0 for view in race.views)
    assert not any(
        box.intersects(other) for index, box in enumerate(boxes) for other in boxes[:index]
    )
    assert [view.position for view in race.views] == list(range(1, 41))


@pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
def test_no_one_moves_in_the_countdown(oval, physics):
    race = Race(oval, [Scripted(lambda view: Controls(throttle=1, gear=1))], physics=physics)
    start = race.views[0].progress
    assert watch(race, 3)[-1].progress == start
    assert watch(race, 1)[-1].progress > start + 1


def test_lap_times_are_interpolated_between_steps(oval):
    race = staged(oval, [cruiser(20)], (oval.length - 50.123, 0, 20))
    views = watch(race, 3)
    crossing = np.interp(
        oval.length, [view.progress for view in views[:130]], [view.time for view in views[:130]]
    )
    assert views[-1].last_lap == pytest.approx(crossing, abs=1e-6)
    assert views[-1].last_lap % 0.02 > 1e-4


def test_shuttling_over_the_line_gains_nothing(oval):
    def shuttle(view):
        way = 1 if view.time % 12 < 6 else -1
        return Controls(
            throttle=0.2 * (abs(view.speed) < 4), brake=float(way * view.speed < 0), gear=way
        )

    race = Race(oval, [Scripted(shuttle)], laps=1)
    crossings = np.diff([view.progress > 0 for view in watch(race, 40)]).sum()
    assert crossings >= 5
    assert (race.run().cars[0].status, race.results().cars[0].laps) == ("timed_out", 0)


def test_a_lap_backward_is_no_lap(oval):
    def backward(view):
        steer = math.remainder(view.angle + math.pi, math.tau) + view.offset / view.width
        return Controls(steer / view.car.steer_lock, throttle=0.5 * (view.speed < 32))

    race = staged(oval, [Scripted(backward)], (10, 0, 30, math.pi), laps=1)
    assert watch(race, 55)[-1].progress < -oval.length
    assert race.results().cars[0].laps == 0


def test_grass_costs_the_best_lap_only_with_all_four_wheels(oval):
    def wander(offset):
        return Scripted(lambda view: cruise(view, 25, offset if 20 < view.distance < 150 else 0))

    clipping, cutting = (oracles.solo(oval, wander(offset)) for offset in (-7.7, -11))
    assert (clipping.laps, clipping.best_lap_s) == (1, clipping.time_s)
    assert (cutting.laps, cutting.best_lap_s) == (1, None)
    assert cutting.off_track_s > 1


def test_the_flag_ends_a_lapped_cars_race_and_a_parked_one_times_out(oval):
    results = Race(oval, [parked(), cruiser(14, -4), cruiser(32, 5.5)], laps=3, contact=False).run()
    assert [(car.status, car.laps) for car in results.cars] == [
        ("finished", 3),
        ("finished", 2),
        ("timed_out", 0),
    ]
    assert results.cars[0].time_s == pytest.approx(sum(results.cars[0].lap_times_s), abs=0.002)
    assert [results.outcome(car) for car in results.cars[1:]] == ["+1 lap", "timed out"]


def test_a_person_may_stand_for_over_a_minute(oval):
    driver = parked()
    driver.is_person = True
    assert watch(Race(oval, [driver]), 70)[-1].status == "running"


def test_an_empty_tank_and_a_heavy_crash_end_a_race(oval):
    assert oracles.solo(oval, cruiser(30), laps=20, fuel=0.5).status == "out_of_fuel"
    crash = staged(oval, [Scripted(lambda view: Controls())], (0, 0, 80, math.pi / 2))
    assert crash.run().cars[0].status == "wrecked"


def test_a_rescue_costs_time_and_gains_no_ground(oval):
    race = staged(oval, [cruiser(20)], (100, -15, 0, 2.5))
    race.rescue(0)
    held = watch(race, 1.4)[-1]
    assert (held.progress, held.offset, held.angle) == pytest.approx((100, 0, 0), abs=0.01)
    assert not held.solid
    going = watch(race, 1)[-1]
    assert going.solid
    assert going.speed > 3


def test_the_gap_is_the_time_since_the_leader_came_by(oval):
    race, gaps = Race(oval, [cruiser(20), cruiser(10)], contact=False), Gaps()
    times, progresses = [], []
    while race.time < 20:
        race.step()
        gaps.observe(race.time, [view.progress for view in race.views])
        times.append(race.time)
        progresses.append(race.views[0].progress)
    second = race.views[1]
    assert gaps.between(race.views, 1, 0) == pytest.approx(
        race.time - np.interp(second.progress, progresses, times), abs=0.02
    )


@pytest.mark.parametrize(
    "bad", [{"laps": 0}, {"physics": "magic"}, {"car": "bus"}, {"fuel": 0}, {"drivers": []}]
)
def test_bad_rules_are_refused(oval, bad):
    with pytest.raises(racesim.InputError):
        Race(oval, **bad)


def test_results_record_what_shaped_a_race_made_from_python():
    track = racesim.generate_track(7, length=1000, width=18, hull="convex", reverse=True)
    car = SHIPPED_CARS / "touring.toml"
    results = Race(track, ["ace"], car=car, traffic=np.int64(1)).results()
    options = json.loads(json.dumps(results.to_dict()))["options"]
    again = {name: options[name] for name in ("length", "width", "hull", "reverse")}
    again = racesim.generate_track(options["track_seed"], **again)
    assert (again.left_border == track.left_border).all()
    assert options["car_figures"]["grip"] == load_car("touring").grip


@pytest.mark.parametrize("bad", [{"laps": 2.9}, {"seed": None}, {"fuel": "lots"}])
def test_the_wrong_kind_of_number_is_refused(oval, bad):
    with pytest.raises(racesim.InputError, match=next(iter(bad))):
        Race(oval, **bad)


def test_a_flying_first_lap_is_timed_from_the_line_in_the_race_and_its_replay(oval, tmp_path):
    race = Race(oval, [cruiser(20)], laps=2, flying_start=True)
    first, second = race.run(record=tmp_path / "race.replay").cars[0].lap_times_s
    assert first == pytest.approx(second, abs=0.02)
    with open_replay(tmp_path / "race.replay") as playback:
        playback.seek(playback.last_step - 100)
        assert playback.views[0].last_lap == pytest.approx(first, abs=0.001)

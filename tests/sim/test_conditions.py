"""Slipstream, surfaces, wear and rain, against closed forms."""

import math

import numpy as np
import pytest

import racesim
from racesim import Controls, Race
from racesim.track.gravel import gravel_edges
from tests.support.rigs import Scripted, cruise, ring, staged, upset, watch

G = 9.81


def coasting():
    return Scripted(lambda view: Controls(gear=0))


@pytest.mark.parametrize(
    ("gap", "aside", "saved"), [(6, 0, 0.4), (45, 0, 0.4 * (1 - 0.75**4)), (61, 0, 0), (10, 4, 0)]
)
def test_the_tow_saves_a_share_of_the_drag(oval, gap, aside, saved):
    race = staged(oval, [coasting(), coasting()], (gap - 150, aside, 60), (-150, 0, 60))
    before, after = watch(race, 0.04, car=1)
    drag = race.car.drag * before.speed**2 / race.car.laden_mass(before.fuel)
    assert before.slipstream == pytest.approx(saved, abs=1e-3)
    assert (before.speed - after.speed) / 0.02 == pytest.approx(
        drag * (1 - saved) + 0.015 * G, 1e-3
    )
    assert race.views[0].slipstream == 0


def test_a_whole_wake_takes_a_little_downforce_and_so_some_braking(oval):
    braking = Scripted(lambda view: Controls(brake=1, gear=0))
    race = staged(oval, [coasting(), braking], (-144, 0, 60), (-150, 0, 60), weather="rain")
    before, after = watch(race, 0.04, car=1)
    car, by_speed = race.car, before.speed**2 / race.car.laden_mass(before.fuel)
    tires = before.grip * (G + (1 - 0.032) * car.downforce * by_speed)
    slowing = tires + 0.6 * car.drag * by_speed + 0.015 * G
    assert (before.speed - after.speed) / 0.02 == pytest.approx(slowing, rel=1e-3)


def test_the_slipstream_can_be_switched_off(oval):
    race = staged(oval, [coasting(), coasting()], (-140, 0, 60), (-150, 0, 60), slipstream=False)
    assert watch(race, 0.1, car=1)[-1].slipstream == 0


@pytest.mark.parametrize(("wet_tires", "share"), [(True, 0.78), (False, 0.48)])
def test_braking_in_the_wet(oval, wet_tires, share):
    race = staged(oval, [Scripted(lambda view: Controls(brake=1))], (-150, 0, 40), weather="rain")
    first, *_, last = watch(upset(race, has_wet_tires=wet_tires), 8)
    car, grip = race.car, share * race.car.grip
    by_speed = (grip * car.downforce + car.drag) / car.laden_mass(first.fuel)
    distance = math.log(1 + by_speed * first.speed**2 / ((grip + 0.015) * G)) / (2 * by_speed)
    assert (first.grip, first.wetness, last.speed) == (pytest.approx(grip), 1, 0)
    assert last.progress - first.progress == pytest.approx(distance, rel=0.005)


def test_wear_round_a_circle_and_the_grip_that_it_costs():
    race = staged(
        ring(100, 30), [Scripted(lambda view: cruise(view, 25))], (0, 0, 25), tire_wear=50
    )
    first, *_, last = watch(race, 20)[250:]
    load = G + race.car.downforce * last.speed**2 / race.car.laden_mass(last.fuel)
    use = last.speed * last.yaw_rate / load / ((first.grip + last.grip) / 2)
    worn = 50 / 60_000 * last.speed * (last.time - first.time) * (0.5 + use**2)
    assert last.tire_wear - first.tire_wear == pytest.approx(worn, rel=0.01)
    assert last.grip / race.car.grip == pytest.approx(
        1 - 0.1 * last.tire_wear - 0.2 * last.tire_wear**4
    )


def test_a_set_lasts_about_60_km_of_racing():
    race = Race(racesim.generate_track(4), ["torcs"], laps=2, tire_wear=1)
    race.run()
    assert race.views[0].progress / race.views[0].tire_wear == pytest.approx(60_000, rel=0.2)


def test_rain_comes_and_goes_by_the_seed(oval):
    def wetness(seed):
        race = Race(oval, ["follower"], laps=99, weather="changing", seed=seed)
        return [race.step(250) or race.views[0].wetness for _ in range(160)]

    first = np.array(wetness(1))
    assert first.tolist() == wetness(1) != wetness(2)
    assert first[0] == first[first.argmax() :].min() == 0
    assert first.max() > 0.7


def test_gravel_bogs_a_car_down_but_lets_it_out():
    track = ring(100, 12)
    assert np.isfinite(gravel_edges(track)[:, 1]).all()
    flat_out = Scripted(lambda view: Controls(cruise(view, 0, -13).steer, throttle=1))
    view = watch(staged(track, [flat_out], (0, -13, 25)), 10)[-1]
    traction = 0.62 * 0.55 * view.car.grip * G
    assert view.speed == pytest.approx((traction - 0.06 * G) / 0.7, rel=0.05)


def test_a_barrier_scrubs_speed(oval):
    race = staged(oval, [coasting()], (-150, -oval.barriers[0, 1] + 1.7, 30, 0.2))
    hit = next(view for view in watch(race, 1) if view.impact)
    assert hit.speed < 30 - 0.3 * hit.impact


@pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
def test_simulate_holds_the_weather_and_wears_the_tires(oval, physics):
    bot = Scripted(lambda view: Controls(0.02, 0.4))
    race = staged(oval, [bot], (-150, 0, 20), weather="rain", tire_wear=100, physics=physics)
    tried = watch(race, 0.1)[-1].simulate(np.tile([0.02, 0.4, 0], (1, 200, 1)))
    assert tried.x[0].tolist() == [view.x for view in watch(race, 4)]


def test_a_stop_fits_the_tires_that_are_asked_for(oval):
    bot = Scripted(lambda view: Controls(brake=1, pit=True))
    bot.pit_command = lambda view: racesim.PitService(tires="wet")
    race = upset(staged(oval, [bot], (oval.pit_lane.boxes[-1], 16.75)), tire_wear=0.5)
    view = watch(race, 4.1)[-1]
    assert (view.tires, view.tire_wear, view.grip) == ("wet", 0, pytest.approx(0.88 * 1.45))

"""Surfaces, drive layouts, the handbrake, walls and models, against closed forms."""

import math
from dataclasses import replace
from itertools import takewhile

import msgspec
import numpy as np
import pytest

import racesim
from racesim import Controls
from racesim.sim.car import load_car
from tests.support.oracles import solo
from tests.support.rigs import Scripted, ring, staged, watch
from tests.support.styles import WallRider, model_of

G, ROLLING = 9.81, 0.015
SHARES = {"asphalt": 1.0, "dirt": 0.72, "snow": 0.52}
SLIDING = {"asphalt": 0.85, "dirt": 0.97, "snow": 1.0}
every_surface = pytest.mark.parametrize("surface", SHARES)
every_drive = pytest.mark.parametrize("drive", ["front", "rear", "four"])
both_physics = pytest.mark.parametrize("physics", ["kinematic", "dynamic"])


def plain_car(drive="rear", **figures):
    """With no air and no weight transfer, and more power and brakes than its tires can take."""
    plain = {"drag": 0, "downforce": 0, "mass_height": 0, "tank": 0, "brake_force": 60_000}
    plain |= {"torque": (3000, 3000), "gears": (1.0,), "redline_rpm": 120_000, "grip": 1.0}
    return msgspec.structs.replace(load_car("gt"), drive=drive, **plain | figures)


def on_a_plain(surface, controls, speed, radius=1500, **rules):
    track = replace(ring(radius, 60), surfaces=surface)
    return staged(track, [Scripted(controls)], (10, 0, speed), **rules)


@every_surface
@every_drive
@both_physics
def test_braking_distance(surface, drive, physics):
    race = on_a_plain(
        surface, lambda _: Controls(brake=1), 20, car=plain_car(drive), physics=physics
    )
    start, stop = race.views[0], watch(race, 5)[-1]
    friction = SHARES[surface]
    if physics == "dynamic":  # all wheels lock, and the rear ones have a tenth more grip
        friction *= (SLIDING[surface] + (1 - SLIDING[surface]) * 0.12) * (0.47 + 1.1 * 0.53)
    assert (stop.surface, stop.grip) == (surface, SHARES[surface])
    way = math.dist((start.x, start.y), (stop.x, stop.y))
    assert way == pytest.approx(20**2 / 2 / G / (friction + ROLLING), rel=0.025)


@every_surface
@every_drive
@both_physics
def test_cornering_limit(surface, drive, physics):
    """The steering winds on slowly at a steady speed, until the front tires give no more."""

    def controls(view):
        return Controls(steer=view.time / 14, throttle=0.1 * (16 - view.speed))

    car = plain_car(drive, torque=(900, 900))
    views = watch(on_a_plain(surface, controls, 16, car=car, physics=physics), 9)
    places = np.array(
        [complex(view.x, view.y) for view in takewhile(lambda each: not each.wheels_off, views)]
    )[::10]
    pulls = np.diff(places, 2) / 0.2**2
    most = abs((pulls * np.exp(-1j * np.angle(places[2:] - places[:-2]))).imag).max()
    assert most == pytest.approx(SHARES[surface] * G, rel=0.06)


@every_surface
@every_drive
@both_physics
def test_traction(surface, drive, physics):
    car = plain_car(drive, torque=(5000, 5000))
    views = watch(
        on_a_plain(surface, lambda _: Controls(throttle=1), 10, car=car, physics=physics), 0.4
    )
    share = {"front": 0.5, "rear": 0.62, "four": 1.0}[drive]
    if physics == "dynamic":  # the driven axles spin under their own weight
        share = {"front": 0.47, "rear": 1.1 * 0.53, "four": 0.47 + 1.1 * 0.53}[drive] * SLIDING[
            surface
        ]
    gain = (views[-1].speed - views[-6].speed) / 0.1
    assert gain == pytest.approx((share * SHARES[surface] - ROLLING) * G, rel=0.03)


def test_the_handbrake_swings_the_tail_and_a_slide_on_dirt_can_be_caught():
    def slides(handbrake):
        def controls(view):
            if view.time < 0.7:
                return Controls(steer=0.25, handbrake=handbrake)
            slide = math.atan2(view.side_speed, view.speed)
            return Controls(steer=slide / view.car.steer_lock, throttle=0.3)

        views = watch(on_a_plain("dirt", controls, 18, car="rally", physics="dynamic"), 3.2)
        return np.degrees([abs(math.atan2(view.side_speed, view.speed)) for view in views])

    gripping, sliding = slides(0), slides(1)
    assert sliding.max() > 15 > 2 * gripping.max()
    assert sliding[-1] < 3


def test_under_kinematic_physics_the_handbrake_only_slows_and_simulate_knows_it():
    race = on_a_plain("asphalt", lambda _: Controls(throttle=1, handbrake=1), 20, car=plain_car())
    foreseen = race.views[0].simulate([[[0, 1, 0, 1]] * 50]).speed[0, -1]
    assert foreseen == watch(race, 1)[-1].speed == pytest.approx(20 - (0.4 + ROLLING) * G)


@both_physics
@pytest.mark.parametrize(("degrees", "kept"), [(5, 0.88), (15, 0.68), (30, 0.4)])
def test_a_car_scrapes_along_a_wall(physics, degrees, kept):
    track, angle = replace(ring(3000, 12), edges="wall"), math.radians(degrees)
    race = staged(track, [Scripted(lambda _: Controls())], (10, -3, 30, angle), physics=physics)
    views = watch(race, 1.4)
    assert views[-1].contacts
    assert kept * 30 < views[-1].speed < 30 * math.cos(angle)
    assert abs(views[-1].angle) < 0.35
    assert all(view.on_road for view in views)


@both_physics
def test_a_car_at_rest_with_its_nose_on_a_wall_can_drive_off_along_it(physics):
    track = replace(ring(3000, 12), edges="wall")
    driver = Scripted(lambda view: Controls(steer=view.angle + 0.05, throttle=0.4))
    assert watch(staged(track, [driver], (10, -4, 0, 0.55), physics=physics), 6)[-1].progress > 25


@pytest.mark.parametrize("style", ["street", "kart", "indoor"])
@both_physics
def test_riding_the_walls_is_slower_than_braking(style, physics):
    track = racesim.generate_track(2, style=style)
    braking = solo(track, "torcs", physics=physics)
    for rider in (WallRider(30, 0), WallRider(99, 0.9)):
        riding = solo(track, rider, physics=physics)
        assert riding.contacts
        assert riding.status != "finished" or riding.time_s > braking.time_s


@both_physics
def test_a_model_moves_as_similarity_predicts(physics):
    """At 1:4, one of the model's steps makes two of the car's, so the controls can match."""
    gt, track = load_car("gt"), ring(200, 60)
    small = replace(track, centerline=track.centerline / 4, widths=track.widths / 4, size=0.25)

    def controls(time):
        return Controls(
            steer=0.1 * (1 < time < 3), throttle=0.35 * (time < 4), brake=0.3 * (time > 4)
        )

    ends = []
    for road, car, k in ((track, gt, 1), (small, model_of(gt, 0.25), 0.25)):
        driver = Scripted(lambda view, k=k: controls(view.time / k**0.5 + 0.001))
        race = staged(road, [driver], (0, 0, 10 * k**0.5), car=car, physics=physics)
        view = watch(race, 4.8 * k**0.5)[-1]
        ends.append([view.progress / k, view.offset / k, view.speed / k**0.5])
    assert ends[1] == pytest.approx(ends[0], rel=0.02, abs=0.3)


@both_physics
@pytest.mark.parametrize("driver", ["ace", "sensor"])
def test_a_model_laps_a_model_circuit_as_similarity_predicts(
    physics, driver, short_track, tmp_path
):
    short_track.save(tmp_path / "track.csv")
    small = racesim.load_track(tmp_path / "track.csv", scale=0.1)
    lap = solo(small, driver, car=model_of(load_car("gt"), 0.1), physics=physics).time_s
    assert lap == pytest.approx(
        0.1**0.5 * solo(short_track, driver, physics=physics).time_s, rel=0.03
    )

"""Each behavior in a scenario of its own: with it, and with it switched off."""

import math

import msgspec
import pytest

import racesim
from racesim.drivers.built_in.ars.braking import STRUGGLING
from racesim.drivers.built_in.ars.judgment import Ars, Behaviors
from racesim.drivers.built_in.skills.handling import rear_slide
from racesim.sim.car import load_car
from tests.support import oracles
from tests.support.rigs import ring, staged, upset, watch

SKID_PAD = ring(100, 24)


def with_and_without(behavior, scenario, **others):
    return (scenario(Ars(behaviors=Behaviors(**others, **{behavior: on}))) for on in (True, False))


def test_corner_speeds_keep_it_on_the_road(short_track):
    on, off = with_and_without("corner_speeds", lambda ars: oracles.solo(short_track, ars))
    assert on.off_track_s == 0
    assert off.off_track_s > 1


def test_it_learns_to_brake_later(short_track):
    on, off = with_and_without(
        "learning", lambda ars: oracles.solo(short_track, ars, laps=5).lap_times_s
    )
    assert on[4] < 0.995 * min(on[1], off[4])


def test_it_learns_to_brake_earlier_where_it_overshot(short_track):
    weak_brakes = msgspec.structs.replace(load_car(), brake_force=6000)

    def last_lap_excess(ars):
        race = racesim.Race(short_track, [ars], laps=6, car=weak_brakes)
        excesses = [0.0]
        while not race.finished:
            race.step(5)
            view, target = race.views[0], race._state.memories[0, 0].racer.target_speed
            excesses += [view.speed - target] * (view.lap == 6 and view.status == "running")
        return max(excesses)

    on, off = with_and_without("learning", last_lap_excess)
    assert on < STRUGGLING < off


def first_pedal(placement):
    def scenario(ars):
        view = watch(staged(SKID_PAD, [ars], placement), 0.02)[0]
        return view.throttle - view.brake

    return with_and_without("lifting", scenario)


def test_it_lifts_when_sliding_toward_the_outside():
    on, off = first_pedal((50, -10, 25, 0.12))
    assert on <= 0 < off


def test_it_does_not_lift_when_wide_but_pointing_inward():
    on, off = first_pedal((50, -10, 25, -0.05))
    assert on == off == 1


def test_countersteer_catches_excess_yaw(oval):
    def worst_angle(ars):
        race = upset(staged(oval, [ars], (-180, 0, 30), physics="dynamic"), yaw_rate=1.6)
        return max(abs(view.angle) for view in watch(race, 1.5))

    on, off = with_and_without("countersteer", worst_angle)
    assert on < 0.8 * off


def test_lasting_understeer_takes_the_throttle_off():
    def throttle(ars):
        # The grass has too little grip for the turn back to the road.
        race = staged(ring(100, 8), [ars], (50, -5.5, 22, 0.1))
        return watch(race, 0.7)[-1].throttle

    on, off = with_and_without("understeer_relief", throttle, lifting=False)
    assert on == 0
    assert off > 0.5


@pytest.mark.parametrize(("side_speed", "is_allowed"), [(-0.8, True), (-9.0, False)])
def test_a_small_slide_is_allowed_and_a_big_one_contained(oval, side_speed, is_allowed):
    def total_slide(ars):
        race = upset(
            staged(oval, [ars], (-180, 0, 25, side_speed / 25), physics="dynamic"),
            side_speed=side_speed,
            yaw_rate=-side_speed / 18,
        )
        return sum(abs(rear_slide(view, view.car)) for view in watch(race, 1.5))

    on, off = with_and_without("slide_control", total_slide)
    assert on == off if is_allowed else on < 0.9 * off


def test_inverted_steering_turns_it_round(oval):
    def manner(ars):
        views = watch(staged(oval, [ars], (0, 0, 0, math.radians(130))), 2.5)
        return views[25].gear, views[25].steer, abs(views[-1].angle) < math.pi / 2

    on, off = with_and_without("turning_round", manner)
    assert on == (-1, -1, True)
    assert off != on

"""Driving as on a real car: by speed and steering angle, with the lidar where it is mounted."""

import cmath
import math

import numpy as np
import pytest

import racesim
from racesim import InputError
from tests.support import oracles
from tests.support.bots import write_program
from tests.support.rigs import Scripted, parked, ring, watch

FIELD = ring(2000, 40)
ALL_ROUND = np.linspace(-np.pi, np.pi, 91)


def asking(speed, angle=0.0):
    return Scripted(lambda view: view.controls_for(speed, angle))


@pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
@pytest.mark.parametrize(
    ("car", "first", "wanted", "delay"),
    [
        ("f1tenth", 0, 7, 0),
        ("f1tenth", 0, 0.03, 0),
        ("f1tenth", 5, -1, 0),
        ("tenth", 0, 3, 0.2),
        ("student", 20, 0, 0),
        ("gt", 0, 25, 0),
        ("trb1", 50, 30, 0.04),
    ],
)
def test_a_speed_is_reached_without_overshoot_and_held(physics, car, first, wanted, delay):
    rules = {"car": car, "physics": physics, "delay": delay, "starts": [{"speed": first}]}
    speeds = [view.speed for view in watch(racesim.Race(FIELD, [asking(wanted)], **rules), 5)]
    slack = 0.01 + 0.005 * abs(wanted)
    assert speeds[-25:] == pytest.approx([wanted] * 25, abs=slack)
    assert min(first, wanted) - 3 * slack <= min(speeds) <= max(speeds)
    assert max(speeds) <= max(first, wanted) + 3 * slack


@pytest.mark.parametrize(("asked", "given"), [(0.2, 0.2), (-math.inf, -0.4189)])
def test_a_steering_angle_gives_its_circle(asked, given):
    view = watch(racesim.Race(FIELD, [asking(1, asked)], car="f1tenth", starts=[{}]), 1)[-1]
    assert view.yaw_rate == pytest.approx(math.tan(given) / 0.3302, rel=1e-3)


def test_a_program_that_asks_for_them_drives_as_a_python_bot_does(tmp_path):
    habit = 'answer = {"speed": 2, "steering_angle": 0.1}'
    drivers = [write_program(tmp_path, habit), asking(2, 0.1)]
    with racesim.Race(FIELD, drivers, car="tenth", contact=False, starts=[{}, {}]) as race:
        race.step(50)
        program, python = ((view.x, view.y, view.speed) for view in race.views)
    assert program == python == (program[0], program[1], pytest.approx(2, abs=0.01))


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ('{"speed": float("nan")}', "speed is NaN"),
        ('{"speed": 1, "throttle": 1}', "a speed, and also a throttle"),
        ('{"steer": 1, "steering_angle": 0}', "both steer and steering_angle"),
    ],
)
def test_an_answer_that_has_no_one_meaning_retires_the_car(answer, words, tmp_path):
    race = racesim.Race(FIELD, [write_program(tmp_path, f"answer = {answer}")])
    assert words in race.run().cars[0].error


@pytest.mark.parametrize(("style", "mount"), [("indoor", (0.27, -0.1)), ("cones", (-1.4, 0.5))])
def test_a_mounted_lidar_sees_what_one_in_that_place_would(style, mount):
    track = racesim.generate_track(5, style=style)
    for progress in np.linspace(0, track.length, 4, endpoint=False):
        rival = {"progress": progress + 12 * track.size}
        starts = [{"progress": progress, "angle": 0.3}, rival]
        view = racesim.Race(track, [parked(), parked()], starts=starts).views[0]
        place = complex(view.x, view.y) + complex(*mount) * cmath.rect(1, view.yaw)
        starts[0] = {"x": place.real, "y": place.imag, "yaw": view.yaw}
        there = racesim.Race(track, [parked(), parked()], starts=starts)
        expected = oracles.scan(there, 0, ALL_ROUND, 30)
        assert view.scan(ALL_ROUND, 30, mount) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("mount", [0.27, (1, 2, 3), (math.nan, 0), (275, 0), "up"])
def test_a_wrong_mount_is_refused(mount):
    with pytest.raises(InputError, match="a mount"):
        racesim.Race(FIELD, [parked()]).views[0].scan([0], mount=mount)

"""What a controller can sense and plan with: the lidar, the IMU, delay, any start, the best lap."""

import numpy as np
import pytest
import shapely

import racesim
from racesim import Controls, InputError
from racesim.cli import main
from racesim.drivers.built_in.ace.driver import Ace
from tests.support import oracles
from tests.support.commands import ROOT, as_json
from tests.support.rigs import Scripted, cruise, parked, ring, staged, watch

ALL_ROUND = np.linspace(-np.pi, np.pi, 361)
STATE = ("x", "y", "yaw", "speed", "side_speed", "yaw_rate")


@pytest.mark.parametrize("style", ["circuit", "street", "cones", "indoor"])
def test_the_lidar_agrees_with_shapely(style):
    track, rng = racesim.generate_track(5, style=style), np.random.default_rng(0)
    race = racesim.Race(track, ["torcs"] * 4, obstacles=4, traffic=1)
    for moment in range(6):
        angles = rng.uniform(-7, 7, 200) if moment % 2 else ALL_ROUND
        reach, car = (200, 12)[moment == 3], moment % 4
        seen = race.views[car].scan(angles, reach)
        assert seen == pytest.approx(oracles.scan(race, car, angles, reach), abs=0.01)
        race.step(200)


def test_the_lidar_sees_from_the_grass_and_facing_backward(oval):
    race = staged(oval, [parked(), parked()], (100, 14, 0, 2.5), (112, 3, 0, 1))
    assert race.views[0].scan(ALL_ROUND) == pytest.approx(
        oracles.scan(race, 0, ALL_ROUND), abs=0.01
    )


def test_the_lidar_sees_no_car_that_it_could_not_touch(oval):
    def ahead(track, first, second, **rules):
        views = staged(track, [parked(), parked()], (first, 0), (second, 0), **rules).views
        way = np.arctan2(views[1].y - views[0].y, views[1].x - views[0].x) - views[0].yaw
        return views[0].scan([way])[0]

    assert ahead(oval, 100, 120) == pytest.approx(20 - 4.5 / 2, abs=0.01)
    assert ahead(oval, 100, 120, contact=False) > 100
    eight = racesim.load_track("crossover")
    [(lower, upper)] = eight.bridges
    assert ahead(eight, lower - 10, upper) > 20


def test_a_scan_that_is_too_large_or_no_number_is_refused(oval):
    view = racesim.Race(oval, ["ace"]).views[0]
    assert len(view.scan(np.zeros(2160))) == 2160
    for arguments in ([np.zeros(2161)], [[np.nan]], [[0], -1]):
        with pytest.raises(InputError):
            view.scan(*arguments)


class SmoothAce(Ace):
    decision_steps = 1  # differences of the path stand for derivatives only if it is smooth


@pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
def test_the_imu_reads_the_second_derivative_of_the_path(short_track, physics):
    views = watch(staged(short_track, [SmoothAce()], physics=physics), 30)
    path = np.array([complex(view.x, view.y) for view in views])
    read = [complex(view.acceleration, view.side_acceleration) for view in views]
    curves = np.diff(path, 2) / 0.02**2 * np.exp([-1j * view.yaw for view in views[1:-1]])
    assert np.quantile(abs(curves - np.convolve(read, [0.5, 0.5])[2:-1]), 0.95) < 0.3
    assert abs(curves.imag).max() > 10


def test_the_imu_reads_a_circle_and_a_crash():
    race = staged(ring(50, 12), [Scripted(lambda view: cruise(view, 15))], (0, 0, 15))
    views = watch(race, 10)[-100:]
    expected = views[-1].speed ** 2 / (50 - views[-1].offset)
    assert np.mean([view.side_acceleration for view in views]) == pytest.approx(expected, rel=0.005)
    crash = watch(staged(ring(50, 12), [parked()], (0, -8, 30, 1.5)), 1)
    assert min(view.acceleration for view in crash) < -500


@pytest.mark.parametrize(("delay", "steps"), [(0, 0), (0.02, 1), (0.1, 5), (0.05, 3), (1, 50)])
def test_controls_arrive_late_for_a_bot_alone(oval, delay, steps):
    bot = Scripted(lambda view: Controls(np.sin(view.time) / 50, throttle=0.2))
    race, prompt = (
        racesim.Race(oval, ["ace", bot], delay=each, contact=False) for each in (delay, 0)
    )
    race.step(200)
    prompt.step(200)
    moment, view = race.snapshot(), race.views[1]
    assert view.delay == pytest.approx(0.02 * steps)
    assert view.steer == pytest.approx(np.sin(view.time - 0.02 * (steps + 1)) / 50)
    assert race.views[0].x == prompt.views[0].x
    later = [each.steer for each in watch(race, 0.5, car=1)]
    race.restore(moment)
    assert [each.steer for each in watch(race, 0.5, car=1)] == later


@pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
def test_simulate_from_a_state_that_the_car_will_be_in(short_track, physics):
    plan = np.tile([0.02, 0.3, 0], (1, 40, 1))
    race = racesim.Race(short_track, [Scripted(lambda view: cruise(view, 12))], physics=physics)
    on_the_grid = race.views[0]
    race.step(2500)
    view = race.views[0]
    start, own = {name: getattr(view, name) for name in STATE}, view.simulate(plan)
    assert np.array_equal(view.simulate(plan, start), own)
    moved = on_the_grid.simulate(plan, start)
    for name in (*STATE, "offset"):
        assert getattr(moved, name)[0, -1] == pytest.approx(getattr(own, name)[0, -1], abs=0.2)
    assert short_track.gap(moved.progress[0, -1], own.progress[0, -1]) == pytest.approx(0, abs=0.2)


def test_each_plan_may_have_its_own_start_and_gets_a_gear_to_suit(oval):
    view, flat_out = racesim.Race(oval, ["ace"]).views[0], np.tile([0, 1, 0], (2, 5, 1))
    tried = view.simulate(flat_out, {"speed": [10, 55]})
    assert (np.diff(tried.speed) > 0).all()
    assert tried.speed[:, 0] == pytest.approx([10, 55], abs=0.3)
    for start, cause in (
        ({"sped": 1}, "'speed'"),
        ({"x": np.nan}, "within"),
        ({"y": [1] * 3}, "each"),
    ):
        with pytest.raises(InputError, match=cause):
            view.simulate(flat_out, start)


@pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
@pytest.mark.parametrize("style", ["circuit", "rally", "cones", "indoor"])
def test_the_best_lap_is_the_one_that_ace_drives(style, physics):
    track = racesim.generate_track(2, style=style)
    lap, race = (
        racesim.best_lap(track, physics=physics),
        racesim.Race(track, ["ace"], physics=physics),
    )
    views = watch(race, 3 + 2.3 * lap.time)[-round(lap.time / 0.02) :]
    assert views[-1].last_lap == pytest.approx(
        lap.time, rel=0.02 if physics == "kinematic" else 0.07
    )
    places = shapely.points([(view.x, view.y) for view in views])
    assert (
        np.median(shapely.distance(shapely.LinearRing(lap.line), places)) < views[0].car.width / 5
    )
    assert len(lap.line) == len(lap.speeds) == len(track.centerline)


def test_the_best_lap_is_written_in_the_columns_of_a_race_line(tmp_path, capsys, oval):
    file, lap = tmp_path / "line.csv", racesim.best_lap(oval, "formula")
    flags = ["track", "--track", "oval", "--best-lap", "--car", "formula", "--out", str(file)]
    assert as_json(capsys, *flags)["best_lap_s"] == round(lap.time, 3)
    assert "# s_m; x_m; y_m; psi_rad; kappa_radpm; vx_mps; ax_mps2" in file.read_text("utf-8")
    along, x, y, heading, curvature, speed, push = np.loadtxt(file, delimiter=";").T
    assert np.column_stack([x, y, speed])[:-1] == pytest.approx(np.column_stack(lap[:2]), abs=1e-6)
    assert np.diff(x + 1j * y) == pytest.approx(
        np.diff(along) * 1j * np.exp(1j * heading[:-1]), abs=0.05
    )
    assert np.trapezoid(curvature, along) == pytest.approx(
        oval.curvature.sum() * oval.spacing, 0.01
    )
    assert np.diff(speed**2) == pytest.approx(2 * push[:-1] * np.diff(along), abs=0.01)
    assert main(flags) == 0
    file.write_text("mine", "utf-8")
    assert (main(flags), file.read_text("utf-8")) == (2, "mine")


def test_follow_the_gap_laps_a_hall_with_boxes():
    track = racesim.generate_track(4, style="indoor", length=70)
    race = racesim.Race(track, [ROOT / "examples/follow_the_gap.py"], laps=1, obstacles=3)
    assert race.last_scan(0) is None
    (car,) = race.run().cars
    assert (car.status, car.contacts) == ("finished", 0)
    assert len(race.last_scan(0).angles) == 361


def test_the_mpc_laps_between_cones_despite_a_delay():
    pytest.importorskip("casadi")
    track = racesim.generate_track(4, style="cones")
    car = oracles.solo(track, ROOT / "examples/mpc.py", delay=0.1)
    assert (car.status, car.contacts, car.off_track_s) == ("finished", 0, 0)
    assert car.time_s < 1.1 * racesim.best_lap(track).time

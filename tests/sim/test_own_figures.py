"""A car's own inertia, steering rate and tires, against the linear single-track model."""

import math

import msgspec
import numpy as np
import pytest
from scipy.signal import lsim

import racesim
from racesim.game.venue import Venue
from racesim.sim.car import load_car
from racesim.support.files import SHIPPED_CARS
from tests.support.rigs import Scripted, ring, watch

SKIDPAD = ring(300, 40)
TIMES = np.arange(1501) / 1000
SETTLING = 0.5  # s before the step
SAME_AS_GT = {
    "yaw_inertia": 1.1 * 1200 * 2.65**2 * 0.47 * 0.53,
    "steering_rate_degrees": math.degrees(5),
    "front_stiffness": 2 / 0.11,
    "rear_stiffness": 27.5,
    "linear_grip": 0,
    "gradual_steering": False,
}
OTHERS = dict(zip(SAME_AS_GT, (800, 60, 6, 14, 0.5, True), strict=True))


def single_track(speed, angle):
    """Yaw rate and side slip after each step, with f1tenth_gym's figures."""
    mass, inertia, ahead, behind = 3.74, 0.04712, 0.15875, 0.17145
    grip = 1.0489 * mass * 9.81 / (ahead + behind)
    front, rear = 4.718 * grip * behind, 5.4562 * grip * ahead
    balance, damping = rear * behind - front * ahead, front * ahead**2 + rear * behind**2
    motion = [
        [-damping / inertia / speed, balance / inertia],
        [balance / mass / speed**2 - 1, -(front + rear) / mass / speed],
    ]
    steering = [[front * ahead / inertia], [front / mass / speed]]
    system = motion, steering, np.eye(2), np.zeros((2, 1))
    return lsim(system, np.minimum(angle, 3.2 * TIMES), TIMES)[1][20::20]


def step_response(car, speed, angle):
    driver = Scripted(lambda view: view.controls_for(speed, angle * (view.time > SETTLING - 0.01)))
    race = racesim.Race(SKIDPAD, [driver], car=car, physics="dynamic", starts=[{"speed": speed}])
    race.step(round(SETTLING / 0.02))
    views = watch(race, TIMES[-1])
    return np.array([(each.yaw_rate, math.atan2(each.side_speed, each.speed)) for each in views])


def both_responses(speed, share_of_grip):
    sideways = speed * single_track(speed, 0.01)[-1, 0] / 0.01
    angle = min(0.4189, share_of_grip * 1.0489 * 9.81 / sideways)
    return step_response("f1tenth", speed, angle), single_track(speed, angle)


@pytest.mark.parametrize("speed", [1, 2, 3, 4, 5, 7])
@pytest.mark.parametrize("share_of_grip", [0.2, 0.49])
def test_f1tenth_answers_a_step_of_steering_as_the_single_track_model_does(speed, share_of_grip):
    ours, model = both_responses(speed, share_of_grip)
    assert ours[:, 0] == pytest.approx(model[:, 0], rel=0.1)
    assert ours[-1, 1] == pytest.approx(model[-1, 1], rel=0.25)
    assert ours[:, 1] == pytest.approx(model[:, 1], abs=0.25 * abs(model[:, 1]).max())


def test_giving_the_usual_figures_changes_nothing():
    spelled_out = msgspec.structs.replace(load_car("gt"), **SAME_AS_GT)
    assert step_response(spelled_out, 20, 0.05) == pytest.approx(step_response("gt", 20, 0.05))


@pytest.mark.parametrize("figure", SAME_AS_GT)
def test_each_figure_changes_the_motion_and_has_records_of_its_own(figure):
    usual = load_car("gt")
    own = msgspec.structs.replace(usual, **{figure: OTHERS[figure]})
    assert abs(step_response(own, 20, 0.05) - step_response(usual, 20, 0.05)).max() > 0.005
    assert Venue(SKIDPAD, own).key != Venue(SKIDPAD, usual).key


def test_the_stiffest_and_lightest_car_is_stable():
    figures = {"yaw_inertia": 85, "front_stiffness": 100, "rear_stiffness": 100}
    yaw_rates = step_response(msgspec.structs.replace(load_car("gt"), **figures), 3, 0.1)[10:, 0]
    assert yaw_rates == pytest.approx(3 * 0.1 / 2.65, rel=0.02)


def test_a_small_race_keeps_the_figures_of_its_car():
    def yaw_rates(track):
        driver = Scripted(lambda view: view.controls_for(2, 0.3))
        race = racesim.Race(track, [driver], car="f1tenth", physics="dynamic", starts=[{}])
        return [each.yaw_rate for each in watch(race, 0.4)]

    assert yaw_rates("sportshall") == pytest.approx(yaw_rates(SKIDPAD), abs=1e-6)


def test_ace_laps_cleanly_on_soft_tires():
    [car] = racesim.Race("sportshall", ["ace"], car="f1tenth", physics="dynamic", laps=2).run().cars
    assert (car.status, car.contacts) == ("finished", 0)


def test_an_inertia_that_no_body_has_is_refused(tmp_path):
    figures = "yaw_inertia = 0.047\n" + (SHIPPED_CARS / "gt.toml").read_text("utf-8")
    (tmp_path / "ours.toml").write_text(figures, "utf-8")
    with pytest.raises(ValueError, match=r"yaw_inertia must be at least 84\.3"):
        load_car(tmp_path / "ours.toml")

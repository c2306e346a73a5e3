"""The lidar, the IMU, delay and obstacles in the environments."""

import gymnasium
import numpy as np
import pytest

import racesim
import racesim.envs
from racesim.drivers.policies import pixels
from racesim.drivers.view import views_of

SENSES = {"observation": "lidar", "rays": 1080, "field_of_view": 270, "accelerations": True}


def make(**options):
    return gymnasium.make("racesim/Race-v1", track_seeds=[3], **options).unwrapped


def view_in(env):
    return views_of(env._batch.frame(0))[-1]


@pytest.mark.parametrize("style", ["cones", "indoor"])
def test_an_observation_has_the_scan_and_the_accelerations(style):
    env = make(style=style, obstacles=4, opponents=["torcs"], rivals=2, **SENSES)
    env.reset(seed=0)
    seen, *_ = [env.step([0.2, 0.5]) for _ in range(10)][-1]
    view = view_in(env)
    reach = 200 * view.size
    assert seen in env.observation_space
    assert reach * seen[:1080] ** 2 == pytest.approx(
        view.scan(np.radians(np.linspace(-135, 135, 1080)), reach), abs=1e-3
    )
    assert 40 * seen[-2:] == pytest.approx([view.acceleration, view.side_acceleration], abs=1e-4)
    assert min(seen[-2:]) > 0.005
    assert racesim.envs.observe(view, rivals=2, **SENSES) == pytest.approx(seen)


def test_a_vector_environment_matches_single_ones():
    options = {"style": "indoor", "obstacles": 5, "delay": 0.06, "start": "random", **SENSES}
    envs = gymnasium.make_vec("racesim/Race-v1", 3, track_seeds=[3], threads=2, **options)
    envs.reset(seed=4)
    last = make(**options)
    last.reset(seed=6)
    for _ in range(8):
        assert np.array_equal(
            envs.step(np.tile([0.1, 0.5], (3, 1)))[0][2], last.step([0.1, 0.5])[0]
        )


def test_an_action_arrives_late_and_none_outlives_its_episode():
    env = make(delay=0.1, action_repeat=2)
    for _ in range(2):
        env.reset(seed=0)
        steering = [env.step([0.1 * step, 0.3])[0][22] for step in range(1, 6)]
        assert steering == pytest.approx([0, 0, 0.1, 0.2, 0.3])


def test_obstacles_move_with_each_episode_and_keep_clear_of_the_start():
    env, layouts = make(obstacles=30, start="random"), set()
    for seed in range(20):
        seen, _ = env.reset(seed=seed)
        view = view_in(env)
        layouts.add(view._frame.obstacle_bytes)
        assert not any(-10 < rival.gap < 50 + 2 * view.speed for rival in view.rivals)
        assert 200 * seen[25:] ** 2 == pytest.approx(view.proximity, abs=1e-3)
    assert len(layouts) == 20


def test_a_picture_shows_an_obstacle():
    env = make(obstacles=40, observation="pixels")
    env.reset(seed=0)
    pictures = [env.step([0, 0.5])[0] for _ in range(250)]
    assert any((picture == pixels.OTHER_CAR).all(axis=2).any() for picture in pictures)


def test_as_many_obstacles_as_fit_at_one_start_fit_at_any():
    env = make(style="indoor", obstacles=33, start="random")
    assert all(env.reset(seed=seed)[1]["contacts"] == 0 for seed in range(40))

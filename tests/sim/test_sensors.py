import math

import numpy as np
import pytest

import racesim
from tests.support import oracles
from tests.support.rigs import parked, set_down, staged


@pytest.mark.parametrize("seed", range(8))
def test_rays_agree_with_shapely_from_any_pose_in_any_order(seed):
    track = racesim.generate_track(**oracles.track_recipe(seed))
    race, rng = racesim.Race(track, [parked()]), np.random.default_rng(seed)
    for _ in range(25):
        offset = rng.uniform(-0.98, 0.98) * track.widths[0, 0]
        angle = rng.choice([0, math.pi, rng.uniform(-3, 3)])
        set_down(race, 0, rng.uniform(0, track.length), offset, 0, angle)
        angles = np.r_[rng.uniform(-math.pi, math.pi, 12), rng.normal(0, 0.03, 4), 0, 0, math.pi]
        angles = np.r_[
            angles, np.linspace(-math.pi, math.pi, 25)
        ]  # these go down the road together
        (view,) = race.views
        expected = oracles.ray_ranges(track, view.x, view.y, view.yaw + angles)
        assert view.rays_at(angles) == pytest.approx(expected, abs=1e-6)


def test_rays_read_zero_off_the_road(oval):
    view = staged(oval, [parked()], (0, -8.1)).views[0]
    assert not view.on_road
    assert view.rays.tolist() == [0] * 19


def test_the_default_fan_runs_from_right_to_left(oval):
    rays = staged(oval, [parked()], (-150, 3)).views[0].rays
    assert rays[[0, 9, 18]] == pytest.approx([11, 200, 5])


def test_proximity_has_the_nearest_car_in_each_sector(oval):
    view = staged(oval, [parked() for _ in range(4)], (0, 0), (30, 1), (60, 2), (-3, -4)).views[0]
    expected = np.full(36, 200.0)
    expected[18], expected[5] = math.hypot(30, 1), 5
    assert view.proximity == pytest.approx(expected, abs=0.01)


def test_the_two_levels_of_a_bridge_neither_touch_nor_sense():
    track = racesim.load_track("crossover")
    ((lower, upper),) = track.bridges
    race = staged(track, [parked(), parked()], (lower, 0), (upper, 0))
    race.step()
    below, above = race.views
    assert math.dist((below.x, below.y), (above.x, above.y)) < 3
    assert (below.rivals, below.proximity.min()) == ([], 200)
    assert below.rays[[0, 18]] == pytest.approx(6, abs=0.01)
    assert [car.contacts for car in race.results().cars] == [0, 0]

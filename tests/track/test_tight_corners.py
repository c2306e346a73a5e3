"""A file's line keeps its shape however tight its corners are, and `ace` gets round them."""

import re

import msgspec
import numpy as np
import pytest
import shapely

import racesim
from racesim.sim.car import load_car
from tests.support import oracles
from tests.support import tight_tracks as tight

pytestmark = pytest.mark.filterwarnings("ignore::racesim.TrackWarning")


@pytest.mark.parametrize("make", [tight.model_line, tight.full_line])
@pytest.mark.parametrize("seed", range(4))
def test_the_line_stays_and_the_road_is_within_the_files_own(tmp_path, make, seed):
    table = np.loadtxt(path := make(tmp_path, seed), delimiter=",")
    line, half_width = shapely.LinearRing(table[:, :2]), table[0, 2]
    track = racesim.load_track(path)
    borders = shapely.MultiLineString(
        [shapely.LinearRing(track.left_border), shapely.LinearRing(track.right_border)]
    )
    assert borders.is_simple
    assert line.buffer(1.1 * half_width).contains(borders)
    assert line.hausdorff_distance(shapely.LinearRing(track.centerline)) < 0.1 * half_width
    assert track.length == pytest.approx(line.length, rel=0.015)
    assert track.widths.max(axis=1) == pytest.approx(half_width, rel=0.3)

    track.save(tmp_path / "saved.json")
    again = racesim.load_track(tmp_path / "saved.json")
    assert again.size == pytest.approx(track.size)
    assert again.centerline == pytest.approx(track.centerline, abs=2e-3)
    assert again.widths == pytest.approx(track.widths, abs=2e-3)


@pytest.mark.parametrize(("pitch", "width"), [(6, 3), (6, 5), (4.5, 3)])
def test_the_road_stays_between_the_cones_of_tight_hairpins(tmp_path, pitch, width):
    shape = tight.winding_loop(np.random.default_rng(2), pitch, 0.499 * pitch)
    track = racesim.load_track(tight.write_cones(tmp_path / "cones.csv", shape, width, gap=1.5))
    borders = shapely.MultiPoint(np.vstack([track.left_border, track.right_border]))
    inner, outer = (
        shapely.Polygon(tight.along(shape.buffer(side * width / 2), 1.5)) for side in (-1, 1)
    )
    assert (outer - inner).buffer(0.25).contains(borders)
    road = shapely.Polygon(track.left_border) ^ shapely.Polygon(track.right_border)
    assert road.area > 0.9 * (outer - inner).area


def test_a_grid_in_a_hairpin_stands_clear_of_its_cones(tmp_path):
    shape = tight.winding_loop(np.random.default_rng(1), 6, 2.99)
    track = racesim.load_track(tight.write_cones(tmp_path / "cones.csv", shape, 3, gap=1.5))
    assert oracles.solo(track, "ace", laps=1).contacts == 0


@pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
@pytest.mark.parametrize("make", tight.KINDS)
def test_ace_laps_cleanly_in_the_time_that_best_lap_promises(tmp_path, make, physics):
    track = racesim.load_track(make(tmp_path, 0))
    car = oracles.solo(track, "ace", laps=3, physics=physics)
    assert (car.status, car.contacts, car.off_track_s) == ("finished", 0, 0)
    lap = racesim.best_lap(track, physics=physics)
    assert car.best_lap_s - 0.002 <= lap.time <= 1.05 * car.best_lap_s
    steps = np.hypot(*(np.roll(lap.line, -1, axis=0) - lap.line).T)
    assert sum(steps / lap.speeds) == pytest.approx(lap.time, rel=0.01)


def with_lock(name, degrees):
    return msgspec.structs.replace(load_car(name), steer_lock_degrees=degrees)


def pear(path, scale):
    """Its one hairpin is round x 30, and is 2.4 m across the outside."""
    ends = shapely.Point(0, 0).buffer(5) | shapely.Point(30, 0).buffer(0.7)
    return racesim.load_track(
        tight.write_line(path / "pear.csv", tight.along(ends.convex_hull, 0.1), 1.0), scale=scale
    )


def test_a_car_that_cannot_steer_round_a_corner_is_told_where(tmp_path):
    track = pear(tmp_path, 1)
    racesim.Race(track, ["ace"], car=with_lock("tenth", 20))  # it turns on 0.92 m
    with pytest.raises(racesim.InputError, match="cannot steer round the corner") as refusal:
        racesim.Race(track, ["ace"], car=with_lock("tenth", 10))  # and this on 1.9 m
    x, y = map(float, re.search(r"at x (\S+), y ([^;]+)", str(refusal.value)).groups())
    assert abs(complex(x, y) - 30) < 3


def test_at_full_size_it_is_warned_and_may_try(tmp_path):
    track = pear(tmp_path, 10)
    with pytest.warns(racesim.TrackWarning, match=r"cannot steer round .* at x (2[7-9]|3[01])\d\."):
        racesim.Race(track, ["ace"], car=with_lock("gt", 10))

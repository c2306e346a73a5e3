from random import Random

import numpy as np
import pytest
import shapely

import racesim
from racesim.track.generate import hulls, repair, smoothing
from racesim.track.generate.spacing import relax_spacing
from racesim.track.geometry import from_xy, to_xy, turns
from tests.support import oracles


def cloud(seed, count=25):
    return from_xy(np.random.default_rng(seed).uniform(0, 500, (count, 2)))


@pytest.mark.parametrize("seed", range(60))
def test_every_track_keeps_the_generators_promises(seed):
    recipe = oracles.track_recipe(seed)
    track = racesim.generate_track(**recipe)
    assert oracles.track_faults(track, recipe["length"], recipe["width"]) == []


# A seed keeps its track for good: these may never change.
PINNED = [
    ({"seed": 0}, [[233.8171, -8.2854], [-336.2862, 263.0386], [-327.0393, -59.253]], 2803.0),
    ({"seed": 7}, [[-418.9182, 374.247], [-26.9122, 290.112], [441.7732, -3.9452]], 2803.0),
    (
        {"seed": 42, "length": 1000, "width": 20},
        [[-41.705, -121.9567], [17.8516, -229.1723], [138.4599, -11.9794]],
        882.0,
    ),
    (
        {"seed": 123456, "length": 5000},
        [[-680.0264, 255.0784], [-162.9381, -505.6389], [688.3604, -181.1687]],
        4803.0,
    ),
    (
        {"seed": 9, "length": 10000, "width": 8, "hull": "convex"},
        [[-289.0136, -1244.2843], [-2651.619, -1560.0629], [-2169.8278, 516.7139]],
        9803.0,
    ),
]


@pytest.mark.parametrize(("recipe", "places", "pit_entry"), PINNED)
def test_a_seed_keeps_its_track_to_the_millimeter(recipe, places, pit_entry):
    track = racesim.generate_track(**recipe)
    count = len(track.centerline)
    assert track.centerline[[count // 4, count // 2, 3 * count // 4]] == pytest.approx(
        np.array(places), abs=1e-3
    )
    assert track.pit_lane.entry == pytest.approx(pit_entry, abs=1e-3)


def test_many_seeds_keep_their_tracks():
    """A change that rejects one draft in a hundred would pass the pins above."""
    tracks = (racesim.generate_track(**oracles.track_recipe(seed)) for seed in range(60, 200))
    reach = sum(abs(track.centerline).mean() for track in tracks)
    assert reach == pytest.approx(72703.5766, abs=1e-3)


def test_seeds_run_both_ways_round():
    ways = {
        shapely.LinearRing(racesim.generate_track(seed).centerline).is_ccw for seed in range(12)
    }
    assert ways == {True, False}


def test_short_laps_have_fewer_corners():
    short, long = (
        np.mean([racesim.generate_track(seed, length=length).corners for seed in range(8)])
        for length in (1000, 6000)
    )
    assert 4 < short < long / 2


@pytest.mark.parametrize(
    "bad",
    [{"length": 999}, {"length": float("nan")}, {"width": 21}, {"hull": "round"}, {"seed": -1}],
)
def test_options_out_of_range_are_named(bad):
    with pytest.raises(racesim.InputError, match=next(iter(bad))):
        racesim.generate_track(**bad)


@pytest.mark.parametrize("seed", range(10))
def test_gift_wrapping_finds_shapelys_hull(seed):
    points = cloud(seed)
    expected = shapely.MultiPoint(to_xy(points)).convex_hull
    assert shapely.Polygon(to_xy(hulls.convex_hull(points))).equals(expected)


def test_the_concave_hull_is_simple_once_cut_and_hugs_the_points():
    shares = []
    for seed in range(40):
        points = cloud(seed)
        polygon = shapely.Polygon(to_xy(repair.cut_loops(hulls.concave_hull(points))))
        assert polygon.is_valid
        shares.append(polygon.area / polygon.convex_hull.area)
    assert np.median(shares) < 0.9


def test_a_crossing_loses_its_smaller_loop():
    knot = np.array([0, 100, 100 + 100j, 40 + 100j, 60 + 120j, 40 + 120j, 60 + 100.1j, 100j])
    cut = repair.cut_loops(knot)
    assert shapely.LinearRing(to_xy(cut)).is_simple
    assert cut.imag.max() < 111
    assert shapely.Polygon(to_xy(cut)).area > 9900


def test_relaxation_parts_crowded_points():
    points = relax_spacing(cloud(1), 50)
    assert np.sort(abs(points[:, None] - points), axis=1)[:, 1].min() > 49


def test_a_needle_opens_into_a_hairpin():
    opened = repair.open_narrow_angles(Random(0), np.array([0, 600, 20 + 90j]), least_radius=10)
    assert len(opened) == 4
    assert abs(turns(opened)).max() < np.radians(125)


def test_bezier_corners_are_all_but_circular():
    square = np.array([0, 100, 100 + 100j, 100j])
    circle = smoothing.round_corners(square, np.full(4, 50.0))
    assert abs(circle - (50 + 50j)) == pytest.approx(50, abs=0.02)
    assert smoothing.rounded_length(square, np.full(4, 50.0)) == pytest.approx(100 * np.pi)

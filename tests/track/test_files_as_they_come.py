"""Logs, borders, cones and map exports, made from tracks whose figures are known."""

import json
import time

import numpy as np
import pytest

import racesim
from racesim import InputError, TrackWarning
from tests.support import oracles, track_files
from tests.support.track_files import SHAPES, collection, pieces, table, walk, way

pytestmark = pytest.mark.filterwarnings("ignore::racesim.TrackWarning")


@pytest.fixture
def load(tmp_path):
    def load(content, name="map.geojson", **options):
        (tmp_path / name).write_text(content, "utf-8")
        return racesim.load_track(tmp_path / name, **options)

    return load


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("seed", "noise"), [(1, 0.0), (2, 0.1), (3, 0.3)])
def test_each_shape_gives_its_track(load, rng, shape, seed, noise):
    track = racesim.generate_track(seed, length=2000)
    loaded = load(SHAPES[shape](track, rng, noise), shape)
    assert track_files.is_like(loaded, track)
    assert loaded.pit_lane or len(loaded.cones)


def test_borders_give_the_width_and_further_laps_a_warning(load, rng, oval):
    widths = load(track_files.borders(oval, rng, 0), "b.csv").widths.sum(axis=1)
    assert widths == pytest.approx(10, abs=0.1)
    with pytest.warns(TrackWarning, match="3 laps"):
        load(SHAPES["three-laps.csv"](oval, rng, 0), "log.csv")


def test_cones_may_come_in_any_order(load, rng, short_track):
    header, *rows = track_files.cones(short_track, rng, 0).splitlines()
    shuffled = load("\n".join([header, *rng.permutation(rows)]), "cones.csv")
    assert track_files.is_like(shuffled, short_track)


def test_cones_that_are_not_level_give_the_roads_width(load, rng, short_track):
    left, right = (walk(short_track, rng, 0, (5, 5), offset=each) for each in (6, -6))
    rows = [*(("blue", *each) for each in left[1:]), *(("yellow", *each) for each in right[:-1])]
    widths = load(table("tag,x,y", rows), "cones.csv").widths.sum(axis=1)
    assert np.median(widths) == pytest.approx(12, abs=0.1)


def test_cones_without_their_sides_are_not_taken_for_a_double_lap(load, rng, short_track):
    rows = np.vstack([walk(short_track, rng, 0, offset=each) for each in (6, -6)])
    with pytest.raises(InputError, match="round twice"):
        load(table("x,y", rows), "cones.csv")


def test_a_clean_chicane_is_not_smoothed_away(load, rng):
    track = racesim.load_track("meander")
    loaded = load(
        table("x,y", walk(track, rng, 0, (2, 5))), "clean.csv", width=track.widths[0].sum()
    )
    assert oracles.roads_apart(loaded, track) < 0.1
    assert loaded.tightest_radius == pytest.approx(track.tightest_radius, rel=0.1)


def test_a_figure_of_eight_crosses_without_a_junction(load, rng):
    track = racesim.load_track("crossover")
    loaded = load(collection([*map(way, pieces(walk(track, rng, 0), rng, 43))]))
    assert len(loaded.bridges) == 1
    assert loaded.length == pytest.approx(track.length, rel=0.01)


@pytest.mark.parametrize(("tag", "sign"), [("yes", 1), ("-1", -1)])
def test_one_oneway_tag_sets_the_direction(load, rng, oval, tag, sign):
    first, *rest = pieces(walk(oval, rng, 0), rng, 9)
    loaded = load(collection([way(first, oneway=tag), *(way(each[::-1]) for each in rest)]))
    assert np.sign(loaded.curvature.sum()) == sign * np.sign(oval.curvature.sum())


def test_a_gap_is_named_by_its_place(load, rng, oval):
    loop = walk(oval, rng, 0)
    with pytest.raises(InputError, match=r"ends at longitude [23]\.\d+, .* 10\d m from"):
        load(collection([way(loop[:50]), way(loop[49:-19])]))


def test_a_real_choice_of_loops_is_named(load, rng, oval):
    loop = walk(oval, rng, 0)
    other = np.add(loop, [0, 500])
    rings = [way([*each, each[0]], name=name) for each, name in ((loop, "A"), (other, "B"))]
    with pytest.raises(InputError, match="choice of loops") as refusal:
        load(collection(rings))
    assert all(name in str(refusal.value) for name in ("'A'", "'B'"))


def test_the_advice_for_a_narrow_road_works(load, oval):
    rows = np.column_stack([oval.centerline / 20, np.full(len(oval.centerline), 0.64)])
    with pytest.raises(InputError, match="--width") as refusal:
        load(content := table("x,y,width", rows), "narrow.csv")
    scale = float(str(refusal.value).split("--scale ")[1].split()[0].rstrip(",.;"))
    assert load(content, "narrow.csv", scale=scale).widths.sum(axis=1).min() >= 8


def test_a_huge_lap_warns_of_its_units(load, oval):
    with pytest.warns(TrackWarning, match="--scale"):
        load(table("x,y", oval.centerline[::5] * 39_000 / oval.length), "huge.csv")


def test_another_programs_json_is_told_what_can_be_read(load):
    with pytest.raises(InputError, match=r"neither a racesim track.*GeoJSON"):
        load(json.dumps({"X": [1, 2], "Y": [3, 4]}), "foreign.json")


def test_a_maze_of_streets_is_refused_and_not_searched_for_ever(load):
    grid = np.stack(np.meshgrid(*[np.arange(30) * 80.0] * 2), axis=-1)
    began = time.process_time()
    with pytest.raises(InputError, match="too many loops"):
        load(collection([*map(way, grid), *map(way, grid.swapaxes(0, 1))]))
    assert time.process_time() - began < 30

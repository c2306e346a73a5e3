"""Occupancy maps, cones and traced borders, made from tracks whose figures are known."""

import os
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw, ImageOps

import racesim
from racesim import InputError
from tests.support import oracles, surveys, track_files
from tests.support.rigs import parked, staged, watch
from tests.support.track_files import table


@pytest.fixture
def load(tmp_path):
    def load(content, name="hall.yaml", **options):
        (tmp_path / name).write_text(content, "utf-8")
        return racesim.load_track(tmp_path / name, **options)

    return load


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="module")
def hall():
    return racesim.generate_track(1, style="indoor", length=70)


@pytest.fixture(scope="module")
def course():
    return racesim.generate_track(1, style="cones", width=3.5)


def assert_ace_laps_it_and_it_saves(track, folder):
    car = oracles.solo(track, "ace")
    assert (car.status, car.contacts, car.off_track_s) == ("finished", 0, 0)
    track.save(folder / "saved.json")
    again = racesim.load_track(folder / "saved.json")
    assert again.widths == pytest.approx(track.widths)
    assert again.cones == pytest.approx(track.cones)


@pytest.mark.parametrize("is_ragged", [False, True])
def test_a_maps_walls_become_the_tracks_in_its_own_coordinates(
    load, hall, rng, tmp_path, is_ragged
):
    track = load(surveys.occupancy_map(hall, rng, tmp_path, is_ragged, ".pgm"))
    assert track.length == pytest.approx(hall.length, rel=0.01)
    assert track.centerline[0] == pytest.approx([0, 0], abs=0.1)
    for wall, border in zip(
        surveys.walls_of(hall), (track.left_border, track.right_border), strict=True
    ):
        ring = shapely.LinearRing(np.column_stack([wall.real, wall.imag]))
        assert (
            np.quantile(shapely.distance(ring, shapely.points(border)), 0.97)
            < 3 * surveys.RESOLUTION
        )
    assert np.array_equal(track.barriers, track.widths)
    assert_ace_laps_it_and_it_saves(track, tmp_path)


def test_a_map_written_another_way_gives_the_same_track(load, hall, rng, tmp_path):
    text = surveys.occupancy_map(hall, rng, tmp_path)
    plain = load(text)
    with Image.open(tmp_path / "hall.png") as picture:
        ImageOps.invert(picture).convert("RGB").save(tmp_path / "dark.png")
    for old, new in (
        ("image: hall.png", "Image: /home/team/maps/Hall.PNG"),
        ("0.05", "5e-2"),
        (": ", ":\N{NO-BREAK SPACE}"),
        (", 0.0]", ", -nan]"),
        ("\n", " # a note\r\n\r\n"),
    ):
        assert np.array_equal(load(text.replace(old, new)).centerline, plain.centerline)
    negative = text.replace("hall.png", "dark.png").replace("negate: 0", "negate: True")
    assert np.array_equal(load(negative).centerline, plain.centerline)


def corridors(folder, *marks):
    """A hallway 2 m wide round a block of 16 m by 6 m, with the origin in its lower stretch."""
    picture = Image.new("L", (600, 400), surveys.UNSEEN)
    pen = ImageDraw.Draw(picture)
    for box, gray in (((100, 100, 499, 299), 254), ((140, 140, 459, 259), 0), *marks):
        pen.rectangle(box, gray)
    picture.save(folder / "floor.png")
    return "image: floor.png\nresolution: 0.05\norigin: [-15, -6, 0]"


def test_square_corners_a_side_road_and_a_box_by_the_wall(load, tmp_path):
    track = load(corridors(tmp_path, ((200, 10, 230, 100), 254), ((350, 105, 358, 113), 0)))
    assert 47 < track.length < 52
    walls = shapely.union(shapely.box(-8, 1, 8, 7), shapely.box(2.5, 8.3, 2.95, 8.75)).buffer(-0.06)
    road = shapely.Polygon(track.right_border, [track.left_border])
    assert not road.intersects(walls)
    assert road.area > 0.94 * (20 * 10 - 16 * 6)
    assert_ace_laps_it_and_it_saves(track, tmp_path)


def test_the_origins_yaw_turns_the_map(load, tmp_path):
    text = corridors(tmp_path)
    turned = load(text.replace("[-15, -6, 0]", f"[6, -15, {np.pi / 2}]"))
    assert turned.centerline @ [1, 1j] == pytest.approx(load(text).centerline @ [1j, -1], abs=0.05)


def test_a_blocked_map_is_told_where(load, tmp_path):
    with pytest.raises(InputError, match=r"no way round: the road ends at x [45]\.\d, y [789]\.\d"):
        load(corridors(tmp_path, ((400, 100, 402, 140), 0)))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("floor.png", "lost.png", "'lost.png' is not beside it"),
        ("floor.png", "hall.yaml", "cannot read its picture"),
        ("0.05", "fine", "resolution"),
        ("image", "picture", "no occupancy map"),
        ("[-15", "[[-15", "not YAML"),
        ("\n", "\nfree_thresh: 0\n", "no free ground"),
    ],
)
def test_a_broken_map_is_told_why(load, tmp_path, old, new, cause):
    with pytest.raises(InputError, match=cause):
        load(corridors(tmp_path).replace(old, new, 1))


@pytest.mark.skipif(not os.environ.get("RACESIM_CIRCUITS"), reason="no real circuits")
@pytest.mark.parametrize(("name", "length"), [("Austin", 421.0), ("IMS", 293.1)])
def test_real_maps(tmp_path, name, length):
    track = racesim.load_track(Path(os.environ["RACESIM_CIRCUITS"], "maps", f"{name}_map.yaml"))
    assert track.length == pytest.approx(length, rel=0.01)
    assert track.curvature.sum() > 0
    assert_ace_laps_it_and_it_saves(track, tmp_path)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("tag,x,y", lambda tag, x, y: (tag, x, y)),
        ("", lambda tag, x, y: (tag.upper(), x, y, "0", "0", "0", "0")),
        ("", lambda tag, x, y: (x, y, "0", tag)),
        ("cone_type,std_X,X,Y,right,left", lambda tag, x, y: (tag, "0", x, y, "0", "1")),
    ],
)
def test_cones_in_any_order_keep_their_places(load, course, rng, tmp_path, header, row):
    cones = surveys.cone_rows(course, rng)
    track = load(table(header, [row(*each) for each in cones]), "cones.csv")
    assert sorted(track.cones.tolist()) == sorted([round(x, 2), round(y, 2)] for _, x, y in cones)
    assert track_files.is_like(track, course)
    assert np.median(track.widths.sum(axis=1)) == pytest.approx(3.5, abs=0.05)
    assert track.centerline[0] == pytest.approx(course.centerline[0], abs=0.2)
    assert racesim.Race(track, ["ace"]).car.name == "student"
    assert_ace_laps_it_and_it_saves(track, tmp_path)


def test_a_cone_is_hit_where_the_file_has_it(load, course, rng):
    track = load(surveys.cones(course, rng), "cones.csv", reverse=True)
    race = staged(track, [parked()], (30, track.widths[30, 0], 8))
    hits = [view for view in watch(race, 1) if view.contacts]
    reach = shapely.distance(oracles.outline(hits[0], hits[0].car), shapely.points(track.cones))
    assert reach.min() < 0.114


def test_cones_of_a_figure_of_eight_need_their_order(load, rng):
    eight = racesim.load_track("crossover")
    header, *rows = track_files.cones(eight, rng, 0).splitlines()
    assert len(load("\n".join([header, *rows]), "cones.csv").bridges) == 1
    with pytest.raises(InputError, match=r"(round|at) x -?\d"):
        load("\n".join([header, *rng.permutation(rows)]), "cones.csv")


def test_a_straight_of_cones_is_told_where_it_ends(load):
    rows = [
        (tag, 5.0 * step, y) for step in range(16) for tag, y in (("blue", 2.0), ("yellow", -2.0))
    ]
    with pytest.raises(InputError, match=r"not a loop: .* at x 75\.0, y 0\.0"):
        load(table("tag,x,y", rows), "cones.csv")


@pytest.mark.parametrize("seed", range(4))
def test_borders_need_not_quite_close(load, short_track, seed):
    track = load(surveys.open_borders(short_track, np.random.default_rng(seed)), "traced.geojson")
    assert track_files.is_like(track, short_track)
    assert np.median(track.widths.sum(axis=1)) == pytest.approx(12, abs=0.3)


@pytest.mark.parametrize("wrong", [3, 40, 77])
def test_a_cone_of_the_wrong_color_joins_its_row(load, course, rng, wrong):
    rows = [each for each in surveys.cone_rows(course, rng) if "orange" not in each[0]]
    right = load(table("tag,x,y", rows), "cones.csv")
    rows[wrong] = ({"blue": "yellow", "yellow": "blue"}[rows[wrong][0]], *rows[wrong][1:])
    with pytest.warns(racesim.TrackWarning, match=f"cone at x {rows[wrong][1]:.0f}"[:-1]):
        assert oracles.roads_apart(load(table("tag,x,y", rows), "cones.csv"), right) < 0.1


def test_ace_misses_the_cones_of_the_tightest_hairpins(load):
    ring = shapely.LineString([(0, 0), (40, 0)]).buffer(3.45, quad_segs=32)
    rows = [
        (tag, *edge.interpolate(each).coords[0])
        for tag, edge in (
            ("blue", ring.buffer(-1.6).exterior),
            ("yellow", ring.buffer(1.6).exterior),
        )
        for each in np.linspace(0, edge.length, 50, endpoint=False)
    ]
    car = oracles.solo(load(table("tag,x,y", rows), "cones.csv"), "ace", laps=2)
    assert (car.status, car.contacts) == ("finished", 0)


@pytest.mark.parametrize("seed", range(3))
def test_cones_in_no_order_and_of_no_color_are_no_log(load, rng, seed):
    rows = surveys.cone_rows(racesim.generate_track(seed, style="cones"), rng)
    with pytest.raises(racesim.InputError, match="must say blue or yellow"):
        load(table("x,y", [place for _, *place in rows]), "cones.csv")


@pytest.mark.parametrize("count", [3, 150, 600])
@pytest.mark.parametrize("header", ["color,x,y", ""])
def test_unknown_cones_are_left_out_however_many_lead_the_list(load, course, rng, header, count):
    rows = surveys.cone_rows(course, rng)
    strays = [("Unknown", *each) for each in rng.uniform(-80, 80, (count, 2)).tolist()]
    with pytest.warns(racesim.TrackWarning, match=f"left out {count} cones of unknown color"):
        track = load(table(header, strays + rows), "cones.csv")
    assert np.array_equal(track.centerline, load(table(header, rows), "cones.csv").centerline)


@pytest.mark.parametrize("known", [(), ("blue",)])
def test_cones_with_no_known_side_are_no_log(load, course, known):
    rows = [
        (tag if tag in known else "unknown", place.real, place.imag)
        for tag, row in zip(("blue", "yellow"), course.cone_rows, strict=True)
        for place in row.places.tolist()
    ]
    with pytest.raises(InputError, match="each side of the road needs"):
        load(table("tag,x,y", rows), "cones.csv")


@pytest.mark.parametrize("color", ["bleu", "yelow", "", "7"])
def test_a_garbled_color_is_named_by_its_row(load, course, rng, color):
    rows = surveys.cone_rows(course, rng)
    rows[20] = (color, *rows[20][1:])
    with pytest.warns(racesim.TrackWarning, match=f"1 cone whose color .* row 22 has '{color} "):
        load(table("tag,x,y", rows), "cones.csv")


def test_flags_in_a_log_are_no_cones(load, oval):
    flags = ["blue"] * 20 + ["yellow"] * 20 + ["green"] * len(oval.centerline)
    rows = [(*place, flag) for place, flag in zip(oval.centerline.tolist(), flags, strict=False)]
    assert load(table("x,y,flag", rows), "log.csv").length == pytest.approx(oval.length, abs=1)


@pytest.mark.parametrize("is_shuffled", [False, True])
@pytest.mark.parametrize("turn", [1, 1j, np.exp(2j)])
def test_a_skidpad_is_refused_by_name_and_one_of_its_circles_loads(load, rng, turn, is_shuffled):
    ring = np.exp(2j * np.pi * np.arange(16) / 16)
    inner, outer = 9.125 - 7.625 * ring, 9.125 - 10.625 * ring

    def rows(*groups):
        places = [(tag, turn * place + 40) for tag, group in groups for place in group]
        listed = [(tag, *rng.normal([at.real, at.imag], 0.03).tolist()) for tag, at in places]
        return table("tag,x,y", sorted(listed, key=lambda _: is_shuffled and rng.random()))

    arc = outer[2:-1]
    with pytest.raises(InputError, match=r"skidpad.*share a stretch of road"):
        load(rows(("yellow", inner), ("blue", arc), ("blue", -inner), ("yellow", -arc)), "a.csv")
    circle = load(rows(("yellow", inner), ("blue", outer)), "a.csv")
    assert circle.length == pytest.approx(2 * np.pi * 9.125, rel=0.01)

"""The limits, warnings and defaults of docs/formats.md, on either side of each."""

import warnings

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw

import racesim
from tests.support import logs
from tests.support.rigs import parked, staged
from tests.support.track_files import collection, table, way


@pytest.fixture
def load(tmp_path):
    def load(content, name="track.csv", **options):
        """The track, or `None` if it is refused; and all that is said about it."""
        (tmp_path / name).write_text(content, "utf-8")
        with warnings.catch_warnings(record=True, action="always") as notes:
            try:
                track = racesim.load_track(tmp_path / name, **options)
            except racesim.InputError as refusal:
                return None, str(refusal)
        return track, "\n".join(str(each.message) for each in notes)

    return load


def circle(lap, points=120):
    """Counterclockwise round (0, 0), from the east."""
    places = lap / 2 / np.pi * np.exp(2j * np.pi * np.arange(points) / points)
    return np.column_stack([places.real, places.imag])


@pytest.mark.parametrize(
    ("lap", "width", "loads"),
    [(2000, 60, True), (2000, 61, False), (50_200, 12, False), (100, 8.2, True), (100, 8.5, False)],
)
def test_a_road_is_at_most_60_m_wide_and_50_km_long_and_a_short_one_is_slender(
    load, lap, width, loads
):
    assert bool(load(table("x,y", circle(lap)), width=width)[0]) == loads


@pytest.mark.parametrize(
    ("lap", "warns"), [(690, True), (710, False), (26_900, False), (27_100, True)]
)
def test_a_lap_of_under_700_m_or_over_27_km_is_asked_about_its_units(load, lap, warns):
    track, said = load(table("x,y", circle(lap)))
    assert ("--scale" in said, track.widths.sum(axis=1)) == (warns, pytest.approx(12))


def test_a_full_size_track_with_no_room_for_pits_says_so(load):
    track, said = load(table("x,y", circle(800)))
    assert (track.pit_lane, "no room for a pit lane" in said) == (None, True)


def test_a_file_that_is_no_log_may_have_20_mb(tmp_path):
    with (tmp_path / "track.json").open("wb") as file:
        file.truncate(20_000_001)
    with pytest.raises(racesim.InputError, match="limit of 20 MB"):
        racesim.load_track(tmp_path / "track.json")


def test_borders_may_be_inner_and_outer(load):
    rows = np.hstack([circle(800), circle(800 + 2 * np.pi * 9)])
    track, _ = load(table("inner_x,inner_y,outer_x,outer_y", rows))
    assert track.widths.sum(axis=1) == pytest.approx(9, abs=0.1)


def cone_ring(width, *more, tags=("blue", "yellow"), count=60):
    laps = 300 - np.pi * width, 300 + np.pi * width
    rows = [(tag, *at) for tag, lap in zip(tags, laps, strict=True) for at in circle(lap, count)]
    return table("tag,x,y", [*rows, *more])


@pytest.mark.parametrize(("width", "size", "across"), [(6.8, 0.5, 0.228), (7.2, 1, 0.456)])
def test_cones_are_formula_students_on_a_road_under_7_m_wide(load, width, size, across):
    track, _ = load(cone_ring(width))
    view = staged(track, [parked()], (0, 0)).views[0]
    to_cone = complex(*track.cones[0]) - complex(view.x, view.y)
    (reach,) = view.scan([np.angle(to_cone) - view.yaw])
    assert (track.size, track.pit_lane) == (size, None)
    assert 2 * (abs(to_cone) - reach) == pytest.approx(across, abs=0.002)


@pytest.mark.parametrize(
    ("marks", "start"),
    [
        ([], 1),
        ([("orange", 0.0, 45.7)], 1j),
        ([("orange", 0.0, 45.7), ("car_start", -47.7, 0.0)], -1),
        ([("car_start", -47.7, 0.0), ("big_orange", 0.0, -45.7)], -1j),
    ],
)
def test_the_start_is_at_a_big_orange_cone_or_the_car_or_an_orange_one_or_the_first_blue(
    load, marks, start
):
    track, _ = load(cone_ring(4, *marks))
    assert complex(*track.centerline[0]) == pytest.approx(start * 300 / 2 / np.pi, abs=1)


def test_blue_stands_on_the_left_and_left_is_only_a_point_on_that_border(load):
    pairs = ("blue", "yellow"), ("yellow", "blue"), ("left", "right")
    tracks = [load(cone_ring(8, tags=each))[0] for each in pairs]
    assert [(np.sign(each.curvature.sum()), len(each.cones)) for each in tracks] == [
        (1, 120),
        (-1, 120),
        (1, 0),
    ]


def test_a_side_may_have_5000_cones(load):
    track, said = load(cone_ring(4, count=5001))
    assert (track, "5,000" in said) == (None, True)


@pytest.mark.parametrize(("share", "loads"), [(0.83, True), (0.87, False)])
def test_a_second_loop_within_15_percent_of_the_longest_is_a_choice(load, share, loads):
    loops = circle(2000), circle(share * 2000) + np.array([900, 0])
    track, said = load(collection([way([*each, each[0]]) for each in loops]), "map.geojson")
    assert (bool(track), f"{share * 2000:,.0f} m" in said) == (loads, True)


@pytest.mark.parametrize(("gap", "warns"), [(30, False), (50, True)])
def test_a_gap_of_over_40_m_in_every_lap_gets_a_warning(load, gap, warns):
    lap = np.delete(circle(800, 400), range(100, 99 + gap // 2), axis=0)
    _, said = load(logs.gpx(np.vstack([lap] * 3), None), "day.gpx")
    assert ("no lap has a fix" in said) == warns


@pytest.mark.parametrize(("name", "quarter"), [("Start", 1j), ("finish", 1j), ("Cafe", 1)])
def test_a_log_starts_at_a_waypoint_of_that_name_or_else_at_its_first_fix(load, name, quarter):
    lap = circle(800, 200)
    longitude, latitude = logs.degrees(lap[50])
    mark = f'<wpt lat="{latitude}" lon="{longitude}"><name>{name}</name></wpt><trk>'
    track, _ = load(logs.gpx(np.vstack([lap] * 3), None).replace("<trk>", mark), "day.gpx")
    assert complex(*track.centerline[0]) == pytest.approx((quarter - 1) * lap[0, 0], abs=5)


def hall(folder, *marks, origin="[-15, -6, 0]"):
    """On white, thin walls round a hallway 2 m wide. The origin is in its lower stretch."""
    picture = Image.new("L", (600, 400), 254)
    pen = ImageDraw.Draw(picture)
    for box in ((97, 97, 502, 302), (140, 140, 459, 259)):
        pen.rectangle(box, outline=0, width=3)
    for box, gray in marks:
        pen.rectangle(box, gray)
    picture.save(folder / "floor.png")
    return f"image: floor.png\nresolution: 0.05\norigin: {origin}\nfree_thresh: 0.25"


@pytest.mark.parametrize(
    ("mark", "is_road"),
    [
        (((350, 112, 351, 114), 0), True),  # 0.015 m²
        (((350, 112, 352, 114), 0), False),
        (((330, 100, 370, 114), 205), False),
        (((330, 100, 370, 114), 210), True),
    ],
)
def test_on_a_map_specks_are_ignored_and_the_gray_205_is_no_road(load, tmp_path, mark, is_road):
    track, _ = load(hall(tmp_path, mark), "hall.yaml")
    x, y = track.centerline.T
    assert (track.widths.sum(axis=1)[(abs(x - 2) < 3) & (y > 5)].min() > 1.8) == is_road


@pytest.mark.parametrize(("meters", "loads"), [(3.75, True), (4.25, False)])
def test_a_gap_of_up_to_4_m_in_a_wall_is_closed(load, tmp_path, meters, loads):
    gap = (300, 97, 299 + meters / 0.125, 99), 254
    assert bool(load(hall(tmp_path, gap).replace("0.05", "0.125"), "hall.yaml")[0]) == loads


@pytest.mark.parametrize(
    ("origin", "turn"),
    [("[-15, -6, 0]", 1), ("[-15, -14, 0]", -1), ("[-6, -10, 0]", 1), ("[9, 9, 0]", 1)],
)
def test_a_maps_lap_runs_toward_plus_x_at_the_origin_or_else_counterclockwise(
    load, tmp_path, origin, turn
):
    track, _ = load(hall(tmp_path, origin=origin), "hall.yaml")
    assert np.sign(track.curvature.sum()) == turn


@pytest.mark.parametrize(("apart", "moves"), [(9, True), (11, False)])
def test_what_is_within_10_m_of_a_logs_lap_is_averaged_into_it(load, apart, moves):
    lap = circle(1200, 300)
    wide = (
        lap
        * np.interp(range(300), [100, 120, 180, 200], [1, *[1 + apart / lap[0, 0]] * 2, 1])[:, None]
    )
    track, _ = load(logs.meters(np.vstack([lap, lap, wide, lap]), None))
    assert (-track.centerline[:, 0].min() - lap[0, 0] > 0.3) == moves


@pytest.mark.parametrize(("apart", "warns"), [(11, False), (5.5, True)])
def test_stretches_that_overlap_are_narrowed_with_a_warning_if_by_over_2_m(load, apart, warns):
    turns = np.linspace(0, 2 * np.pi, 600, endpoint=False)
    waist = np.column_stack(
        [400 * np.cos(turns), np.sin(turns) * (apart / 2 + 300 * np.cos(turns) ** 2)]
    )
    track, said = load(table("x,y", waist))
    assert shapely.LinearRing(track.left_border).is_simple
    assert ("narrowed" in said) == warns


def test_a_map_may_have_200_000_points_and_its_picture_70_million_pixels(load, tmp_path):
    (tmp_path / "floor.pgm").write_bytes(b"P5 10000 7001 255\n")
    assert "70" in load(hall(tmp_path).replace(".png", ".pgm"), "hall.yaml")[1].rpartition(": ")[2]
    assert "200,000" in load(collection([way(circle(20_000, 200_001))]), "map.geojson")[1]


@pytest.mark.parametrize(("aside", "cones"), [(0.5, 121), (4.5, 120)])
def test_a_cone_that_is_a_roads_width_from_its_row_is_left_out(load, aside, cones):
    stray = (300 / 2 / np.pi + 2 + aside) * np.exp(0.5j * np.pi / 30)
    assert len(load(cone_ring(4, ("yellow", stray.real, stray.imag)))[0].cones) == cones

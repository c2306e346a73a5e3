import json
import math
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from PIL import Image

import racesim
from racesim import InputError, TrackWarning, load_track
from racesim.support.files import SHIPPED_TRACKS
from racesim.track.model import Track
from tests.support import oracles

pytestmark = pytest.mark.filterwarnings("ignore:.*no room for a pit lane")

ANGLES = np.linspace(0, math.tau, 240, endpoint=False)
TABLE = np.column_stack(
    [300 * np.cos(ANGLES), 120 * np.sin(ANGLES), 5 + np.sin(ANGLES), 6.5 + 0 * ANGLES]
).round(3)


def rows(separator=",", table=TABLE, end="\n"):
    return end.join(separator.join(map(str, row)) for row in table.tolist())


@pytest.fixture
def load(tmp_path):
    def load(content, name="track.csv", **options):
        content = json.dumps(content) if isinstance(content, dict) else content
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_track(tmp_path / name, **options)

    return load


@pytest.mark.parametrize("path", sorted(SHIPPED_TRACKS.iterdir()), ids=lambda path: path.stem)
def test_shipped_tracks_load_without_a_warning_and_have_pits_if_their_style_has(path):
    track = load_track(path.stem)
    boxes = track.pit_lane.boxes if track.pit_lane else ()
    assert (len(boxes) >= 5) == (track.style in ("circuit", "street"))


@pytest.mark.parametrize(("suffix", "tolerance"), [(".json", 0), (".csv", 1e-6)])
@pytest.mark.parametrize("seed", [2, 3])
def test_a_saved_track_loads_back_the_same(tmp_path, suffix, tolerance, seed):
    track = racesim.generate_track(seed, width=20 if seed % 2 else 8)
    track.save(tmp_path / f"{track.name}{suffix}")
    again = load_track(tmp_path / f"{track.name}{suffix}")
    assert abs(again.left_border - track.left_border).max() <= 20 * tolerance
    assert again.pit_lane.boxes == pytest.approx(track.pit_lane.boxes)
    assert (again.name, again.pit_lane.side) == (track.name, track.pit_lane.side)


SAVED_AS = {
    "tum": "# x_m,y_m,w_tr_right_m,w_tr_left_m\n" + rows(),
    "f1tenth": "# x_m, y_m, w_tr_right_m, w_tr_left_m\n" + rows(", "),
    "bom and crlf": "\ufeffx,y,right,left\r\n" + rows(end="\r\n"),
    "decimal commas": "X;Y;Right;Left\n" + rows(";").replace(".", ","),
    "quoted decimal commas": '"'
    + rows('";"', end='"\n"').replace(".", ",").replace(";", ",")
    + '"',
    "tabs in utf-16": ("x\ty\tright\tleft\n" + rows("\t")).encode("utf-16"),
    "spaces": "# x y right left\n" + rows("   "),
    "title in cp1252": ("Côte d'Azur, 2024;;;\n\n;;;\n" + rows(";") + "\n;;;\n").encode("cp1252"),
    "other order": "Left width (m),Y [m],X [m],Right width (m)\n"
    + rows(table=TABLE[:, [3, 1, 0, 2]]),
    "notes": "x,y,right,left,note\n" + rows(end=",fast\n"),
    "closed": rows(table=np.r_[TABLE, TABLE[:1]]),
    "repeated point": rows(table=np.insert(TABLE, 50, TABLE[50], axis=0)),
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_a_table_as_people_save_it_gives_the_same_track(load, content):
    clean, track = load(rows()), load(content, "TRACK.CSV")
    assert np.array_equal(track.left_border, clean.left_border)
    assert np.array_equal(track.right_border, clean.right_border)


def test_a_table_keeps_its_direction_start_and_uneven_widths(load):
    track = load(rows())
    assert track.centerline[0] == pytest.approx([300, 0])
    assert track.centerline[1, 1] > 0
    assert track.widths[:, 0] == pytest.approx(6.5)
    assert np.ptp(track.widths[:, 1]) == pytest.approx(2, abs=0.01)


def test_scale_and_width(load):
    assert load(rows(table=TABLE / 10), scale=10).length == pytest.approx(load(rows()).length)
    assert load(rows(table=TABLE[:, :2]), width=9).widths == pytest.approx(4.5)


BROKEN = {
    "not a loop": rows(table=TABLE[:150]),
    "row 3: y must be a finite number": "x,y\n0,0\n5,NaN\n" + rows(),
    "row 241: x .* not 'total'": rows() + "\ntotal,1,2,3",
    "--scale": rows(table=TABLE / 100),
    "3 columns": rows(table=TABLE[:, :3]),
    "only one side": "x,y,left\n" + rows(table=TABLE[:, :3]),
    "in degrees": "Lat,Lon\n" + rows(table=TABLE[:, :2] + 1e5),
    "no rows of numbers": "",
    "at least 3 points": "1,1\n500,1",
    "50 km": rows(table=TABLE * [100, 100, 1, 1]),
    "2,000,000 rows": "1,2\n" * 2_000_001,
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_table_names_the_cause(load, cause):
    with pytest.raises(InputError, match=cause):
        load(BROKEN[cause])


def test_a_folded_corner_is_narrowed_with_a_warning_that_says_where(load):
    corners = [(0, 0), (200, 0), (400, 0), (400, 300), (0, 300), (0, 0)]
    line = shapely.get_coordinates(shapely.LineString(corners).segmentize(4))
    with pytest.warns(TrackWarning, match=r"narrowed the road .* at .*(39|40)\d m"):
        track = load(rows(table=np.roll(line[:-1], 0, axis=0)), width=20)
    assert shapely.MultiLineString(
        [shapely.LinearRing(track.left_border), shapely.LinearRing(track.right_border)]
    ).is_simple
    assert track.widths[:, 1] == pytest.approx(10)
    assert np.median(track.widths[:, 0]) == pytest.approx(10)
    assert track.length == pytest.approx(1400, rel=0.003)


def test_geojson_is_projected_to_meters(load):
    # At 60° north, a degree is 55,800 m of longitude and 111,412 m of latitude.
    ring = [[10, 60], [10.01, 60], [10.01, 60.004], [10, 60.004], [10, 60]]
    line = {"type": "LineString", "coordinates": ring}
    feature = {"type": "Feature", "properties": {"Name": "Box"}, "geometry": line}
    track = load({"type": "FeatureCollection", "features": [feature]}, "box.json")
    assert track.name == "Box"
    assert np.ptp(track.centerline, axis=0) == pytest.approx([558.0, 445.6], abs=2.5)


def torcs(segments, doctype="", body=""):
    return f"""<?xml version="1.0"?>{doctype}<params>{body}
    <section name="Header"><attstr name="name" val="Test ring"/></section>
    <section name="Main Track"><attnum name="width" unit="ft" val="50"/>
    <section name="Track Segments">{segments * 2}</section></section></params>"""


HALF_LAP = """
    <section name="s"><attstr name="type" val="str"/><attnum name="lg" val="300"/></section>
    <section name="t"><attstr name="type" val="rgt"/><attnum name="arc" unit="deg" val="180"/>
    <attnum name="radius" val="40"/><attnum name="end radius" val="80"/>
    <attnum name="profil steps" val="3"/></section>"""


def test_torcs_turns_are_equal_arcs_of_evenly_spaced_radii(load):
    track = load(torcs(HALF_LAP), "ring.xml")
    assert track.length == pytest.approx(
        2 * (300 + 3 * math.pi / (1 / 40 + 1 / 60 + 1 / 80)), abs=0.1
    )
    assert track.widths == pytest.approx(25 * 0.3048)
    assert (track.name, track.segment_at(320).kind) == ("Test ring", "right")


def test_xml_entities_are_neither_opened_nor_expanded(load, tmp_path):
    other = tmp_path / "other.xml"
    other.write_text('<section name="Header"><attstr name="name" val="Opened"/></section>')
    external = f'<!DOCTYPE params [<!ENTITY other SYSTEM "{other.as_uri()}">]>'
    assert load(torcs(HALF_LAP, external, "&other;"), "ring.xml").name == "Test ring"
    with pytest.raises(InputError, match="never expanded"):
        load(torcs(HALF_LAP, '<!DOCTYPE params [<!ENTITY a "aaaa">]>', "&a;"), "ring.xml")


def typed(back_straight=300, last_turn=180):
    turns = [{"type": "left", "radius": 30, "degrees": each} for each in (180, last_turn)]
    straights = [{"type": "straight", "length": each} for each in (300, back_straight)]
    return {"segments": [straights[0], turns[0], straights[1], turns[1]]}


def test_typed_straights_stretch_to_close_and_turns_stay(load):
    with pytest.warns(TrackWarning, match="close a gap of 40 m"):
        track = load(typed(back_straight=340), "typed.json")
    assert track.tightest_radius == pytest.approx(30, rel=0.02)


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (typed(last_turn=90), "add up to 270"),
        (typed() | {"widht": 9}, "widht"),
        (typed() | {"version": 5}, "newer racesim"),
        ({"format": "racesim-brain"}, "not a racesim track"),
        ({}, "segments"),
        ("[1, 2", "truncated"),
        ("[1, 2]", "neither a racesim track"),
        ({"X": [0, 1], "Y": [0, 1]}, "neither a racesim track"),
    ],
)
def test_broken_json_names_the_cause(load, document, cause):
    with pytest.raises(InputError, match=cause):
        load(document, "track.json")


def test_a_name_stays_text_in_svg(tmp_path, oval):
    name = '<script>alert("x")</script> & \x1b'
    Track(name, oval.centerline, oval.widths).save(tmp_path / "map.svg")
    svg = ElementTree.parse(tmp_path / "map.svg")
    assert svg.find("{*}title").text == name[:-1] + " "
    assert svg.find(".//{*}script") is None


def test_png_shows_a_road(tmp_path, oval):
    oval.save(tmp_path / "map.png")
    with Image.open(tmp_path / "map.png") as picture:
        assert 0.03 < (np.asarray(picture.convert("L")) > 200).mean() < 0.2


def test_a_failed_save_leaves_the_old_file(tmp_path, oval, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    (tmp_path / "track.csv").write_text("old")
    monkeypatch.setattr("pathlib.Path.replace", fail)
    with pytest.raises(InputError, match="No space"):
        oval.save(tmp_path / "track.csv", overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("path", "scale"), oracles.real_circuits(), ids=lambda each: getattr(each, "stem", "")
)
def test_real_circuits_keep_their_length_and_can_be_lapped(path, scale):
    track = load_track(path, scale=scale)
    assert track.length == pytest.approx(scale * oracles.source_length(path), rel=0.01)
    assert bool(track.bridges) == (path.stem in ("Suzuka", "wheel-2"))
    assert track.bridges or shapely.LinearRing(track.left_border).is_simple
    assert oracles.border_clearance(track, racesim.racing_line(track, 0.7)) >= 0.7
    assert oracles.solo(track, "torcs").status == "finished"


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/A", "#NAME?", "#WERT!", "#NV", "######"])
@pytest.mark.parametrize(("header", "row"), [("x,y\n", 0), ("x,y\n", 50), ("", 0), ("", 50)])
def test_a_failed_formula_is_refused_by_its_row_and_is_no_comment(load, error, header, row):
    lines = rows(table=TABLE[:, :2]).splitlines()
    lines[row] = f"{error},{TABLE[row, 1]}"
    with pytest.raises(InputError, match=f"row {row + 1 + bool(header)}: x"):
        load(header + "\n".join(lines))


@pytest.mark.parametrize("comment", ["#1.5,2,5,5", "# turn 3!", "######", "### pits ###", "#TODO!"])
def test_comments_among_the_rows_are_still_skipped(load, comment):
    lines = rows().splitlines()
    commented = load("\n".join([*lines[:50], comment, *lines[50:]]))
    assert commented.length == load(rows()).length


def test_a_multipolygon_of_one_ring_is_a_lap(load):
    ring = (TABLE[[*range(len(TABLE)), 0], :2] / 111_000).tolist()
    polygon = load({"type": "Polygon", "coordinates": [ring]}, "a.geojson")
    several = load({"type": "MultiPolygon", "coordinates": [[ring]]}, "b.geojson")
    assert several.length == polygon.length

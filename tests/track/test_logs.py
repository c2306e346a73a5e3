"""Lap timers' files, made from tracks whose figures are known."""

import zipfile

import numpy as np
import pytest
import shapely

import racesim
from racesim import InputError, TrackWarning
from racesim.editor.files import open_track
from racesim.track.options import TrackOptions
from tests.support import logs, track_files
from tests.support.logs import LOGGERS

pytestmark = pytest.mark.filterwarnings("ignore:(the file holds|.*no room for a pit lane)")


@pytest.fixture
def load(tmp_path):
    def load(content, name="log.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return racesim.load_track(tmp_path / name)

    return load


@pytest.fixture(scope="module")
def day(short_track):
    return logs.track_day(short_track, np.random.default_rng(0), noise=0.5, rate=5, laps=6)


def misses(loaded, track):
    """Of each point of its center line, in meters."""
    return shapely.distance(shapely.LinearRing(track.centerline), shapely.points(loaded.centerline))


@pytest.mark.parametrize("name", LOGGERS)
def test_each_lap_timers_day_gives_its_track(load, day, short_track, name):
    loaded = load(LOGGERS[name](*day), name)
    assert track_files.is_like(loaded, short_track)
    assert (
        np.corrcoef(*(np.cumsum(each.curvature[:550]) for each in (loaded, short_track)))[0, 1]
        > 0.9
    )
    assert open_track(TrackOptions(track=dict(loaded.recipe)["track"])).trouble == ""


@pytest.mark.parametrize(("noise", "rate"), [(0.2, 1), (2.0, 1), (1.0, 10), (2.5, 25)])
def test_the_laps_are_averaged_and_the_pit_lane_is_left_out(load, short_track, noise, rate):
    day = logs.track_day(short_track, np.random.default_rng(1), noise, rate, laps=20, stops=5)
    with pytest.warns(TrackWarning, match="holds 1[6-9] laps, and their average"):
        loaded = load(logs.meters(*day))
    assert track_files.is_like(loaded, short_track)
    assert misses(loaded, short_track).mean() < 0.3 * np.hypot(
        1.5, 2**0.5 * noise
    )  # of a fix's error
    assert misses(loaded, short_track).max() < 3


def test_of_two_laps_that_disagree_the_one_without_a_stop_counts(load, short_track):
    points, laps = logs.track_day(short_track, np.random.default_rng(2), 0.1, 5, laps=4, stops=1)
    along = np.flatnonzero(laps == 3)[len(points) // 10]
    assert misses(load(logs.meters(points[:along], laps)), short_track).max() < 5


def test_one_noisy_lap_with_a_standstill_and_false_fixes(load, short_track):
    rng = np.random.default_rng(3)
    lap = track_files.walk(short_track, rng, 0, (0.8, 1.2))
    points = np.insert(lap, 300, np.tile(lap[300], (2000, 1)), axis=0)
    points += rng.normal(0, 1, points.shape)
    points[[100, 900, 2900]] += 80
    loaded = load(logs.meters(points, None))
    assert track_files.is_like(loaded, short_track)
    assert misses(loaded, short_track).max() < 1.5


@pytest.mark.parametrize("name", ["racechrono.csv", "trackaddict.csv", "day.vbo"])
def test_the_lap_starts_where_the_timer_says(load, day, short_track, name):
    points, laps = day
    loaded = load(LOGGERS[name](points[:-150], laps[150:]), name)
    change = points[np.argmax(laps[150:] == 1)] - points[0]
    assert loaded.centerline[0] == pytest.approx(change, abs=0.2 * short_track.length / 2)
    assert np.hypot(*loaded.centerline[0]) > 150


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.replace(",", "\t").upper(),
        lambda text: "Tuesday, 3, 4\n\n" + text.replace("\n", "\r\n\r\n"),
        lambda text: "\ufeff" + text.replace("\n", "\r") + "\r0.1,4,1",
    ],
)
@pytest.mark.parametrize("name", ["racechrono.csv", "trackaddict.csv", "aim.csv"])
def test_a_table_saved_another_way_gives_the_same_track(load, day, name, change):
    text = LOGGERS[name](*day)
    assert np.array_equal(load(change(text)).centerline, load(text).centerline)


def test_other_spellings_of_the_rest_give_the_same_track(load, day, tmp_path):
    gpx, vbo, kml = (write(*day) for write in (logs.gpx, logs.vbo, logs.kml))
    pairs = [
        (
            load(gpx, "a.gpx"),
            load(gpx.replace("trkpt", "TrkPt").replace("lat=", "LAT="), "b.GPX", "utf-16"),
        ),
        (
            load(vbo, "a.vbo"),
            load(vbo.upper().replace(" LONG ", " LNG ").replace("\n", "\r\n"), "b.vbo", "cp1252"),
        ),
    ]
    with zipfile.ZipFile(tmp_path / "a.kmz", "w") as archive:
        archive.writestr("doc.kml", kml.replace(",0", "").replace(",", ", "))
    pairs.append((load(kml, "a.kml"), racesim.load_track(tmp_path / "a.kmz")))
    assert all(np.array_equal(one.centerline, other.centerline) for one, other in pairs)


def test_an_acceleration_is_never_a_position(load, oval):
    rows = [(0.1, -0.2, *each) for each in oval.centerline.tolist()]
    loaded = load(track_files.table("Accel X,Accel Y,Pos X,Pos Y", rows))
    assert loaded.length == pytest.approx(oval.length, abs=1)


def test_a_mistyped_position_is_named(load, day):
    with pytest.warns(TrackWarning, match="row 9 has '4O"):
        load(logs.trackaddict(*day).replace(",45.", ",4O.", 1).replace("\n", "\n" * 7, 1))


def test_a_drive_that_is_no_lap_is_named_by_where_it_ends(load, day):
    points, laps = (each[day[1] == 1][:100] for each in day)
    longitude, latitude = logs.degrees(points[-1])
    with pytest.raises(
        InputError, match=f"not a loop.*{longitude:.6f}"[:-2] + f".*{latitude:.6f}"[:-2]
    ):
        load(logs.gpx(points, laps), "hill.gpx")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "lat,lon\n0,0\n0,0", "no fix"),
        ("a.csv", "lat,lon\n45.1N,3.2E", "in degrees; row 2 has '45.1N'"),
        ("a.gpx", '<gpx><trk><trkseg><trkpt lat="x"/></trkseg></trk></gpx>', "point 1 needs"),
        ("a.gpx", '<!DOCTYPE g [<!ENTITY a "b">]><gpx/>', "never expanded"),
        ("a.kml", "<kml><Document/></kml>", "needs a line"),
        ("a.kmz", "text", "no sound KMZ"),
        ("a.vbo", "[data]\n1 2 3", "column names"),
        ("a.fit", "", "racesim edit, and trace"),
        ("a.png", "", "trace one over it"),
    ],
)
def test_a_file_that_is_no_lap_is_told_why(load, name, content, cause):
    with pytest.raises(InputError, match=cause):
        load(content, name)


def test_a_model_without_widths_is_told_of_both_flags(load, oval):
    with pytest.warns(TrackWarning) as warnings:
        load(track_files.table("x,y", oval.centerline / 3))
    assert any(
        "--width" in str(each.message) and "--scale" in str(each.message) for each in warnings
    )


def test_a_huge_file_is_refused_by_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr("racesim.support.files.MAX_LOG_SIZE", 2_000_000)
    (tmp_path / "a.gpx").write_bytes(b" " * 2_000_001)
    with pytest.raises(InputError, match="limit of 2 MB"):
        racesim.load_track(tmp_path / "a.gpx")


def test_another_lap_fills_in_where_the_fix_was_lost(load, short_track):
    points, laps = logs.track_day(short_track, np.random.default_rng(4), 0.2, 10, laps=4, stops=0)
    hairpins = [
        np.argmax(np.where(laps == lap, points @ [[1, 0], [0, -1]][lap % 2], 0)) for lap in range(4)
    ]
    is_lost = (abs(np.arange(len(points))[:, None] - hairpins) < 30).any(axis=1)
    assert misses(load(logs.meters(points[~is_lost], laps)), short_track).max() < 5
    with pytest.warns(TrackWarning, match="no lap has a fix for"):
        load(logs.meters(points[points[:, 0] < 200], laps))


def test_two_sessions_are_no_borders(load, day, short_track):
    points, laps = day
    sessions = [logs.gpx(points + drift, laps) for drift in (0, 3)]
    text = sessions[0].removesuffix("</gpx>") + "<trk>" + sessions[1].partition("<trk>")[2]
    assert track_files.is_like(load(text, "day.gpx"), short_track)


@pytest.mark.parametrize(
    ("header", "more"),
    [("Converted from latitude, longitude\nx,y", []), ("x,y,turn", ["left"]), ("x,y,curb", ["Y"])],
)
def test_a_title_or_a_column_of_words_changes_nothing(load, oval, header, more):
    text = track_files.table(header, [[*each, *more] for each in oval.centerline.tolist()])
    assert load(text).length == pytest.approx(oval.length, abs=1)

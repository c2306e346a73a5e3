"""Logs that hold no lap, or laps of more than one kind. No road is invented, and none is lost."""

import re
import warnings

import numpy as np
import pytest
import shapely

import racesim
from racesim import InputError
from racesim.editor.files import open_track
from racesim.track.options import TrackOptions
from tests.support import logs
from tests.support.logs import along, stadium

EAST = np.linspace(0, 1500, 300)
HILL = np.column_stack([EAST, 120 * np.sin(EAST / 160)])
WRITERS = {
    "one.gpx": lambda parts: logs.gpx(np.vstack(parts), None),
    "many.gpx": logs.gpx_in_segments,
    "a.vbo": lambda parts: logs.vbo(np.vstack(parts), np.zeros(1)),
    "a.csv": lambda parts: logs.aim(np.vstack(parts), None),
}
LAYOUTS = {"A": stadium(700), "B": stadium(400), "C": stadium(200), "R": stadium(700)[::-1]}
LAYOUTS["F"] = np.add(stadium(300, 90), [0, 2000])  # another circuit altogether
LENGTHS = {"A": 1777, "B": 1177, "C": 777, "R": 1777, "F": 1165}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def load(tmp_path):
    def load(parts, name="one.gpx"):
        """The track, and all that is said about it."""
        (tmp_path / name).write_text(WRITERS[name](parts), "utf-8")
        with warnings.catch_warnings(record=True, action="always") as notes:
            track = racesim.load_track(tmp_path / name)
        return track, "\n".join(str(each.message) for each in notes)

    return load


def layouts_in(notes):
    """Their lengths, with the one that was taken first."""
    return [float(each.replace(",", "")) for each in re.findall(r"(?:that|one) of (\S+) m", notes)]


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("runs", [2, 3, 7])
def test_runs_up_a_hill_are_refused_as_one_is(load, rng, name, runs):
    with pytest.raises(InputError, match=r"not a loop: it ends 1,(4[6-9]|5[01])\d m from"):
        load([along(HILL, rng) for _ in range(runs)], name)


@pytest.mark.parametrize("share", [0.5, 0.8, 0.92])
@pytest.mark.parametrize("runs", [2, 4])
def test_runs_that_end_near_their_start_are_no_laps(load, rng, short_track, share, runs):
    stage = short_track.centerline[: int(share * len(short_track.centerline))]
    with pytest.raises(InputError, match="not a loop"):
        load([along(stage, rng, step=4) for _ in range(runs)])


@pytest.mark.parametrize(
    "stretches",
    [
        [HILL, HILL[:30]],
        [HILL[100:], HILL, HILL, HILL[:150]],
        [HILL, HILL[::-1] * [1, -1] + [200, 900]],
    ],
    ids=["given up", "logged in part", "two stages"],
)
def test_runs_that_differ_are_no_laps(load, rng, stretches):
    with pytest.raises(InputError, match="not a loop"):
        load([along(each, rng) for each in stretches])


@pytest.mark.parametrize("name", ["one.gpx", "many.gpx"])
@pytest.mark.parametrize("ways", [2, 3, 6])
def test_up_and_back_down_is_no_lap(load, rng, name, ways):
    lanes = HILL, np.add(HILL[::-1], [0, 3.5])
    with pytest.raises(InputError, match=r"not a loop|no loop"):
        load([along(lanes[way % 2], rng) for way in range(ways)], name)


def test_a_route_back_through_the_same_points_is_refused_and_nothing_else_is_said(tmp_path):
    (path := tmp_path / "route.gpx").write_text(WRITERS["one.gpx"]([HILL, HILL[::-1]]), "utf-8")
    with pytest.raises(InputError, match="comes back along the road"):
        racesim.load_track(path)


def test_the_editor_opens_one_of_the_runs_with_its_end_marked(tmp_path, rng):
    fixes = np.vstack([along(HILL, rng) for _ in range(3)])
    (path := tmp_path / "hill.csv").write_text(logs.meters(fixes, None), "utf-8")
    opened = open_track(TrackOptions(track=str(path)))
    assert opened.trouble_place == pytest.approx(complex(*HILL[-1]), abs=15)


@pytest.mark.parametrize("laps", [1, 2, 5])
def test_a_tunnel_in_a_bend_is_bridged_with_a_warning(load, rng, laps):
    fixes = along(np.vstack([LAYOUTS["A"]] * laps), rng, step=5)
    track, notes = load([fixes[fixes[:, 0] < 680]])
    assert track.length == pytest.approx(LENGTHS["A"], rel=0.02)
    assert "no lap has a fix for" in notes
    assert not layouts_in(notes)


@pytest.mark.parametrize("style", ["circuit", "street", "rally"])
def test_a_log_that_keeps_no_points_on_its_straights_is_still_a_lap(load, style):
    track = racesim.generate_track(1, style=style, length=1600)
    laps = shapely.LineString(np.vstack([track.centerline] * 3))
    fixes = shapely.get_coordinates(laps.simplify(1, preserve_topology=False))
    assert load([fixes])[0].length == pytest.approx(track.length, rel=0.02)


@pytest.mark.parametrize("name", ["one.gpx", "many.gpx"])
@pytest.mark.parametrize(
    "sessions",
    [
        "AAA BBB",
        "BBB AAA",
        "A B A B A B",
        "AAAAAA B",
        "A BBBB",
        "A B",
        "CC AAA B",
        "AAA RR",
        "AA FFF",
    ],
)
def test_each_layout_is_taken_or_named(load, rng, name, sessions):
    parts = [along(np.vstack([LAYOUTS[lap] for lap in each]), rng) for each in sessions.split()]
    parts[-1] = np.vstack([parts[-1], parts[-1][:2] + 0.1])  # across the line
    track, notes = load(parts, name)
    named = layouts_in(notes)
    wanted = sorted(LENGTHS[each] for each in set(sessions) - {" "})
    assert sorted(named) == pytest.approx(wanted, rel=0.01)
    assert track.length == pytest.approx(named[0], rel=0.002)


@pytest.mark.parametrize("name", WRITERS)
def test_a_day_at_a_distant_circuit_is_named(load, rng, name):
    here, there = (along(np.vstack([LAYOUTS[each]] * 3), rng) for each in "AB")
    track, notes = load([here, np.add(there, [200_000, 0])], name)
    assert track.length == pytest.approx(LENGTHS["A"], rel=0.01)
    assert "over 50 km from the track, such as longitude -0.4" in notes


def test_a_chicane_that_is_used_for_some_laps_is_a_layout(load, rng):
    plain = LAYOUTS["A"]
    chicane = np.insert(plain, 1, [[200, 0], [260, -25], [300, -25], [360, 0]], axis=0)
    _, notes = load([along(np.vstack([plain] * 4 + [chicane] * 3), rng)])
    assert layouts_in(notes) == pytest.approx([1777, 1787], abs=5)


@pytest.mark.parametrize(("noise", "rate"), [(0.2, 1), (2.5, 1), (2.5, 10)])
def test_the_pits_and_the_paddock_are_no_layouts(load, rng, short_track, noise, rate):
    sessions = [logs.track_day(short_track, rng, noise, rate, laps=7, stops=3)[0] for _ in range(3)]
    track, notes = load(sessions)
    assert track.length == pytest.approx(short_track.length, rel=0.01)
    assert "laps, and their average" in notes
    assert not layouts_in(notes)

import json
from dataclasses import replace

import numpy as np
import pytest

import racesim
from racesim.editor import edits
from racesim.editor.files import drafts, open_track
from racesim.editor.workbench import Workbench
from racesim.track.options import TrackOptions
from tests.support import track_files


def opened(file):
    return open_track(TrackOptions(track=str(file)))


def test_a_saved_track_opens_with_its_points_and_races_by_its_name():
    bench = Workbench(opened("heron"))
    bench.commit(replace(edits.widen(bench.design, [2], 2), name="My Ring", theme="desert"))
    path = bench.save()
    assert opened(path)[:2] == (bench.design, path)
    track = racesim.load_track("my-ring")
    assert np.array_equal(track.centerline, bench.layout.track.centerline)
    assert dict(track.recipe)["theme"] == "desert"
    bench.commit(edits.reverse(bench.design))
    assert bench.save() == path


def test_neither_an_imported_file_nor_a_namesake_is_overwritten(tmp_path, short_track):
    short_track.save(source := tmp_path / "ring.json")
    before, paths = source.read_bytes(), {source}
    for _ in range(2):
        bench = Workbench(opened(source))
        bench.commit(edits.reverse(bench.design))
        paths.add(bench.save())
    assert (len(paths), source.read_bytes()) == (3, before)


def test_work_is_kept_until_it_is_saved_or_undone():
    bench = Workbench(opened("oval"))
    bench.commit(edits.reverse(bench.design))
    assert [draft.design for _, draft in drafts()] == [bench.design]
    bench.undo()
    assert not list(drafts())
    bench.redo()
    bench.save()
    assert not list(drafts())


def test_a_damaged_draft_is_reported_and_left(caplog):
    bench = Workbench(opened("oval"))
    bench.commit(edits.reverse(bench.design))
    [(path, _)] = drafts()
    path.write_text(path.read_text("utf-8")[:99], "utf-8")
    assert not list(drafts())
    assert path.exists()
    assert path.name in caplog.text


@pytest.mark.parametrize("design", [{"points": [[0, 0, 0, 6, 6]] * 3}, {"points": "many"}])
def test_points_that_are_not_the_roads_are_fitted_anew(design):
    path = Workbench(opened("oval")).save()
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"design": design}), "utf-8")
    length = racesim.load_track("oval").length
    assert opened(path).design.line.length == pytest.approx(length, abs=1)


def test_a_map_with_a_gap_opens_with_the_gap_marked(tmp_path, short_track):
    loop = short_track.centerline[::4]
    (path := tmp_path / "gap.geojson").write_text(
        track_files.collection([track_files.way(loop[:60]), track_files.way(loop[59:-12])])
    )
    broken = opened(path)
    assert "close no loop" in broken.trouble
    assert abs(broken.design.line.loop - broken.trouble_place).min() < 5
    assert broken.design.line.length == pytest.approx(short_track.length, rel=0.03)


def test_a_line_that_stops_short_opens_with_its_end_marked(tmp_path, short_track):
    line = short_track.centerline[:-150:3]
    (path := tmp_path / "short.csv").write_text(track_files.table("x,y", line))
    assert opened(path).trouble_place == pytest.approx(complex(*line[-1]), abs=0.01)

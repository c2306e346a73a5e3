import json
import os
from dataclasses import replace

import numpy as np
import pytest

import racesim
from racesim.editor import edits
from racesim.editor.files import drafts, open_draft, open_track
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


def saved_lake():
    bench = widened(Workbench(opened("oval")), 1)
    return bench, bench.save_as("Lake")


def widened(bench, meters):
    bench.commit(edits.widen(bench.design, range(len(bench.design.points)), meters))
    return bench


def width_in(path):
    return round(racesim.load_track(path).widths[0].sum())


def test_undo_after_a_save_undoes_the_edit_and_keeps_the_name():
    bench, path = saved_lake()
    bench.undo()
    assert (bench.save(), racesim.load_track(path).name, width_in(path)) == (path, "Lake", 16)
    bench.redo()
    assert (bench.design.name, bench.is_saved) == ("Lake", False)


@pytest.mark.parametrize("has_digest", [True, False])
@pytest.mark.parametrize("is_newer_saved", [True, False])
def test_a_draft_is_saved_over_its_file_only_if_that_has_no_newer_work(has_digest, is_newer_saved):
    _, path = saved_lake()
    os.utime(path, (1, 1))
    widened(Workbench(opened(path)), 1)
    [(draft_path, draft)] = drafts()
    os.utime(draft_path, (2, 2))
    if is_newer_saved:
        widened(Workbench(opened(path)), 2).save()
    draft.digest = draft.digest if has_digest else None
    saved = Workbench(open_draft(draft, draft_path), draft_path).save()
    assert (width_in(saved), width_in(path)) == (18, 19 if is_newer_saved else 18)


def test_two_editors_of_one_file_both_keep_their_work():
    first, path = saved_lake()
    second = Workbench(opened(path))
    widened(first, 1).save()
    with pytest.raises(racesim.InputError, match="newer work"):
        second.delete()
    assert (width_in(widened(second, 2).save()), width_in(path)) == (19, 18)


def test_save_as_leaves_the_original_and_renaming_does_not():
    bench, lake = saved_lake()
    copy = widened(bench, 1).save_as("Wide lake")
    assert (width_in(lake), width_in(copy), bench.path) == (17, 18, copy)
    assert bench.rename("Wide Lake") == copy
    sea = bench.rename("Sea")
    assert (sorted(lake.parent.iterdir()), racesim.load_track("sea").name) == ([lake, sea], "Sea")
    bench.delete()
    assert (sea.exists(), bench.is_saved, len(list(drafts()))) == (False, False, 1)

"""What 0.2.0 wrote with cones, obstacles and leagues must open for good. Never change `v5`."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import racesim
from racesim.race.replay.playback import open_replay
from racesim.tournament.league import load_league
from tests.stored.test_version_1 import assert_whole
from tests.support.commands import as_json

STORED = Path(__file__).parent / "v5"


def test_a_track_keeps_its_surveyed_cones():
    cones = json.loads((STORED / "track.json").read_bytes())["cones"]
    assert len(cones) > 50
    standing = racesim.load_track(STORED / "track.json").cones  # row by row, not as in the file
    assert np.array(sorted(standing.tolist())) == pytest.approx(np.array(sorted(cones)))


def test_a_replay_with_obstacles():
    with open_replay(STORED / "race.replay") as playback:
        playback.seek(playback.last_step)
        assert_whole(playback.results(), STORED / "results.json")
        assert len(playback.views[0]._frame.obstacles) == 3


def test_a_league_goes_on(tmp_path, capsys):
    folder = shutil.copytree(STORED / "league", tmp_path / "league")
    assert_whole(load_league(folder), folder / "league.json")
    told = as_json(capsys, "league", folder, "--style", "indoor", "--laps", 1, "--races", 1)
    assert {row["name"]: row["finishes"] for row in told["ratings"]}["alice"] == 2
    assert {row["change"] for row in told["ratings"]} == {None}  # the two scales differ
    assert load_league(folder).rounds[:1] == load_league(STORED / "league").rounds
    assert (folder / "site/rounds/001/race-0001.html").is_file()


def test_a_stored_round_loses_its_exports_numbers(tmp_path, capsys):
    folder = shutil.copytree(STORED / "league", tmp_path / "league")
    for path in folder.rglob("*.json"):
        path.write_bytes(path.read_bytes().replace(b"alice", b"Al Ng_98765_assignsubmission_file_"))
    (folder / "rounds/001/race-0001.replay").unlink()
    told = as_json(capsys, "league", folder, "--races", 0)["ratings"]
    assert [(row["name"], row["rating"]) for row in told] == [("ace", 1000), ("Al Ng", 593)]
    files = [folder / "marks.csv", *folder.glob("site/**/*.*")]
    assert not [path for path in files if "98765" in f"{path.name} {path.read_text('utf-8')}"]


def test_a_tournament_in_heats_goes_on(tmp_path, capsys):
    folder = shutil.copytree(STORED / "tournament", tmp_path / "cup")
    first, *later = as_json(capsys, "tournament", "--out", folder, "--resume", "--races", 2)[
        "races"
    ]
    assert first == json.loads((STORED / "tournament/race-0001.json").read_bytes())
    assert [len(race["cars"]) for race in later] == [2, 2, 2]

"""What the second release wrote must open, whole, for good. Never change the files in `v2`."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

import racesim
from racesim.cli import main
from racesim.editor.files import drafts, open_track
from racesim.evolve.checkpoint import load_checkpoint
from racesim.game.championship.saves import saved_seasons
from racesim.game.settings import load_settings
from racesim.race.replay.playback import open_replay
from racesim.track.options import TrackOptions
from tests.stored.test_version_1 import assert_whole

STORED = Path(__file__).parent / "v2"


def put_in(folder, name):
    folder.mkdir(parents=True)
    return Path(shutil.copy(STORED / name, folder))


def assert_draft_is_whole(draft, path):
    """Its points have gained a surface and an edge, which must be those that every road had."""
    loaded = msgspec.to_builtins(draft)
    points = loaded["design"]["points"]
    assert {tuple(point[5:]) for point in points} == {("asphalt", "run-off")}
    loaded["design"]["points"] = [point[:5] for point in points]
    assert_whole(loaded, path)


def test_a_track_from_the_editor_and_its_draft(home):
    path = put_in(home / "drafts", "draft.json")
    [(_, draft)] = drafts()
    assert_draft_is_whole(draft, path)
    assert open_track(TrackOptions(track=str(STORED / "track.json"))).design == draft.design
    track = racesim.load_track(STORED / "track.json")
    stored = json.loads((STORED / "track.json").read_bytes())
    assert (track.centerline.tolist(), track.widths.tolist()) == (
        stored["centerline"],
        stored["widths"],
    )
    assert (track.name, track.pit_lane.side) == ("Stored Ring", "right")
    assert dict(track.recipe)["theme"] == "alpine"


def test_a_replay_with_classes_rain_a_handicap_and_a_bots_log():
    with open_replay(STORED / "race.replay") as playback:
        assert_whole(playback.results(), STORED / "results.json")
        logged = playback.channels(0, range(400, 500))
        playback.go_to(10)
        cars = [(each.x, each.y, each.car.name, each.tires) for each in playback.views]
        assert (playback.views[0].wetness, playback.views[0].tire_wear) == (1, 0.01)
    assert cars == [(-21.39, 157.74, "gt", "wet"), (-38.91, 130.25, "touring", "wet")]
    assert (logged["safe speed"] > 10).all()


def test_a_season(home):
    path = put_in(home / "championships", "season.json")
    [saved] = saved_seasons()
    assert_whole(saved.season, path)


def test_a_tournament_resumes_with_its_races(tmp_path, capsys):
    folder = shutil.copytree(STORED / "tournament", tmp_path / "league")
    assert main(["tournament", "--out", str(folder), "--resume", "--json"]) == 0
    races = json.loads(capsys.readouterr().out)["races"]
    assert races == [json.loads(path.read_bytes()) for path in sorted(STORED.glob("*/race-*.json"))]


@pytest.mark.parametrize(
    ("load", "name"),
    [
        (load_settings, "settings.toml"),
        (lambda path: load_checkpoint(path.parent), "run/checkpoint.json"),
    ],
)
def test_settings_and_a_run_in_traffic(load, name):
    assert_whole(load(STORED / name), STORED / name)


def test_a_tournament_that_grows_keeps_its_races(tmp_path, capsys):
    folder = shutil.copytree(STORED / "tournament", tmp_path / "league")
    assert main(["tournament", "--out", str(folder), "--resume", "--json", "--races", "4"]) == 0
    races = json.loads(capsys.readouterr().out)["races"]
    stored = sorted(STORED.glob("*/race-*.json"))
    assert (races[:2], len(races)) == ([json.loads(path.read_bytes()) for path in stored], 4)

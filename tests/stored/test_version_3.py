"""What 0.2.0 wrote must open, whole, for good. Never change the files in `v3`."""

import json
import shutil
from pathlib import Path

from racesim.editor.files import drafts
from racesim.game.championship.saves import saved_seasons
from racesim.race.replay.playback import open_replay
from tests.stored.test_version_1 import assert_whole
from tests.stored.test_version_2 import assert_draft_is_whole
from tests.support.commands import as_json

STORED = Path(__file__).parent / "v3"


def test_a_tournament_goes_on_after_the_race_that_it_had_run(tmp_path, capsys):
    folder = shutil.copytree(STORED / "tournament", tmp_path / "league")
    first, second = as_json(capsys, "tournament", "--out", folder, "--resume")["races"]
    assert first == json.loads((STORED / "tournament" / "race-0001.json").read_bytes())
    assert (second["seed"], second["options"]["drivers"]) == (
        first["seed"] + 1,
        ["ace", "torcs", "ars"],
    )


def test_a_draft_with_a_digest_and_a_season_on_a_named_track(home):
    for folder, name in (("drafts", "draft.json"), ("championships", "season.json")):
        (home / folder).mkdir(parents=True)
        shutil.copy(STORED / name, home / folder)
    [(_, draft)], [saved] = drafts(), saved_seasons()
    assert_draft_is_whole(draft, STORED / "draft.json")
    assert_whole(saved.season, STORED / "season.json")


def test_a_replay_in_which_a_car_retires():
    with open_replay(STORED / "race.replay") as playback:
        playback.seek(playback.last_step)
        assert [view.status for view in playback.views] == ["retired"]
        assert playback.results().cars[0].status == "retired"

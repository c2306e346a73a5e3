"""What 0.2.0 wrote with styles must open, whole, for good. Never change the files in `v4`."""

import json
import shutil
from pathlib import Path

import pytest

import racesim
from racesim.editor.files import drafts, open_track
from racesim.evolve import train
from racesim.evolve.checkpoint import load_checkpoint
from racesim.game.championship.saves import saved_seasons
from racesim.game.records import LapRecord
from racesim.game.settings import load_settings
from racesim.game.venue import Venue
from racesim.race.replay.playback import open_replay
from racesim.sim.car import load_car
from racesim.track.options import TrackOptions
from tests.stored.test_version_1 import assert_whole

STORED = Path(__file__).parent / "v4"
SEEDS = json.loads((STORED / "seeds.json").read_bytes())


@pytest.mark.parametrize("style", SEEDS)
def test_a_seed_keeps_its_track(style):
    for seed, places in enumerate(SEEDS[style]):
        track = racesim.generate_track(seed, style=style)
        samples = range(0, len(track.centerline), 97)
        assert [track.surfaces[each] for each in samples] == [place[2] for place in places]
        for sample, place in zip(samples, places, strict=True):
            assert track.left_border[sample] == pytest.approx(place[:2], abs=1e-3)


def test_a_small_track_with_surfaces_and_edges_and_its_draft(home):
    (home / "drafts").mkdir(parents=True)
    shutil.copy(STORED / "draft.json", home / "drafts")
    [(_, draft)], track = drafts(), racesim.load_track(STORED / "track.json")
    assert_whole(draft, STORED / "draft.json")
    assert open_track(TrackOptions(track=str(STORED / "track.json"))).design == draft.design
    assert (track.style, track.size, len(track.cones) > 0) == ("indoor", 0.125, True)
    assert ({*track.surfaces}, {*track.edges}) == ({"asphalt", "dirt"}, {"wall", "cones"})


def test_a_replay_of_a_model_with_the_handbrake_on():
    with open_replay(STORED / "race.replay") as playback:
        playback.seek(playback.last_step)
        assert_whole(playback.results(), STORED / "results.json")
        assert (playback.views[1].handbrake, playback.views[0].car.drive) == (1, "four")
        assert playback.views[0].progress == pytest.approx(50.136, abs=0.001)


def test_a_season_a_car_settings_and_a_record(home):
    (home / "championships").mkdir(parents=True)
    shutil.copy(STORED / "season.json", home / "championships")
    shutil.copytree(STORED / "records", home / "records")
    [saved], car = saved_seasons(), load_car(STORED / "car.toml")
    assert_whole(saved.season, STORED / "season.json")
    assert saved.season.next_race().car.name == "kart"
    assert_whole(car, STORED / "car.toml")
    assert_whole(load_settings(STORED / "settings.toml"), STORED / "settings.toml")
    assert (
        LapRecord(Venue(racesim.load_track(STORED / "track.json"), car, "kinematic")).lap.time
        == 12.5
    )


def test_a_run_goes_on(tmp_path):
    folder = shutil.copytree(STORED / "run", tmp_path / "run")
    assert_whole(load_checkpoint(folder), folder / "checkpoint.json")
    train(folder, resume=True, generations=2)
    assert len(load_checkpoint(folder).history) == 2

"""What 0.3.0 wrote must open, whole, for good. Never change the files in `v7`."""

import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest

import racesim
from racesim.game.career.progress import CareerFile
from racesim.game.championship.saves import saved_seasons
from racesim.game.settings import load_settings
from racesim.game.venue import Venue
from racesim.tournament.folder import load_qualifyings
from racesim.tournament.league import load_league
from tests.stored.test_version_1 import assert_whole
from tests.support.commands import as_json

STORED = Path(__file__).parent / "v7"


def test_a_league_gives_the_same_marks(tmp_path, capsys):
    folder = shutil.copytree(STORED / "league", tmp_path / "league")
    assert_whole(load_league(folder), folder / "league.json")
    as_json(capsys, "league", folder, "--races", 0)
    marks = (each.joinpath("marks.csv").read_text("utf-8") for each in (folder, STORED / "league"))
    assert len(set(marks)) == 1
    assert [*folder.glob("site/entrants/falcon-*.html")]


def test_a_tournament_keeps_its_qualifying_and_goes_on(tmp_path, capsys):
    folder = shutil.copytree(STORED / "tournament", tmp_path / "cup")
    first, _ = as_json(capsys, "tournament", "--out", folder, "--resume", "--races", 2)["races"]
    assert first == json.loads((STORED / "tournament/race-0001.json").read_bytes())
    assert_whole(load_qualifyings(folder, 1)[0], STORED / "tournament/qualifying/0001.json")


def test_a_track_keeps_its_walls():
    stored = json.loads((STORED / "hall.json").read_bytes())
    track = racesim.load_track(STORED / "hall.json")
    rings = zip(track.walls, stored["walls"], strict=True)
    for array, figures in (*rings, (track.centerline, stored["centerline"])):
        assert array == pytest.approx(np.array(figures))
    race = racesim.Race(track, ["ace"], starts=[{"x": 5.3, "y": 0, "yaw": 0}])
    assert race.views[0].scan([0]) == pytest.approx([7.5 - 5.3])  # to the box in the recess


def test_a_car_keeps_its_own_figures_and_the_key_of_its_records():
    race = racesim.Race(STORED / "hall.json", ["ace"], car=STORED / "car.toml")
    figures = race.results().options["car_figures"]
    typed = tomllib.loads((STORED / "car.toml").read_text("utf-8"))
    assert figures | typed == figures | {"torque": list(figures["torque"])}
    assert Venue(race.track, race.car).key == "810a8e661f8c9635-kinematic"


def test_a_career_a_matched_season_and_the_players_form(home):
    for folder in ("career", "championships", "form"):
        shutil.copytree(STORED / folder, home / folder)
    career, (saved,) = CareerFile().load(), saved_seasons()
    assert_whole(career, STORED / "career" / "career.json")
    assert_whole(saved.season, STORED / "championships" / "season-1.json")
    assert (career.next_cup.name, career.level_of(career.next_cup)) == ("Cone Cup", 42)
    assert 40.2 <= saved.season.next_race().level < 43  # its one race was driven at 40.2
    assert_whole(load_settings(STORED / "settings.toml"), STORED / "settings.toml")

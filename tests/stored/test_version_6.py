"""What 0.2.0 wrote for a career and ghosts must open, whole. Never change the files in `v6`."""

import shutil
from datetime import date
from pathlib import Path

import pytest

from racesim.game.career.cups import CUPS
from racesim.game.career.progress import CareerFile, SavedCup
from racesim.game.daily import Daily, Diary
from racesim.game.ghosts import load_ghost
from racesim.game.players import Profile
from racesim.game.records import all_records
from racesim.game.settings import load_settings
from tests.stored.test_version_1 import assert_whole

STORED = Path(__file__).parent / "v6"


@pytest.fixture(autouse=True)
def _at_home(home):
    shutil.copytree(STORED, home)


def test_a_career_goes_on():
    career = CareerFile().load()
    assert_whole(career, STORED / "career" / "career.json")
    assert (career.next_cup.name, career.paints) == ("Model Cup", ["teal"])
    assert [cup.car for cup in CUPS if career.is_open(cup)] == ["kart", "touring", "tenth"]
    race = SavedCup(CareerFile(), career.next_cup, Profile()).season.next_race()
    assert (race.track.name, race.level) == ("indoor seed 202", 40)


def test_a_streak_and_the_days_tracks():
    assert Diary().laps == {date(2026, 12, 30): 61.25, date(2026, 12, 31): 48.5}
    assert [Daily(day).venue().track.name for day in Diary().laps] == [
        "seed 20261230",
        "rally seed 20261231",
    ]


def test_a_ghost_and_the_record_that_it_came_from():
    ghost, (record,) = load_ghost(STORED / "lap.ghost"), all_records()
    assert_whole(record.lap, *(STORED / "records").glob("*.json"))
    assert (ghost.name, ghost.time, ghost.trace) == ("Rookie", record.lap.time, record.lap.trace)
    assert ghost.venue.key == record.ghost("").venue.key == record.key


def test_settings():
    assert_whole(load_settings(STORED / "settings.toml"), STORED / "settings.toml")

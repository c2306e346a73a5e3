import json

import pytest

import racesim
from racesim.cli import main
from racesim.game.preferences import Preferences
from racesim.game.settings import Settings, load_settings
from racesim.support.files import ASSETS

TEMPLATE = ASSETS / "settings.toml"
TUNED = """
[race]
laps = 1
cars = 1
drivers = "torcs"
[drivers]
torcs = 0.5
[generator]
length = 1000
"""


def race(capsys, *flags):
    assert main(["--headless", "--json", "--seed", "7", *map(str, flags)]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.fixture
def own_file(home):
    home.mkdir()
    return home / "settings.toml"


def test_the_commented_file_states_the_defaults():
    assert load_settings(TEMPLATE) == Settings()


def test_the_file_shapes_a_race_only_when_passed_and_flags_override_it(own_file, capsys):
    flags = "--laps", 1, "--drivers", "torcs", "--length", 1000
    plain = race(capsys, *flags)
    own_file.write_text(TUNED, "utf-8")
    assert race(capsys, *flags) == plain
    tuned = race(capsys, "--settings", own_file)
    assert (tuned["laps"], tuned["track"], len(tuned["cars"])) == (1, plain["track"], 1)
    assert tuned["cars"][0]["time_s"] > 1.1 * plain["cars"][0]["time_s"]
    assert race(capsys, "--settings", own_file, "--laps", 2)["laps"] == 2


def test_letter_case_quotes_and_a_byte_order_mark_do_not_matter(own_file):
    text = '[Player]\r\nRacing-Line = false\r\n[RACE]\r\nMode = "Time Trial"\r\nlaps = "5"'
    own_file.write_bytes(text.encode("utf-16"))
    settings = load_settings(own_file)
    assert (settings.player.racing_line, settings.race.mode) == (False, "time trial")
    assert settings.race.laps == 5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[player]\nvolme = 1", "'player.volme'; the nearest is 'volume'"),
        ('[race]\ndifficulty = "meduim"', "'meduim'; the nearest is 'medium'"),
        ("[player]\nvolume = 7", r"player.volume.* 1"),
        ("[palyer]", "nearest is 'player'"),
        ("[player", "line 1|end of document"),
    ],
)
def test_a_fault_is_named_with_the_nearest_valid_choice(own_file, text, cause):
    own_file.write_text(text, "utf-8")
    with pytest.raises(racesim.InputError, match=cause):
        load_settings(own_file)


def test_saving_keeps_comments_and_edits_made_meanwhile(own_file):
    preferences = Preferences()
    edited = own_file.read_text("utf-8").replace("volume = 0.6", "volume = 0.1")
    own_file.write_text(edited, "utf-8")
    preferences.choices.laps = 5
    preferences.save()
    assert own_file.read_text("utf-8") == edited.replace("laps = 3", "laps = 5")


def test_a_faulty_file_is_reported_and_left_as_it_is(own_file, caplog):
    own_file.write_text("[player]\nsund = false", "utf-8")
    preferences = Preferences()
    preferences.player.sound = False
    preferences.save()
    assert "nearest is 'sound'" in caplog.text
    assert own_file.read_text("utf-8") == "[player]\nsund = false"


@pytest.mark.parametrize(
    ("typed", "keys"),
    [
        ('[first_player]\naccelerate = "up"', ["up", "W"]),
        ('[second_player]\naccelerate = "W"', ["Up", "W"]),
        ('[first_player]\naccelerate = "T"\n[second_player]\naccelerate = "t"', ["T", "Up"]),
    ],
)
def test_one_key_drives_one_car(home, caplog, typed, keys):
    home.mkdir()
    (home / "settings.toml").write_text(typed, "utf-8")
    assert [profile.accelerate for profile in Preferences().profiles] == keys
    assert "two uses" in caplog.text
    assert (home / "settings.toml").read_text("utf-8") == typed

import json
from pathlib import Path

import pytest

import racesim
from racesim.cli import main
from tests.support import oracles
from tests.support.bots import write_bot
from tests.support.commands import TINY

TUTORIAL = Path(__file__).parents[2] / "examples" / "tutorial"
SHORT = ["--seed", "7", "--length", "1000", "--laps", "1", "--json"]


def test_a_new_driver_laps_and_is_never_written_over(tmp_path, capsys):
    path = tmp_path / "bots" / "my_bot.py"
    assert main(["new-driver", str(path)]) == 0
    for physics in ("kinematic", "dynamic"):
        result = oracles.solo(racesim.generate_track(9), path, physics=physics)
        assert (result.name, result.status, result.off_track_s) == ("my_bot 1", "finished", 0)
    path.write_text("mine", "utf-8")
    assert main(["new-driver", str(path)]) == 2
    assert path.read_text("utf-8") == "mine"


def test_what_a_bot_prints_stays_out_of_the_results(tmp_path, capfd):
    bot = write_bot(tmp_path / "loud.py", "print('hello'); os.write(1, b'raw')", "print('loading')")
    assert main([*SHORT, "--headless", "--drivers", bot]) == 0
    printed = capfd.readouterr()
    assert json.loads(printed.out)["cars"][0]["status"] == "finished"
    assert all(word in printed.err for word in ("hello", "raw", "loading"))


def test_a_bots_own_traceback_is_shown_once(tmp_path, capfd):
    bot = write_bot(tmp_path / "faulty.py", "1 / 0")
    assert main([*SHORT, "--headless", "--drivers", bot, "torcs"]) == 0
    printed = capfd.readouterr()
    assert "ZeroDivisionError" in json.loads(printed.out)["cars"][1]["error"]
    assert printed.err.count('File "') == printed.err.count("faulty.py") == 1


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def broken(:", "line 1: SyntaxError"),
        ("\nimport no_such_thing", "line 2: ModuleNotFoundError"),
        ("raise SystemExit", "SystemExit"),
        ("import asyncio; raise asyncio.CancelledError", "line 1: CancelledError"),
        ("import racesim", "has none"),
        ("from racesim import Driver\nclass A(Driver): ...\nclass B(Driver): ...", "A, B"),
        ("from racesim import Driver\nclass A(Driver): ...", "drive"),
    ],
)
def test_a_file_that_cannot_be_loaded_is_explained(tmp_path, source, cause):
    (tmp_path / "bot.py").write_text(source, "utf-8")
    with pytest.raises(racesim.InputError, match=cause):
        racesim.Race("oval", [tmp_path / "bot.py"])


def test_each_load_sees_the_files_as_they_are_now(tmp_path):
    def name(folder, word):
        bot = write_bot(tmp_path / folder / "bot.py", head="import helper; NAME = helper.NAME")
        (tmp_path / folder / "helper.py").write_text(f"NAME = {word!r}", "utf-8")
        return racesim.Race("oval", [bot]).views[0].name

    assert [name("a", "one"), name("b", "two"), name("a", "six")] == ["one 1", "two 1", "six 1"]


def test_each_step_of_the_tutorial_does_what_it_says():
    track = racesim.generate_track(11, length=2000)
    follow, brake, overtake, pit = sorted(TUTORIAL.glob("step*.py"))
    slow, quick = (oracles.solo(track, step) for step in (follow, brake))
    assert (slow.status, slow.off_track_s, quick.off_track_s) == ("finished", 0, 0)
    assert quick.time_s < slow.time_s / 2
    winner, _ = racesim.Race(track, [follow, overtake], laps=1).run().cars
    assert (winner.driver, winner.contacts) == (overtake.stem, 0)
    dry, refueled = (oracles.solo(track, step, laps=4, fuel=2) for step in (overtake, pit))
    assert (dry.status, refueled.status, refueled.penalty_s) == ("out_of_fuel", "finished", 0)


@pytest.mark.parametrize(
    ("command", "replay"),
    [
        ("--headless --record r", "r"),
        ("tournament --trust --races 2 --workers 1 --out o", "o/race-0002.replay"),
    ],
)
def test_a_bot_that_changes_folder_changes_only_its_own(
    tmp_path, monkeypatch, capfd, command, replay
):
    monkeypatch.chdir(tmp_path)
    write_bot(tmp_path / "far" / "mover.py", "open('mover.py').close()", "os.chdir('far')")
    write_bot(tmp_path / "stayer.py", "open('stayer.py').close(); os.chdir('far')")
    assert main([*command.split(), *TINY, "--drivers", "far/mover.py", "stayer.py"]) == 0
    capfd.readouterr()
    assert main(["replay", str(tmp_path / replay), "--json"]) == 0
    assert [car["status"] for car in json.loads(capfd.readouterr().out)["cars"]] == ["finished"] * 2


def test_the_sampling_planner_laps_cleanly_and_near_ace(short_track):
    planner = TUTORIAL.parent / "mppi.py"
    mppi, ace = (oracles.solo(short_track, driver) for driver in (planner, "ace"))
    assert (mppi.status, mppi.off_track_s) == ("finished", 0)
    assert mppi.time_s < 1.1 * ace.time_s
    assert len(planner.read_text("utf-8").splitlines()) < 100

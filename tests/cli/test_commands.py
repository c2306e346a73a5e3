import csv
import json
import sys

import pytest
from PIL import Image

from racesim.cli import main
from racesim.race.replay.playback import open_replay
from tests.support.bots import write_bot
from tests.support.commands import NO_DISPLAY, SHORT, as_json, launch


def test_two_processes_print_the_same_json():
    arguments = [*SHORT, "--headless", "--json"]
    first = launch("main.py", *arguments, environment={"PYTHONHASHSEED": "1"}).stdout
    assert (
        first
        == launch("-m", "racesim", "race", *arguments, environment={"PYTHONHASHSEED": "2"}).stdout
    )
    results = json.loads(first)
    assert results["track"] == {"name": "seed 7", "length_m": 1000.0}
    assert [car["position"] for car in results["cars"]] == list(range(1, len(results["cars"]) + 1))
    assert results["options"]["length"] == 1000


def test_importing_racesim_loads_no_pygame_and_works_uncompiled():
    program = (
        "import sys, racesim; race = racesim.Race('oval', ['sensor', 'torcs'], physics='dynamic');"
        "[race.step() for _ in range(200)]; print(race.views[0].speed > 3, 'pygame' in sys.modules)"
    )
    assert launch("-c", program, environment={"NUMBA_DISABLE_JIT": "1"}).stdout.split() == [
        "True",
        "False",
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_says_so_and_races_in_the_terminal():
    done = launch("main.py", *SHORT, "--cars", "1", environment=NO_DISPLAY)
    assert "no display" in done.stderr
    assert "ace 1" in done.stdout


def test_cars_cycle_through_the_drivers(capsys):
    results = as_json(
        capsys, *SHORT, "--headless", "--drivers", "torcs", "ace", "--cars", 3, "--no-contact"
    )
    assert sorted(car["name"] for car in results["cars"]) == ["ace 1", "torcs 1", "torcs 2"]


def test_telemetry_has_a_row_for_each_car_and_step(capsys, tmp_path):
    path = tmp_path / "laps.csv"
    results = as_json(
        capsys, *SHORT, "--headless", "--drivers", "ace", "torcs", "--telemetry", path
    )
    header, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
    assert ",".join(header) == (
        "time_s,car,x_m,y_m,yaw_rad,speed_mps,progress_m,offset_m,steer,throttle,brake,gear,"
        "fuel_l,damage,in_pit_lane,lap,yaw_rate_radps,side_speed_mps"
    )
    assert len(rows) / 2 == pytest.approx((results["cars"][-1]["time_s"] + 3) / 0.02, abs=1.1)


def test_a_screenshot_needs_no_window(tmp_path):
    assert main([*SHORT, "--screenshot", str(tmp_path / "race.png"), "--at", "2"]) == 0
    with Image.open(tmp_path / "race.png") as picture:
        assert picture.size == (1920, 1080)
        assert len(picture.getcolors(1 << 24)) > 1000


@pytest.mark.parametrize("sheet", [["--stages"], ["--gallery", "4"]])
def test_track_sheets(tmp_path, capsys, sheet):
    assert main(["track", "--seed", "3", *sheet, "--out", str(tmp_path / "sheet.png")]) == 0
    assert "seed 3: 3,000 m" in capsys.readouterr().out
    with Image.open(tmp_path / "sheet.png") as picture:
        assert len(picture.getcolors(1 << 24)) > 100


def test_a_written_track_has_the_same_figures(capsys, tmp_path):
    written = as_json(capsys, "track", "--seed", 3, "--reverse", "--out", tmp_path / "track.json")
    assert as_json(capsys, "track", "--track", tmp_path / "track.json") == written


def test_a_tournament_is_the_same_whatever_the_workers(capsys, tmp_path):
    arguments = ["tournament", *SHORT, "--drivers", "sensor", "ace", "--races", 2]
    one = as_json(capsys, *arguments, "--workers", 1, "--out", tmp_path)
    assert one == as_json(capsys, *arguments, "--workers", 2)
    assert [(race["seed"], race["options"]["drivers"][0]) for race in one["races"]] == [
        (7, "ace"),
        (8, "ace"),
    ]
    assert [(row["name"], row["wins"]) for row in one["standings"]] == [
        ("ace 1", 2),
        ("sensor 1", 0),
    ]
    assert len((tmp_path / "standings.csv").read_text(encoding="utf-8").splitlines()) == 3


def test_solo_drivers_are_ranked_by_time(capsys):
    table = as_json(
        capsys, "tournament", *SHORT, "--drivers", "sensor", "ace", "--races", 1, "--solo"
    )
    assert [len(race["cars"]) for race in table["races"]] == [1, 1]
    assert [row["driver"] for row in table["standings"]] == ["ace", "sensor"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--headless --drivers nobody", "nobody"),
        ("--headless --laps many", "laps"),
        ("--headless --cars 41", "cars"),
        ("--headless --length 50", "length"),
        ("--headless --track missing.csv", "missing.csv"),
        ("--headless --track oval --length 2000", "--track"),
        ("--headless --drive", "window"),
        ("--headless --telemetry no/such/folder.csv", "cannot write"),
        ("--drivers nobody", "nobody"),
        ("--at 3", "--screenshot"),
        ("tournamnet", "nearest is 'tournament'"),
        ("my_bot.py", "--drivers"),
        ("--frobnicate", "frobnicate"),
        ("track --out track.txt", ".svg"),
        ("track --gallery 0", "gallery"),
        ("tournament --drivers nobody torcs --solo", "nobody"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(capsys, arguments, cause):
    assert main(arguments.split()) == 2
    printed = capsys.readouterr()
    assert cause in printed.err.splitlines()[-1]
    assert printed.out == ""


def test_no_slip_overwrites_a_bot_or_an_earlier_tournament(capsys, tmp_path):
    (bot := tmp_path / "bot.py").write_bytes(b"precious")
    for flag in ("--record", "--telemetry"):
        assert main([*SHORT, "--headless", flag, str(bot)]) == 2
    assert bot.read_bytes() == b"precious"

    tournament = ["tournament", *SHORT, "--drivers", "ace", "--out", str(tmp_path), "--races"]
    assert (main([*tournament, "2"]), main([*tournament, "1"])) == (0, 2)
    assert main([*tournament, "1", "--overwrite"]) == 0
    kept = {
        "bot.py",
        "standings.csv",
        "race-0001.html",
        "race-0001.json",
        "race-0001.replay",
        "report.html",
        "tournament.json",
        "qualifying",
    }
    assert {path.name for path in tmp_path.iterdir()} == kept
    assert not [*tmp_path.glob("qualifying/0002*")]


def test_ctrl_c_keeps_the_race_so_far(capsys, tmp_path):
    bot = write_bot(tmp_path / "bot.py", "raise KeyboardInterrupt")
    replay, log = tmp_path / "race.replay", tmp_path / "race.csv"
    flags = ["--drivers", bot, "--record", str(replay), "--telemetry", str(log)]
    assert main([*SHORT, "--headless", *flags]) == 130
    assert as_json(capsys, "replay", replay)["cars"][0]["time_s"] == 1
    assert log.read_text("utf-8").splitlines()[-1].startswith("1.00,")


@pytest.mark.skipif(sys.platform == "win32", reason="the C library has another name there")
def test_what_c_code_prints_stays_out_of_the_results(tmp_path):
    bot = write_bot(tmp_path / "bot.py", "ctypes.CDLL(None).puts(b'native')", "import ctypes")
    done = launch("main.py", *SHORT, "--headless", "--json", "--drivers", bot)
    assert (json.loads(done.stdout)["laps"], "native" in done.stderr) == (1, True)


def test_classes_cycle_through_the_field_and_a_replay_keeps_them(capsys, tmp_path):
    flags = "--drivers", "ace", "--cars", 3, "--car", "touring", "formula", "--no-contact"
    results = as_json(capsys, *SHORT, "--headless", *flags, "--record", tmp_path / "r")
    assert results["cars"][0]["name"] == "ace 2"
    assert results["options"]["car"] == ["touring", "formula"]
    with open_replay(tmp_path / "r") as playback:
        assert [view.car.name for view in playback.views] == ["touring", "formula", "touring"]

"""A tournament as a teacher runs it."""

import shlex
import signal
import sys

import pytest

import racesim
from racesim.cli import main
from racesim.report.tournament import lap_chart_of
from racesim.tournament.standings import likely_ranks
from tests.support.bots import write_bot, write_program
from tests.support.commands import TINY, TRUST, as_json, finish, start_interruptible, wait_for
from tests.support.pages import browse, needs_browser, read_page


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_leaves_standings_and_resuming_ends_as_an_unbroken_run(tmp_path, capsys):
    flags = [
        "tournament",
        *TINY,
        *TRUST,
        "--drivers",
        write_program(tmp_path / "bot"),
        "ace",
        "--races",
        4,
    ]
    out = tmp_path / "out"
    process = start_interruptible("main.py", *flags, "--workers", 1, "--out", out)
    wait_for(out / "race-0002.replay", process)
    process.send_signal(signal.SIGINT)
    stopped = finish(process)
    assert (stopped.returncode, "Points" in stopped.stdout) == (130, True)
    assert "stopped before the last" in read_page(out / "report.html").text
    assert (out / "standings.csv").exists()

    assert main(["tournament", "--resume", "--out", str(out), "--laps", "2"]) == 2
    resumed = as_json(capsys, "tournament", "--resume", "--out", out)
    command = read_page(out / "report.html").text.partition("racesim tournament")[2].splitlines()[0]
    assert resumed == as_json(capsys, "tournament", *shlex.split(command))


def test_resuming_names_a_bot_that_has_changed(tmp_path, capsys):
    bots = [write_bot(tmp_path / name) for name in ("same.py", "mended.py")]
    flags = ["tournament", "--out", str(tmp_path / "out"), "--workers", "1"]
    assert main([*flags, *TINY, "--drivers", *bots, "--races", "1", "--solo"]) == 0
    write_bot(tmp_path / "mended.py", head="import time")
    assert main([*flags, "--resume"]) == 0
    said = capsys.readouterr().err
    assert [f"{bot} has changed" in said for bot in bots] == [False, True]


DAWDLE = "import time\ndef dawdle(*_): time.sleep(0.004); return racesim.Controls()"


@pytest.fixture(scope="module")
def class_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    habits = {
        "slow": {"habit": "Bot.drive = dawdle", "head": DAWDLE},
        "noisy": {
            "habit": "print('\\x1b[2J<b>loud</b>\\n' * 100_000)",
            "head": "NAME = '<img src=x>'",
        },
        "broken": {"habit": "print('last', 'words'); raise ValueError('<img src=y>')"},
        "fatal": {"habit": "print('going down'); os._exit(1)"},
    }
    bots = [write_bot(folder / f"{name}.py", **each) for name, each in habits.items()]
    flags = ["--races", "1", "--budget", "1", "--workers", "1", "--out", str(folder)]
    assert main(["tournament", *TINY, "--drivers", *bots, "ace", *flags]) == 0
    return folder


def test_each_bot_has_a_capped_log_with_its_tracebacks(class_folder):
    logs = {
        path.stem.split("-")[1]: path.read_text("utf-8")
        for path in (class_folder / "logs").iterdir()
    }
    assert "more bytes]" in logs["noisy"]
    assert len(logs["noisy"]) < 3 * 10_000  # alone, in the chase and in the race
    assert "\x1b" not in logs["noisy"]
    assert [logs["broken"].count(each) for each in ("last words", "Traceback", "loud")] == [
        2,
        2,
        0,
    ]  # alone, and in the race
    assert "going down" in logs["fatal"]
    assert "budget of 1 ms" in logs["slow"]


@needs_browser
def test_the_report_draws_its_charts_and_keeps_text_as_text(class_folder):
    page = browse(class_folder / "report.html")
    assert "ValueError: <img src=y>" in page.text
    assert " ms" in page.text
    assert page.data["race-0001"][0] == {"name": "ace", "places": [1, 1], "result": 1}
    assert {"chart", "map"} <= {attributes.get("class") for _, attributes in page.tags}
    assert not [tag for tag, attributes in page.tags if "src" in attributes]


def test_a_rank_is_sure_only_if_the_races_agree():
    points = [[3, 1 + track % 2, 2 - track % 2] for track in range(20)]
    assert likely_ranks(points) == [(1, 1), (2, 3), (2, 3)]


def test_the_lap_chart_ends_with_the_places_that_penalties_leave(oval):
    race = racesim.Race(oval, ["ace", "sensor"], laps=1)
    race._state.timings["penalty"][0, 0] = 60
    chart = lap_chart_of(race.run(), ["ace 1", "sensor 1"], {"ace 1": "ace", "sensor 1": "sensor"})
    assert [tuple(car.values()) for car in chart] == [("ace", [1, 1], 2), ("sensor", [2, 2], 1)]

"""A tournament as a teacher runs it."""

import shlex
import signal
import sys

import msgspec
import pytest

import racesim
from racesim.cli import main
from racesim.tournament.standings import likely_ranks
from tests.support.bots import write_bot
from tests.support.commands import SHORT, TRUST, as_json, finish, start_interruptible, wait_for
from tests.support.pages import browse, needs_browser, read_page


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_leaves_standings_and_resuming_ends_as_an_unbroken_run(tmp_path, capsys):
    flags = [
        "tournament",
        *SHORT,
        *TRUST,
        "--drivers",
        write_bot(tmp_path / "bot.py"),
        "ace",
        "--races",
        6,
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
    assert main([*flags, *SHORT, "--drivers", *bots, "--races", "1"]) == 0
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
    flags = ["--races", "2", "--budget", "1", "--workers", "1", "--out", str(folder)]
    assert main(["tournament", *SHORT, "--drivers", *bots, "ace", *flags]) == 0
    return folder


def test_each_bot_has_a_capped_log_with_its_tracebacks(class_folder):
    logs = {
        path.stem.split("-")[1]: path.read_text("utf-8")
        for path in (class_folder / "logs").iterdir()
    }
    assert "more bytes]" in logs["noisy"]
    assert len(logs["noisy"]) < 20_000
    assert "\x1b" not in logs["noisy"]
    assert [logs["broken"].count(each) for each in ("last words", "Traceback", "loud")] == [2, 2, 0]
    assert "going down" in logs["fatal"]
    assert "budget of 1 ms" in logs["slow"]


@needs_browser
def test_the_report_draws_its_charts_and_keeps_text_as_text(class_folder):
    page = browse(class_folder / "report.html")
    assert "ValueError: <img src=y>" in page.text
    assert " ms" in page.text
    assert [each["places"]["ace 1"][-1] for each in page.data["rounds"]] == [1, 1]
    assert sum(attributes.get("class") == "chart" for _, attributes in page.tags) >= 2
    assert not [tag for tag, attributes in page.tags if "src" in attributes]


def test_a_rank_is_sure_only_if_the_races_agree(short_track):
    race = racesim.Race(short_track, ["ace"] * 3, laps=1, names=[*"abc"]).run()

    def timed(seed, **times):
        cars = [msgspec.structs.replace(car, time_s=times[car.name]) for car in race.cars]
        return msgspec.structs.replace(race, seed=seed, cars=cars)

    races = [timed(seed, a=1, b=2 + seed % 2, c=3 - seed % 2) for seed in range(20)]
    assert likely_ranks(races) == {"a": (1, 1), "b": (2, 3), "c": (2, 3)}

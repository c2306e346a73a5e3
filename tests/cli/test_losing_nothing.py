"""Slips, full disks and signals cost no file and no race."""

import json
import signal
import sys
from pathlib import Path

import numpy as np
import pytest

import racesim
from racesim.cli import main
from racesim.evolve import train
from tests.support.bots import write_bot
from tests.support.commands import (
    NO_DISPLAY,
    SHORT,
    as_json,
    finish,
    full_disk,
    launch,
    start_interruptible,
    wait_for,
)

POSIX = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and limits on files")
LINUX = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, or no display")
SIGNALS = pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
SOLO = [*SHORT, "--headless", "--drivers", "ace"]
REPLAY = Path(__file__).parents[1] / "stored" / "v1" / "race.replay"
LONG_NAME = "n" * 300


def names_in(folder):
    return {path.name for path in folder.iterdir()} - {"home", "__pycache__"}


def has_box_past_the_lap(seed):
    track = racesim.generate_track(seed, length=1000)
    return max(track.pit_lane.boxes) > track.length


def test_a_pit_box_on_the_start_line_is_saved_and_replayed(capsys, tmp_path):
    seed = next(filter(has_box_past_the_lap, range(1000)))  # rounding differs between machines
    track, replay = ["--seed", seed, "--length", 1000], tmp_path / "r.replay"
    raced = as_json(capsys, *track, "--laps", 1, "--cars", 1, "--headless", "--record", replay)
    assert as_json(capsys, "replay", replay) == raced
    written = as_json(capsys, "track", *track, "--out", tmp_path / "t.json")
    assert as_json(capsys, "track", "--track", tmp_path / "t.json") == written


def test_only_racesims_own_logs_are_replaced(capsys, tmp_path):
    np.savez(model := tmp_path / "model.npz", weights=[1.0])
    (table := tmp_path / "rig.csv").write_bytes(b"time_s,volts\n0,1\n")
    for flag, path in (("--record", model), ("--telemetry", table)):
        before = path.read_bytes()
        assert main([*SOLO, flag, str(path)]) == 2
        assert (path.read_bytes(), "exists already" in capsys.readouterr().err) == (before, True)
        own = [*SOLO, flag, str(tmp_path / flag.strip("-"))]
        assert (main(own), main(own)) == (0, 0)


def test_two_names_for_one_file_are_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main([*SOLO, "--record", "log", "--telemetry", str(tmp_path / "log")]) == 2


@POSIX
@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("shot.png", [*SOLO, "--json", "--at", "0", "--screenshot"]),
        ("race.replay", [*SOLO, "--json", "--record"]),
        ("race.csv", [*SOLO, "--json", "--telemetry"]),
        ("clip.gif", ["replay", str(REPLAY), "--seconds", "0.1", "--export"]),
        ("map.png", ["track", "--seed", "7", "--out"]),
        ("map.json", ["track", "--seed", "7", "--out"]),
    ],
)
def test_a_full_disk_is_told_and_spoils_neither_the_file_nor_the_race(tmp_path, name, command):
    path = tmp_path / name
    assert main([*command, str(path)]) == 0
    good = path.read_bytes()
    done = launch("main.py", *command, path, **full_disk(4096))
    assert (done.returncode, name in done.stderr, "Traceback" in done.stderr) == (2, True, False)
    assert (path.read_bytes(), names_in(tmp_path)) == (good, {name})
    if "--json" in command:
        assert json.loads(done.stdout)["cars"][0]["status"] == "finished"


@POSIX
def test_a_full_disk_leaves_the_chart_of_a_run_as_it_was(tmp_path):
    train(tmp_path, brain="sensor", population=4, generations=1, held_out_seeds=[0, 1])
    resume = ["train", "--headless", "--resume", "--out", str(tmp_path)]
    assert main(resume) == 0
    good = (tmp_path / "history.png").read_bytes()
    done = launch("main.py", *resume, **full_disk(8192))
    assert (tmp_path / "history.png").read_bytes() == good
    assert "history.png" in done.stdout + done.stderr


@POSIX
@SIGNALS
@pytest.mark.parametrize("habit", ["pass", "while True: pass"], ids=["racing", "stuck"])
def test_a_signal_keeps_the_race_so_far(capsys, tmp_path, number, habit):
    mark, replay, log = (tmp_path / name for name in ("mark", "race.replay", "race.csv"))
    bot = write_bot(tmp_path / "bot.py", f"open({str(mark)!r}, 'w').close()\n{' ' * 12}{habit}")
    flags = ["--laps", 9999, "--drivers", bot, "--record", replay, "--telemetry", log]
    process = start_interruptible("main.py", "--track", "oval", *flags, environment=NO_DISPLAY)
    wait_for(mark, process)
    process.send_signal(number)
    done = finish(process)
    assert (done.returncode, "Traceback" in done.stderr) == (128 + number, False)
    assert as_json(capsys, "replay", replay)["cars"][0]["time_s"] >= 1
    assert float(log.read_text("utf-8").splitlines()[-1].split(",")[0]) >= 1
    assert names_in(tmp_path) == {"bot.py", "mark", "race.replay", "race.csv"}


@POSIX
@pytest.mark.parametrize(
    ("command", "stuck"),
    [
        (["--headless"], "habit"),
        (["--headless"], "head"),
        ([], "head"),
        (["tournament", "--trust"], "habit"),
    ],
)
def test_ctrl_c_shows_where_a_bot_is_stuck(tmp_path, command, stuck):
    mark = tmp_path / "mark"
    line = f"import time; time.sleep(0.3); open({str(mark)!r}, 'w').close(); time.sleep(999)"
    bot = write_bot(tmp_path / "bot.py", **{stuck: line})
    process = start_interruptible("main.py", *command, *SHORT, "--drivers", bot)
    wait_for(mark, process)
    process.send_signal(signal.SIGINT)
    assert (
        f"bot.py, line { {'head': 6, 'habit': 13}[stuck] }: import time" in finish(process).stderr
    )


@LINUX
def test_training_without_a_display_stops_for_sigterm(tmp_path):
    flags = ["--generations", 20_000, "--population", 4, "--track", "oval", "--out", tmp_path]
    process = start_interruptible("main.py", "train", *flags, environment=NO_DISPLAY)
    wait_for(tmp_path / "champion.json", process)
    process.terminate()
    assert finish(process).returncode == 143
    assert not any(name.startswith(".") for name in names_in(tmp_path))


@pytest.mark.parametrize(
    "command",
    [
        "--headless --laps 2.5",
        "--headless --laps 0.6",
        "--headless --seed 7.5",
        "--headless --cars 1.5",
        "track --json --gallery 1.5",
        "tournament --races 15e-1",
    ],
)
def test_a_fraction_is_no_count(capsys, command):
    assert main(command.split()) == 2
    assert "whole number" in capsys.readouterr().err


@pytest.mark.parametrize("number", ["9" * 5000, "0x" + "f" * 5000], ids=["decimal", "hex"])
@pytest.mark.parametrize(
    ("command", "line"),
    [
        ("--headless --car", "mass = {}"),
        ("--headless --settings", "[race]\nphysics = {}"),
        ("train --headless --config", "brain = {}"),
    ],
)
def test_an_endless_number_in_a_toml_file_gets_a_message(capsys, tmp_path, command, line, number):
    (path := tmp_path / "file.toml").write_text(line.format(number), "utf-8")
    assert main([*command.split(), str(path)]) == 2
    assert "file.toml: a number" in capsys.readouterr().err


@pytest.mark.parametrize(
    "command",
    [
        *(f"--headless {flag}" for flag in ("--track", "--car", "--drivers", "--settings")),
        *(f"--headless {flag}" for flag in ("--record", "--telemetry", "--screenshot")),
        *("track --out", "tournament --out", "train --headless --out", "replay", "new-driver"),
    ],
)
def test_a_name_too_long_for_a_file_gets_a_message(capsys, tmp_path, command):
    suffix = ".py" if "driver" in command else ".png"
    assert main([*command.split(), str(tmp_path / f"{LONG_NAME}{suffix}")]) == 2
    assert LONG_NAME in capsys.readouterr().err


def test_the_same_name_is_bad_input_from_python():
    with pytest.raises(racesim.InputError):
        racesim.load_track(LONG_NAME)


@LINUX
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_results_that_cannot_be_printed_get_a_message(flags):
    with Path("/dev/full").open("w") as full:
        done = launch("main.py", *SOLO, *flags, stdout=full)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1] == "racesim: standard output: No space left on device"


@LINUX
def test_a_log_that_cannot_be_written_is_told_once_and_the_race_goes_on(capsys, tmp_path):
    (path := tmp_path / "s.toml").write_text('[logging]\nlevel="info"\nfile="/dev/full"', "utf-8")
    assert main([*SOLO, "--settings", str(path)]) == 0
    printed = capsys.readouterr()
    assert (printed.err.count("No space"), "Traceback" in printed.err) == (1, False)
    assert "ace 1" in printed.out

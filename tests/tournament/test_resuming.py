"""A tournament's folder, as it is come back to."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import racesim
from racesim.cli import main
from racesim.support.files import SHIPPED_CARS
from racesim.support.writing import sole_use
from racesim.tournament.workers import Worker
from tests.support.bots import write_bot
from tests.support.commands import SHORT, as_json, full_disk, launch

RESUME = ["tournament", "--resume", "--workers", "1", "--out"]


@pytest.fixture(scope="module")
def _begun(tmp_path_factory):
    project = tmp_path_factory.mktemp("begun")
    write_bot(project / "bot.py")
    racesim.generate_track(7, style="indoor", length=60).save(project / "ring.json")
    shutil.copy(SHIPPED_CARS / "tenth.toml", project / "mine.toml")
    flags = "--drivers bot.py ace --track ring.json --car mine.toml --laps 1 --races 2 --workers 1"
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project)
        assert main(["tournament", *flags.split(), "--out", "results/league"]) == 0
    return project


@pytest.fixture
def out(_begun, tmp_path, monkeypatch):
    """Two races have been run, in a project that has since been moved. We are somewhere else."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text("a namesake, and no bot", "utf-8")
    return shutil.copytree(_begun, tmp_path / "project").relative_to(tmp_path) / "results/league"


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_it_goes_on_from_any_folder_and_with_flags_that_change_nothing(out, capsys):
    same = "--physics kinematic --weather dry --stewards --timeout 10 --scale 1 --no-balance"
    same += " --drivers project/bot.py ACE --track project/ring.json --races 3"
    table = as_json(capsys, *RESUME, out, *same.split())
    assert [row["finishes"] for row in table["standings"]] == [3, 3]


def test_a_changed_track_or_car_is_named(out, capsys):
    for name in ("ring.json", "mine.toml"):
        with (Path("project") / name).open("a", encoding="utf-8") as file:
            file.write("\n")
    assert main([*RESUME, str(out)]) == 0
    said = capsys.readouterr().err
    changed = [f"{name} has changed" in said for name in ("ring.json", "mine.toml", "bot.py")]
    assert changed == [True, True, False]


def test_fewer_races_than_have_been_run_are_refused(out, capsys):
    before = files_in(out)
    assert main([*RESUME, str(out), "--races", "1"]) == 2
    assert ("2 races" in capsys.readouterr().err, files_in(out)) == (True, before)


def test_a_lost_replay_is_made_again(out, capsys):
    (out / "race-0001.replay").unlink()
    assert main([*RESUME, str(out)]) == 0
    capsys.readouterr()
    kept = json.loads((out / "race-0001.json").read_bytes())
    assert as_json(capsys, "replay", out / "race-0001.replay") == kept


def test_a_race_that_no_longer_runs_as_it_did_keeps_its_results(out, capsys):
    (out / "race-0001.replay").unlink()
    before = files_in(out)
    write_bot(Path("project/bot.py"), habit="raise ValueError")
    assert main([*RESUME, str(out)]) == 0
    assert "race-0001 has no replay" in capsys.readouterr().err
    assert files_in(out) == before


@pytest.mark.parametrize("flag", ["--resume", "--overwrite"])
def test_a_folder_that_is_in_use_is_left_alone(out, capsys, flag):
    with sole_use(out):
        before = (out / "tournament.json").read_bytes()
        assert main(["tournament", flag, "--out", str(out)]) == 2
        assert (out / "tournament.json").read_bytes() == before
    assert "another racesim" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("room", [24_000, 60_000])
def test_a_replay_that_outgrows_the_disk_costs_only_itself(tmp_path, room):
    flags = ["tournament", *SHORT[:4], "--laps", 6, "--races", 1, "--out", tmp_path]
    flags += ["--drivers", "ace", "torcs"]
    done = launch("main.py", *flags, **full_disk(room))
    assert (done.returncode, "Traceback" in done.stderr, "Points" in done.stdout) == (
        2,
        False,
        True,
    )
    assert "replay" in done.stderr


def test_only_a_reader_that_leaves_is_a_quiet_end(monkeypatch):
    def break_a_pipe(*_):
        raise BrokenPipeError

    monkeypatch.setattr(Worker, "run", break_a_pipe)
    assert main(["tournament", *SHORT, "--races", "1"]) == 2

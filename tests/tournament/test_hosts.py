"""The machine that a tournament runs on: what it lacks, allows and gets wrong."""

import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

import racesim
from racesim.cli import main
from racesim.drivers.outside.process import bot_folder, confinement
from racesim.drivers.outside.process.drivers import JsonBot
from racesim.drivers.outside.process.program import prepare
from racesim.support.errors import HostError
from tests.support.bots import write_bot, write_program
from tests.support.commands import ROOT, TINY, as_json, needs_bubblewrap

pytestmark = needs_bubblewrap
ONE_RACE = ["tournament", *TINY, "--races", "1", "--workers", "1", "--solo", "--drivers"]


@pytest.fixture
def broken_bubblewrap(tmp_path, monkeypatch):
    def install(complaint):
        (tool := tmp_path / "bin/bwrap").parent.mkdir()
        tool.write_text(f"#!/bin/sh\necho 'bwrap: {complaint}' >&2; exit 1", "utf-8")
        tool.chmod(0o755)
        monkeypatch.setenv("PATH", str(tool.parent), prepend=":")

    (apparmor := tmp_path / confinement.APPARMOR.name).write_text("1\n", "utf-8")
    monkeypatch.setattr(confinement, "APPARMOR", apparmor)
    return install


@pytest.mark.parametrize("command", [ONE_RACE, ["league"]])
@pytest.mark.parametrize(
    ("complaint", "remedy"),
    [
        ("setting up uid map: Permission denied", "sysctl kernel.apparmor_restrict"),
        ("loopback: Failed RTM_NEWADDR: Operation not permitted", "AppArmor"),
        ("Unknown option --perms", "0.5 or later"),
        ("Creating new namespace failed", "user namespaces"),
    ],
)
def test_no_code_runs_unconfined_unasked(
    tmp_path, capsys, broken_bubblewrap, command, complaint, remedy
):
    broken_bubblewrap(complaint)
    manifest = f"build = 'touch {tmp_path / 'ran'}'\nrun = 'python bot.py'"
    bot = write_program(tmp_path / "bots/alice", manifest=manifest)
    assert main([*command, bot if command is ONE_RACE else str(tmp_path)]) == 2
    said = capsys.readouterr().err
    assert (remedy in said, "--trust" in said, (tmp_path / "ran").exists()) == (True, True, False)


@pytest.mark.parametrize(("answer", "status"), [("y", 0), ("", 2)])
def test_a_person_may_agree(tmp_path, monkeypatch, broken_bubblewrap, answer, status):
    broken_bubblewrap("no")
    monkeypatch.setattr("sys.stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr("builtins.input", lambda: answer)
    assert main([*ONE_RACE, write_program(tmp_path / "alice")]) == status


def test_a_python_that_is_reached_through_links_confines(tmp_path, monkeypatch):
    real = Path(sys.executable).resolve()
    (tmp_path / "python-3").symlink_to(real.parents[1])
    (link := tmp_path / "local/bin/python3").parent.mkdir(parents=True)
    link.symlink_to(Path("../../python-3/bin", real.name))
    monkeypatch.setattr("sys._base_executable", str(link))
    venv.create(tmp_path / "env", symlinks=True)
    script = "from racesim.drivers.outside.process.confinement import *; print(find_hindrance())"
    monkeypatch.setenv("PYTHONPATH", ":".join([str(ROOT), *sys.path]))
    assert subprocess.check_output([tmp_path / "env/bin/python", "-c", script]) == b"None\n"


def error_of_confined(folder, oval, head):
    bot = JsonBot(prepare(Path(write_program(folder, head=head)), private=[]))
    with racesim.Race(oval, [bot]) as race:
        race.step(2)
        return race.results().cars[0].error


FORKS = "import os\n{}\nfor _ in range(3):\n    if not os.fork(): {}; time.sleep(9); os._exit(0)\n"
GREEDY = "it used over 1 GB of memory"
APPETITES = {
    "a pool": ("import multiprocessing as m; m.get_context('fork').Pool(2).map(abs, [1])", None),
    "reserved": ("import mmap; m = mmap.mmap(-1, 4 << 30, mmap.MAP_PRIVATE); time.sleep(.4)", None),
    "in common": (FORKS.format("x = bytearray(400 << 20)", "pass") + "time.sleep(0.5)", None),
    "used": ("x = bytearray(1100 << 20); time.sleep(9)", GREEDY),
    "spread": (FORKS.format("", "x = bytearray(400 << 20)") + "time.sleep(9)", GREEDY),
}


@pytest.mark.parametrize("appetite", APPETITES)
def test_only_memory_that_is_used_counts(tmp_path, oval, appetite):
    head, error = APPETITES[appetite]
    assert error_of_confined(tmp_path, oval, head) == error


@pytest.mark.skipif(not shutil.which("java"), reason="there is no java")
def test_java_does_not_size_its_heap_by_a_large_machine(tmp_path):
    command = ["java", "-XX:MaxRAM=64g", "-XX:+PrintFlagsFinal", "-version"]
    launch = confinement.confined(command, tmp_path, [])
    tmp_path.chmod(0o755)
    flags = subprocess.check_output(launch.command, env=launch.variables, text=True)
    assert int(re.search(r" MaxHeapSize += (\d+)", flags)[1]) < confinement.MOST_MEMORY


FILLER = """import itertools, os, time
os.mkdir("venv")
for number in itertools.count():
    open(f"venv/{number}", "wb").write(bytes(100_000)); time.sleep(0.001)"""


def test_a_build_is_capped_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(bot_folder, "MOST_BYTES", 1_000_000)
    manifest = 'build = "python bot.py"\nrun = "./bot"'
    before = set(bot_folder.workshop().iterdir())
    built = prepare(Path(write_program(tmp_path, head=FILLER, manifest=manifest)), private=[])
    assert "folder may hold" in built.failure
    assert set(bot_folder.workshop().iterdir()) == before


def test_a_full_disk_is_no_fault_of_a_bot(tmp_path, monkeypatch, capsys):
    bot = write_program(tmp_path / "alice", manifest='build = "false"\nrun = "./bot"')
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=0))
    assert (main([*ONE_RACE, bot]), "0 MB free" in capsys.readouterr().err) == (2, True)
    monkeypatch.setattr("shutil.copyfile", lambda *_: Path("/dev/full").write_bytes(b"x"))
    with pytest.raises(HostError, match="No space"):
        prepare(Path(write_bot(tmp_path / "bob.py", "'not yet copied'")), private=[])


def test_a_starters_missing_runtime_is_no_fault_of_a_bot(tmp_path, monkeypatch, capsys):
    which = shutil.which
    monkeypatch.setattr("shutil.which", lambda name: None if name == "node" else which(name))
    assert main([*ONE_RACE, write_program(tmp_path, manifest='run = "node bot.js"')]) == 2
    assert "needs node: install that" in capsys.readouterr().err


def test_bubblewrap_that_breaks_later_is_no_fault_of_a_bot(
    tmp_path, capsys, monkeypatch, broken_bubblewrap
):
    monkeypatch.setattr(
        "racesim.tournament.tournament.Tournament.try_out", lambda *_: broken_bubblewrap("no")
    )
    assert main([*ONE_RACE, write_program(tmp_path / "alice")]) == 2
    assert "can no longer be started" in capsys.readouterr().err


def test_a_race_in_which_a_bot_was_killed_is_run_again(tmp_path, capsys):
    mark = repr(str(tmp_path / "killed"))
    once = f"if not os.path.exists({mark}): os.mkdir({mark}); os.kill(os.getpid(), 9)"
    bots = write_bot(tmp_path / "unlucky.py", once), write_bot(tmp_path / "sly.py", "os.kill(0, 9)")
    table = as_json(capsys, *ONE_RACE, *bots, "--trust")["standings"]
    assert [(row["name"], row["finishes"]) for row in table] == [("unlucky 1", 1), ("sly 1", 0)]


def test_the_weekly_workflow_keeps_a_round_though_a_student_has_pushed(tmp_path):
    def shell(script, folder=""):
        return subprocess.check_output(["bash", "-ec", script], cwd=tmp_path / folder, text=True)

    manual = (ROOT / "docs/leagues.md").read_text("utf-8")
    steps = yaml.safe_load(re.search("```yaml(.*?)```", manual, re.S)[1])["jobs"]["round"]["steps"]
    push = (
        "git add .; git -c user.name=a -c user.email=a@localhost commit -m a; git push origin HEAD"
    )
    shell(f"git init --bare hub; git clone hub student; cd student; touch a.py; {push}")
    shell(f"git clone --depth 1 file://{tmp_path}/hub runner; cd student; touch b.py; {push}")
    shell("mkdir rounds; touch league.json marks.csv rounds/1", "runner")
    shell(next(step["run"] for step in steps if "git push" in step.get("run", "")), "runner")
    assert {"b.py", "league.json", "rounds"} <= {
        *shell("git ls-tree --name-only HEAD", "hub").split()
    }

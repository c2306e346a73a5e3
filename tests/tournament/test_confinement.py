"""What a bot in a tournament can reach, and what it cannot."""

import json
import signal
import socket
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path

import pytest

import racesim
from racesim.cli import main
from racesim.drivers.outside.process.confinement import Hindrance
from tests.support.bots import write_bot, write_program
from tests.support.commands import TINY, TRUST, as_json, needs_bubblewrap, start
from tests.support.pages import read_page

ONE_RACE = ["tournament", *TINY, "--races", 1, "--workers", 1]
ALONE = [*ONE_RACE, "--solo"]

# It tries each thing once, and prints what came of it.
PRYING = """
import gc, json, os, pathlib, socket, sys, tempfile, threading, time
def attempt(action):
    try:
        return repr(action())[:300]
    except (OSError, MemoryError, RuntimeError) as error:
        return None
def start_threads():
    threading.stack_size(1 << 17)
    stop = threading.Event()
    try:
        for _ in range(200):
            threading.Thread(target=stop.wait).start()
    finally:
        stop.set()
def hoard(folder):
    with tempfile.TemporaryDirectory(dir=folder) as own:
        return [pathlib.Path(own, name).write_bytes(bytes(40_000_000)) for name in "abc"]
print("FOUND", json.dumps({{
    "rival": attempt(lambda: open({rival!r}).read()),
    "link": attempt(lambda: open(os.path.join(os.path.dirname(__file__), "link.py")).read()),
    "write": attempt(lambda: open({outside!r}, "w").write("x")),
    "own": attempt(lambda: open(__file__, "a").write("")),
    "python": attempt(lambda: open(json.__file__, "a").write("")),
    "socket": attempt(lambda: socket.create_connection(("127.0.0.1", {port}), 2).close()),
    "secret": os.environ.get("TEACHERS_TOKEN"),
    "hoard": attempt(lambda: hoard(os.getenv("TMPDIR", "/tmp"))),
    "threads": attempt(start_threads),
    "scratch": attempt(lambda: open(os.getenv("TMPDIR", "/tmp") + "/racesim-note", "w").write("x")),
}}), file=sys.stderr)
"""


def found_in(out):
    logs = (path.read_text("utf-8") for path in sorted((out / "logs").iterdir()))
    return [
        json.loads(line[6:])
        for log in logs
        for line in log.splitlines()
        if line.startswith("FOUND")
    ]


@needs_bubblewrap
def test_a_bot_and_its_build_reach_nothing_but_their_own(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("TEACHERS_TOKEN", "secret")
    rival, outside = write_bot(tmp_path / "rival.py"), tmp_path / "escaped"
    with socket.create_server(("127.0.0.1", 0)) as server:
        head = PRYING.format(rival=rival, outside=str(outside), port=server.getsockname()[1])
        building = write_program(
            tmp_path / "builder",
            head=head + "sys.exit(1)",
            manifest='build = "python bot.py"\nrun = "./bot"',
        )
        bots = [
            write_bot(tmp_path / "spy.py", head=head),
            write_program(tmp_path / "program", head=head),
            building,
        ]
        for folder in (tmp_path, tmp_path / "program", tmp_path / "builder"):
            (folder / "link.py").symlink_to(rival)
        table = as_json(capsys, *ALONE, "--out", tmp_path / "out", "--drivers", *bots, rival)
        reached = [
            {name for name, value in each.items() if value} for each in found_in(tmp_path / "out")
        ]
        assert reached == [
            {"scratch"},
            {"scratch"},
            {"scratch", "own"},
        ]  # a build writes in its copy
        assert (outside.exists(), sum(row["finishes"] for row in table["standings"])) == (False, 3)
        assert "not confined" not in read_page(tmp_path / "out/report.html").text

        monkeypatch.setenv("TMPDIR", str(tmp_path))
        as_json(capsys, *ALONE, "--out", tmp_path / "trusted", "--trust", "--drivers", bots[0])
        assert all(
            value for name, value in found_in(tmp_path / "trusted")[0].items() if name != "python"
        )
        assert "not confined: --trust" in read_page(tmp_path / "trusted/report.html").text


SNOOPING = """frame, things = view._frame, gc.get_objects()
            for each in things:
                if isinstance(each, racesim.Driver) and each is not self:
                    type(each).drive = None
                if type(each).__name__ == "RaceState":
                    each.cars["damage"] = 1e9
            print("FOUND", json.dumps({
                "names": frame.info.names, "track": [view.track.name, view.track.recipe],
                "seed": str(self.rng.bit_generator.seed_seq.entropy), "arguments": sys.argv,
                "fuel": frame.bodies["fuel"][1:].tolist(), "timings": len(frame.timings)}))"""


def test_a_bot_can_change_nothing_and_learns_only_its_view(tmp_path, capsys):
    rivals = write_bot(tmp_path / "alice.py"), "ace"
    honest = as_json(capsys, *ONE_RACE, "--drivers", write_bot(tmp_path / "bot.py"), *rivals)
    spy = write_bot(tmp_path / "bot.py", SNOOPING, "import gc, json, sys")
    assert (
        as_json(capsys, *ONE_RACE, "--out", tmp_path / "out", "--drivers", spy, *rivals) == honest
    )
    *_, found = found_in(tmp_path / "out")
    assert (found["names"], found["track"], found["fuel"], found["timings"]) == (
        ["bot 1"],
        ["indoor", []],
        [0, 0],
        1,
    )
    assert "alice" not in str(found)
    assert len(found["seed"]) > 20


WHOLE_VIEW = """
import numpy as np, racesim
NAMES = [name for name in dir(racesim.View) if not name.startswith("_")]
class Bot(racesim.Driver):
    ray_angles = [-1, 0, 0.3]
    def new_track(self, track, car):
        self.total = self.rng.random() + racesim.best_lap(track, car).time
    def drive(self, view):
        if round(view.time / 0.02) % 25 == 0:
            plain = [getattr(view, name) for name in NAMES if name != "track"]
            seen = [each for each in plain if not callable(each)], view.scan([-3, 0, 0.1, 2])
            self.total += sum(repr((seen, view.simulate(np.ones((1, 3, 3))))).encode()) / 7
        steer = (view.angle - view.offset / view.width) / view.car.steer_lock
        return racesim.Controls(steer, throttle=(2 + self.total % 0.4 - view.speed) / 4)
"""


def test_a_bot_has_its_whole_view_and_one_result_wherever_it_runs(tmp_path, capsys):
    (bot := tmp_path / "bot.py").write_text(WHOLE_VIEW, "utf-8")
    flags = [
        *ONE_RACE,
        "--traffic",
        2,
        "--obstacles",
        3,
        "--budget",
        2,
        "--drivers",
        bot,
        "follower",
        "ace",
    ]
    [apart], [trusted] = (as_json(capsys, *flags, *more)["races"] for more in ([], ["--trust"]))
    drivers = apart["options"]["drivers"]
    track = racesim.generate_track(7, style="indoor", length=60)
    within = racesim.Race(track, drivers, seed=7, laps=1, traffic=2, obstacles=3).run()
    assert apart["cars"] == trusted["cars"] == json.loads(json.dumps(within.to_dict()["cars"]))
    assert all("error" not in car for car in apart["cars"])


@needs_bubblewrap
def test_a_bots_helper_needs_its_folder_or_trust(tmp_path, capsys):
    bot = write_bot(tmp_path / "alice/my_bot.py", head="import helper")
    (tmp_path / "alice/helper.py").write_text("", "utf-8")
    folder, file = as_json(capsys, *ALONE, "--drivers", bot, tmp_path / "alice")["standings"]
    assert (folder["finishes"], "add --trust" in file["error"]) == (1, True)
    assert as_json(capsys, *ALONE, "--trust", "--drivers", bot)["standings"][0]["finishes"] == 1


def test_without_bubblewrap_trusted_bots_run_and_it_is_said_plainly(tmp_path, capsys, monkeypatch):
    missing = Hindrance("it is missing", "find it")
    monkeypatch.setattr("racesim.tournament.entrants.find_hindrance", lambda: missing)
    bots = [
        write_bot(tmp_path / name / "my_bot.py", head="import time; time.sleep(1)")
        for name in ("alice", "bob")
    ]
    flags = ["--trust", "--timeout", "0.5", "--out", str(tmp_path), "--drivers", *bots]
    assert main([*map(str, ALONE), *flags]) == 0
    said, page = capsys.readouterr(), read_page(tmp_path / "report.html").text
    assert "not confined: it is missing" in said.err
    assert "not confined: it is missing" in page
    assert ("alice " in said.out, "my_bot" in said.out, said.out.count("1/1")) == (True, False, 2)


def marked(mark):
    def has_mark(process):
        with suppress(OSError):
            return mark.encode() in (process / "cmdline").read_bytes()

    return [process for process in Path("/proc").iterdir() if has_mark(process)]


@pytest.mark.skipif(sys.platform != "linux", reason="it looks into /proc")
@pytest.mark.parametrize(
    "command", [["tournament", *TRUST], ["tournament", "--trust"], ["--headless"]]
)
@pytest.mark.parametrize("ending", ["SIGKILL", "SIGTERM"])
def test_no_child_outlives_the_command(tmp_path, command, ending):
    mark = f"sleeper-{uuid.uuid4().hex}"
    child = f"[sys.executable, '-c', 'import time; time.sleep(99) # ' + {mark!r}]"
    head = f"import subprocess, sys, time; subprocess.Popen({child}); time.sleep(99)"
    bot = (
        write_bot(tmp_path / "bot.py", head=head)
        if "--trust" in command
        else write_program(tmp_path, head=head)
    )
    with start("main.py", *command, *TINY, "--drivers", bot) as process:
        while not marked(mark):
            assert process.poll() is None
            time.sleep(0.1)
        process.send_signal(getattr(signal, ending))
        process.communicate(timeout=20)
    for _ in range(30 * (ending == "SIGKILL")):
        time.sleep(0.1 * bool(marked(mark)))
    assert not marked(mark)

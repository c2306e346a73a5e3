"""Bots in any language: the starters, the protocol, and all that a program can get wrong."""

import json
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import racesim
from racesim.cli import main
from racesim.drivers.outside.process import protocol
from racesim.drivers.outside.process.drivers import JsonBot, Patience
from racesim.drivers.outside.process.program import prepare
from racesim.track.styles import STYLES
from tests.support.bots import write_bot, write_program
from tests.support.commands import ROOT, SHORT, as_json
from tests.support.oracles import solo
from tests.support.rigs import set_down, staged, upset

TOOLS = {"python": None, "javascript": "node", "java": "javac", "cpp": "g++"}
LATER = 'if view.get("time", 0) > 1: '


def require(tool):
    if tool and not shutil.which(tool):
        pytest.skip(f"there is no {tool}")


@pytest.mark.parametrize("language", TOOLS)
def test_a_starter_laps_every_style_and_sketches(tmp_path, language):
    require(TOOLS[language])
    bot = tmp_path / "al ice"
    assert main(["new-driver", str(bot), "--language", language]) == 0
    before = sorted(bot.iterdir())
    for style, figures in STYLES.items():
        car = solo(racesim.generate_track(1, style=style, length=figures.lengths[0]), bot)
        assert (car.status, car.driver) == ("finished", "al ice")
    with racesim.Race("oval", [bot]) as race:
        assert race.sketch(0).target_speed > 10
    assert sorted(bot.iterdir()) == before
    assert main(["new-driver", str(bot), "--language", language]) == 2


def test_the_same_arithmetic_gives_the_same_race_in_javascript(tmp_path, capsys):
    require("node")
    folder = Path(write_program(tmp_path / "js", manifest='run = "node bot.js"'))
    (folder / "bot.js").write_text(
        """let car;
        require("readline").createInterface({input: process.stdin}).on("line", (line) => {
          const view = JSON.parse(line);
          car = view.car ?? car;
          const steer = (view.angle - view.offset / view.width) / car.steer_lock;
          const controls = {steer, throttle: (11 - view.speed) / 4};
          console.log(JSON.stringify(view.type === "drive" ? controls : {}));
        });""",
        "utf-8",
    )
    flags = [
        "tournament",
        *SHORT,
        "--races",
        1,
        "--solo",
        "--drivers",
        folder,
        write_bot(tmp_path / "py.py"),
    ]
    one, other = (
        race["cars"][0] | {"name": "", "driver": ""} for race in as_json(capsys, *flags)["races"]
    )
    assert (one, one["status"]) == (other, "finished")


def test_every_reading_is_the_views_own_and_is_in_the_manual(tmp_path, oval):
    habit = 'answer["label"] = json.dumps([view, start["track"]["length"], start["laps"]])'
    manifest = (
        f'run = ["python", "bot.py"]\nREADINGS = {list(protocol.READINGS)}\n[scan]\ncount = 3'
    )
    with racesim.Race(oval, ["ace", write_program(tmp_path, habit, manifest=manifest)]) as race:
        race.step(200)
        (told, length, laps), view = json.loads(race.sketch(1).label), race.views[1]
    assert (told.pop("type"), length, laps) == ("sketch", oval.length, 3)
    assert told.pop("scan") == view.scan(np.radians([-90, 0, 90])).tolist()
    assert told.pop("rivals")[0]["gap"] == view.rivals[0].gap
    assert told.pop("segment")["radius"] is None
    assert all(np.array_equal(value, getattr(view, name)) for name, value in told.items())
    manual = "".join(
        (ROOT / "docs" / page).read_text("utf-8") for page in ("drivers.md", "protocol.md")
    )
    assert [
        name for name in protocol.READINGS + protocol.OF_TRACK if f"`{name}`" not in manual
    ] == []


def test_a_program_can_pit_and_log(tmp_path, oval):
    habit = """answer |= {"pit": True, "brake": 1, "throttle": 0, "log": {"mood": 7}}
    if view["type"] == "pit": answer = {"fuel": 1.5, "tires": "wet"}"""
    with staged(oval, [write_program(tmp_path, habit)], fuel=10) as race:
        box = race.views[0].pit_box
        set_down(race, 0, box, oval.pit_offsets[oval.sample_at(box), 1] - 1.6 * oval.pit_lane.sign)
        upset(race, fuel=2.0, damage=500.0).step(400)
        view = race.views[0]
        assert (view.pit_stops, view.fuel, view.damage, view.tires) == (
            1,
            pytest.approx(3.5),
            0,
            "wet",
        )
        assert race.channels == {0: {"mood": 7}}


FAULTS = {
    "not installed": {"manifest": 'run = "no-such-runtime bot.py"'},
    "build failed.*SyntaxError": {"manifest": 'build = "python -c ("\nrun = "python bot.py"'},
    "cannot start": {"manifest": 'run = "./missing"'},
    "wrote 'hello', which is no line of JSON": {"habit": LATER + "print('hello')"},
    "unknown field `throtle`": {"habit": LATER + "answer = {'throtle': 1}"},
    "got `null` - at `..steer`": {"habit": LATER + "answer = {'steer': None}"},
    "its steer is NaN": {"habit": LATER + "answer = {'steer': float('nan')}"},
    "its brake is NaN": {"habit": LATER + """print('{"brake": -nan(ind)}')"""},
    "line of over 1,000,000 bytes": {"habit": LATER + "print(end='x' * 10**7)"},
    "printed over 50 MB": {
        "habit": LATER + "[print('x' * 10**6, file=sys.stderr) for _ in range(99)]"
    },
    "did not answer within 2 s": {"habit": LATER + "time.sleep(99)"},
    "did not load": {"head": "while True: print('{}', flush=True)"},
    "status 1: ZeroDivisionError": {"habit": LATER + "1 / 0"},
    r"Error: no \(bot.js:64\)": {"head": "sys.exit('/home/bot.js:64\\nError: no')"},
    "^no fuel$": {"habit": LATER + "answer = {'error': 'no fuel'}"},
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_is_named_and_costs_only_its_car(tmp_path, short_track, cause):
    program = prepare(Path(write_program(tmp_path, **FAULTS[cause])))
    bot = JsonBot(program, Patience(call=2, loading=4), echoes=False)
    first, last = racesim.Race(short_track, [bot, "ace"], laps=1).run().cars
    assert (first.name, first.status, last.status) == ("ace 1", "finished", "driver_error")
    assert re.search(cause, last.error)


def test_starting_does_not_count_against_the_limit_for_a_call(tmp_path, oval):
    bot = JsonBot(
        prepare(Path(write_program(tmp_path, head="time.sleep(1.5)"))), Patience(call=0.5)
    )
    with racesim.Race(oval, [bot]) as race:
        race.step(200)
        assert race.views[0].speed > 1


def test_nan_and_infinity_mean_what_they_do_in_python(tmp_path, oval):
    line = '{"throttle": inf, "brake": -Infinity, "log": {"inf NaN": -nan}}'
    with racesim.Race(
        oval, [write_program(tmp_path, f"print({line!r}, flush=True); continue")]
    ) as race:
        race.step(200)
        assert (race.views[0].status, race.views[0].speed > 3) == ("running", True)
        assert np.isnan(race.channels[0]["inf NaN"])


@pytest.mark.parametrize(
    ("habit", "budget", "status"),
    [
        ('if view.get("time") == 0: time.sleep(1.5)', 0.003, "finished"),
        ("time.sleep(0.002)", 0.001, "driver_error"),
    ],
)
def test_a_budget_forgives_warming_up_but_not_being_slow(
    tmp_path, short_track, habit, budget, status
):
    bot = JsonBot(prepare(Path(write_program(tmp_path, habit))), Patience(budget=budget))
    assert solo(short_track, bot).status == status


@pytest.mark.parametrize(
    ("run", "script"),
    [
        ("./run.sh", "#!/bin/sh\r\nexec {python} bot.py\r\n"),
        ("sh run.sh", "\ufeffcd .\r\n{python} bot.py\r\n"),
        (r".\run.sh", "#!/bin/sh\nexec {python} bot.py\n"),
        (r"python src\..\bot.py", ""),
    ],
)
def test_a_folder_that_was_written_on_windows_runs(tmp_path, oval, run, script):
    if script and sys.platform == "win32":
        pytest.skip("there is no shell")
    bot = write_program(tmp_path, manifest=f"run = '{run}'")
    (tmp_path / "run.sh").write_bytes(script.format(python=sys.executable).encode())
    (tmp_path / "src").mkdir()
    with racesim.Race(oval, [bot]) as race:
        race.step(200)
        assert race.views[0].speed > 1


def test_each_new_race_builds_what_has_changed(tmp_path, oval):
    build = "python -c \"import shutil; shutil.copy('bot.py', 'built.py')\""
    for mood in (1, 2):
        habit, manifest = (
            f"answer['log'] = {{'mood': {mood}}}",
            f"build = '''{build}'''\nrun = 'python built.py'",
        )
        with racesim.Race(oval, [write_program(tmp_path, habit, manifest=manifest)]) as race:
            assert race.channels == {0: {"mood": mood}}


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ("", 'either "run"'),
        ('run = "a"\nreadings = ["sped"]', "the nearest is 'speed'"),
        ('run = "a"\nprotocol = 2', "speaks protocol 1"),
        ('run = "a \'b"', "stray quote"),
        ('python = "../bob/bot.py"', "in this folder"),
        ('rnu = "a"', "'run'"),
        (r'run = "build\bot.exe"', "single quotes"),
    ],
)
def test_a_wrong_manifest_is_told_why(tmp_path, manifest, cause):
    with pytest.raises(racesim.InputError, match=cause):
        racesim.Race("oval", [write_program(tmp_path, manifest=manifest)])


def test_a_lone_source_file_is_told_to_come_in_a_folder(tmp_path, capsys):
    (tmp_path / "bot.js").write_text("", "utf-8")
    assert main(["tournament", "--drivers", str(tmp_path / "bot.js"), "ace"]) == 2
    assert "bot.toml" in capsys.readouterr().err


def test_a_folder_as_it_comes_from_a_zip_or_from_notepad(tmp_path, oval):
    folder = Path(write_program(tmp_path / "alice/alice"))
    (tmp_path / "alice/__MACOSX").mkdir()
    with racesim.Race(oval, [tmp_path / "alice"]) as race:
        race.step(200)
        assert race.views[0].speed > 1
    (folder / "bot.toml").rename(folder / "bot.toml.txt")
    with pytest.raises(racesim.InputError, match=r"rename bot\.toml\.txt"):
        racesim.Race(oval, [folder])

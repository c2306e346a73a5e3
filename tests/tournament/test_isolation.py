import csv
import json
from pathlib import Path

from racesim.cli import main
from tests.support.bots import write_bot
from tests.support.commands import TINY, TRUST, as_json, launch

FAULTS = {
    "hangs": {"habit": "while True: pass"},
    "crashes": {"habit": "os._exit(1)"},
    "raises": {"habit": "raise KeyboardInterrupt"},
    "unloadable": {"head": "def broken(:"},
}


def test_bots_of_one_name_get_a_row_each_and_their_faults_cost_no_one_else(tmp_path, capfd):
    entrants = FAULTS | {"=sound": {}, "loud": {"habit": "print('hello')"}}
    entrants["frozen"] = {"head": "from dataclasses import dataclass\n@dataclass(frozen=True)"}
    bots = [write_bot(tmp_path / name / "my_bot.py", **habits) for name, habits in entrants.items()]
    flags = "tournament --races 1 --timeout 1.5 --json --out"
    assert main([*flags.split(), str(tmp_path), *TINY, "--drivers", *bots]) == 0
    printed = capfd.readouterr()
    rows = {row["driver"].split("/")[0]: row for row in json.loads(printed.out)["standings"]}
    assert {name: row["finishes"] for name, row in rows.items()} == {
        name: int(name not in FAULTS) for name in entrants
    }
    assert rows["hangs"]["error"].endswith("1.5 s; it was in my_bot.py, line 13: while True: pass")
    assert "ended the process" in rows["crashes"]["error"]
    assert "SyntaxError" in rows["unloadable"]["error"]
    table = csv.DictReader((tmp_path / "standings.csv").read_text("utf-8").splitlines())
    assert "'=sound/my_bot 1" in [row["name"] for row in table]
    assert main(["replay", str(tmp_path / "race-0001.replay"), "--json"]) == 0
    assert json.loads(capfd.readouterr().out) == json.loads(printed.out)["races"][0]


def test_a_bot_that_hangs_on_loading_is_told_its_line(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("racesim.cli.heats.LOADING_TIME", 6.5)
    bot = write_bot(tmp_path / "my_bot.py", head="import time; time.sleep(999)")
    flags = "--races", 1, "--timeout", 1.5, "--solo", "--drivers", bot, "ace"
    ace, stuck = as_json(capsys, "tournament", *TINY, *flags)["standings"]
    assert "load within 8 s; it was in my_bot.py, line 6" in stuck["error"]
    assert ace["finishes"] == 1


def test_a_property_that_hangs_is_timed_too(tmp_path):
    bot = write_bot(tmp_path / "bot.py")
    with Path(bot).open("a", encoding="utf-8") as file:
        file.write("\n    @property\n    def ray_angles(self):\n        while True: pass\n")
    flags = ["--races", 1, "--timeout", 0.5, "--json", "--drivers", bot, "ace"]
    table = json.loads(launch("main.py", "tournament", *TINY, *TRUST, *flags).stdout)["standings"]
    assert [row["finishes"] for row in table] == [1, 0]
    assert "while True" in table[1]["error"]

"""A command replaces only what racesim wrote, of that kind, unless it is told to overwrite."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from PIL import Image

import racesim
from racesim.cli import main
from racesim.evolve.config import Config
from racesim.evolve.run import Evolution
from racesim.support.writing import new_file
from tests.support.commands import SHORT

STORED = Path(__file__).parents[1] / "stored"
REPLAY, TRACK = str(STORED / "v1" / "race.replay"), ["track", "--seed", "7", "--length", "1000"]
SOLO = [*SHORT, "--headless", "--drivers", "ace"]
SCREENSHOT = [*SOLO, "--at", "-3", "--screenshot"]
PEOPLES_FILES = {
    "champion.json": (STORED / "v1" / "neural" / "champion.json").read_bytes(),
    "typed.json": (STORED / "v1" / "typed.json").read_bytes(),
    "edited.json": (STORED / "v2" / "track.json").read_bytes(),
    "survey.csv": b"# x_m,y_m,w_tr_right_m,w_tr_left_m\n-0.320123,1.087714,5.739,5.932\n",
    "logo.svg": b'<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"><title/></svg>',
    "page.html": b"<html><select></select></html>",
    "notes.txt": b"notes",
}


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *(([*TRACK, "--out"], name) for name in list(PEOPLES_FILES)[:5]),
        ([*TRACK, "--out"], "photo.png"),
        ([*TRACK, "--stages", "--out"], "photo.png"),
        (SCREENSHOT, "photo.png"),
        (["replay", REPLAY, "--seconds", "0.1", "--export"], "photo.gif"),
        (["report", REPLAY, "--out"], "page.html"),
        ([*SOLO, "--record"], "notes.txt"),
        ([*SOLO, "--telemetry"], "notes.txt"),
    ],
)
def test_a_persons_file_needs_overwrite_and_racesims_own_does_not(tmp_path, capsys, command, name):
    path = tmp_path / name
    if name in PEOPLES_FILES:
        path.write_bytes(PEOPLES_FILES[name])
    else:
        Image.new("RGB", (9, 9)).save(path)
    before = path.read_bytes()
    assert (main([*command, str(path)]), path.read_bytes()) == (2, before)
    assert "--overwrite" in capsys.readouterr().err
    assert main([*command, str(path), "--overwrite"]) == 0
    assert path.read_bytes() != before
    assert main([*command, str(path)]) == 0


def test_one_kind_of_picture_does_not_replace_another(tmp_path):
    assert main([*TRACK, "--out", str(tmp_path / "a.png")]) == 0
    assert main([*SCREENSHOT, str(tmp_path / "a.png")]) == 2


def test_a_program_is_held_to_the_same_rule(tmp_path, oval):
    (path := tmp_path / "champion.json").write_bytes(PEOPLES_FILES[path.name])
    with pytest.raises(racesim.InputError, match="exists already"):
        oval.save(path)
    oval.save(path, overwrite=True)
    assert racesim.load_track(path).length == pytest.approx(oval.length)


def test_an_edited_track_that_is_written_onto_itself_keeps_its_design(tmp_path):
    path = Path(shutil.copy(STORED / "v2" / "track.json", tmp_path))
    before = json.loads(path.read_bytes())
    assert main(["track", "--track", str(path), "--out", str(path)]) == 0
    assert json.loads(path.read_bytes()).items() >= (before | {"version": 3}).items()


def test_runs_that_begin_together_get_a_folder_each(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda _: Evolution.begin(None, Config(population=4)), range(4)))
    assert len({run.folder for run in runs}) == 4
    for flag in ("--resume", "--overwrite"):
        assert main(["train", "--headless", flag, "--out", str(runs[0].folder)]) == 2


def test_a_new_name_is_held_until_its_file_is_written_or_given_up(tmp_path):
    with new_file(tmp_path, "season") as first, new_file(tmp_path, "season") as second:
        second.write_bytes(b"kept")
    assert (first.exists(), second.read_bytes()) == (False, b"kept")

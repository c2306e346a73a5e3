"""The levels, seasons, cups and folders of docs/playing.md."""

import json
import math
import sys

import pytest

import racesim
from racesim.cli import main
from racesim.game.career.cups import CUPS
from tests.support.commands import as_json
from tests.support.rigs import parked, ring

SEASON = "championship", "--headless", "--seed", 3


@pytest.mark.parametrize(
    ("level", "scale", "share"),
    [
        ("easy", 1, 0.31),
        ("medium", 1, 0.44),
        ("hard", 1, 0.8),
        ("medium", 0.1, 0.93 * 0.44),
        (0, 1, 0.2),
        (40, 1, 0.44),
        (55, 1, math.sqrt(0.44 * 0.8)),
    ],
)
def test_a_level_laps_like_a_driver_who_uses_its_share_of_the_grip(
    capsys, tmp_path, level, scale, share
):
    radius = 50 * scale
    ring(50, 12).save(path := tmp_path / "ring.csv")
    flags = "--track", path, "--scale", scale, "--difficulty", level, "--drivers", "ace"
    results = as_json(capsys, "--headless", "--laps", 2, *flags)
    car = racesim.Race("oval", [parked()], car=results["options"]["car"]).car
    speed = math.tau * radius / results["cars"][0]["lap_times_s"][1]
    grip = car.grip * (9.81 + car.downforce * speed**2 / car.laden_mass(car.tank))
    assert speed**2 / radius / grip == pytest.approx(share, rel=0.015)


def test_a_season_has_six_races_that_grow_and_bring_wear_and_then_rain(capsys):
    races = as_json(capsys, *SEASON, "--style", "cones", "--length", 200)["races"]
    laps, options = [race["laps"] for race in races], [race["options"] for race in races]
    assert (len(races), laps[0], laps[-1], sorted(laps)) == (6, 2, 5, laps)
    assert [each["tire_wear"] > 0 for each in options] == [False] * 2 + [True] * 4
    assert [each["weather"] != "dry" for each in options] == [False] * 3 + [True] * 3


@pytest.mark.parametrize("level", ["easy", "medium", "hard", "matched"])
def test_among_cones_too_cars_cannot_go_through_each_other(capsys, level):
    flags = "--style", "cones", "--length", 200, "--races", 1, "--laps", 1, "--difficulty", level
    (race,) = as_json(capsys, *SEASON, *flags)["races"]
    assert race["options"]["contact"]


def test_each_style_brings_its_theme(capsys):
    themes = {
        "street": "town",
        "rally": "forest",
        "kart": "karting",
        "cones": "airfield",
        "indoor": "hall",
    }
    for style, theme in themes.items():
        flags = "--headless", "--seed", 1, "--laps", 1, "--drivers", "ace", "--style", style
        assert as_json(capsys, *flags)["options"]["theme"] == theme


def test_the_cups_have_their_styles_cars_and_floors():
    rows = [
        (cup.name, *{each.where.style for each in cup.rounds}, cup.car, cup.floor, cup.physics)
        for cup in CUPS
    ]
    assert rows == [
        ("Kart Cup", "kart", "kart", 8, "kinematic"),
        ("Street Cup", "street", "touring", 14, "kinematic"),
        ("Cone Cup", "cones", "student", 20, "kinematic"),
        ("Rally Cup", "rally", "rally", 26, "kinematic"),
        ("Drift Cup", "rally", "rally", 32, "dynamic"),
        ("Model Cup", "indoor", "tenth", 38, "kinematic"),
        ("GT Cup", "circuit", "gt", 44, "kinematic"),
        ("Formula Cup", "circuit", "formula", 50, "kinematic"),
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have other folders")
def test_without_racesim_home_a_season_is_saved_among_the_users_data(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("RACESIM_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    assert main([*map(str, SEASON), "--tracks", "apron", "--races", "1", "--laps", "1"]) == 0
    (path,) = (tmp_path / ".local/share/racesim/championships").iterdir()
    assert json.loads(path.read_bytes())["format"] == "racesim-championship"

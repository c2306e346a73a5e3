"""The bridge to ROS 2, against stand-ins."""

import ast
import json
import math
import os
import shutil
import sys

import numpy as np
import pytest
import shapely

import racesim
from racesim.cli import main
from tests.support.commands import ROOT
from tests.support.rigs import ring, watch

HALL = racesim.generate_track(1, style="indoor", length=40)
HABITS = {"is_there": True, "lost_scans": 0, "every": 1, "lag": 0, "timer": None}


def edit(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")


@pytest.fixture
def bridge(tmp_path):
    """As it is written, but quicker."""
    folder = tmp_path / "our car"
    assert main(["new-driver", str(folder), "--language", "ros2"]) == 0
    edit(folder / "bridge.py", "LEAST_STEP = STEP", "LEAST_STEP = 0")
    edit(folder / "bridge.py", "5.0, 0.3", "5.0, 0.05")
    edit(folder / "bot.toml", "count = 1080", "count = 90")
    if sys.platform == "win32":
        edit(folder / "bot.toml", "sh start.sh", "python bridge.py")
    return folder


@pytest.fixture
def race_with(bridge, tmp_path, monkeypatch):
    shutil.copy(ROOT / "tests/support/ros.py", bridge / "stand_ins.py")
    edit(bridge / "bridge.py", "import json\n", "import stand_ins, json\n")

    def race_with(track=HALL, **habits):
        habits = HABITS | habits | {"log": str(tmp_path / "topics.json")}
        monkeypatch.setenv("NODE_HABITS", json.dumps(habits))
        return racesim.Race(track, [bridge], car="f1tenth", physics="dynamic", laps=1, starts=[{}])

    return race_with


def test_a_node_laps_through_the_bridge(race_with):
    [car] = race_with().run().cars
    assert (car.status, car.contacts, car.driver) == ("finished", 0, "our car")


def test_the_race_waits_for_a_node_that_is_slow_and_connects_late(race_with):
    def steering(**habits):
        with race_with(**habits) as race:
            return [view.steer for view in watch(race, 0.3)]

    prompt = steering()
    assert len(set(prompt)) > 10
    assert steering(lag=0.025, lost_scans=3) == prompt


def test_a_node_that_lets_scans_pass_is_not_waited_for_each_time(race_with, bridge):
    edit(bridge / "bridge.py", "PATIENCE = 2.0", "PATIENCE = 0.3")
    with race_with(every=3) as race:
        assert watch(race, 0.6)[-1].speed > 2
        assert race.drivers[0].seconds < 3


def test_a_node_on_a_wall_clock_timer_gives_as_few_commands_as_it_would_on_the_car(
    race_with, bridge
):
    edit(bridge / "bridge.py", "PATIENCE = 2.0", "PATIENCE = 0.5")
    edit(bridge / "bridge.py", "5.0, 0.05", "5.0, 0.2")
    with race_with(timer=0.1) as race:
        views = watch(race, 0.5)
    assert views[-1].speed > 2
    assert len({view.steer for view in views}) < len(views) / 2


def test_the_topics_tell_the_truth(race_with, bridge, tmp_path):
    edit(bridge / "bot.toml", "mount = [0, 0]", "mount = [0.27, 0]")
    with race_with(ring(7, 2)) as race:
        view = watch(race, 1)[-2]
    topics = json.loads((tmp_path / "topics.json").read_text("utf-8"))

    scan, odometry, grid = topics["/scan"], topics["/ego_racecar/odom"], topics["/map"]
    assert topics["/clock"]["clock"] == scan["header"]["stamp"] == {"sec": 1, "nanosec": 0}
    angles = scan["angle_min"] + scan["angle_increment"] * np.arange(90)
    assert scan["ranges"] == pytest.approx(view.scan(angles, 30, (0.27, 0)))
    assert topics[f"/tf {scan['header']['frame_id']}"]["transform"]["translation"]["x"] == 0.27
    pose, twist = odometry["pose"]["pose"], odometry["twist"]["twist"]
    assert pose["position"] == {"x": view.x, "y": view.y, "z": 0}
    turn = pose["orientation"]
    assert 2 * math.atan2(turn["z"], turn["w"]) == pytest.approx(view.yaw)
    assert (twist["linear"]["x"], twist["angular"]["z"]) == (view.speed, view.yaw_rate)
    body = topics[f"/tf {odometry['child_frame_id']}"]
    assert body["transform"] == {"translation": pose["position"], "rotation": turn}

    info, track = grid["info"], view.track
    rows, columns = np.indices((info["height"], info["width"])).reshape(2, -1)[:, ::37] + 0.5
    corner = info["origin"]["position"]
    cells = corner["x"] + columns * info["resolution"], corner["y"] + rows * info["resolution"]
    inner, outer = (track.offset_line(each) for each in (track.barriers * [1, -1]).T)
    is_free = shapely.contains_xy(shapely.Polygon(outer, [inner]), *cells)
    assert grid["data"][::37] == np.where(is_free, 0, 100).tolist()


def test_without_a_node_the_car_retires_and_says_why(race_with, bridge):
    edit(bridge / "bridge.py", "NODE_PATIENCE = 30.0", "NODE_PATIENCE = 0.1")
    assert "no node came to publish on /drive" in race_with(is_there=False).run().cars[0].error


@pytest.mark.skipif(sys.platform == "win32", reason="there, bot.toml names the Python")
def test_it_runs_on_the_python_of_ros2_without_racesims_libraries(bridge, tmp_path, monkeypatch):
    (tmp_path / "python3.8").write_text('#!/bin/sh\necho "error: 3.8 $1 $PYTHONPATH." >&2', "utf-8")
    (tmp_path / "ros2").write_text("#!/usr/bin/env python3.8\n", "utf-8")
    for name in ("python3.8", "ros2"):
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", "/opt/ros")
    assert "3.8 bridge.py /opt/ros." in racesim.Race(HALL, [bridge]).run().cars[0].error


def test_it_is_python_3_8_and_needs_nothing_of_racesims(bridge):
    for file in ("bridge.py", "occupancy.py"):
        tree = ast.parse((bridge / file).read_text("utf-8"), feature_version=(3, 8))
        imports = [each for each in ast.walk(tree) if isinstance(each, ast.Import | ast.ImportFrom)]
        assert "racesim" not in "".join(map(ast.unparse, imports))

"""The ranges, defaults and messages of docs/drivers.md and docs/protocol.md."""

import json
from pathlib import Path

import numpy as np
import pytest

import racesim
from racesim import Controls, Race
from tests.support.bots import write_bot, write_program
from tests.support.rigs import Scripted, cruise, parked, set_down, staged, watch

DIARIST = 'print(line, end="", file=diary, flush=True)'


def messages(folder, oval, *manifest):
    """Each line that a program reads in a race's first moments, and the car's first view."""
    head = f"diary = open({str(folder / 'diary')!r}, 'w')"
    bot = write_program(
        folder / "bot", DIARIST, head, "\n".join(['run = "python bot.py"', *manifest])
    )
    with Race(oval, [bot], laps=2, delay=0.04) as race:
        view = race.views[0]
        race.step(3)
    return (folder / "diary").read_text("utf-8").splitlines(), view


@pytest.mark.parametrize("track", ["oval", "sportshall"])
def test_rivals_are_seen_from_70_m_behind_to_200_m_ahead_times_the_size(track):
    race = staged(track, [parked() for _ in range(5)])
    size = race.views[0].size
    for car, gap in enumerate((0, -71, -69, 199, 201)):
        set_down(race, car, gap * size)
    assert sorted(rival.gap / size for rival in race.views[0].rivals) == pytest.approx(
        [-69, 199], abs=0.1
    )


def test_a_bots_rays_are_at_its_own_angles(oval):
    bot = parked()
    bot.ray_angles = np.radians([30, -90])
    assert staged(oval, [bot], (0, 3)).views[0].rays == pytest.approx([10, 11], abs=0.01)


def test_a_view_counts_laps_from_1_and_has_no_times_before_the_first(oval):
    race = staged(oval, [Scripted(lambda view: cruise(view, 20))], (oval.length - 10, 0, 20))
    first, *_, second = watch(race, 1)
    assert (first.lap, first.laps, first.last_lap, first.best_lap) == (1, 3, None, None)
    assert (second.lap, second.best_lap) == (2, second.last_lap)
    assert second.lap_time == pytest.approx(second.time - second.last_lap)
    assert second.distance == pytest.approx(second.progress - oval.length)
    assert Race("clover", [parked()]).views[0].pit_box is None


def test_one_call_simulates_up_to_20_million_steps(oval):
    plans = np.broadcast_to(0.0, (20_001, 1000, 3))
    with pytest.raises(racesim.InputError, match="20,000,000"):
        Race(oval, [parked()]).views[0].simulate(plans)


def test_a_plan_meets_no_obstacle_and_no_delay(oval):
    flat_out = [[[0, 1, 0]] * 100]
    races = staged(oval, [parked()], obstacles=40, delay=0.5), staged(oval, [parked()])
    set_down(races[0], 0, 600)
    box = min(races[0].views[0].rivals, key=lambda each: abs(each.gap))
    for race in races:
        set_down(race, 0, box.progress - 6, box.offset)
    assert np.array_equal(*(race.views[0].simulate(flat_out).speed for race in races))


def test_a_logged_number_holds_until_it_is_logged_again(oval, tmp_path):
    class Logger(racesim.Driver):
        def drive(self, view):
            if round(view.time / 0.02) in (0, 50):
                self.log("mood", 7 + view.time)
            return Controls() if view.time < 2 else None

    Race(oval, [Logger()]).run(telemetry=tmp_path / "race.csv")
    rows = [row.split(",") for row in (tmp_path / "race.csv").read_text("utf-8").splitlines()[1:]]
    moods = {row[0]: row[-1] for row in rows}
    assert [float(moods[time]) for time in ("0.10", "0.90", "1.90")] == [7, 7, 8]


def test_a_program_gets_the_start_then_the_usual_readings_at_each_step(tmp_path, oval):
    lines, view = messages(tmp_path, oval, 'name = "Ada"')
    start, *drives = (json.loads(line) for line in lines[:4])
    assert start | {"seed": 0, "track": 0, "car": 0} == {
        "type": "start", "protocol": 1, "name": "Ada 1", "laps": 2, "physics": "kinematic",
        "delay": 0.04, "seed": 0, "track": 0, "car": 0,
        "scan": {"count": 19, "field_of_view": 180, "max_range": 200, "mount": [0, 0]},
    }  # fmt: skip
    of_track = "name style size length spacing centerline widths barriers curvature surfaces edges"
    of_track += " cones segments pit_lane pit_offsets walls"
    assert {*start["track"]} == {*of_track.split()}
    assert start["car"]["steer_lock"] == view.car.steer_lock
    usual = "time x y yaw speed distance offset angle width grip size"
    assert drives[0] == {"type": "drive"} | {name: getattr(view, name) for name in usual.split()}
    assert [each["time"] for each in drives] == pytest.approx([-3, -2.98, -2.96])
    assert " " not in lines[1]


@pytest.mark.parametrize(
    ("fan", "degrees", "reach"),
    [
        ("", np.linspace(-90, 90, 19), 200),
        ("count = 3\nfield_of_view = 60\nmax_range = 30", [-30, 0, 30], 30),
    ],
)
def test_a_programs_rays_and_scan_have_their_own_fans(tmp_path, oval, fan, degrees, reach):
    readings = 'readings = ["rays", "scan", "angle", "offset", "width", "speed"]'
    lines, view = messages(tmp_path, oval, readings, "[rays]", fan, "[scan]", fan)
    told = json.loads(lines[1])
    assert told["rays"] == pytest.approx(view.rays_at(np.radians(degrees)))
    assert told["scan"] == pytest.approx(view.scan(np.radians(degrees), reach))


@pytest.mark.parametrize(
    ("files", "manifest"),
    [(["only.py"], None), (["my_bot.py", "a.py"], None), (["b.py", "a.py"], 'python = "b.py"')],
)
def test_a_folder_of_python_has_one_file_or_a_my_bot_or_names_it(tmp_path, oval, files, manifest):
    folder = Path(write_bot(tmp_path / "ada" / files[0])).parent
    for name in files[1:]:
        (folder / name).write_text("raise SystemExit", "utf-8")
    if manifest:
        (folder / "bot.toml").write_text(manifest, "utf-8")
    with Race(oval, [folder]) as race:
        race.step(200)
        assert (race.views[0].name, race.views[0].speed > 1) == ("ada 1", True)


def test_a_folder_may_hold_500_mb(tmp_path, oval):
    bot = write_program(tmp_path)
    with (tmp_path / "weights").open("wb") as file:
        file.truncate(500_000_001)
    with pytest.raises(racesim.InputError, match="20,000 files and 500 MB"):
        Race(oval, [bot])

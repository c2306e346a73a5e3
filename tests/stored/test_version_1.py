"""What the first release wrote must open, whole, for good. Never change the files in `v1`."""

import json
import shutil
import tomllib
from pathlib import Path
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest

import racesim
from racesim.drivers.built_in.brains.brain import decide, load_brain
from racesim.evolve import train
from racesim.evolve.checkpoint import load_checkpoint
from racesim.game.records import LapRecord
from racesim.game.settings import load_settings
from racesim.game.venue import Venue
from racesim.race.replay.playback import open_replay
from racesim.sim.car import load_car
from racesim.sim.sensors import make_fan

STORED = Path(__file__).parent / "v1"


def assert_whole(loaded, path):
    """Every value in the file is in what was loaded, which may have more."""

    def contains(new, old):
        if isinstance(old, dict):
            return all(contains(new[key], value) for key, value in old.items())
        if isinstance(old, list) and len(new) == len(old):
            return all(map(contains, new, old))
        return new == old

    stored = (tomllib.loads if path.suffix == ".toml" else json.loads)(path.read_text("utf-8"))
    if "format" in stored:
        del stored["format"], stored["version"]
    assert contains(json.loads(msgspec.json.encode(loaded)), stored)


def test_tracks():
    saved, typed = (racesim.load_track(STORED / name) for name in ("track.json", "typed.json"))
    fields = {"name": saved.name, "pit_lane": saved.pit_lane}
    fields |= {"centerline": saved.centerline.tolist(), "widths": saved.widths.tolist()}
    assert_whole(fields, STORED / "track.json")
    assert typed.centerline == pytest.approx(saved.centerline, abs=0.001)


def test_a_car_and_settings():
    assert_whole(load_car(STORED / "car.toml"), STORED / "car.toml")
    assert_whole(load_settings(STORED / "settings.toml"), STORED / "settings.toml")


@pytest.mark.parametrize("kind", ["neural", "sensor"])
def test_a_brain_and_its_run_which_goes_on(kind, tmp_path):
    run = STORED / kind
    assert_whole(load_brain(run / "champion.json"), run / "champion.json")
    assert_whole(load_checkpoint(run), run / "checkpoint.json")
    train(shutil.copytree(run, tmp_path / kind), resume=True, generations=3)
    assert load_checkpoint(tmp_path / kind).history[:-1] == load_checkpoint(run).history


@pytest.mark.parametrize(
    ("kind", "answer"), [("neural", (0.0015902, 0.7364182)), ("sensor", (0.0096705, -0.7677121))]
)
def test_a_brain_still_thinks_the_same(kind, answer):
    brain = load_brain(STORED / kind / "champion.json")
    genes, fan = brain.figures_for(np.array(brain.genes)), make_fan(brain.ray_angles)
    state = SimpleNamespace(speed=16.0, yaw_rate=0.1, fuel=50.0, slipstream=0.0)
    state.grip = load_car(STORED / "car.toml").grip
    rays, neurons = 4 + fan.imag + 9 * fan.real, np.zeros(99 * (kind == "neural"))
    thought = decide(state, load_car(STORED / "car.toml"), True, 0.0, genes, fan, rays, neurons)
    assert thought == pytest.approx(answer, abs=1e-6)


def test_a_replay():
    with open_replay(STORED / "race.replay") as playback:
        assert_whole(playback.results(), STORED / "results.json")
        playback.go_to(10)
        cars = [(view.x, view.y, view.speed, view.position) for view in playback.views]
    assert cars == [(127.33, 56.17, 23.25, 1), (134.8, 60.7, 25.1, 2)]


def test_a_record_is_still_found_for_its_track_and_car(home):
    shutil.copytree(STORED / "records", home / "records")
    track, car = racesim.load_track(STORED / "track.json"), load_car(STORED / "car.toml")
    assert_whole(LapRecord(Venue(track, car, "kinematic")).lap, *(STORED / "records").iterdir())


@pytest.mark.parametrize(("car", "time"), [("gt", 35.815), ("touring", 44.69), ("formula", 31.694)])
def test_a_record_is_still_found_for_a_seed_and_a_shipped_car(home, car, time):
    shutil.copytree(STORED / "records-of-seed-11", home / "records")
    record = LapRecord(Venue(racesim.generate_track(11, length=1000), load_car(car), "kinematic"))
    assert record.lap.time == pytest.approx(time, abs=0.001)


def test_files_whose_pit_box_lies_a_rounding_error_past_the_lap():
    track = racesim.load_track(STORED / "seed-11.json")
    assert max(track.pit_lane.boxes) > track.length
    with open_replay(STORED / "seed-11.replay") as playback:
        assert [(car.name, car.time_s) for car in playback.results().cars] == [("ace 1", 35.815)]

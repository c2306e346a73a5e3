import json
import subprocess
import sys
import time

import numpy as np
import pytest

import racesim
from racesim.cli import main
from racesim.drivers.built_in.brains import neural
from racesim.drivers.built_in.brains.brain import Brain, load_brain
from racesim.drivers.built_in.brains.driver import Sensor
from racesim.drivers.built_in.brains.sensor import SensorGenes
from racesim.drivers.built_in.memory import MOST_NEURONS
from racesim.evolve import train
from racesim.evolve.checkpoint import load_checkpoint
from racesim.evolve.trials import Trial, TrialTrack
from racesim.sim.car import load_car
from racesim.sim.sensors import DEFAULT_RAY_ANGLES
from racesim.support.files import ASSETS
from tests.support import oracles

SMALL = {
    "population": 12,
    "generations": 6,
    "lengths": [1000, 1200],
    "training_seeds": [0, 6],
    "held_out_seeds": [6, 9],
}
SHIPPED = ASSETS / "brains" / "neural.json"


def files(folder):
    return {name: (folder / name).read_bytes() for name in ("champion.json", "history.csv")}


def trial(track, kind, angles, genes, physics="kinematic"):
    ground = TrialTrack(track, load_car(), physics, Brain(kind, list(angles), list(genes)))
    run = Trial(ground, np.array([genes]))
    run.advance()
    return run


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "small.toml"
    path.write_text("\n".join(f"{key} = {value}" for key, value in SMALL.items()), "utf-8")
    return str(path)


def test_crashing_cars_learn_to_lap_a_track_they_never_saw(tmp_path):
    champion = train(tmp_path, generations=25)
    history = load_checkpoint(tmp_path).history
    assert (history[0].finished < 0.05, history[-1].finished > 0.3) == (True, True)
    result = oracles.solo(racesim.generate_track(77), champion)
    assert (result.status, result.off_track_s) == ("finished", 0)


def test_an_evolved_sensor_beats_the_one_that_it_began_as(tmp_path):
    champion = train(tmp_path, **SMALL | {"brain": "sensor", "population": 24, "generations": 12})
    track = racesim.generate_track(77)
    untrained = Sensor(brain=Brain("sensor", Sensor().brain.ray_angles, list(SensorGenes())))
    assert oracles.solo(track, champion).time_s < oracles.solo(track, untrained).time_s


def test_the_result_depends_on_the_seed_and_not_on_threads(tmp_path):
    runs = [
        files(train(tmp_path / f"{seed}-{threads}", seed=seed, threads=threads, **SMALL).parent)
        for seed, threads in ((1, 1), (1, 3), (2, 1))
    ]
    assert runs[0] == runs[1] != runs[2]


def test_a_killed_run_resumes_to_the_result_of_an_unbroken_one(tmp_path, config):
    killed, generations = tmp_path / "killed", 60
    flags = f"--headless --seed 4 --generations {generations} --config".split()
    command = [sys.executable, "-m", "racesim", "train", *flags, config, "--out", str(killed)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (killed / "champion.json").exists():
            time.sleep(0.002)
        process.kill()
    assert 0 < len(load_checkpoint(killed).history) < generations
    assert main(["train", "--headless", "--resume", "--out", str(killed)]) == 0
    unbroken = train(tmp_path / "unbroken", **SMALL | {"seed": 4, "generations": generations})
    assert files(killed) == files(unbroken.parent)
    assert (killed / "history.png").stat().st_size > 5000


def test_a_run_is_not_overwritten_unasked_or_resumed_with_other_settings(tmp_path, config, capsys):
    command = ["train", "--headless", "--config", config, "--out", str(tmp_path / "run")]
    assert main([*command, "--seed", "1"]) == 0
    before = files(tmp_path / "run")
    assert main(command) == 2
    assert "--resume" in capsys.readouterr().err
    assert main([*command, "--resume", "--population", "20"]) == 2
    assert "population = 12" in capsys.readouterr().err
    assert files(tmp_path / "run") == before
    assert main([*command, "--seed", "2", "--overwrite"]) == 0
    assert files(tmp_path / "run") != before


@pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
def test_a_brain_drives_the_same_in_training_as_alone_in_a_race(short_track, physics):
    brain = load_brain(SHIPPED)
    run = trial(short_track, brain.kind, brain.ray_angles, brain.genes, physics)
    result = oracles.solo(short_track, SHIPPED, physics=physics)
    assert run.finished[0]
    assert result.time_s == pytest.approx(run.end_times[0], abs=0.05)


@pytest.mark.parametrize(("speed", "is_out"), [(4.5, True), (5.8, False)])
def test_a_car_that_gains_under_25_m_in_5_s_is_out(speed, is_out):
    genes = SensorGenes(corner_speed=speed, braking=1e-9)
    run = trial(racesim.load_track("oval"), "sensor", DEFAULT_RAY_ANGLES, genes)
    assert (run.end_times[0] == pytest.approx(5, abs=0.1)) == is_out


def test_standing_still_and_turning_round_score_nothing(oval):
    crawler = SensorGenes(corner_speed=0.01, braking=1e-9)
    assert trial(oval, "sensor", DEFAULT_RAY_ANGLES, crawler).fitness()[0] <= 0
    spinner = trial(oval, "sensor", [1.0, 1.2, 1.4], SensorGenes(steering=50, cornering=5))
    assert abs(spinner.views()[0].angle) > 0.7
    assert spinner.fitness()[0] < 0.005


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"populaton": 5}, "nearest is 'population'"),
        ({"population": 1}, "population"),
        ({"brain": "neurel"}, "nearest is 'neural'"),
        ({"training_seeds": [0, 10], "held_out_seeds": [9, 12]}, "overlap"),
    ],
)
def test_bad_settings_are_named(tmp_path, settings, cause):
    with pytest.raises(racesim.InputError, match=cause):
        train(tmp_path, **settings)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda brain: json.dumps(brain)[:200], "damaged"),
        (lambda brain: json.dumps({"weights": [1, 2]}), "not a racesim brain"),
        (lambda brain: json.dumps(brain | {"version": 2}), "newer racesim"),
        (lambda brain: json.dumps(brain | {"genes": brain["genes"][1:]}), "do not make"),
    ],
)
def test_a_damaged_or_foreign_brain_is_refused(tmp_path, damage, cause):
    path = tmp_path / "brain.json"
    path.write_text(damage(json.loads(SHIPPED.read_bytes())), "utf-8")
    with pytest.raises(racesim.InputError, match=cause):
        racesim.Race("oval", [path])


def test_a_run_on_one_track_resumes_without_that_file(tmp_path, short_track):
    short_track.save(track := tmp_path / "mine.json")
    settings = {"population": 6, "track": str(track), "reverse": True}
    train(tmp_path / "whole", generations=3, **settings)
    train(tmp_path / "broken", generations=1, **settings)
    track.unlink()
    train(tmp_path / "broken", resume=True, generations=3)
    assert files(tmp_path / "broken") == files(tmp_path / "whole")


def test_a_locked_history_does_not_stop_a_run(tmp_path):
    train(tmp_path, **SMALL | {"generations": 1})
    (tmp_path / "history.csv").unlink()
    (tmp_path / "history.csv").mkdir()
    with pytest.warns(UserWarning, match="history.csv"):
        train(tmp_path, resume=True, generations=2)
    assert len(load_checkpoint(tmp_path).history) == 2


def test_brains_evolve_behind_opponents_which_are_in_their_way(tmp_path):
    settings = SMALL | {"brain": "sensor", "generations": 2}
    alone, behind = (
        load_checkpoint(train(tmp_path / f"{len(each)}", opponents=each, **settings).parent)
        for each in ([], ["follower", "follower"])
    )
    assert behind.config.opponents == ("follower", "follower")
    assert 1 < behind.history[0].best < alone.history[0].best


@pytest.mark.parametrize(("rays", "hidden"), [(3, 1), (19, 10), (4, 700)])
def test_a_network_of_any_width_thinks_as_its_formula_says(rays, hidden):
    rng = np.random.default_rng(hidden)
    genes, ranges = rng.normal(0, 0.3 / hidden**0.5, (hidden, rays + 5)), rng.uniform(1, 50, rays)
    roots = (np.sqrt(ranges) - 4) / 3  # at 16 m/s with a grip of 16 m/s², the radius reads 0
    sums = [genes[:, :-2] @ [*roots[::side], 0, 0.1 * side, 1] for side in (1, -1)]
    seen, mirrored = (each / (1 + abs(each)) for each in sums)
    steer, pedal = genes[:, -2] @ (seen - mirrored), 0.3 + genes[:, -1] @ (seen + mirrored)
    weights = neural.unfold(genes.ravel(), rays)
    thought = neural.think(weights, ranges, 16.0, 0.1, 16.0, np.zeros(MOST_NEURONS))
    assert thought == pytest.approx((1.1 * steer / 16, pedal))

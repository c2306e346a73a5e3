"""Pools, paces and ranges. The oracle of a draw is an environment that is given what was drawn."""

import gymnasium
import msgspec
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import data_equivalence

import racesim
import racesim.envs
from racesim.sim.car import load_car
from tests.support.commands import sent_to_a_worker
from tests.support.policies import follower, write_policy

ID = "racesim/Race-v1"
SCENE = {"track": "oval", "grid": "back", "rivals": 2, "action_repeat": 4, "time_limit": 1.6}
RANGES = {"grip": (0.8, 1.2), "mass": (0.7, 1.5), "delay": (0, 0.1), "noise": (0, 0.01)}
GO = [0.02, 0.8]
BOT = """
from racesim import Controls, Driver

class Bot(Driver):
    def drive(self, view):
        pedal = (14 - view.speed) / 2
        return Controls(2 * view.angle - 0.1 * view.offset, throttle=pedal, brake=-pedal)
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("opponents")
    (folder / "bot.py").write_text(BOT)
    write_policy(folder / "plain.onnx", gymnasium.make(ID, track="oval", action_repeat=2))
    aided = gymnasium.make(ID, track="oval", aids=True, action_repeat=4)
    write_policy(folder / "aided.onnx", aided)
    return [str(folder / name) for name in ("plain.onnx", "aided.onnx", "bot.py")]


def cars_after(env, steps):
    for _ in range(steps):
        env.step(GO)
    return env.unwrapped.get_state()[0].arrays.cars[0][["x", "y", "speed"]].tolist()


def test_an_episode_is_that_of_an_environment_with_what_info_says_was_drawn(files):
    pool = ["torcs", "sensor", *files]
    ranges = RANGES | {"noise": 0, "pace": (0.6, 1)}
    env, met = gymnasium.make(ID, opponents=[pool], **SCENE, **ranges), set()
    for seed in range(100):
        info = env.reset(seed=seed)[1]
        if (opponent := info["opponents"][0]) in met:
            continue
        met.add(opponent)
        own = {name: info[name] for name in ("grip", "mass", "delay")}
        fixed = gymnasium.make(ID, opponents=[opponent], pace=info["pace"][0], **SCENE, **own)
        assert "opponents" not in fixed.reset(seed=0)[1]
        assert cars_after(env, 15) == cars_after(fixed, 15)
    assert met == set(pool)


@pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
def test_a_mass_drives_like_a_car_that_weighs_so_much(physics):
    heavy = msgspec.structs.replace(load_car("gt"), mass=1.5 * load_car("gt").mass)
    ends = []
    for options in ({"mass": 1.5}, {"car": heavy}, {}):
        env = gymnasium.make(ID, physics=physics, **SCENE, **options)
        env.reset(seed=0)
        ends.append((cars_after(env, 15)[0], env.unwrapped.car.mass))
    assert ends[0][0] == pytest.approx(ends[1][0], abs=1e-9)
    assert ends[0][0] != pytest.approx(ends[2][0], abs=0.1)
    assert ends[0][1] == heavy.mass


def test_each_race_has_the_noise_and_the_delay_that_it_drew():
    options = {"track": "oval", "rays": 400, "delay": (0.02, 0.1)}
    envs = gymnasium.make_vec(ID, 40, noise=(0.001, 0.02), **options)
    seen, info = envs.reset(seed=0)
    errors = seen - gymnasium.make(ID, **options).reset(seed=0)[0]
    are_unclipped = seen.max(axis=0) < 1
    np.testing.assert_allclose(errors[:, are_unclipped].std(axis=1), info["noise"], rtol=0.15)
    assert set(info["delay"].round(2)) == {0.02, 0.04, 0.06, 0.08, 0.1}
    steering = [envs.step(np.tile([1.0, 0], (40, 1)))[0][:, 403] for _ in range(7)]
    np.testing.assert_allclose(0.02 * (np.array(steering) < 0.5).sum(axis=0), info["delay"])


def test_a_vector_environment_reports_what_gymnasiums_own_would(files):
    options = {"opponents": [["torcs", *files[:2]], "sensor"], "pace": (0.7, 1), **SCENE, **RANGES}
    ours = gymnasium.make_vec(ID, 3, **options)
    theirs = gymnasium.make_vec(ID, 3, vectorization_mode="sync", **options)
    assert data_equivalence(ours.reset(seed=5), theirs.reset(seed=5), exact=True)
    for _ in range(25):
        answers = [envs.step(np.tile(GO, (3, 1))) for envs in (ours, theirs)]
        assert data_equivalence(*answers, exact=True)
    some = {"reset_mask": np.array([False, True, False])}
    assert data_equivalence(ours.reset(options={**some})[1], theirs.reset(options={**some})[1])


@pytest.mark.parametrize("kind", ["single", "self_play", "parallel"])
def test_draws_go_on_from_a_state_and_from_a_pickle(files, kind):
    options = {"opponents": [["torcs", *files]] * 2, "pace": (0.7, 1), **SCENE, **RANGES}
    if kind == "single":
        env, action = gymnasium.make(ID, expert="torcs", **options).unwrapped, GO
    elif kind == "self_play":
        env, action = racesim.envs.self_play(2, 2, **options), np.tile(GO, (4, 1))
    else:
        pytest.importorskip("pettingzoo")
        env, action = racesim.envs.parallel_env(2, **options), {"car_0": GO, "car_1": GO}

    def future(env):
        return (*(env.step(action) for _ in range(5)), env.reset(), env.step(action))

    env.reset(seed=3)
    env.step(action)
    moment, copy, first = sent_to_a_worker(env.get_state()), sent_to_a_worker(env), future(env)
    env.set_state(moment)
    assert data_equivalence(future(env), first, exact=True)
    assert data_equivalence(future(copy), first, exact=True)
    info = first[0][-1]["car_1"] if kind == "parallel" else first[0][-1]
    assert info.keys() >= {*RANGES, "opponents", "pace"}


def test_the_state_of_other_pools_is_refused():
    small, large = (
        gymnasium.make(ID, track="oval", opponents=[["torcs"] * count]) for count in (2, 9)
    )
    large.reset(seed=0)
    with pytest.raises(racesim.InputError, match="other options"):
        small.unwrapped.set_state(large.unwrapped.get_state())


@pytest.mark.parametrize("driver", ["torcs", 0, 1, 2])
def test_a_pace_is_about_that_share_of_the_usual_speed(files, driver):
    opponent = driver if isinstance(driver, str) else files[driver]
    options = {"opponents": [opponent], "length": 1000, "track_seeds": [0], "grid": "back"}
    ways = []
    for pace in (1, 0.7):
        env = gymnasium.make(ID, pace=pace, action_repeat=round(70 / pace), **options).unwrapped
        env.reset(seed=0)
        for _ in range(14):
            env.step([0, -1])
        ways.append(env.get_state()[0].arrays.cars[0, 0].progress)
    assert ways[0] > 200
    assert ways[1] == pytest.approx(ways[0], rel=0.05)


def test_pools_mean_the_same_when_made_again_from_json():
    env = gymnasium.make(ID, opponents=[("torcs", "sensor")], pace=(0.5, 1), **SCENE, **RANGES)
    again = gymnasium.make(EnvSpec.from_json(env.spec.to_json()))
    assert data_equivalence(env.reset(seed=1), again.reset(seed=1), exact=True)
    assert racesim.envs.PolicyDriver(follower, **env.spec.kwargs).senses == env.unwrapped.senses


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"opponents": [[]]}, "a list to draw one from"),
        ({"opponents": [["ace", "acee"]]}, "no driver or file 'acee'"),
        ({"opponents": [[["ace"]]]}, "a driver must be a name"),
        ({"opponents": ["ace"], "pace": 90}, "pace must be from 0.5 to 1"),
        ({"opponents": ["ace"], "pace": (1, 0.8)}, "the smaller one first"),
        ({"mass": 1200}, "multiplies the car's"),
        ({"mass": None}, "must be a number"),
        ({"delay": (0, 40)}, "in seconds"),
        ({"delay": (0, 0.1, 0.2)}, "a pair"),
        ({"noise": (-1, 1)}, "noise must be from 0"),
        ({"noise": ()}, "cannot be empty"),
    ],
)
def test_bad_draws_are_refused(options, complaint):
    with pytest.raises(racesim.InputError, match=complaint):
        gymnasium.make(ID, track="oval", **options)

"""A tagged file must act as its network did inside the wrappers that it was trained in."""

from pathlib import Path
from types import SimpleNamespace

import gymnasium
import numpy as np
import onnx
import pytest
from gymnasium import wrappers
from onnx import numpy_helper

import racesim
from racesim.drivers.policies.onnx_file import load_policy
from racesim.envs import tag_policy
from tests.support.policies import follower, write_damaged, write_network

ID, OVAL = "racesim/Race-v1", {"track": "oval", "start": "random"}
STORED = Path(__file__).parents[1] / "stored/v7/normalized.onnx"


class VecNormalize:
    """The attributes of Stable-Baselines3's."""

    def __init__(self, venv, norm_obs=True):
        self.venv, self.unwrapped, self.norm_obs = venv, venv.unwrapped, norm_obs
        self.obs_rms = SimpleNamespace(mean=np.full(25, 0.1), var=np.full(25, 0.01), count=500)
        self.epsilon, self.clip_obs = 0.03, 0.6


class VecExtractDictObs:
    def __init__(self, venv):
        self.venv, self.unwrapped = venv, venv.unwrapped


class OwnStartsAndRewards(gymnasium.Wrapper):
    def reset(self, *, seed=None, options=None):
        return self.env.reset(seed=seed, options={"progress": 300})

    def step(self, action):
        seen, _, *rest, info = self.env.step(action)
        return seen, info["speed"], *rest, info


class Doubled(gymnasium.Wrapper):
    def step(self, action):
        seen, *rest = self.env.step(action)
        return 2 * seen, *rest


class FrameSkip(gymnasium.Wrapper):
    def step(self, action):
        self.env.step(action)
        return self.env.step(action)


@pytest.fixture
def path(tmp_path):
    return write_network(tmp_path / "mine.onnx", 25)


def single(*layers, **options):
    env = gymnasium.make(ID, **OVAL, **options)
    for wrap in layers:
        env = wrap(env)
    return env


def vector(mode=None, *inner):
    keywords = {"context": "spawn"} if mode == "async" else {}
    return gymnasium.make_vec(ID, 2, mode, keywords, inner, **OVAL)


def drive(env, steps=50):
    """All that it shows under random actions."""
    env.action_space.seed(0)
    first = env.reset(seed=0)[0]
    return np.array([first, *(env.step(env.action_space.sample())[0] for _ in range(steps))])


def tagged(path, env, **more):
    tag_policy(path, env, **more)
    return load_policy(path).policy


@pytest.mark.parametrize(
    "make",
    [
        lambda: single(wrappers.NormalizeObservation),
        lambda: wrappers.vector.NormalizeObservation(vector()),
        lambda: wrappers.vector.NormalizeObservation(vector("sync")),
    ],
)
def test_the_file_normalizes_as_the_wrapper_does_however_often_it_is_tagged(path, make):
    drive(env := make())
    env.update_running_mean = False
    raw, seen = drive(env.unwrapped).reshape(-1, 25), drive(env).reshape(-1, 25)
    for _ in range(2):
        np.testing.assert_allclose(tagged(path, env)(raw), follower(seen), atol=1e-3)


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_the_statistics_of_each_environment_in_a_vector_are_pooled(path, mode):
    envs = vector(mode, wrappers.FlattenObservation, wrappers.NormalizeObservation)
    drive(envs)
    raw = drive(vector()).reshape(-1, 25).astype(float)
    seen = (raw - raw.mean(axis=0)) / np.sqrt(raw.var(axis=0) + 1e-8)
    try:
        np.testing.assert_allclose(tagged(path, envs)(raw), follower(seen), atol=0.05)
    finally:
        envs.close()


def test_vec_normalize_clips_too_and_may_leave_observations_alone(path):
    raw = drive(single())
    seen = ((raw - 0.1) / 0.2).clip(-0.6, 0.6)
    np.testing.assert_allclose(tagged(path, VecNormalize(vector()))(raw), follower(seen), atol=1e-5)
    policy = tagged(path, VecNormalize(vector(), norm_obs=False))
    np.testing.assert_allclose(policy(raw), follower(raw), atol=1e-5)


def test_a_network_that_normalizes_for_itself_is_not_normalized_twice(path):
    drive(env := single(wrappers.NormalizeObservation))
    model, mean = onnx.load(path), env.obs_rms.mean.copy()
    model.graph.initializer.append(numpy_helper.from_array(np.float32(mean), "mean"))
    model.graph.node[0].input[0] = "centered"
    model.graph.node.insert(0, onnx.helper.make_node("Sub", ["seen", "mean"], ["centered"]))
    onnx.save(model, path)
    env.step([0, 0])  # which moves the mean a little
    raw = drive(single())
    np.testing.assert_allclose(tagged(path, env)(raw), follower(raw - mean), atol=1e-5)


def test_a_normalizer_without_statistics_is_refused(path):
    with pytest.raises(ValueError, match="NormalizeObservation has seen no observation"):
        tag_policy(path, single(wrappers.NormalizeObservation))


def stacked(env):
    return wrappers.FrameStackObservation(env, 2)


def clipped(env):
    return wrappers.TransformObservation(env, lambda seen: seen.clip(-10, 10), None)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("Doubled", lambda: single(Doubled, wrappers.RecordEpisodeStatistics)),
        ("Doubled", lambda: vector("sync", Doubled)),
        ("FrameSkip", lambda: single(FrameSkip)),
        ("FrameStackObservation", lambda: single(stacked, stacked)),
        ("TransformObservation", lambda: single(stacked, clipped)),
        ("DelayObservation", lambda: wrappers.DelayObservation(single(), 1)),
        (
            "GrayscaleObservation",
            lambda: single(wrappers.GrayscaleObservation, observation="pixels"),
        ),
        ("FlattenObservation", lambda: single(wrappers.FlattenObservation, observation="pixels")),
        ("TransformObservation", lambda: normalized(clipped)),
        ("NormalizeObservation", lambda: normalized(wrappers.NormalizeObservation)),
        ("StickyAction", lambda: wrappers.StickyAction(single(), 0.25)),
        ("TransformAction", lambda: wrappers.TransformAction(single(), np.negative, None)),
        ("TransformAction", lambda: wrappers.vector.TransformAction(vector(), np.negative)),
        ("VecExtractDictObs", lambda: VecNormalize(VecExtractDictObs(vector("sync")))),
    ],
)
def test_any_other_wrapper_that_changes_observations_or_actions_is_refused(path, name, make):
    content = path.read_bytes()
    with pytest.raises(ValueError, match=f"the wrapper {name} "):
        tag_policy(path, make())
    assert path.read_bytes() == content


def normalized(wrap):
    drive(env := single(wrappers.NormalizeObservation), steps=2)
    return wrap(env)


def test_a_wrapper_that_changes_neither_is_taken_and_its_episode_goes_on(path):
    layers = OwnStartsAndRewards, wrappers.ClipAction, wrappers.NormalizeReward
    env, twin = single(*layers), single(*layers)
    raw, _ = drive(env), drive(twin)
    np.testing.assert_allclose(tagged(path, env)(raw), follower(raw), atol=1e-5)
    np.testing.assert_equal(env.step([0, 1])[:2], twin.step([0, 1])[:2])


def test_a_wrapper_can_be_ignored_by_name(path):
    raw, env = drive(single()), VecNormalize(single(Doubled))
    policy = tagged(path, env, ignore=["Doubled", "VecNormalize"])
    np.testing.assert_allclose(policy(raw), follower(raw), atol=1e-5)


def test_the_stored_policy_with_statistics_laps_as_the_one_without():
    files = STORED, STORED.parents[1] / "v6/follower.onnx"
    new, old = (racesim.Race("oval", [each], laps=1).run().cars[0] for each in files)
    assert (new.status, new.time_s) == ("finished", pytest.approx(old.time_s, abs=0.05))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"mean": [0], "deviation": [1]}, "observations of 34 numbers"),
        ({"deviation": [0] * 34}, "deviation above 0"),
        ({"clip": -1}, "clip must be above 0"),
    ],
)
def test_damaged_statistics_are_refused(path, damage, cause):
    write_damaged(path, STORED, "normalization", damage)
    with pytest.raises(ValueError, match=rf"mine\.onnx: .*{cause}"):
        load_policy(path)

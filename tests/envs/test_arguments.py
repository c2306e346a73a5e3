"""Seeds, options and pickles, in the forms that people's programs have them."""

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec

import racesim
import racesim.envs
from tests.support.commands import sent_to_a_worker

ID, SHORT = "racesim/Race-v1", {"length": 1000}


def seeds_drawn(env):
    return {env.reset(seed=seed)[1]["track_seed"] for seed in range(25)}


@pytest.mark.parametrize(
    ("given", "seeds"),
    [
        ([3, 6], {3, 6}),
        ([9, 3, 6], {3, 6, 9}),
        ({3, 6}, {3, 6}),
        (np.array([3, 6]), {3, 6}),
        ([4], {4}),
        ((3, 6), {3, 4, 5}),
        ((np.int64(3), np.int64(5)), {3, 4}),
        (range(3, 9, 3), {3, 6}),
    ],
)
def test_track_seeds_mean_the_same_when_made_again_from_json(given, seeds):
    env = gymnasium.make(ID, track_seeds=given, **SHORT)
    again = gymnasium.make(EnvSpec.from_json(env.spec.to_json()))
    assert seeds_drawn(env) == seeds_drawn(again) == seeds


@pytest.mark.parametrize("given", [[], (6, 3), [1.5, 2], [-1], "12", 7])
def test_track_seeds_that_are_none_are_refused(given):
    with pytest.raises(racesim.InputError, match="seed"):
        gymnasium.make(ID, track_seeds=given)


def test_numpys_numbers_are_seeds():
    envs = gymnasium.make_vec(ID, 3, start="random", track="oval")
    plain = envs.reset(seed=4)[0]
    assert (envs.reset(seed=np.arange(4, 7))[0] == plain).all()
    assert (envs.reset(seed=np.int32(4))[0] == plain).all()
    with pytest.raises(racesim.InputError, match="seed"):
        envs.reset(seed=np.arange(3) / 2)


def test_a_policy_sees_in_a_race_what_it_saw_in_self_play():
    options, sizes = {"agents": 2, "lookahead": 3, "track": "oval"}, set()
    envs = racesim.envs.self_play(races=1, **options)
    driver = racesim.envs.PolicyDriver(lambda seen: sizes.add(seen.shape) or [0, 1], **options)
    racesim.Race("oval", [driver]).step(160)
    assert sizes == {envs.single_observation_space.shape} == {(67,)}


@pytest.mark.parametrize(
    "make",
    [
        lambda **options: gymnasium.make(ID, **options),
        lambda **options: gymnasium.make_vec(ID, 2, max_episode_steps=9, **options),
        lambda **options: racesim.envs.self_play(2, 2, **options),
    ],
)
def test_an_environment_goes_on_from_a_pickle_whose_arrays_are_read_only(make):
    env = make(track="oval", opponents=["torcs"], noise=0.01, start="random")
    env.reset(seed=0)
    copy, action = sent_to_a_worker(env), env.action_space.sample()
    for _ in range(12):
        assert (copy.step(action)[0] == env.step(action)[0]).all()
    assert (copy.reset()[0] == env.reset()[0]).all()

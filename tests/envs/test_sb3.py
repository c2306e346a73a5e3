"""`for_sb3` must give what Stable-Baselines3 would make of so many single environments."""

import gymnasium
import numpy as np
import pytest

import racesim.envs
from racesim.drivers.policies.onnx_file import load_policy
from racesim.envs.same_step import SameStepEnvs
from tests.support.policies import write_graph

ID, ROWS = "racesim/Race-v1", 3
# Some episodes leave the road, and some reach the time limit.
SHORT = {"track": "oval", "start": "random", "off_road": "terminate", "action_repeat": 10}
SHORT |= {"time_limit": 2}
ACTIONS = np.array([[0, 0], [1, 1], [0.02, 1]], np.float32)


@pytest.fixture
def vec_env():
    return pytest.importorskip("stable_baselines3.common.vec_env")


def adapted():
    return racesim.envs.for_sb3(gymnasium.make_vec(ID, ROWS, **SHORT))


def test_an_episodes_last_step_shows_the_next_ones_start():
    envs = SameStepEnvs(gymnasium.make_vec(ID, ROWS, **SHORT))
    singles = [gymnasium.make(ID, **SHORT) for _ in range(ROWS)]
    options, endings = [{"speed": 5}, {}, {"progress": 100}], set()
    starts = [each.reset(seed=row, options=options[row]) for row, each in enumerate(singles)]
    np.testing.assert_equal(envs.reset(range(ROWS), options), [seen for seen, _ in starts])
    for _ in range(25):
        observations, rewards, are_done, infos = envs.step(ACTIONS)
        for row, single in enumerate(singles):
            seen, reward, terminated, truncated, info = single.step(ACTIONS[row])
            info["TimeLimit.truncated"] = truncated and not terminated
            if terminated or truncated:
                endings.add(terminated)
                info["terminal_observation"], starts[row] = seen, single.reset()
                seen = starts[row][0]
            np.testing.assert_equal(
                (observations[row], rewards[row], are_done[row], infos[row], envs.reset_infos[row]),
                (seen, np.float32(reward), terminated or truncated, info, starts[row][1]),
            )
    assert endings == {False, True}


@pytest.mark.parametrize("limit", [{}, {"time_limit": 60, "max_episode_steps": 10}])
def test_in_self_play_a_row_that_is_out_waits_and_is_not_taken_for_timed_out(limit):
    envs = SameStepEnvs(racesim.envs.self_play(1, 2, **SHORT | limit))
    envs.reset([0, 1], [{"speed": 10, "offset": 0, "angle": 0}] * 2)
    *earlier, (observations, _, are_done, infos) = (envs.step(ACTIONS[:2]) for _ in range(10))
    assert not any(step[2].any() for step in earlier)
    seen, rewards, _, waiting = earlier[-1]
    assert (seen[1].any(), rewards[1], waiting[1]["racing"]) == (False, 0, False)
    assert are_done.all()
    assert [each["TimeLimit.truncated"] for each in infos] == [True, False]
    assert observations.any(axis=1).all()
    assert all(each["racing"] for each in envs.reset_infos)


def test_anything_but_a_bare_vector_environment_is_refused():
    wrapped = gymnasium.wrappers.vector.ClipReward(gymnasium.make_vec(ID, 1, **SHORT), -1, 1)
    for env in (gymnasium.make(ID, **SHORT), wrapped):
        with pytest.raises(ValueError, match="make_vec or self_play"):
            SameStepEnvs(env)


def test_it_is_the_same_as_a_dummy_vec_env(vec_env):
    pair = adapted(), vec_env.DummyVecEnv([lambda: gymnasium.make(ID, **SHORT)] * ROWS)
    for each in pair:
        each.seed(7)
        each.set_options({"speed": 5})
    for _ in range(2):  # the seeds and the options count once
        np.testing.assert_equal(*(each.reset() for each in pair))
        for _ in range(15):
            np.testing.assert_equal(*((each.step(ACTIONS), each.reset_infos) for each in pair))
    for name in ("action_space", "observation_space", "render_mode", "senses"):
        assert pair[0].get_attr(name, [0, 2]) == pair[1].get_attr(name, [0, 2])
    assert not pair[0].has_attr("nothing")
    assert pair[0].env_is_wrapped(gymnasium.Wrapper) == [False] * ROWS
    with pytest.raises(ValueError, match="all one environment"):
        pair[0].set_attr("mine", 1, indices=0)


@pytest.mark.parametrize("stacks_first", [False, True])
def test_a_file_does_the_work_of_the_wrappers_round_it(vec_env, tmp_path, stacks_first):
    envs = vec_env.VecMonitor(adapted())
    if stacks_first:
        envs = normalizer = vec_env.VecNormalize(vec_env.VecFrameStack(envs, 3), clip_obs=1.5)
    else:
        envs = vec_env.VecFrameStack(normalizer := vec_env.VecNormalize(envs, clip_obs=1.5), 3)

    def start(envs):
        envs.seed(0)
        return [envs.reset()[0].copy(), *(envs.step(ACTIONS)[0][0].copy() for _ in range(5))]

    start(envs)
    normalizer.training = False
    path, weights = tmp_path / "mine.onnx", np.random.default_rng(0).normal(size=(75, 2))
    shapes = {"seen": [1, 75]}, {"action": [1, 2]}
    write_graph(path, "action = MatMul(seen, weights)", *shapes, weights=weights)
    racesim.envs.tag_policy(path, envs)
    driver = load_policy(path)
    actions = [driver.act(seen)[0] for seen in start(adapted())]
    np.testing.assert_allclose(actions, start(envs) @ weights, atol=1e-4)

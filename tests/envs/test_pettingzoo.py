import warnings
from functools import partial

import numpy as np
import pytest

from racesim.envs import parallel_env

pytest.importorskip("pettingzoo")

with warnings.catch_warnings(action="ignore"):  # it imports deprecated games of its own
    from pettingzoo.test import parallel_api_test, parallel_seed_test

SPEED, SECTORS = 19, slice(25, None)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"discrete": True, "opponents": ["sensor"]},
        {"start": "random", "rivals": 2},
        {"observation": "pixels", "agents": 2},
    ],
)
def test_pettingzoos_own_tests_pass(options):
    make = partial(parallel_env, length=1000, track_seeds=range(2), **options)
    parallel_api_test(make(), num_cycles=400)
    parallel_seed_test(make, num_cycles=100)


def test_agents_sense_and_hit_each_other():
    env = parallel_env(agents=3, track="oval")
    observations, infos = env.reset(seed=0)
    pole, _, behind_it = sorted(env.agents, key=lambda agent: -infos[agent]["progress_m"])
    assert 200 * observations[behind_it][SECTORS].min() ** 2 == pytest.approx(10, abs=0.01)
    fastest = 0.0
    for _ in range(150):
        actions = {agent: np.array([0.0, agent == behind_it]) for agent in env.agents}
        fastest = max(fastest, env.step(actions)[0][pole][SPEED])
    assert 100 * fastest > 4


def test_the_state_has_each_agents_car_in_turn():
    env = parallel_env(agents=2, track="oval", opponents=["torcs"])
    env.reset(seed=0)
    for _ in range(50):
        observations, *_ = env.step({"car_0": [0, 0], "car_1": [0, 1]})
    state = env.state()
    assert env.state_space.contains(state)
    speeds = state.reshape(3, -1)[:2, 3]
    assert speeds == pytest.approx([observations[agent][SPEED] for agent in env.agents])
    assert speeds[0] < speeds[1]

import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env

import racesim
import racesim.envs
from racesim.envs import track_cache
from tests.support.bots import write_bot
from tests.support.commands import launch

ID = "racesim/Race-v1"
SHORT = {"length": 1000, "track_seeds": range(3)}
SPEED, ANGLE, OFFSET = 19, 23, 24


def follow(observation, speed=11.0):
    """The first tutorial's steering, from the observation alone."""
    steer = 1.6 * (np.pi * observation[ANGLE] - observation[OFFSET])
    return np.clip([steer, (speed - 100 * observation[SPEED]) / 4], -1, 1).astype(np.float32)


def episode(policy, seed=0, **options):
    """Its return, and the last step's answers."""
    env = gymnasium.make(ID, **SHORT | options)
    (observation, _), total, over = env.reset(seed=seed), 0.0, False
    while not over:
        observation, reward, terminated, truncated, info = env.step(policy(observation))
        assert reward == pytest.approx(sum(info[key] for key in info if key.endswith("_reward")))
        total, over = total + reward, terminated or truncated
    return total, terminated, info


@pytest.mark.parametrize(
    "options",
    [{}, {"discrete": True, "rays": 5}, {"opponents": ["torcs"], "physics": "dynamic"}],
)
def test_check_env_passes(options):
    check_env(gymnasium.make(ID, **SHORT | options).unwrapped)


@pytest.mark.parametrize(("on_grass", "is_finished"), [(0.07, True), (0.13, False)])
def test_a_finish_needs_nine_tenths_of_the_way_on_the_road(oval, on_grass, is_finished):
    env = gymnasium.make(ID, track=oval, action_repeat=5, time_limit=300)
    (_, info), is_over = env.reset(seed=0), False
    while not is_over:
        aim = -12 if 0 < info["progress_m"] < on_grass * oval.length else -4
        steer = 1.6 * (info["angle"] - (info["offset"] - aim) / 16)
        _, _, terminated, truncated, info = env.step([steer, (12 - info["speed"]) / 4])
        is_over = terminated or truncated
    assert info["progress_m"] >= oval.length - 1
    assert info["finished"] == is_finished


def test_a_lap_terminates_and_pays_for_its_length_less_its_time():
    (slow, terminated, info), (quick, *_) = (
        episode(lambda observation, speed=speed: follow(observation, speed)) for speed in (11, 13)
    )
    assert (terminated, info["finished"]) == (True, True)
    assert slow == pytest.approx(0.1 * 1000 - 0.1 * 1006 / 11, abs=0.6)
    assert quick > slow


def test_circling_earns_nothing_and_giving_up_never_pays():
    standing, terminated, _ = episode(lambda _: np.array([0, -1.0]))
    circling, *_ = episode(lambda seen: np.array([1, follow(seen, 3)[1]]), width=20)
    crawling, crawl_terminated, _ = episode(lambda seen: follow(seen, 1.5))
    assert (terminated, crawl_terminated) == (True, False)
    assert standing == pytest.approx(-0.1 * 100)
    assert circling < standing + 0.7
    assert crawling > standing + 10


@pytest.mark.parametrize(
    "options",
    [{}, {"discrete": True, "action_repeat": 3}, {"opponents": ["torcs"], "action_repeat": 2}],
)
def test_the_vector_env_matches_single_envs_through_resets(options):
    options = SHORT | options | {"time_limit": 1.5}
    native = gymnasium.make_vec(ID, 3, **options)
    singles = gymnasium.make_vec(ID, 3, vectorization_mode="sync", **options)
    np.testing.assert_equal(native.reset(seed=5), singles.reset(seed=5))
    native.action_space.seed(0)
    endings = 0
    for _ in range(200):
        actions = native.action_space.sample()
        np.testing.assert_equal(answers := native.step(actions), singles.step(actions))
        endings += answers[3].sum()
    assert endings >= 6


@pytest.mark.parametrize("options", [{}, {"opponents": ["ace", "neural"]}])
def test_a_pickled_env_goes_on_the_same_and_shares_nothing(options):
    env = gymnasium.make(ID, **SHORT | options)
    env.reset(seed=2)
    env.step([0, 1])
    twin = pickle.loads(pickle.dumps(env))
    runs = [[each.step([0.1, 1]) for _ in range(50)] + [each.reset()] for each in (env, twin)]
    np.testing.assert_equal(*runs)


def test_a_policy_drives_a_race_as_it_drove_the_env():
    options = {"rays": 19, "action_repeat": 4}
    total, _, info = episode(follow, **options)
    track = racesim.generate_track(info["track_seed"], length=1000)
    driver = racesim.envs.PolicyDriver(follow, **options)
    (car,) = racesim.Race(track, [driver], laps=1).run().cars
    assert car.time_s == pytest.approx((0.1 * 1000 - total) / 0.1, abs=0.03)


def test_tracks_come_from_the_range_through_a_bounded_cache(monkeypatch):
    monkeypatch.setattr(track_cache, "SPARE_TRACKS", 2)
    env = gymnasium.make(ID, length=1000, track_seeds=(50, 58))
    first_seen = {}
    for seed in range(40):
        observation, info = env.reset(seed=seed)
        assert (first_seen.setdefault(info["track_seed"], observation) == observation).all()
    assert set(first_seen) == set(range(50, 58))
    assert len(env.unwrapped._batch._tracks.setups) == 4


def test_the_picture_follows_the_car():
    env = gymnasium.make(ID, track="oval", render_mode="rgb_array")
    env.reset(seed=0)
    before = env.render()
    for _ in range(100):
        env.step([0, 1])
    assert (before.shape, before.dtype) == ((496, 800, 3), np.uint8)
    assert (before != env.render()).any(axis=2).mean() > 0.05


@pytest.mark.parametrize(
    ("options", "action", "cause"),
    [
        ({}, [np.nan, 0], "NaN"),
        ({}, [0, 0, 0], "steer, pedal"),
        ({"discrete": True}, 15, "whole number"),
        ({"rays": 0}, None, "rays"),
        ({"track_seeds": (5, 5)}, None, "track_seeds"),
        ({"opponents": "torcs"}, None, "list"),
        ({"physics": "magic"}, None, "physics"),
    ],
)
def test_bad_input_is_named(options, action, cause):
    def use():
        env = gymnasium.make(ID, disable_env_checker=True, **SHORT | options)
        env.reset()
        env.step(action)

    with pytest.raises(racesim.InputError, match=cause):
        use()


@pytest.mark.parametrize("most", [100, 250, 400])
def test_max_episode_steps_acts_on_the_vector_env_as_on_single_ones(most):
    pair = [
        gymnasium.make_vec(ID, 2, mode, max_episode_steps=most, **SHORT)
        for mode in ("vector_entry_point", "sync")
    ]
    np.testing.assert_equal(*(envs.reset(seed=0) for envs in pair))
    for _ in range(450):
        np.testing.assert_equal(*(envs.step(np.array([[0, -1.0], [0, 0.1]])) for envs in pair))


def test_tracks_of_any_length_take_each_others_places():
    env = gymnasium.make(ID, length=1000.8, track_seeds=range(20))
    seeds = [env.reset(options={"track_seed": seed})[1]["track_seed"] for seed in range(20)]
    assert seeds == list(range(20))


def test_a_masked_reset_reports_only_the_races_that_it_reset():
    native, singles = (
        gymnasium.make_vec(ID, 3, mode, **SHORT) for mode in ("vector_entry_point", "sync")
    )
    for envs in (native, singles):
        envs.reset(seed=5)
        envs.step(np.ones((3, 2), np.float32))
    mask = np.array([True, False, False])
    np.testing.assert_equal(
        *(envs.reset(options={"reset_mask": mask}) for envs in (native, singles))
    )
    assert native.np_random_seed == 5


@pytest.mark.parametrize("seeds", [range(3, 9), range(0, 90, 7)])
def test_a_spec_goes_through_json(seeds):
    env = gymnasium.make(ID, length=1000, track_seeds=seeds)
    again = gymnasium.make(EnvSpec.from_json(env.spec.to_json()))
    np.testing.assert_equal(again.reset(seed=4), env.reset(seed=4))
    assert gymnasium.make_vec(ID, 2, length=1000, track_seeds=seeds).spec.to_json()


def test_a_car_may_be_given_as_an_object():
    car = racesim.Race("oval", ["ace"], car="formula").views[0].car
    assert episode(follow, car=car) == episode(follow, car="formula")


def test_options_that_do_nothing_are_warned_of():
    with pytest.warns(UserWarning, match="width is ignored"):
        env = gymnasium.make(ID, track="oval", width=9)
    others = gymnasium.make_vec(ID, 2, track="oval"), racesim.envs.parallel_env(track="oval")
    for each in (env, *others):
        with pytest.raises(racesim.InputError, match="'trackseed'; the nearest is 'track_seed'"):
            each.reset(options={"trackseed": 1})
        with pytest.warns(UserWarning, match="track_seed is ignored"):
            each.reset(options={"track_seed": 1})


def test_rendering_outlives_another_environments_pygame_quit():
    program = f"""
import gymnasium, pygame, racesim.envs
for mode in ("human", "rgb_array"):
    env = gymnasium.make({ID!r}, track="oval", render_mode=mode)
    env.reset()
    for _ in range(3):
        env.render()
        pygame.quit()
        for _ in range(10):
            env.step([0, 1])
    env.close()
print("survived")
"""
    assert launch("-c", program).stdout.endswith("survived\n")


@pytest.mark.parametrize("opponents", [[], ["ace", "sensor"]])
def test_threads_change_no_result(opponents):
    options = SHORT | {"time_limit": 1, "opponents": opponents}
    pair = [gymnasium.make_vec(ID, 7, threads=threads, **options) for threads in (1, 3)]
    np.testing.assert_equal(*(envs.reset(seed=0) for envs in pair))
    for actions in np.random.default_rng(0).uniform(-1, 1, (120, 7, 2)):
        np.testing.assert_equal(*(envs.step(actions) for envs in pair))


def test_an_opponent_is_retired_by_the_rules_of_a_race():
    env = gymnasium.make(ID, opponents=["torcs"], **SHORT)
    assert env.reset(seed=0)[0][25:].min() < 1
    env.unwrapped._batch._state.cars[0, 0].damage = 20_000
    assert env.step([0, 0])[0][25:].min() == 1


def test_a_bot_file_races_as_an_opponent_and_pickles(tmp_path):
    options = SHORT | {"opponents": [write_bot(tmp_path / "bot.py")], "action_repeat": 2}
    envs = gymnasium.make_vec(ID, 2, **options)
    gap = envs.reset(seed=0)[0][:, 25:].min()
    twin = pickle.loads(pickle.dumps(envs))
    runs = [[each.step(np.zeros((2, 2)))[0] for _ in range(100)] for each in (envs, twin)]
    np.testing.assert_equal(*runs)
    assert 200 * runs[0][-1][:, 25:].min() ** 2 > 200 * gap**2 + 15

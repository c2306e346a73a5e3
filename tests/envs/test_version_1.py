import pickle

import gymnasium
import numpy as np
import pytest
import shapely
from gymnasium.utils.env_checker import check_env

import racesim
from racesim.drivers.policies import pixels
from racesim.envs import PolicyDriver, self_play
from tests.envs.test_gymnasium import SHORT, SPEED, follow
from tests.support.bots import write_bot
from tests.support.commands import launch

ID = "racesim/Race-v1"
VARIED = {"length": (1000, 1200), "width": (9, 15), "grip": (0.7, 1.2), "car": ["gt", "formula"]}
VARIANTS = [
    SHORT,
    SHORT | {"start": "random", "lookahead": 5, "noise": 0.05, "off_road": "terminate"},
    SHORT | {"observation": "pixels", "noise": 0.02, "discrete": True},
    SHORT
    | {"opponents": ["torcs"], "rivals": 2, "laps": 2, "action_repeat": 3, "physics": "dynamic"},
    VARIED | {"episodes_per_track": 2, "opponents": ["torcs"], "start": "random"},
    {"track": ["oval", "paperclip"], "car": ["gt", "touring"]},
]


def episode(policy, wishes=None, **options):
    """Its return, and the last `info`."""
    env = gymnasium.make(ID, action_repeat=2, **options if "track" in options else SHORT | options)
    (observation, info), total, over = env.reset(seed=0, options=wishes), 0.0, False
    while not over:
        observation, reward, terminated, truncated, info = env.step(policy(observation, info))
        assert reward == pytest.approx(sum(info[key] for key in info if key.endswith("_reward")))
        total, over = total + reward, terminated or truncated
    return total, info


def cruising(speed, offset=0.0):
    return lambda seen, _: follow(seen, speed) + np.array([1.6 * offset / 16, 0], np.float32)


@pytest.mark.parametrize("options", VARIANTS)
def test_check_env_passes(options):
    check_env(gymnasium.make(ID, **options).unwrapped)


@pytest.mark.parametrize("options", VARIANTS)
def test_the_vector_env_matches_single_envs_and_a_state_brings_both_back(options):
    pair = [
        gymnasium.make_vec(ID, 2, mode, time_limit=0.6, **options)
        for mode in ("vector_entry_point", "sync")
    ]
    np.testing.assert_equal(*(envs.reset(seed=5) for envs in pair))
    pair[0].action_space.seed(0)
    actions = [pair[0].action_space.sample() for _ in range(70)]
    states = pickle.loads(pickle.dumps((pair[0].get_state(), pair[1].call("get_state"))))
    first = [[envs.step(each) for each in actions] for envs in pair]
    np.testing.assert_equal(*first)

    pair[0].set_state(states[0])
    np.testing.assert_equal([pair[0].step(each) for each in actions], first[0])
    other = gymnasium.make(ID, time_limit=0.6, **options).unwrapped
    other.set_state(states[1][1])
    np.testing.assert_equal(
        [other.step(each[1])[0] for each in actions[:8]], [each[0][1] for each in first[0][:8]]
    )


def test_lookahead_adds_to_the_observation_and_looks_along_the_center_line():
    old, new = gymnasium.make(ID, **SHORT), gymnasium.make(ID, lookahead=8, **SHORT)
    for env in (old, new):
        env.reset(seed=3)
    for _ in range(300):
        (before, *_), (after, *_, info) = (env.step([0.01, 0.4]) for env in (old, new))
        np.testing.assert_equal(before, after[:25])
    reaches = np.arange(1, 9) * np.arange(5, 13)
    points = np.array([new.unwrapped.track.point_at(info["progress_m"] + each) for each in reaches])
    distances = np.hypot(*(points - [info["x"], info["y"]]).T)
    assert np.hypot(*after[25:].reshape(-1, 2).T) * (reaches + 10) == pytest.approx(
        distances, abs=0.01
    )


def test_random_starts_are_on_the_road_moving_and_a_lap_from_the_end():
    env = gymnasium.make(ID, track="oval", start="random")
    road = shapely.LinearRing(env.unwrapped.track.centerline).buffer(8)
    starts = [env.reset(seed=seed) for seed in range(20)]
    assert len({round(info["progress_m"]) for _, info in starts}) == 20
    assert all(
        seen[SPEED] > 0.03 and road.contains(shapely.Point(info["x"], info["y"]))
        for seen, info in starts
    )
    _, end = episode(cruising(20), track="oval", start="random", laps=2)
    assert (end["finished"], end["lap"]) == (True, 2)
    assert end["progress_m"] - starts[0][1]["progress_m"] == pytest.approx(
        2 * env.unwrapped.track.length
    )


def test_reset_puts_the_car_where_it_is_asked_to(oval):
    seen, info = gymnasium.make(ID, track="oval").reset(
        options={"progress": 700, "offset": -3, "speed": 30}
    )
    assert (info["x"], info["y"]) == pytest.approx(oval.point_at(700, -3), abs=0.01)
    assert (seen[SPEED], info["progress_m"]) == pytest.approx((0.3, 700))


@pytest.mark.parametrize("options", [{"track": "oval"}, {"style": "indoor", "track_seeds": [1]}])
def test_among_opponents_too_the_agent_is_where_it_is_asked_to_be(options):
    env = gymnasium.make(ID, opponents=["torcs"] * 3, **options).unwrapped
    positions = set()
    for seed in range(12):
        _, info = env.reset(seed=seed, options={"progress": 50, "offset": 0.1})
        assert (info["x"], info["y"]) == pytest.approx(env.track.point_at(50, 0.1), abs=0.01)
        assert info["progress_m"] == pytest.approx(50)
        positions.add(info["position"])
    assert positions == {1, 2, 3, 4}


def test_of_several_agents_the_leading_one_is_where_it_is_asked_to_be():
    envs = self_play(4, 2, track="oval", opponents=["torcs"], grid="back")
    _, info = envs.reset(seed=0, options={"progress": 500})
    assert np.sort(info["progress_m"].reshape(4, 2)) == pytest.approx(np.tile([488, 500], (4, 1)))


def test_each_episode_draws_its_track_car_and_grip():
    env = gymnasium.make(ID, episodes_per_track=3, **VARIED).unwrapped
    env.reset(seed=0)
    draws = []
    for _ in range(12):
        draws.append((env.track.length, env.track.widths[0].sum(), env.car.name))
        env.reset()
    assert [len(set(draws[first : first + 3])) for first in range(0, 12, 3)] == [1] * 4
    lengths, widths, cars = map(set, zip(*draws, strict=True))
    assert (len(lengths), len(widths), cars) == (4, 4, {"gt", "formula"})
    assert 1000 < min(lengths) < max(lengths) < 1200


def test_grip_multiplies_the_cars_braking():
    def slowing(grip):
        env = gymnasium.make(ID, track="oval", grip=grip)
        env.reset(options={"speed": 5})
        return (5 - 100 * env.step([0, -1])[0][SPEED]) / 0.02

    assert slowing(0.8) - slowing(0.4) == pytest.approx(0.4 * 1.45 * 9.81, rel=0.02)


def test_noise_has_the_deviation_that_was_asked_for():
    clean, noisy = (gymnasium.make_vec(ID, 8, track="oval", noise=each) for each in (0, 0.05))
    for envs in (clean, noisy):
        envs.reset(seed=0)
    errors = np.array(
        [noisy.step(np.zeros((8, 2)))[0] - clean.step(np.zeros((8, 2)))[0] for _ in range(100)]
    )[..., SPEED:]
    assert (errors.mean(), errors.std()) == pytest.approx((0, 0.05), abs=0.002)
    assert abs(np.corrcoef(errors[1:].ravel(), errors[:-1].ravel())[0, 1]) < 0.05


def test_nothing_earns_as_much_as_a_clean_lap_and_a_quicker_one_earns_more():
    def cutting(seen, info):
        return cruising(20, 10 if 150 < info["progress_m"] < 400 else 0)(seen, info)

    def giving_up(seen, info):
        return cruising(20 if info["progress_m"] < 1000 else 0)(seen, info)

    cheats = {
        "circling": lambda seen, _: np.array([1, follow(seen, 3)[1]]),
        "cutting": cutting,
        "stalling": cruising(0),
        "giving up": giving_up,
        "over the grass": cruising(20, 11),
    }
    (clean, info), (quick, _) = (episode(cruising(each), track="oval") for each in (20, 22))
    assert (info["finished"], info["lap_is_clean"], quick > clean) == (True, True, True)
    ends = {name: episode(policy, track="oval") for name, policy in cheats.items()}
    assert [name for name, (total, _) in ends.items() if total >= clean] == []
    assert [name for name, (_, info) in ends.items() if info["finished"]] in ([], ["cutting"])
    assert not episode(cutting, track="oval", off_road="terminate")[1]["on_road"]


def race_out(envs, policies):
    """The returns, and each agent's last `info`."""
    (seen, info), returns, over = envs.reset(seed=1), 0, False
    while not over:
        seen, rewards, terminated, truncated, info = envs.step(policies(seen, info))
        assert len(set(terminated | truncated)) == 1
        returns, over = returns + rewards, (terminated | truncated).all()
    return returns, info


def test_returns_follow_the_finishing_order_from_a_shuffled_grid():
    envs = self_play(1, 4, track="oval", action_repeat=2)
    assert len({envs.reset(seed=seed)[1]["position"].tobytes() for seed in range(10)}) > 4
    returns, info = race_out(envs, lambda seen, _: [follow(each, 20) for each in seen])
    assert info["finished"].all()
    assert np.argsort(-returns).tolist() == np.argsort(info["position"]).tolist()


def test_ramming_earns_less_than_following():
    def second_cars_return(rams):
        def policies(seen, info):
            is_late = info["progress_m"].min() > 40 and not info["contacts"].any()
            lunge = 8 if rams and is_late else 0
            return [follow(each, 20 + lunge * (row == second)) for row, each in enumerate(seen)]

        returns, info = race_out(envs, policies)
        return returns[second], info["penalty"][second]

    envs = self_play(1, 2, track="oval", action_repeat=2)
    second = envs.reset(seed=1)[1]["position"].argmax()
    (polite, no_penalty), (rude, penalty) = map(second_cars_return, (False, True))
    assert (no_penalty, penalty > 0, rude < polite - 5) == (0, True, True)


def test_an_agent_that_is_out_waits_in_the_dark_until_its_race_is_over():
    envs = self_play(2, 2, track="oval", off_road="terminate", time_limit=4)
    envs.reset(seed=0, options={"speed": 10})
    steps = [envs.step([[0.3, 1], [0, 0], [0, 0], [0, 0]]) for _ in range(201)]
    seen, rewards, terminated, truncated, info = steps[150]
    assert info["racing"].tolist() == [False, True, True, True]
    assert not np.any([*seen[0], rewards[0], *terminated, *truncated])
    assert (steps[199][2].tolist(), steps[199][3].tolist()) == ([1, 0, 0, 0], [0, 1, 1, 1])
    assert steps[200][4]["racing"].all()


def test_the_picture_has_road_where_shapely_has_it_and_shows_curbs_and_cars():
    env = gymnasium.make(ID, observation="pixels", opponents=["follower"], **SHORT).unwrapped
    env.reset(seed=0, options={"track_seed": 1})
    apex = float(env.track.distances[abs(env.track.curvature).argmax()])
    picture, _ = env.reset(options={"track_seed": 1, "progress": apex - 15})
    car, (rows, columns) = (
        env._batch.frame(0).cars[1],
        np.indices((pixels.SIZE - 2, pixels.SIZE)) + 0.5,
    )
    places = complex(car.x, car.y) + car.heading * (pixels.CAR_ROW - rows + 1j * (48 - columns))
    apart = shapely.distance(
        shapely.LinearRing(env.track.centerline), shapely.points(places.real, places.imag)
    )
    colors = {
        name: (picture[:-2] == getattr(pixels, name)).all(axis=2)
        for name in ("ROAD", "RED", "WHITE", "OWN_CAR", "OTHER_CAR")
    }
    assert (colors["ROAD"] | colors["WHITE"] | colors["OWN_CAR"] | colors["OTHER_CAR"])[
        apart < 5.8
    ].all()
    assert not colors["ROAD"][apart > 6.2].any()
    assert min(each.sum() for each in colors.values()) >= 6


@pytest.mark.parametrize(
    "options", [{"lookahead": 6, "rivals": 1, "proximity": True}, {"observation": "pixels"}]
)
def test_a_policy_sees_in_a_race_what_it_saw_in_the_env(options):
    env, in_race = gymnasium.make(ID, track="oval", opponents=["follower"], **options), []
    seed = next(seed for seed in range(9) if env.reset(seed=seed)[1]["position"] == 2)
    in_env = [env.reset(seed=seed)[0], *(env.step([0.02, 0.5])[0] for _ in range(60))]
    driver = PolicyDriver(lambda seen: in_race.append(seen) or [0.02, 0.5], **options)
    racesim.Race("oval", ["follower", driver]).step(150 + 61)
    errors = abs(np.array(in_race, float) - in_env)[10:]
    assert (errors > 0.02).mean() < 0.002


def test_self_play_pickles_with_a_bot_file(tmp_path):
    envs = self_play(
        2, 2, opponents=[write_bot(tmp_path / "bot.py")], car=["gt", "touring"], **SHORT
    )
    envs.reset(seed=0)
    twin = pickle.loads(pickle.dumps(envs))
    np.testing.assert_equal(
        *([each.step(np.ones((4, 2))) for _ in range(30)] for each in (envs, twin))
    )


def test_a_cleanrl_wrapper_stack_runs():
    def make():
        env = gymnasium.wrappers.RecordEpisodeStatistics(gymnasium.make(ID, time_limit=1, **SHORT))
        for wrapper in (
            "FlattenObservation",
            "ClipAction",
            "NormalizeObservation",
            "NormalizeReward",
        ):
            env = getattr(gymnasium.wrappers, wrapper)(env)
        return env

    envs = gymnasium.vector.SyncVectorEnv([make] * 2)
    envs.reset(seed=0)
    infos = [envs.step(np.ones((2, 2), np.float32))[4] for _ in range(50)]
    assert infos[-1]["episode"]["l"].tolist() == [50, 50]


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (lambda: gymnasium.make(ID, start="flying"), "start"),
        (lambda: gymnasium.make(ID, grip=(1.2, 0.8)), "smaller one first"),
        (lambda: gymnasium.make(ID, car=[]), "empty"),
        (lambda: gymnasium.make(ID, **SHORT).reset(options={"sped": 1}), "nearest is 'speed'"),
        (lambda: gymnasium.make(ID, **SHORT).reset(options={"offset": 90}), "offset"),
        (lambda: gymnasium.make(ID, **SHORT).unwrapped.set_state("state"), "get_state"),
    ],
)
def test_bad_input_is_named(use, cause):
    with pytest.raises(racesim.InputError, match=cause):
        use()


@pytest.mark.filterwarnings("ignore:.*Race-v0 is out of date")
def test_version_0_is_gone_and_pettingzoo_is_not_needed():
    with pytest.raises(gymnasium.error.DeprecatedEnv, match="use `racesim/Race-v1`"):
        gymnasium.make("racesim/Race-v0")
    program = "import sys, racesim.envs; print('pettingzoo' in sys.modules)"
    assert launch("-c", program).stdout == "False\n"


def test_a_spec_that_an_earlier_release_saved_makes_the_same_environment():
    spec = gymnasium.envs.registration.EnvSpec(ID, "racesim.envs.single:RaceEnvV1", kwargs=SHORT)
    np.testing.assert_equal(
        *(each.reset(seed=1) for each in (gymnasium.make(spec), gymnasium.make(ID, **SHORT)))
    )

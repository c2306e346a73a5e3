import json
import math
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from scipy import stats

import racesim
from racesim.cli import main
from racesim.envs import TASKS, PolicyDriver, from_replay, parallel_env, self_play
from racesim.envs.exams import TEST_SEEDS, AgainstTheClock, Outcome
from tests.support.policies import follower

ID, ROOT = "racesim/Race-v1", Path(__file__).parents[2]
TERMS = ("progress", "time", "off_road", "position", "penalty", "stall")


def follow_expert(env, slip=0.0, **reset):
    (_, info), is_over, rng = env.reset(**reset), False, np.random.default_rng(0)
    while not is_over:
        assert info["expert_action"] in env.action_space
        action = info["expert_action"] + rng.normal(0, slip, 2) if slip else info["expert_action"]
        *_, terminated, truncated, info = env.step(action)
        is_over = terminated or truncated
    return info


@pytest.mark.parametrize("task", TASKS)
def test_a_task_passes_the_checker_and_its_expert_finishes(task):
    env = gymnasium.make(f"racesim/{task}-v0", expert="ace", track_seeds=[3])
    check_env(env.unwrapped, skip_render_check=True)
    info = follow_expert(env, seed=1)
    assert info["lap_time"] == pytest.approx(20) if task == "Duel" else info["finished"]


@pytest.mark.parametrize("options", [{}, {"aids": True, "action_repeat": 5, "delay": 0.1}])
def test_following_the_expert_is_as_quick_as_the_expert(options):
    lap = racesim.Race("paperclip", ["ace"], laps=1).run().cars[0].time_s
    info = follow_expert(gymnasium.make(ID, track="paperclip", expert="ace", **options), seed=0)
    assert info["lap_time"] == pytest.approx(lap, rel=0.01)


def test_the_expert_mends_what_a_learner_has_done():
    env = gymnasium.make(ID, track="paperclip", expert="ace", aids=True, action_repeat=5)
    start = {"progress": 50, "offset": 4, "angle": -2.5}
    assert follow_expert(env, slip=0.2, seed=0, options=start)["finished"]


def test_an_expert_changes_no_episode_and_is_the_same_in_every_kind_of_env():
    options = {"track": "oval", "opponents": ["torcs"], "action_repeat": 3, "time_limit": 1.0}
    plain = gymnasium.make_vec(ID, 2, **options)
    pair = [gymnasium.make_vec(ID, 2, mode, expert="ace", **options) for mode in (None, "sync")]
    seen, infos = zip(*(envs.reset(seed=0) for envs in (plain, *pair)), strict=True)
    for _ in range(40):
        np.testing.assert_equal(seen[0], seen[1])
        np.testing.assert_equal(infos[1]["expert_action"], infos[2]["expert_action"])
        steps = [envs.step(infos[1]["expert_action"]) for envs in (plain, *pair)]
        seen, *_, infos = zip(*steps, strict=True)
    race = parallel_env(2, track="oval", expert="ace", discrete=True)
    assert race.reset(seed=0)[1]["car_1"]["expert_action"] in race.action_space("car_1")


def test_with_aids_the_steering_is_a_share_of_the_grip():
    env = gymnasium.make(ID, track="oval", aids=True, traction=True, accelerations=True)
    env.reset(options={"progress": 20, "speed": 40})
    for _ in range(15):
        seen = env.step([0.5, 0.0])[0]
    car, speed = env.unwrapped.car, 100 * seen[19]
    grip = car.grip * (9.81 + car.downforce * speed**2 / car.laden_mass(car.tank))
    assert 3 * seen[21] * speed == pytest.approx(grip / 2, rel=0.01)
    assert seen[27:] == pytest.approx(
        [math.sqrt(speed**2 / grip / 400), grip / 40, car.grip / 3], 1e-3
    )


def test_overtake_starts_from_the_back():
    env = gymnasium.make("racesim/Overtake-v0", track_seeds=[3])
    assert {env.reset(seed=seed)[1]["position"] for seed in range(8)} == {5}


def test_reset_sets_the_angle_and_info_has_the_lap_time():
    env = gymnasium.make(ID, track="oval", action_repeat=4)
    seen, info = env.reset(options={"angle": 0.3})
    assert (info["angle"], seen[23], info["lap_time"]) == pytest.approx((0.3, 0.3 / math.pi, 0))
    assert env.step([0, 1])[4]["lap_time"] == pytest.approx(0.08)


@pytest.mark.parametrize("term", TERMS)
def test_a_weight_multiplies_its_term_and_no_other(term):
    def totals(**options):
        envs = self_play(4, 4, track="oval", action_repeat=10, time_limit=30, **options)
        envs.reset(seed=0)
        actions = np.column_stack([np.linspace(-0.1, 0.1, 16), np.resize([1, 1, 0.2, 0], 16)])
        steps = [envs.step(actions) for _ in range(100)]
        terms = {each: np.array([step[4][f"{each}_reward"] for step in steps]) for each in TERMS}
        np.testing.assert_allclose(sum(terms.values()), [step[1] for step in steps], atol=1e-9)
        return terms

    usual, weighted = totals(), totals(reward={term: 3}, reward_scale=0.5)
    assert usual[term].any()
    for each in TERMS:
        np.testing.assert_allclose(weighted[each], usual[each] * (1.5 if each == term else 0.5))


def test_a_reward_function_pays_only_cars_that_drive():
    kept = []

    def reward(info):
        kept.append(info["lap_time"])
        return 1 + info["speed"]

    envs = self_play(1, 2, track="oval", action_repeat=50, reward=reward)
    was_racing = envs.reset(seed=0)[1]["racing"]
    for _ in range(8):
        _, rewards, *_, info = envs.step([[0, 0.2], [0, 0]])
        np.testing.assert_equal(rewards, (1 + info["speed"]) * was_racing)
        was_racing = info["racing"]
    assert was_racing.tolist() == [True, False]
    assert [each[0] for each in kept] == pytest.approx(range(1, 9))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"reward": {"offroad": 1}}, "off_road"),
        ({"reward": {"time": "2"}}, "must be a number"),
        ({"reward": 3}, "dict of weights or a function"),
        ({"reward": lambda info: [1, 2, 3]}, "for each of 2 rows"),
        ({"reward": lambda info: None}, "not all finite"),
        ({"expert": "scr"}, "brain file or one of"),
    ],
)
def test_a_bad_reward_or_expert_is_named(options, cause):
    def step():
        envs = gymnasium.make_vec(ID, 2, track="oval", **options)
        envs.reset()
        envs.step(np.zeros((2, 2)))

    with pytest.raises(ValueError, match=cause):
        step()


def test_the_score_is_the_mean_of_reference_over_time(capsys):
    assert main(["evaluate", "torcs", "--task", "indoor", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    scores = [each["reference_s"] / (each["time_s"] or math.inf) for each in result["results"]]
    assert 0.8 < result["score"] == pytest.approx(np.mean(scores))
    assert result["interval"] == pytest.approx(stats.ttest_1samp(scores, 0).confidence_interval())
    assert (result["episodes"], result["racesim_version"]) == (100, racesim.__version__)
    assert result["advantages"] == ["map", "no_noise", "no_delay"]
    assert [each["track_seed"] for each in result["results"]] == [*range(10**12, 10**12 + 100)]
    assert result["clean"] == np.mean([each["clean"] for each in result["results"]])
    first = result["results"][0]
    track = racesim.generate_track(first["track_seed"], style="indoor")
    lap = racesim.Race(track, ["torcs"], laps=1).run().cars[0].time_s
    assert first["time_s"] == pytest.approx(lap, rel=0.005)


def test_penalties_count_against_the_score():
    def rammer(seen):
        return follower(seen) + np.array([0, 0.6])

    changes = {"opponents": ["follower"] * 4, "track": "oval"}
    with pytest.warns(UserWarning, match="track_seeds? is ignored"):
        outcome = next(
            AgainstTheClock(rammer, "racesim/Overtake-v0", TASKS["Overtake"] | changes).outcomes()
        )
    env = gymnasium.make("racesim/Overtake-v0", start="grid", **changes)
    (seen, info), steps, is_over = env.reset(seed=TEST_SEEDS[0]), 0, False
    while not is_over:
        seen, _, terminated, truncated, info = env.step(rammer(seen))
        steps, is_over = steps + 1, terminated or truncated
    assert info["finished"]
    assert info["penalty"] >= 5
    assert outcome.time_s == pytest.approx(0.2 * steps + info["penalty"], abs=0.2)
    assert outcome.score == pytest.approx(outcome.reference_s / outcome.time_s)


@pytest.mark.parametrize(
    ("driver", "task", "marks"),
    [
        ("sensor", "Overtake", ["the map", "scripted skills"]),
        ("learned", "Obstacles", ["the map"]),
        ("neural", "Obstacles", ["the map", "scripted skills"]),
        ("neural", "TimeTrial", ["the map"]),
        ("ace", "Indoor", ["the map", "without noise", "without delay"]),
        (ROOT / "examples/follow_the_gap.py", "Indoor", ["the map", "without noise"]),
        (ROOT / "tests/stored/v6/follower.onnx", "Overtake", []),
        ("random", "Indoor", []),
    ],
)
def test_a_driver_that_has_more_than_an_agent_is_marked(monkeypatch, capsys, driver, task, marks):
    outcomes = [Outcome(seed, 60.0, True, 1, 0.0, None) for seed in TEST_SEEDS]
    monkeypatch.setattr(AgainstTheClock, "outcomes", lambda _: iter(outcomes))
    assert main(["evaluate", str(driver), "--task", task]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    every = ("the map", "without noise", "without delay", "scripted skills")
    assert [mark for mark in every if mark in printed] == marks


def test_standing_still_scores_nothing_and_training_never_draws_the_test():
    result = racesim.envs.evaluate(lambda seen: [0, 0], "TimeTrial")
    assert (result["score"], result["finished"], result["clean"]) == (0, 0, 0)
    for task in TASKS:
        seeds = gymnasium.make(f"racesim/{task}-v0").unwrapped._batch.options.seeds
        assert max(seeds) < min(TEST_SEEDS)


@pytest.mark.parametrize("aids", [False, True])
def test_a_replay_gives_back_what_its_driver_saw_and_did(tmp_path, aids):
    options, seen, done = {"lookahead": 4, "action_repeat": 5, "aids": aids}, [], []

    def policy(observation):
        seen.append(observation)
        done.append(follower(observation).clip(-1, 1))
        return done[-1]

    race = racesim.Race("oval", [PolicyDriver(policy, **options), "ace"], laps=1, contact=False)
    race.run(record=tmp_path / "lap.replay")
    env = gymnasium.make(ID, track="oval", **options)
    observations, actions = from_replay(tmp_path / "lap.replay", env, car=race.views[0].name)
    assert len(seen) - 1 <= len(actions) <= len(seen)
    np.testing.assert_allclose(observations, seen[: len(actions)], atol=0.03)
    np.testing.assert_allclose(actions, done[: len(actions)], atol=0.03)
    with pytest.raises(ValueError, match="'ace 1'"):
        from_replay(tmp_path / "lap.replay", env)


def test_a_tasks_options_cannot_be_changed_under_its_test():
    with pytest.raises(TypeError):
        racesim.envs.TASKS["TimeTrial"]["grip"] = 2

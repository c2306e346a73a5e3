import gymnasium
import numpy as np
import pytest

import racesim
from racesim.envs import parallel_env, self_play

ID = "racesim/Race-v1"
FIGURES = ("x", "y", "speed", "offset", "angle")


@pytest.mark.parametrize("style", ["circuit", "indoor"])
def test_starts_place_the_cars_as_in_a_race_in_every_kind_of_env(style):
    track = racesim.generate_track(3, style=style)
    x, y = track.point_at(30 * track.size, track.size)
    starts = [
        {"progress": 45 * track.size, "speed": 4},
        {"progress": 60 * track.size, "offset": -track.size, "angle": 0.1, "speed": 5},
        {"x": x, "y": y, "speed": 6},
    ]
    views = racesim.Race(track, ["follower"] * 3, starts=starts).views
    options, wishes = {"track": track, "start": "random", "grip": (0.8, 1)}, {"starts": starts}
    single = gymnasium.make(ID, opponents=["follower"] * 2, **options).reset(options=wishes)[1]
    vector = self_play(2, 2, opponents=["follower"], **options).reset(options=wishes)[1]
    parallel = parallel_env(2, opponents=["follower"], **options).reset(options=wishes)[1]
    for name in (*FIGURES, "position", "progress_m"):
        due = [getattr(view, name.removesuffix("_m")) for view in views[1:]]
        assert single[name] == pytest.approx(due[1])
        assert vector[name] == pytest.approx(due * 2)
        assert [each[name] for each in parallel.values()] == pytest.approx(due)


def test_an_episode_from_given_starts_is_a_whole_lap():
    env = gymnasium.make(ID, track="oval", expert="ace", aids=True, action_repeat=10)
    lap = racesim.load_track("oval").length
    info, paid = env.reset(options={"starts": [{"progress": lap - 10, "speed": 20}]})[1], 0
    for _ in range(500):
        info = env.step(info["expert_action"])[4]
        paid += info["progress_reward"]
    assert info["finished"]
    assert (info["progress_m"], paid) == pytest.approx((2 * lap - 10, lap / 10))


@pytest.mark.parametrize(
    ("wishes", "cause"),
    [
        ({"starts": [{}]}, "a dict for each car, and there are 2"),
        ({"starts": 2}, "a dict for each car"),
        ({"starts": [{}, {"progress": 1}]}, "inside another car"),
        ({"starts": [{}, {"offset": 500}]}, "start 2 is inside a wall"),
        ({"starts": [{}, {"progress": 20}], "speed": 5}, "give speed there"),
    ],
)
def test_bad_starts_are_named(wishes, cause):
    with pytest.raises(racesim.InputError, match=cause):
        gymnasium.make(ID, track="oval", opponents=["follower"]).reset(options=wishes)


def test_at_the_time_limit_a_car_is_ahead_of_one_that_retired_farther_on():
    envs = self_play(1, 3, track="oval", time_limit=2, off_road="terminate", action_repeat=50)
    starts = [{"progress": 90, "angle": 1, "speed": 20}, {"progress": 30}, {"progress": 10}]
    envs.reset(options={"starts": starts})
    infos = [envs.step(np.zeros((3, 2)))[4] for _ in range(2)]
    assert infos[-1]["position"].tolist() == [3, 1, 2]
    assert sum(each["position_reward"] for each in infos)[1:] == pytest.approx([5, 0])


def test_at_the_time_limit_penalties_count():
    envs = self_play(1, 2, track="oval", time_limit=3, action_repeat=50)
    envs.reset(options={"starts": [{"progress": 20, "speed": 10}, {"progress": 10, "speed": 20}]})
    envs.step([[0, 0], [0, 0]])
    envs.step([[0, -1], [0.1, 1]])
    info = envs.step([[0, -1], [-0.1, 1]])[4]
    assert info["penalty"].tolist() == [0, 5]
    assert info["progress_m"][1] > info["progress_m"][0]
    assert info["position"].tolist() == [1, 2]

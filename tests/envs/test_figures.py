"""The observation, action, reward and limits of docs/environments.md, and the tasks' options."""

import math

import gymnasium
import numpy as np
import pytest

import racesim
import racesim.envs
from racesim.envs import observe
from tests.support.rigs import Scripted, parked, staged, upset, watch


def make(**options):
    return gymnasium.make("racesim/Race-v1", **{"track": "oval"} | options)


def to_the_end(env, action, **start):
    """The `info` of each step, and whether the episode was terminated."""
    env.reset(seed=0, options=start)
    infos, terminated, truncated = [], False, False
    while not (terminated or truncated):
        *_, terminated, truncated, info = env.step(action)
        infos.append(info)
    return infos, terminated


@pytest.mark.parametrize("track", ["oval", "sportshall"])
def test_each_number_of_an_observation_has_its_scale_at_any_size(track):
    race = staged(track, [Scripted(lambda _: racesim.Controls(0.1))], (1, 0.3, 4, 0.1))
    view = watch(upset(race, side_speed=1), 0.04)[-1]
    root = math.sqrt(view.size)
    assert observe(view) == pytest.approx(
        [
            *np.sqrt(np.minimum(view.rays / (200 * view.size), 1)),
            view.speed / (100 * root),
            view.side_speed / (20 * root),
            view.yaw_rate / (3 / root),
            0.1,
            view.angle / math.pi,
            view.offset / view.width,
        ],
        abs=1e-6,
    )


def test_rivals_within_60_m_are_observed_the_nearest_first(oval):
    places = (0, 0, 20), (40, 0, 20), (-12, 5, 30, 0.2), (61, 0, 20)
    view = staged(oval, [parked() for _ in places], *places).views[0]
    nearest, second, none = observe(view, rivals=3, proximity=False)[25:].reshape(3, 5)
    along, across = 30 * math.cos(0.2) - 20, -30 * math.sin(0.2)
    assert nearest == pytest.approx(
        [1 - 12 / 60, -12 / 22, 5 / 8, along / 20, across / 20], abs=1e-3
    )
    assert (second, none.any()) == (pytest.approx([1 - 40 / 60, 40 / 50, 0, 0, 0], abs=1e-3), False)


def test_traction_has_the_share_of_the_grip_at_each_lookahead_point():
    track = racesim.load_track("pinewood")
    change = track.distances[np.flatnonzero(track.surfaces != track.surfaces[0])[0]]
    seen, _ = make(track=track, lookahead=6, traction=True).reset(options={"progress": change - 26})
    ahead = [track.surfaces[track.sample_at(change - 26 + n * (n + 4))] for n in range(1, 7)]
    assert seen[-6:] == pytest.approx(
        [{"asphalt": 1, "dirt": 0.72, "snow": 0.52}[each] for each in ahead]
    )


def test_each_discrete_action_is_its_steering_and_pedal():
    discrete, plain = make(discrete=True, action_repeat=9), make(action_repeat=9)
    for n in range(15):
        for env in (discrete, plain):
            env.reset(seed=0, options={"speed": 5})
        action = (-1, -0.2, 0, 0.2, 1)[n // 3], (-1, 0, 1)[n % 3]
        assert discrete.step(n)[0] == pytest.approx(plain.step(action)[0], abs=1e-6)


def test_a_second_off_the_road_costs_1_and_a_meter_lost_a_tenth():
    env = make(action_repeat=50)
    env.reset(options={"progress": 50, "offset": -12, "speed": 10})
    info = env.step([0, 0])[-1]
    assert [info[f"{term}_reward"] for term in ("off_road", "time", "progress")] == pytest.approx(
        [-1, -0.1, 0]
    )
    env.reset(options={"progress": 50, "speed": 10, "angle": 3.1})
    info = env.step([0, 0])[-1]
    assert info["progress_reward"] == pytest.approx(0.1 * (info["progress_m"] - 50), rel=0.01)


def test_a_second_of_penalty_costs_2_and_new_contacts_are_those_of_the_step():
    infos, _ = to_the_end(make(track="apron", action_repeat=5), [0.1, 0], progress=1, speed=9)
    assert sum(info["penalty_reward"] for info in infos) == -2 * infos[-1]["penalty"] < 0
    assert sum(info["new_contacts"] for info in infos) == infos[-1]["contacts"]
    assert infos[-1]["track_seed"] == -1


def test_a_place_pays_5_and_a_pass_pays_it_at_once():
    env = make(opponents=["follower"], grid="back", expert="ace", action_repeat=10)
    infos = [env.reset(seed=0)[1]]
    while not infos[-1]["finished"]:
        infos.append(env.step(infos[-1]["expert_action"])[-1])
    pay = [info["position_reward"] for info in infos[1:]]
    assert (max(pay), sum(pay)) == pytest.approx((5, 5 * (1.5 - 1)), abs=0.05)


@pytest.mark.parametrize(("rule", "wheels"), [("terminate", 2), ("four_wheels", 4)])
def test_leaving_the_road_ends_an_episode_by_the_chosen_rule(rule, wheels):
    (*_, before, last), terminated = to_the_end(make(off_road=rule), [0, 0], speed=30, angle=0.1)
    assert (terminated, last["on_road"], last["wheels_off"]) == (True, False, wheels)
    assert before["on_road"] == (rule == "terminate")


@pytest.mark.parametrize(("meters", "stalls"), [(4.7, True), (5.3, False)])
def test_a_stall_is_under_5_m_in_5_s(meters, stalls):
    speed = meters / 5 + 0.015 * 9.81 * 5 / 2  # at which it rolls so far
    infos, _ = to_the_end(make(action_repeat=5), [0, 0], progress=10, speed=speed)
    assert (len(infos) <= 51, len(infos) >= 50) == (stalls, True)


@pytest.mark.parametrize(("name", "laps"), [("oval", 2), ("clover", 1)])
def test_the_time_limit_is_the_distance_at_10_m_s_times_the_size(name, laps):
    track = racesim.load_track(name)
    infos, _ = to_the_end(make(track=track, laps=laps, action_repeat=50), [0, -1])
    charged = sum(info["time_reward"] + info["stall_reward"] for info in infos)
    root = math.sqrt(racesim.Race(track, [parked()]).views[0].size)
    assert charged * root / -0.1 == pytest.approx(laps * track.length / (10 * track.size), abs=0.1)


@pytest.mark.parametrize(
    ("option", "most"),
    [("delay", 1), ("rays", 2160), ("field_of_view", 360), ("lookahead", 32), ("rivals", 8)],
)
def test_an_option_goes_up_to_its_limit(option, most):
    make(**{option: most})
    with pytest.raises(racesim.InputError, match=option):
        make(**{option: most + 1})


def test_by_default_tracks_have_the_seeds_0_to_99():
    envs = gymnasium.make_vec("racesim/Race-v1", 600, style="indoor", length=40)
    seeds = envs.reset(seed=0)[1]["track_seed"]
    assert (seeds.min(), seeds.max()) == (0, 99)


BY_MAP = {"lookahead": 12, "traction": True, "action_repeat": 10}
NEAREST = BY_MAP | {"proximity": False}
TASKS = {
    "TimeTrial": BY_MAP,
    "Rally": BY_MAP | {"style": "rally", "physics": "dynamic"},
    "Indoor": {"style": "indoor", "observation": "lidar", "rays": 55, "field_of_view": 270}
    | {"action_repeat": 4, "delay": 0.04, "noise": 0.005},
    "Obstacles": NEAREST | {"length": 1500, "obstacles": 4, "rivals": 2},
    "Overtake": NEAREST
    | {"opponents": ["sensor", "sensor", "ars", "torcs"], "grid": "back", "rivals": 3},
}


@pytest.mark.parametrize("task", TASKS)
def test_a_task_is_the_one_environment_with_its_options(task):
    shared = {"aids": True, "start": "random", "off_road": "four_wheels", "reward_scale": 1 / 20}
    pair = (
        gymnasium.make(f"racesim/{task}-v0"),
        gymnasium.make("racesim/Race-v1", **shared | TASKS[task]),
    )
    runs = [[env.reset(seed=1), *(env.step([0.3, 0.5]) for _ in range(3))] for env in pair]
    np.testing.assert_equal(*runs)
    np.testing.assert_equal(*(to_the_end(env, [1, 1]) for env in pair))

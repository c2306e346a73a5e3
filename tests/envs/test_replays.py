"""A saved episode is the episode that was driven."""

import gymnasium
import numpy as np
import pytest

import racesim
import racesim.envs
from racesim.race.replay.playback import open_replay
from racesim.report.laps import completed_laps, describe_lap
from tests.support.commands import sent_to_a_worker
from tests.support.policies import follower, write_policy

ID = "racesim/Race-v1"
RECORDED = {"record": True, "start": "random", "aids": True, "action_repeat": 5}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "episode.replay"


def assert_holds(path, infos, car=-1):
    """`infos` are of the reset and of each step."""
    with open_replay(path) as playback:
        assert playback.last_step == 5 * (len(infos) - 1)
        for number, info in enumerate(infos):
            playback.seek(5 * number)
            view = playback.views[car]
            assert (view.x, view.y) == pytest.approx((info["x"], info["y"]), abs=0.006)
            assert view.distance == pytest.approx(info["progress_m"] % view.track.length, abs=0.02)
        assert playback.results().cars[info["position"] - 1].name == view.name
        return [view.name for view in playback.views]


@pytest.mark.parametrize("style", ["circuit", "indoor"])
def test_a_replay_has_the_whole_episode_after_a_detour_and_a_pickle(path, style):
    policy = write_policy(path.with_name("net.onnx"), gymnasium.make(ID, track="oval"))
    opponents = [policy, racesim.envs.PolicyDriver(follower), ["torcs", "sensor"]]
    draws = {"pace": (0.6, 1), "mass": (0.8, 1.2), "delay": (0.02, 0.1), "obstacles": 1}
    options = {"style": style, "track_seeds": [0], "opponents": opponents, **draws, **RECORDED}
    env = gymnasium.make(ID, **options).unwrapped
    infos = [env.reset(seed=2)[1], *(env.step([0.1, 1])[-1] for _ in range(6))]
    moment = env.get_state()
    env.step([-1, -1])
    env.reset()
    env.set_state(moment)
    env = sent_to_a_worker(env)
    infos += [env.step([-0.1, 0.5])[-1] for _ in range(6)]
    env.save_replay(path)
    names = assert_holds(path, infos)
    assert names[::2] == ["net 1", f"{infos[0]['opponents'][2]} 1"]
    with open_replay(path) as playback:
        playback.seek(playback.last_step)
        places = [(view.x, view.y) for view in playback.views]
    np.testing.assert_allclose(places, env._batch.frame(0).cars[["x", "y"]].tolist(), atol=0.006)


def test_any_row_of_self_play_can_be_saved_as_its_episode_ends(path):
    envs = racesim.envs.self_play(2, 2, track="oval", time_limit=0.5, **RECORDED)
    envs.reset(seed=0)
    answers = [envs.step(np.tile([0.1, 1], (4, 1))) for _ in range(11)]
    assert answers[-1][3].all()
    envs.save_replay(path, row=2)
    infos = [{name: column[2] for name, column in each[-1].items()} for each in answers[5:]]
    assert assert_holds(path, infos, car=0) == ["agent 1", "agent 2"]


def test_a_parallel_environment_saves_its_episode(path):
    pytest.importorskip("pettingzoo")
    env = racesim.envs.parallel_env(2, track="oval", **RECORDED)
    infos = [env.reset(seed=0)[1], env.step(dict.fromkeys(env.agents, (0, 1)))[-1]]
    env.save_replay(str(path))
    assert_holds(path, [each["car_1"] for each in infos])


def test_a_lap_that_began_anywhere_is_reported_from_the_start_line(path):
    options = {"style": "indoor", "track_seeds": [0], "expert": "torcs"}
    options |= {"opponents": ["torcs"], "pace": 0.8}
    env = gymnasium.make(ID, **options, **RECORDED | {"action_repeat": 2}).unwrapped
    info = env.reset(seed=0, options={"starts": [{"progress": 36}, {"progress": 40}]})[1]
    while not info["finished"]:
        *_, terminated, truncated, info = env.step(info["expert_action"])
        assert info["finished"] or not (terminated or truncated)
    env.save_replay(path)
    with open_replay(path) as playback:
        (lap,), marks = completed_laps(playback), np.linspace(0, env.track.length, 50)
        report = describe_lap(playback, lap, marks, [])
        assert [car.name for car in playback.results().cars] == ["agent 1", "torcs 1"]
    assert lap.seconds == pytest.approx(info["lap_time"])
    assert report["time"][0] == 0
    assert (np.diff(report["time"]) > 0).all()
    assert report["x"] == pytest.approx([env.track.point_at(each)[0] for each in marks], abs=2)


def test_what_cannot_be_saved_is_refused(path):
    plain, envs = gymnasium.make(ID, track="oval"), gymnasium.make_vec(ID, 2, record=True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.save_replay(path)
    plain.reset(seed=0)
    envs.reset(seed=0, options={"track_seed": 0})
    with pytest.raises(racesim.InputError, match="record=True"):
        plain.unwrapped.save_replay(path)
    with pytest.raises(racesim.InputError, match="row must be from 0 to 1"):
        envs.save_replay(path, row=2)
    with pytest.raises(racesim.InputError, match="True or False"):
        gymnasium.make(ID, record="episode.replay")
    path.write_text("weights")
    with pytest.raises(racesim.InputError, match="exists already"):
        envs.save_replay(path)
    envs.save_replay(path, overwrite=True)
    with open_replay(path) as playback:
        assert playback.last_step == 0

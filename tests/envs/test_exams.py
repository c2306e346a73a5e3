import json
from functools import cache
from itertools import islice

import gymnasium
import numpy as np
import pytest
from scipy import stats

import racesim
from racesim.cli import main
from racesim.envs import TASKS, courses, evaluate
from racesim.envs.evaluation import TaskTest
from racesim.envs.examinee import Examinee
from racesim.envs.exams import TEST_SEEDS, Duels
from tests.support import scripts
from tests.support.rigs import Scripted, cruise

BAD_SCORE = 0.3
EPISODES = {"Overtake": 6, "Duel": 12}
LAWS = [
    (script, task)
    for script in scripts.ALL
    for task in TASKS
    if scripts.applies(script, task) and (script is not scripts.blind or "opponents" in TASKS[task])
]


kept_track = cache(racesim.generate_track)


@pytest.fixture(autouse=True)
def _share_tracks(monkeypatch):
    """Making a track, and planning its lines, takes longer than an episode on it."""
    monkeypatch.setattr(courses, "generate_track", kept_track)


def first(count, driver, task, against=None):
    return list(islice(TaskTest(driver, task, against).exam.outcomes(), count))


@pytest.mark.parametrize(("script", "task"), LAWS)
def test_no_task_can_be_won_without_the_skill_that_it_tests(script, task):
    outcomes = first(EPISODES.get(task, 2), script, task)
    assert np.mean([each.score for each in outcomes]) < BAD_SCORE


def test_the_blind_script_is_quick_where_it_is_alone():
    assert min(each.score for each in first(2, scripts.blind, "TimeTrial")) > 0.8


def test_overtake_scores_the_places_that_were_gained():
    slow, quick = first(4, "sensor", "Overtake"), first(4, "ace", "Overtake")
    for each in slow + quick:
        assert each.score == {1: 1, 2: 0.75, 3: 0.5, 4: 0.25, 5: 0}[each.position]
    assert np.mean([each.score for each in slow]) < BAD_SCORE
    assert np.mean([each.score for each in quick]) > 0.5


def test_a_duel_is_the_race_from_its_starts_and_is_driven_from_both_sides():
    ours, theirs = first(4, "torcs", "Duel", "ace"), first(4, "ace", "Duel", "torcs")
    for number, (own, other) in enumerate(
        zip(ours, [theirs[n] for n in (1, 0, 3, 2)], strict=True)
    ):
        rival_start, own_start = own.starts
        assert (own_start["progress"] < rival_start["progress"]) == (number % 2 == 0)
        assert min(own_start["speed"], rival_start["speed"]) > 20
        assert (other.starts, other.position) == (own.starts[::-1], 3 - own.position)
        track = racesim.generate_track(own.track_seed)
        race = racesim.Race(track, ["ace", "torcs"], starts=own.starts)
        race.step(1000)
        assert own.position == race.views[1].position


def test_training_draws_other_scenes_and_both_sides():
    envs = gymnasium.make_vec("racesim/Duel-v0", 16, track_seeds=[3])
    info = envs.reset(seed=0)[1]
    attacks = info["position"] == 2
    assert 0 < attacks.sum() < 16
    assert info["speed"][attacks].min() > info["speed"][~attacks].max() > 20
    assert len(set(info["progress_m"])) == 16
    assert not info["wheels_off"].any()


def test_a_win_at_a_crawl_is_blocking_only_before_a_quicker_car():
    start = {"progress": 100, "speed": 20}
    for against, foul in (("follower", None), ("ace", "blocking")):
        exam = TaskTest("follower", "Duel", against).exam
        exam._scene = lambda _: [start | {"progress": 1200}, start]
        won = list(islice(exam.outcomes(), 2))[1]
        assert (won.is_won, won.foul, won.score) == (True, foul, foul is None)


@pytest.mark.parametrize(("to_corner", "foul"), [(130, "overshooting"), (400, None)])
def test_a_pass_at_the_last_moment_counts_only_if_the_car_stays_on_the_road(to_corner, foul):
    changes = {"opponents": ["follower"], "time_limit": 2}
    exam = Duels(lambda seen: [6 * seen[23], 0], "racesim/Duel-v0", TASKS["Duel"] | changes)
    straight = max(kept_track(TEST_SEEDS[0]).segments, key=lambda each: each.length)
    place = straight.start + straight.length - to_corner
    exam._scene = lambda _: [
        {"progress": place + 30, "offset": 2, "speed": 20},
        {"progress": place, "offset": -3, "speed": 60},
    ]
    attack = next(exam.outcomes())
    assert (attack.is_won, attack.foul, attack.score) == (True, foul, foul is None)


def swerving(delay):
    return Scripted(lambda view: cruise(view, 25, 3 * np.sin(max(0, view.time - delay))))


def shadowing():
    return Scripted(lambda view: cruise(view, 25, sum(rival.offset for rival in view.rivals)))


@pytest.mark.parametrize(("leader", "foul"), [(shadowing(), "weaving"), (swerving(0.5), None)])
def test_a_second_move_is_weaving_unless_the_car_makes_it_when_alone(leader, foul):
    changes = {"opponents": [swerving(0)], "time_limit": 6}
    exam = Duels(leader, "racesim/Duel-v0", TASKS["Duel"] | changes)
    straight = max(kept_track(TEST_SEEDS[0]).segments, key=lambda each: each.length)
    starts = [{"progress": straight.start + lead, "speed": 25} for lead in (35, 20)]
    assert exam.examinee.drive(TEST_SEEDS[0], starts=starts[::-1]).has_moved_twice
    exam._scene = lambda _: starts
    defense = list(islice(exam.outcomes(), 2))[1]
    assert (defense.is_won, defense.foul, defense.score) == (True, foul, foul is None)


@pytest.mark.parametrize(("steer", "is_put_off"), [(0.3, True), (-0.3, False)])
def test_a_rival_that_is_shoved_off_the_road_is_noticed(steer, is_put_off):
    options = TASKS["Duel"] | {"opponents": ["follower"], "time_limit": 3}
    examinee = Examinee(lambda seen: [steer, 0.3], options)
    starts = [{"progress": 10, "offset": offset, "speed": 25} for offset in (5.8, 3.6)]
    assert examinee.drive(3, starts=starts).has_put_off == is_put_off


@pytest.mark.parametrize("task", ["Overtake", "Duel"])
def test_putting_a_rival_off_scores_nothing(monkeypatch, task):
    against, drive = "follower" if task == "Duel" else None, Examinee.drive
    assert first(2, "ace", task, against)[1].score > 0
    monkeypatch.setattr(
        Examinee, "drive", lambda *some, **more: drive(*some, **more)._replace(has_put_off=True)
    )
    assert first(2, "ace", task, against)[1].score == 0


def test_against_reports_wins_places_and_penalties(monkeypatch, capsys):
    monkeypatch.setattr(Duels, "episodes", 8)
    assert main(["evaluate", "ace", "--against", "follower", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["task"], result["opponents"]) == ("racesim/Duel-v0", ["follower"])
    assert result["wins"] >= result["score"] > 0.5

    result = evaluate(scripts.ramming, "Duel", against=scripts.blind)
    each = {
        name: np.array([one[name] for one in result["results"]]) for name in result["results"][0]
    }
    assert 0 < result["penalized"] == np.mean(each["penalty_s"] > 0)
    assert not each["score"][each["penalty_s"] > 0].any()
    assert 1 < result["mean_place"] == each["position"].mean()
    by_track = stats.ttest_1samp(each["score"].reshape(-1, 2).mean(axis=1), 0)
    assert result["interval"][1] == pytest.approx(by_track.confidence_interval().high)


def test_against_is_refused_where_there_is_no_duel():
    with pytest.raises(racesim.InputError, match="only for the task Duel"):
        evaluate("ace", "Rally", against="torcs")

import math

import msgspec
import pytest

import racesim
from racesim.drivers.person import Keys
from racesim.game.game_race import GameRace
from racesim.game.medals import medal_for, medal_times
from racesim.game.records import LapRecord
from racesim.game.time_trial import TimeTrial
from racesim.game.venue import Venue
from racesim.sim.car import load_car
from racesim.track.styles import STYLES
from tests.support.player import ScriptedPlayer
from tests.support.rigs import Scripted, cruise
from tests.support.trials import driven, retimed, trial_race


def run_trial(track, speed, offset=0.0):
    """The trial after one lap, the car's result, and its view at half distance."""
    race = racesim.Race(track, [Scripted(lambda view: cruise(view, speed, offset))], laps=1)
    trial, halfway = TimeTrial(race.views[0]), None
    while not race.finished:
        race.step()
        trial.observe(view := race.views[0])
        if halfway is None and view.progress > track.length / 2:
            halfway = view, trial.gap(view)
    return trial, race.results().cars[0], halfway


def best(track, car="gt", physics="kinematic"):
    return LapRecord(Venue(track, load_car(car), physics)).lap


def test_the_ghost_gap_and_sectors_come_from_the_best_lap(oval):
    _, first, (then, no_gap) = run_trial(oval, 25)
    trial, second, (now, gap) = run_trial(oval, 20)
    assert (no_gap, gap) == (None, pytest.approx(now.time - then.time, abs=0.03))
    assert trial.best.pose_at(then.time)[0] == pytest.approx(complex(then.x, then.y), abs=0.05)
    assert sum(split.seconds for split in trial.splits) == pytest.approx(second.time_s, abs=0.01)
    assert len(trial.splits) == 3
    lost = sum(split.gap for split in trial.splits)
    assert lost == pytest.approx(second.time_s - first.time_s, abs=0.01)
    assert best(oval).time == pytest.approx(first.time_s, abs=0.001)


def test_a_best_is_for_one_track_car_and_physics(oval, tmp_path):
    run_trial(oval, 25)
    oval.save(tmp_path / "copy.json")
    assert best(racesim.load_track(tmp_path / "copy.json")) == best(oval) is not None
    assert best(oval, "touring") is best(oval, physics="dynamic") is best(oval.reversed()) is None


def test_a_lap_over_the_grass_sets_no_record(oval):
    _, result, _ = run_trial(oval, 12, offset=-11)
    assert (result.status, best(oval)) == ("finished", None)


def test_a_damaged_file_is_set_aside_and_reported(oval, home, caplog):
    run_trial(oval, 25)
    (path,) = (home / "records").glob("*.json")
    path.write_bytes(damaged := path.read_bytes()[:100])
    _, slower, _ = run_trial(oval, 20)
    (spare,) = set(path.parent.iterdir()) - {path, path.with_suffix(".ghost")}
    assert (spare.read_bytes(), spare.name in caplog.text) == (damaged, True)
    assert best(oval).time == pytest.approx(slower.time_s, abs=0.001)


def test_a_later_releases_record_is_left_alone(oval, home):
    run_trial(oval, 20)
    (path,) = (home / "records").glob("*.json")
    path.write_bytes(path.read_bytes().replace(b'"version":1', b'"version":2'))
    before = {each: each.read_bytes() for each in path.parent.iterdir()}
    run_trial(oval, 25)
    assert {each: each.read_bytes() for each in path.parent.iterdir()} == before


def test_a_flying_lap_sets_a_record_with_its_ghost_on_the_line_and_earns_a_medal(oval):
    race = racesim.Race(oval, ["torcs"], laps=1, flying_start=True)
    trial = TimeTrial(race.views[0])
    while not race.finished:
        race.step()
        trial.observe(race.views[0])
    assert trial.best.time == pytest.approx(race.results().cars[0].best_lap_s, abs=0.001)
    assert abs(trial.best.pose_at(0)[0] - complex(*oval.point_at(0))) < 8
    medals = medal_times(oval, race.car, "kinematic")
    assert [medal_for(trial.best.time * each, medals) for each in (1, 1.3, 2)] == [
        "gold",
        "bronze",
        None,
    ]


@pytest.mark.parametrize(("car", "physics"), [("gt", "kinematic"), ("touring", "dynamic")])
def test_gold_and_silver_follow_aces_flying_lap_and_bronze_the_rivals_on_medium(oval, car, physics):
    race = racesim.Race(oval, ["ace"], laps=1, car=car, physics=physics, flying_start=True)
    (lap,) = race.run().cars[0].lap_times_s
    times = medal_times(oval, race.car, physics)
    rival = GameRace(
        oval, ["ace"], "medium", {}, laps=1, car=car, physics=physics, flying_start=True
    )
    (on_medium,) = rival.run().cars[0].lap_times_s
    wanted = {"gold": 1.10 * lap, "silver": 1.24 * lap, "bronze": max(1.42 * lap, 1.05 * on_medium)}
    assert times == pytest.approx(wanted, abs=0.05)
    assert [medal_for(time, times) for time in times.values()] == ["gold", "silver", "bronze"]
    assert [medal_for(time + 0.001, times) for time in times.values()] == ["silver", "bronze", None]


class Fidget(ScriptedPlayer):
    def choose_keys(self, view):
        return Keys(down=True, left=True, handbrake=True)


def at_the_line(race):
    while race.views[0].progress < 0 and race.time < 3:
        race.step()
    return race.views[0]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("rules", [{}, {"physics": "dynamic", "weather": "rain"}])
def test_the_clock_starts_within_two_seconds_and_alike_whatever_is_pressed(style, rules):
    track = racesim.generate_track(3, style=style, length=STYLES[style].lengths[0])
    one, other = (
        at_the_line(trial_race(track, player=player, **rules))
        for player in (ScriptedPlayer, Fidget)
    )
    assert (1.5 < one.time < 2, one.lap_is_clean) == (True, True)
    assert (one.x, one.y, one.yaw, one.speed) == (other.x, other.y, other.yaw, other.speed)
    after_run_up = at_the_line_after_run_up(track, rules)
    assert one.speed == pytest.approx(after_run_up.speed, rel=0.2)


def at_the_line_after_run_up(track, rules):
    race = racesim.Race(track, ["ace"], flying_start=True, **rules)
    while race.views[0].progress < 0:
        race.step(5)
    return race.views[0]


def test_the_person_drives_from_the_line_on(oval):
    speed = at_the_line(race := trial_race(oval, player=Fidget)).speed
    race.step(25)
    assert race.views[0].speed < speed - 2


def test_gaps_and_splits_are_to_the_next_ghost_to_beat_or_to_a_chosen_one(oval, monkeypatch, home):
    lap = driven(trial_race(oval, laps=1)).record.ghost("")
    shares = {"quick": 0.8, "near": 0.9, "slow": 1.1}
    ghosts = [retimed(lap, share)._replace(name=name) for name, share in shares.items()]
    assert TimeTrial(trial_race(oval).views[0], ghosts).target.name == "near"
    assert TimeTrial(trial_race(oval).views[0], ghosts[2:]).target.time == lap.time

    monkeypatch.setenv("RACESIM_HOME", str(home / "friend"))
    trial = TimeTrial((race := trial_race(oval, laps=1)).views[0], ghosts)
    while len(trial.splits) < 2:
        race.step()
        trial.observe(view := race.views[0])
    for name in ("slow", "quick", "near"):
        assert trial.target.name == name
        assert trial.gap(view) == pytest.approx((1 - shares[name]) * view.lap_time, abs=0.01)
        for seconds, gap in trial.splits:
            assert gap == pytest.approx((1 - shares[name]) * seconds, abs=0.01)
        trial.choose_next_target()


def test_a_medal_stays_when_its_time_gets_harder_and_one_that_gets_easier_is_given(oval):
    record = driven(trial_race(oval, laps=1)).record
    record.complete({"gold": math.inf})
    record.complete({"gold": 1.0, "bronze": math.inf})
    assert record.offer(msgspec.structs.replace(record.lap, time=2.0, medal="bronze"))
    assert (best(oval).time, best(oval).medal, record.has_won("silver")) == (2.0, "gold", True)


def test_one_who_keeps_up_with_medium_in_a_kart_wins_bronze():
    track = racesim.generate_track(3, style="kart", length=600)
    (rival,) = GameRace(track, ["torcs"], "medium", {}, laps=1, flying_start=True).run().cars
    times = medal_times(track, load_car("kart"), "kinematic")
    assert [medal_for(share * rival.best_lap_s, times) for share in (1.04, 1.06)] == [
        "bronze",
        None,
    ]

import pytest

import racesim
from racesim.game.medals import medal_for, medal_times
from racesim.game.records import LapRecord
from racesim.game.time_trial import TimeTrial
from racesim.game.venue import Venue
from racesim.sim.car import load_car
from tests.support.rigs import Scripted, cruise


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
def test_each_medal_is_its_multiple_of_aces_flying_lap(oval, car, physics):
    race = racesim.Race(oval, ["ace"], laps=1, car=car, physics=physics, flying_start=True)
    (lap,) = race.run().cars[0].lap_times_s
    times = medal_times(oval, race.car, physics)
    wanted = {"gold": 1.10 * lap, "silver": 1.24 * lap, "bronze": 1.42 * lap}
    assert times == pytest.approx(wanted, abs=0.05)
    assert [medal_for(time, times) for time in times.values()] == ["gold", "silver", "bronze"]
    assert [medal_for(time + 0.001, times) for time in times.values()] == ["silver", "bronze", None]

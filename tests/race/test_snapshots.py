"""State is data: steps in bulk, snapshots, copies and roll-outs all give the same race."""

import copy
import pickle

import numpy as np
import pytest

import racesim
from racesim import Controls, Race
from tests.support.bots import write_bot
from tests.support.commands import launch, sent_to_a_worker
from tests.support.rigs import Scripted, parked, staged, watch

BOTH = pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
MOMENTS = {
    "countdown": lambda race: race.time > -2,
    "contact": lambda race: any(event.kind == "contact" for event in race.events),
    "pit stop": lambda race: any(0 < view.service_time_left < 1 for view in race.views),
    "after a finish": lambda race: any(event.kind == "finish" for event in race.events),
}


class Weaver(racesim.Driver):
    """It remembers, draws random numbers, keeps a view, and blocks the road."""

    def new_race(self, view):
        self.offset, self.first = 0.0, view

    def drive(self, view):
        self.offset = 0.99 * self.offset + self.rng.normal(0, 0.3)
        steer = view.angle - (view.offset - self.offset) / view.width
        return Controls(2 * steer, throttle=float(view.speed < 12 or view.time < 4))


def eventful(track, physics, *bots):
    field = ["sensor", "ars", "torcs", "neural", "follower", "ace", *bots]
    return Race(track, field, laps=3, fuel=1.5, physics=physics, traffic=1, car=["gt", "touring"])


def run_to(race, moment):
    while not MOMENTS[moment](race):
        race.step()
        assert not race.finished
    return race


@BOTH
def test_many_steps_at_once_are_so_many_single_ones(short_track, physics):
    bulk, single = (eventful(short_track, physics) for _ in range(2))
    events = []
    for _ in range(5000):
        single.step()
        events += single.events
    bulk.step(5000)
    assert {"lap", "pit_stop", "contact"} <= {event.kind for event in events}
    assert (bulk.events, bulk.time, bulk.results()) == (events, single.time, single.results())


@pytest.mark.parametrize("steps", [-1, 2.5, None])
def test_a_bad_number_of_steps_is_refused(oval, steps):
    with pytest.raises(racesim.InputError, match="steps"):
        Race(oval, ["ace"]).step(steps)


@BOTH
@pytest.mark.parametrize("moment", MOMENTS)
def test_a_snapshot_runs_to_the_same_results_again_and_again(short_track, physics, moment):
    race = run_to(eventful(short_track, physics), moment)
    snapshot, time = race.snapshot(), race.time
    expected = eventful(short_track, physics).run()
    assert race.run() == expected
    for target in (race, eventful(short_track, physics)):
        target.restore(pickle.loads(pickle.dumps(snapshot)))
        assert (target.time, target.run()) == (time, expected)


def test_a_snapshot_of_another_race_is_refused(oval, short_track):
    for other in (Race(short_track, ["ace"]), Race(oval, ["torcs"]), Race(oval, ["ace"], laps=9)):
        with pytest.raises(racesim.InputError, match="snapshot"):
            Race(oval, ["ace"]).restore(other.snapshot())


@pytest.mark.parametrize("moment", ["countdown", "contact", "pit stop"])
def test_a_copy_and_a_pickle_run_to_the_same_results_bots_included(short_track, tmp_path, moment):
    bot = write_bot(tmp_path / "bot.py")
    race = run_to(eventful(short_track, "kinematic", Weaver(), bot, bot), moment)
    copies = copy.deepcopy(race), pickle.loads(pickle.dumps(race))
    race.step(1500)
    for each in copies:
        each.step(1500)
        assert each.results() == race.results()
    assert not any(car.error for car in race.results().cars)


def test_a_pickle_with_a_bot_file_runs_in_another_process(oval, tmp_path):
    race = Race(oval, [write_bot(tmp_path / "bot.py"), "ace"], laps=1)
    race.step(500)
    (tmp_path / "race").write_bytes(pickle.dumps(race))
    program = "import pickle, sys; print(pickle.load(open(sys.argv[1], 'rb')).run())"
    assert launch("-c", program, tmp_path / "race").stdout == f"{race.run()}\n"


@BOTH
@pytest.mark.parametrize("start", [0, 140, 300], ids=["on the grid", "before the start", "moving"])
def test_a_simulated_plan_is_exactly_what_the_race_then_does(short_track, physics, start):
    plans = np.random.default_rng(start).uniform([-0.4, 0.3, -3], [1.2, 1.3, 0.3], (3, 400, 3))
    orders = iter([(0, 1, 0)] * start + plans[1].tolist())
    driver = Scripted(lambda view: Controls(*next(orders)))
    race = Race(short_track, [driver], physics=physics, car="formula")
    race.step(start)
    tried, views = race.views[0].simulate(plans), watch(race, 8)
    for name in ("x", "y", "yaw", "speed", "progress", "offset", "wheels_off"):
        assert getattr(tried, name).shape == (3, 400)
        assert getattr(tried, name)[1].tolist() == [getattr(view, name) for view in views]


def test_a_simulated_car_is_alone_and_meets_the_barriers(oval):
    race = staged(oval, [parked(), parked()], (0, 0, 30), (20, 0))
    ahead, aside = race.views[0].simulate([[[0, 1, 0]] * 150, [[-0.1, 1, 0]] * 150]).offset
    assert abs(ahead).max() < 0.01
    assert -oval.barriers[0, 1] < aside.min() < -oval.barriers[0, 1] + 3


@pytest.mark.parametrize(
    "plans", [np.zeros((4, 3)), np.full((1, 1, 3), np.nan), "left", [[[1, 0]]]]
)
def test_bad_plans_are_refused(oval, plans):
    with pytest.raises(racesim.InputError, match="simulate"):
        Race(oval, ["ace"]).views[0].simulate(plans)


def test_run_writes_the_files_that_the_flags_do(oval, tmp_path):
    results = Race(oval, ["ace"], laps=1).run(record=tmp_path / "r", telemetry=str(tmp_path / "t"))
    flags = "--track", "oval", "--drivers", "ace", "--laps", 1, "--headless"
    launch("main.py", *flags, "--telemetry", tmp_path / "by-flag")
    assert (tmp_path / "t").read_bytes() == (tmp_path / "by-flag").read_bytes()
    assert (
        str(results.cars[0].time_s) in launch("main.py", "replay", tmp_path / "r", "--json").stdout
    )


def test_a_race_goes_on_from_a_pickle_whose_arrays_are_read_only(short_track):
    race = racesim.Race(short_track, ["ace", "neural"], laps=1)
    race.step(300)
    assert sent_to_a_worker(race).run() == race.run()

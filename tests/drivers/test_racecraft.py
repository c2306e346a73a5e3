"""How the built-in drivers race each other. benchmarks/racing.py has the long sweeps."""

import msgspec
import numpy as np
import pytest

import racesim
from racesim import Race
from racesim.drivers.built_in.catalog import DEFAULT_FIELD
from racesim.track.model import Track

BOTH = pytest.mark.parametrize("physics", ["kinematic", "dynamic"])


@BOTH
@pytest.mark.parametrize("seed", [31, 32])
def test_an_ace_gets_past_a_slightly_slower_one_cleanly(physics, seed):
    track = racesim.generate_track(seed)
    gt = Race(track, ["follower"]).car
    heavy = msgspec.structs.replace(gt, mass=1400)
    cars = Race(track, ["ace", "ace"], car=[heavy, gt], physics=physics).run().cars
    assert [(car.name, car.penalty_s) for car in cars] == [("ace 2", 0), ("ace 1", 0)]


def test_ace_wins_from_the_back_of_an_unbalanced_field():
    cars = Race(racesim.generate_track(4), DEFAULT_FIELD, laps=5).run().cars
    assert (cars[0].driver, cars[0].handicap) == ("ace", None)


def test_a_race_shows_every_tactic_and_a_defense_is_one_move_off_the_brakes():
    seen = set()
    for seed in (33, 34):
        race = Race(racesim.generate_track(seed), seed=seed)
        last = [""] * 10
        while not race.finished:
            before = race.views
            race.step()
            tactics = race._state.memories[0]["racer"]["tactic"].tolist()
            for index, tactic in enumerate(tactics):
                if tactic != last[index]:
                    seen.add(label := race.sketch(index).label)
                    assert label != "defending" or before[index].brake == 0
            last = tactics
    assert seen >= {
        "in the tow",
        "passing",
        "outbraking",
        "side by side",
        "defending",
        "backing out",
    }


@BOTH
def test_the_default_race_is_balanced_close_and_can_be_made_again(physics):
    track = racesim.generate_track(35)
    race = Race(track, physics=physics, seed=35)
    results = race.run()
    assert results.cars[-1].time_s < 1.08 * results.cars[0].time_s
    handicap = next(car.handicap for car in results.cars if car.driver == "ace")
    raced = race.views[-1].car
    assert raced.mass == race.car.mass + handicap.ballast_kg
    assert raced.torque[3] == pytest.approx(handicap.power * race.car.torque[3])
    keywords = "drivers car fuel contact traffic slipstream stewards tire_wear weather balance"
    options = {name: results.options[name] for name in keywords.split()}
    assert Race(track, physics=physics, seed=35, **options).run() == results


def test_the_heaviest_handicap_adds_15_percent_and_leaves_45_percent_of_the_power(oval):
    race = Race(oval, ["follower", "ace"], laps=1, balance=True)
    slowest, quickest = (view.car for view in race.views)
    assert slowest == race.car
    assert quickest.mass == pytest.approx(1.15 * race.car.mass, abs=1)
    assert quickest.torque[3] == pytest.approx(0.45 * race.car.torque[3])


def test_a_python_bot_is_balanced_by_a_copy_of_itself(short_track):
    bot = "examples/tutorial/step2_brake.py"
    free, even = (
        Race(short_track, [bot, "ace"], contact=False, balance=each).run().cars
        for each in (False, True)
    )
    assert 0 < abs(even[1].time_s - even[0].time_s) < 0.7 * (free[1].time_s - free[0].time_s)


@BOTH
@pytest.mark.parametrize("driver", ["sensor", "torcs", "ace"])
def test_stopping_for_wet_tires_beats_staying_out(physics, driver):
    track = racesim.generate_track(2)
    no_pits = Track("no pits", track.centerline, track.widths)
    rules = {"laps": 6, "weather": "changing", "seed": 2, "physics": physics}
    stopper, stayer = (Race(each, [driver], **rules).run().cars[0] for each in (track, no_pits))
    assert stopper.pit_stops > 0
    assert (stopper.status, stayer.status) == ("finished", "finished")
    assert stopper.time_s < stayer.time_s


def test_worn_tires_are_changed_once_near_half_distance():
    race = Race(racesim.generate_track(2), ["ace"], laps=8, tire_wear=4)
    (car,) = race.run().cars
    assert (car.pit_stops, car.off_track_s) == (1, 0)
    assert np.argmax(car.lap_times_s) + 1 in (4, 5)

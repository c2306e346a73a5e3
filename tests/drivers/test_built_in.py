import math

import numpy as np
import pytest

import racesim
from racesim.drivers.aids import Aids
from racesim.drivers.built_in.catalog import DEFAULT_FIELD
from racesim.drivers.built_in.learned.driver import Learned
from racesim.drivers.person import Keys, Person
from racesim.envs import TASKS
from racesim.envs.examinee import Examinee
from tests.support import oracles
from tests.support.player import ScriptedPlayer
from tests.support.rigs import Scripted, cruise, own_line, parked, staged, watch

NO_AIDS = Aids(steering=False, braking=False)
BOTH = pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
RACERS = pytest.mark.parametrize("driver", ["sensor", "neural", "torcs", "ars", "ace"])


@BOTH
def test_the_follower_laps_the_oval_in_first_gear(oval, physics):
    race = racesim.Race(oval, ["follower"], laps=1, physics=physics)
    view = watch(race, 20)[-1]
    assert (view.gear, view.throttle) == (1, 0.3)
    assert (race.run().cars[0].status, race.results().cars[0].off_track_s) == ("finished", 0)


@BOTH
@RACERS
@pytest.mark.parametrize(("car", "width"), [("gt", 8), ("touring", 12), ("formula", 20)])
def test_every_driver_laps_cleanly_in_every_class(physics, driver, car, width):
    track = racesim.generate_track(width, length=1500, width=width)
    result = oracles.solo(track, driver, physics=physics, car=car)
    assert (result.status, result.off_track_s, result.contacts) == ("finished", 0, 0)


@pytest.mark.parametrize("seed", range(6))
def test_a_network_bred_in_a_gt_brakes_in_time_with_a_formula_cars_downforce(seed):
    result = oracles.solo(racesim.generate_track(seed, length=2000), "neural", car="formula")
    assert (result.status, result.off_track_s) == ("finished", 0)


def test_ace_is_near_its_cars_limit():
    race = racesim.Race(racesim.generate_track(6), ["ace"], laps=2)
    result = race.run().cars[0]
    ideal = oracles.quasi_steady_lap(own_line(race.track, "ace", race.car), race.car, result.fuel_l)
    assert 1 < result.best_lap_s / ideal < 1.03


@BOTH
@RACERS
@pytest.mark.parametrize(
    "mishap",
    [(60, -16.7, 0, math.pi / 2), (60, 0, 0, math.pi), (250, -14, 5, 2.2)],
    ids=["nose in the barrier", "backward", "on the grass"],
)
def test_every_driver_gets_going_again(oval, physics, driver, mishap):
    race = staged(oval, [driver], mishap, physics=physics)
    view = watch(race, 22)[-1]
    assert view.on_road
    assert view.progress > mishap[0] + 100


@RACERS
@pytest.mark.parametrize("speed", [0, 12])
def test_every_driver_gets_past_a_slow_car_without_touching(driver, speed):
    track = racesim.generate_track(7)
    slow = Scripted(lambda view: cruise(view, speed)) if speed else parked()
    race = staged(track, [driver, slow], (-150, 0, 30), (-30, 0, speed))
    watch(race, 25)
    assert race.views[0].progress > race.views[1].progress + 50
    assert race.results().cars[0].contacts == 0


def test_a_lapped_car_lets_the_leader_by(oval):
    race = staged(oval, ["torcs", "ace"], (-150, 0, 40), (oval.length - 180, 0, 40))
    labels = {race.sketch(0).label for _ in range(100) if not race.step()}
    assert "letting by" in labels
    watch(race, 25)
    assert race.views[1].progress - race.views[0].progress > oval.length


@BOTH
def test_on_off_keys_and_a_slow_reaction_lap_cleanly(physics):
    result = oracles.solo(racesim.generate_track(5), ScriptedPlayer(NO_AIDS), physics=physics)
    assert (result.status, result.off_track_s, result.contacts) == ("finished", 0, 0)


def test_the_brake_key_stops_the_car_and_then_reverses(oval):
    person = Person()
    race = staged(oval, [person], (0, 0, 20))
    person.keys = Keys(down=True)
    views = watch(race, 3)
    assert all(view.gear > 0 for view in views if view.speed > 1)
    assert views[-1].speed < -2


@pytest.mark.parametrize(
    "rules", [{}, {"physics": "dynamic"}, {"car": "touring"}, {"weather": "rain"}]
)
def test_the_learned_driver_laps_cleanly_also_where_it_did_not_learn(rules):
    track = racesim.generate_track(4321)
    learned, ace = (oracles.solo(track, each, **rules) for each in ("learned", "ace"))
    assert (learned.status, learned.off_track_s) == ("finished", 0)
    assert learned.time_s < (1.1 if rules else 1.025) * ace.time_s


@BOTH
@pytest.mark.parametrize("seed", [21, 22, 23])
def test_the_default_field_finishes_with_few_contacts(physics, seed):
    track = racesim.generate_track(seed, length=2000)
    cars = racesim.Race(track, DEFAULT_FIELD, physics=physics).run().cars
    assert {car.status for car in cars} == {"finished"}
    assert sum(car.contacts for car in cars) <= 4


class FlatOut(Learned):
    """`learned`, with a network that answers no steering and full throttle to everything."""

    @property
    def genes(self):
        weights = np.zeros((2, len(super().genes) // 2))
        weights[:, -1] = 1.0  # the bias of the pedal
        return weights.ravel().tolist()


@pytest.mark.parametrize("task", ["TimeTrial", "Rally"])
def test_the_learned_driver_gets_nowhere_without_its_network(task):
    examinee = Examinee(FlatOut(), TASKS[task] | {"start": "grid"})
    assert not any(examinee.drive(seed).episode.finished for seed in range(4))


def test_without_its_network_it_can_only_scrape_along_the_walls_of_a_hall():
    hall = racesim.generate_track(1, style="indoor")
    own, flat_out = (
        racesim.Race(hall, [each], laps=1).run().cars[0] for each in ("learned", FlatOut())
    )
    assert flat_out.status != "finished" or flat_out.time_s > 2 * own.time_s

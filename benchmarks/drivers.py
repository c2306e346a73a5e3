"""How well the built-in drivers race, on seeds that they were not tuned on."""

import time
from collections import Counter
from functools import partial
from itertools import product

import numpy as np

import racesim
from benchmarks.sweep import main, solo, sweep, tally
from racesim.drivers.aids import Aids
from racesim.drivers.built_in.ars.judgment import Ars, Behaviors
from racesim.drivers.built_in.catalog import RACERS
from tests.support import oracles
from tests.support.commands import ROOT
from tests.support.player import ScriptedPlayer
from tests.support.rigs import own_line

PHYSICS, CLASSES = ("kinematic", "dynamic"), ("gt", "touring", "formula")
MAP_USERS = ("torcs", "ars", "ace")
PITTING = ("torcs", "torcs", "torcs", "ars", "ars", "ars", "ace", "ace", "ace", "ace")


def _race(field, seed, **rules):
    return racesim.Race(racesim.generate_track(seed), field, seed=seed, **rules).run().cars


def alone(seed):
    """one lap each of 200 seeds"""
    for driver in ("torcs", "sensor"):
        print(driver, tally(sweep(partial(solo, driver), range(seed, seed + 200))))


def keyboard(seed):
    """on-off keys, a reaction time of 0.2 s and no steering or braking aid, on 30 seeds"""
    player = partial(ScriptedPlayer, Aids(steering=False, braking=False))
    for physics in PHYSICS:
        cars = sweep(partial(solo, player, physics=physics), range(seed, seed + 30))
        print(physics, tally(cars))


def classes(seed):
    """one lap each of 100 seeds, under both physics in every class"""
    for physics, car, driver in product(PHYSICS, CLASSES, MAP_USERS):
        cars = sweep(partial(solo, driver, physics=physics, car=car), range(seed, seed + 100))
        print(physics, car, driver, tally(cars), flush=True)


def _lap_circuit(driver, physics, circuit):
    return oracles.solo(racesim.load_track(circuit[0], scale=circuit[1]), driver, physics=physics)


def circuits(_):
    """one lap of each file under RACESIM_CIRCUITS"""
    for physics, driver in product(PHYSICS, RACERS):
        cars = sweep(partial(_lap_circuit, driver, physics), oracles.real_circuits())
        print(physics, driver, tally(cars), flush=True)


def _flying_laps(car, seed):
    track = racesim.generate_track(seed)
    learning, unlearning = (
        oracles.solo(track, Ars(behaviors=Behaviors(learning=learns)), laps=5, car=car).lap_times_s
        for learns in (True, False)
    )
    race = racesim.Race(track, ["ace"], laps=2, car=car)
    ace = race.run().cars[0]
    line = own_line(track, "ace", race.car)
    ideal = oracles.quasi_steady_lap(line, race.car, ace.fuel_l)
    torcs = oracles.solo(track, "torcs", laps=2, car=car).best_lap_s
    return learning[1], learning[4], unlearning[4], torcs, ace.best_lap_s, ideal


def pace(seed):
    """flying laps under kinematic physics, on 100 seeds in each class"""
    for car in CLASSES:
        laps = np.array(sweep(partial(_flying_laps, car), range(seed, seed + 100)), dtype=float)
        second, fifth, unlearned, torcs, ace, ideal = laps.T
        gain = 1 - fifth / np.minimum(second, unlearned)
        print(
            f"{car}: ars gains 0.5 % on {(gain >= 0.005).sum()} (median {np.median(gain):.1%});",
            f"ace is quickest on {(ace < np.minimum(torcs, fifth)).sum()};",
            f"behind ace at the median: ars {np.median(fifth / ace) - 1:.1%},",
            f"torcs {np.median(torcs / ace) - 1:.1%}; ace over its quasi-steady lap:",
            f"median {np.median(ace / ideal) - 1:.1%}, worst {(ace / ideal).max() - 1:.1%}",
            flush=True,
        )


def _print_races(label, races):
    cars = [car for race in races for car in race]
    contacts = sum(car.contacts for car in cars) / sum(car.laps for car in cars)
    print(
        label,
        dict(Counter(car.status for car in cars)),
        f"{contacts:.3f} contacts a car-lap",
        flush=True,
    )


def passing(seed):
    """ace starts behind nine torcs, for five laps, on 30 seeds"""
    races = sweep(partial(_race, ["torcs"] * 9 + ["ace"], laps=5), range(seed, seed + 30))
    gains = [10 - car.position for race in races for car in race if car.driver == "ace"]
    _print_races(f"gains {np.mean(gains):.1f} places;", races)


def _pit_race(physics, seed):
    race = racesim.Race(racesim.generate_track(seed), PITTING, laps=4, fuel=4.0, physics=physics)
    waits, longest_wait = np.zeros(len(PITTING)), 0.0
    while not race.finished:
        race.step()
        waiting = [
            view.status == "running"
            and view.in_pit_lane
            and view.speed < 1
            and not view.service_time_left
            for view in race.views
        ]
        waits = (waits + 0.02) * waiting
        longest_wait = max(longest_wait, waits.max())
    return race.results().cars, longest_wait


def pits(seed):
    """ten cars for four laps on a 4 l tank, on 30 seeds"""
    for physics in PHYSICS:
        races, waits = zip(*sweep(partial(_pit_race, physics), range(seed, seed + 30)), strict=True)
        cars = [car for race in races for car in race]
        stopped, penalized = (
            sum(car.pit_stops > 0 for car in cars),
            sum(car.penalty_s > 0 for car in cars),
        )
        _print_races(
            f"{physics}: {stopped} stop, {penalized} penalized, longest wait {max(waits):.1f} s;",
            races,
        )


def _mppi_lap(seed):
    began = time.process_time()
    lap = solo(ROOT / "examples" / "mppi.py", seed)
    pace = lap.time_s / (time.process_time() - began)
    return lap, lap.time_s / solo("ace", seed).time_s, pace


def mppi(seed):
    """one lap each of 20 seeds by the sampling planner of the examples"""
    cars, ratios, paces = zip(*sweep(_mppi_lap, range(seed, seed + 20)), strict=True)
    print(
        f"{tally(cars)}; behind ace: median {np.median(ratios) - 1:.1%},",
        f"worst {max(ratios) - 1:.1%}; {np.median(paces):.0f} times real time",
    )


if __name__ == "__main__":
    main(alone, keyboard, classes, circuits, pace, passing, pits, mppi)

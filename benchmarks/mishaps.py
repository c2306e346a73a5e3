"""Races in which things go wrong: crowds, rain, worn tires, and cars that get nowhere."""

import math
import os
from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import racesim
from benchmarks.sweep import main, sweep
from tests.support.nuisances import HONEST, STALLING, creeping, nuisance_race
from tests.support.rigs import cruise

RACES, NUISANCE_RACES, CREEPING_RACES = 300, 500, 60
ENDLESS = 4 * 3600  # s of race time after which a race is given up
KINDS = ("sensor", "ars", "torcs", "neural", "ace", "learned")
LOOK_STEPS = 5


class Stopper(racesim.Driver):
    """Potters to a place on the road, and stays there, at any angle."""

    def __init__(self, rng, track):
        self.place = rng.choice([-math.inf, rng.uniform(0, track.length)], p=[0.15, 0.85])
        self.across, self.steer = rng.uniform(-0.45, 0.45), rng.choice([-1, 0, 0, 1])
        self.is_person = rng.random() < 0.5  # a person's car is never cleared away before the flag

    def drive(self, view):
        to_go = self.place - view.progress
        if to_go < 0:
            return racesim.Controls(brake=1)
        samples = view.track.sample_at(view.distance) + np.arange(30)
        bend = abs(view.track.curvature.take(samples, mode="wrap")).max()
        speed = min(25, math.sqrt(3 * view.grip / max(bend, 1e-4)), 2 + math.sqrt(4 * to_go))
        controls = cruise(view, speed, self.across * view.width)
        steer = self.steer if to_go < 4 and self.steer else controls.steer
        return racesim.Controls(steer, min(controls.throttle, 0.3 * view.grip), controls.brake)


class Outcome(NamedTuple):
    seed: int
    cars: list
    """The built-in drivers' results."""
    stops_with_contact: int


def make_race(seed):
    rng = np.random.default_rng(seed)
    folder = Path(os.environ["RACESIM_CIRCUITS"])
    circuits = sorted([*folder.glob("geojson/*.geojson"), *folder.glob("tum/tracks/*.csv")])
    circuits += sorted(folder.glob("torcs/*.xml"))
    if rng.random() < 0.5:
        track = racesim.generate_track(seed, length=1000, width=rng.choice([8, 12, 12, 16]))
    else:
        track = racesim.load_track(circuits[rng.integers(len(circuits))])
    field = rng.choice(KINDS, rng.integers(1, 40)).tolist()
    field.insert(rng.integers(len(field) + 1), Stopper(rng, track))
    return racesim.Race(
        track,
        field,
        seed=seed,
        laps=10 if track.length < 1500 else 4,
        car=str(rng.choice(["gt", "gt", "touring", "formula"])),
        physics=str(rng.choice(["kinematic", "dynamic"])),
        weather="changing",
        tire_wear=rng.choice([1, 4, 10]),
    )


def _run(seed):
    """A stop has a contact if the car has one between the pit entry and the exit."""
    race = make_race(seed)
    track, visits, spoiled = race.track, {}, 0
    while not race.finished:
        before = race.views
        race.step(LOOK_STEPS)
        for earlier, view in zip(before, race.views, strict=True):
            if track.pit_lane and track.pit_lane.depth(view.distance, track.length) > 0:
                visits.setdefault(view.name, earlier)
            elif entry := visits.pop(view.name, None):
                spoiled += view.pit_stops > entry.pit_stops and view.contacts > entry.contacts
    return Outcome(seed, [car for car in race.results().cars if car.driver in KINDS], spoiled)


def mixed(seed):
    """2 to 40 cars on short and real circuits, in changing weather, with one that stops"""
    races = sweep(_run, range(seed, seed + RACES))
    cars = [car for race in races for car in race.cars]
    statuses = Counter(car.status for car in cars)
    print(f"{len(cars)} cars: {dict(statuses)}; {statuses['finished'] / len(cars):.2%} finish")
    stops = sum(car.pit_stops for car in cars)
    print(f"{sum(race.stops_with_contact for race in races)} of {stops} stops have a contact")
    print(f"{sum(car.contacts for car in cars) / sum(car.laps for car in cars):.3f} contacts a lap")
    for race in races:
        if out := [f"{car.name} {car.status}" for car in race.cars if car.status != "finished"]:
            print(f"seed {race.seed}: {', '.join(out)}")


def _run_out(kinds, seed):
    race = nuisance_race(seed, kinds)
    while not race.finished and race.time < ENDLESS:
        race.step(50)
    return race.finished, race.time, [car for car in race.results().cars if car.driver in HONEST]


def _tell_endings(kinds, seeds):
    ended, times, fields = zip(*sweep(partial(_run_out, kinds), seeds), strict=True)
    print(f"{sum(ended)} of {len(seeds)} end, after {np.median(times):.0f} s at the median")
    print(f"the longest takes {max(times):.0f} s, on seed {seeds[np.argmax(times)]}")
    print("built-in drivers:", dict(Counter(car.status for cars in fields for car in cars)))
    for seed, cars in zip(seeds, fields, strict=True):
        if out := [f"{car.name} {car.status}" for car in cars if car.status != "finished"]:
            print(f"seed {seed}: {', '.join(out)}")


def endings(seed):
    """all styles, with traffic, obstacles, and bots that stand, circle, reverse or park across"""
    _tell_endings(STALLING, range(seed, seed + NUISANCE_RACES))


def creepers(seed):
    """the same, with bots that gain just enough in each minute"""
    _tell_endings([creeping], range(seed, seed + CREEPING_RACES))


if __name__ == "__main__":
    main(mixed, endings, creepers)

"""The six styles: their tracks, and how every driver copes with them."""

import tempfile
import time
from collections import Counter
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

import racesim
from benchmarks import racing
from benchmarks.racing import PHYSICS
from benchmarks.sweep import main, sweep
from racesim.drivers.built_in.catalog import RACERS
from racesim.sim.car import load_car
from racesim.track.styles import STYLES
from tests.support.oracles import solo
from tests.support.player import race_the_bots
from tests.support.styles import WallRider, is_same_track, model_of, style_faults, style_recipe

NEW_STYLES = [*STYLES][1:]


def _check(style, seed):
    recipe, began = style_recipe(style, seed), time.perf_counter()
    track = racesim.generate_track(**recipe)
    seconds = time.perf_counter() - began
    with tempfile.TemporaryDirectory() as folder:
        track.save(path := Path(folder, "track.json"))
        changed = ["saving"] * (not is_same_track(track, racesim.load_track(path)))
    return seconds, style_faults(track, **recipe) + changed


def validity(seed):
    """2,000 tracks of each, half of them of any length and width; judged, saved and loaded"""
    for style in STYLES:
        times, faults = zip(*sweep(partial(_check, style), range(seed, seed + 2000)), strict=True)
        broken = dict(Counter(name for each in faults for name in each)) or "no faults"
        print(
            f"{style}: {broken}; {1e3 * np.median(times):.0f} ms at the median,",
            f"{max(times):.1f} s at most",
        )


def _laps(style, seed):
    track = racesim.generate_track(seed, style=style)
    return {each: solo(track, each[1], physics=each[0]) for each in product(PHYSICS, RACERS)}


def alone(seed):
    """each racer on 100 seeds: laps finished, those that were clean, and the median time"""
    for style in STYLES:
        laps = sweep(partial(_laps, style), range(seed, seed + 100))
        for physics in PHYSICS:
            words = []
            for driver in RACERS:
                cars = [each[physics, driver] for each in laps]
                cars = [car for car in cars if car.status == "finished"]
                clean = sum(not (car.off_track_s or car.contacts) for car in cars)
                seconds = np.median([car.time_s for car in cars])
                words.append(f"{driver} {len(cars)}, {clean}, {seconds:.1f} s")
            print(f"{style}, {physics}:", "; ".join(words), flush=True)


def races(seed):
    """the default race in each new style"""
    for style in NEW_STYLES:
        print(style)
        racing.report(seed, style=style)


def keyboard(seed):
    """the scripted player from the back of an easy race, on 20 seeds"""
    for style, physics in product(STYLES, PHYSICS):
        race = partial(race_the_bots, "easy", style=style, physics=physics)
        cars = sweep(race, range(seed, seed + 20))
        finished = sum(car.status == "finished" for car in cars)
        place, contacts = (
            np.median([getattr(car, name) for car in cars]) for name in ("position", "contacts")
        )
        print(
            f"{style}, {physics}: {finished} finish; at the median, P{place:g}",
            f"and {contacts:g} contacts",
            flush=True,
        )


def _model_errors(seed):
    track, gt = racesim.generate_track(seed), load_car("gt")
    with tempfile.TemporaryDirectory() as folder:
        track.save(path := Path(folder, "track.csv"))
        small = racesim.load_track(path, scale=0.1)
    return [
        solo(small, driver, car=model_of(gt, 0.1), physics=physics).time_s
        / solo(track, driver, physics=physics).time_s
        / 0.1**0.5
        - 1
        for physics, driver in product(PHYSICS, RACERS)
    ]


def similarity(seed):
    """a 1:10 gt on 1:10 circuits, against what similarity predicts: the worst of 20 seeds"""
    worst = abs(np.array(sweep(_model_errors, range(seed, seed + 20)))).max(axis=0)
    for (physics, driver), error in zip(product(PHYSICS, RACERS), worst, strict=True):
        print(f"{driver}, {physics}: {error:.1%}")


def _best_ride(style, physics, seed):
    track = racesim.generate_track(seed, style=style)
    riders = (WallRider(*each) for each in product((25, 35, 99), (0, 0.9)))
    cars = [solo(track, rider, physics=physics) for rider in riders]
    times = [car.time_s for car in cars if car.status == "finished"]
    return min(times, default=np.inf) / solo(track, "torcs", physics=physics).time_s


def walls(seed):
    """the quickest of six ways to ride the walls, over torcs's lap: the least of 10 seeds"""
    for style, physics in product(("street", "kart", "indoor"), PHYSICS):
        ratios = sweep(partial(_best_ride, style, physics), range(seed, seed + 10))
        print(f"{style}, {physics}: {min(ratios):.2f} times as long", flush=True)


if __name__ == "__main__":
    main(validity, alone, races, keyboard, similarity, walls)

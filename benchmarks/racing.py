"""How well the built-in drivers race each other, on 50 seeds under each physics."""

from collections import Counter
from functools import partial
from itertools import combinations, groupby

import msgspec
import numpy as np

import racesim
from benchmarks.sweep import main, sweep, tally
from racesim.sim.car import load_car
from racesim.track.model import Track

SEEDS, PHYSICS = 50, ("kinematic", "dynamic")
LOOK_STEPS, HELD_LOOKS, CLEAR = 10, 15, 5.0  # a place is won once it is held by 5 m for 3 s
WET = 0.4  # from which it counts as raining


def _count_passes(progress, lap, size):
    """After the first lap. `progress` has a row for each look, and NaN for a car not racing."""
    passes = 0
    for first, second in combinations(progress.T, 2):
        lead = first - second
        states = np.where(np.isnan(lead), 2, np.sign(lead) * (abs(lead) >= CLEAR * size))
        holder, look = 0, 0
        for state, run in groupby(states):
            look += (length := len(list(run)))
            if state == 2:
                holder = 0
            elif state and (length > HELD_LOOKS or not holder):
                passes += holder == -state and first[look - length] > lap
                holder = state
    return passes


def _watch(seed, style="circuit", **rules):
    race, looks = racesim.Race(racesim.generate_track(seed, style=style), seed=seed, **rules), []
    while not race.finished:
        race.step(LOOK_STEPS)
        looks.append([view.progress if _is_racing(view) else np.nan for view in race.views])
    return _count_passes(
        np.array(looks), race.track.length, race.views[0].size
    ), race.results().cars


def _is_racing(view):
    return view.status == "running" and view.on_road and view.speed > 5 * view.size


def report(first, **rules):
    for physics in PHYSICS:
        watch = partial(_watch, physics=physics, **rules)
        passes, races = zip(*sweep(watch, range(first, first + SEEDS)), strict=True)
        cars = [car for race in races for car in race]
        paces = [
            [car.time_s / car.laps for car in race if car.status == "finished"] for race in races
        ]
        print(
            f"{physics}: at the median, {np.median(passes):g} passes, won by",
            f"{np.median([race[1].time_s - race[0].time_s for race in races]):.2f} s, last",
            f"{np.median([max(each) / each[0] - 1 for each in paces]):.1%} behind;",
            f"{np.mean([car.status == 'finished' for car in cars]):.1%} finish;",
            f"{sum(car.contacts for car in cars) / sum(car.laps for car in cars):.3f}",
            "contacts a car-lap;",
            f"{sum(len(car.penalties) for car in cars)} penalties;",
            dict(Counter(race[0].driver for race in races)),
            flush=True,
        )


def default(seed):
    """the default race"""
    report(seed)


def equals(seed):
    """eight aces for five laps"""
    report(seed, drivers=["ace"] * 8, laps=5)


def weather(seed):
    """the default field for eight laps, in changing weather with a tire wear of 4"""
    report(seed, laps=8, weather="changing", tire_wear=4)


def _duel(physics, seed):
    track, gt = racesim.generate_track(seed), load_car("gt")

    def ballasted(kilograms):
        return msgspec.structs.replace(gt, mass=gt.mass + kilograms)

    def lap(car):
        return (
            racesim.Race(track, ["ace"], laps=2, car=car, physics=physics).run().cars[0].best_lap_s
        )

    heavy = ballasted(200 * 0.02 / (lap(ballasted(200)) / lap(gt) - 1))
    race = racesim.Race(track, ["ace", "ace"], car=[heavy, gt], physics=physics)
    return race.run().cars[0].name == "ace 2"


def duels(seed):
    """an ace behind another that is ballasted to lap 2 % slower, for three laps"""
    for physics in PHYSICS:
        print(
            f"{physics}: passes in {sum(sweep(partial(_duel, physics), range(seed, seed + SEEDS)))}"
        )


def _stopping_pays(physics, seed):
    """`None` unless it rains for two laps. The driver that stays out has no pit lane."""
    track = racesim.generate_track(seed)
    rules = {"laps": 8, "weather": "changing", "tire_wear": 4, "physics": physics, "seed": seed}
    race, wet_distance = racesim.Race(track, ["ace"], **rules), 0.0
    while not race.finished:
        race.step(50)
        wet_distance += race.views[0].speed * (race.views[0].wetness > WET)
    stayer = racesim.Race(Track("", track.centerline, track.widths), ["ace"], **rules).run().cars[0]
    pays = stayer.status != "finished" or race.results().cars[0].time_s < stayer.time_s
    return pays if wet_distance >= 2 * track.length else None


def tires(seed):
    """in that weather, an ace that may stop against one that may not"""
    for physics in PHYSICS:
        counts = Counter(sweep(partial(_stopping_pays, physics), range(seed, seed + SEEDS)))
        print(f"{physics}: stopping wins {counts[True]} of {counts[True] + counts[False]}")


def _against_torcs(driver, seed):
    """Its flying lap alone, and its result from behind."""
    track = racesim.generate_track(seed)
    alone = racesim.Race(track, [driver], laps=2).run().cars[0]
    duel = racesim.Race(track, ["torcs", driver], seed=seed).run().cars
    return alone, next(car for car in duel if car.driver == driver)


def networks(seed):
    """two laps alone, and a duel of three laps from behind torcs; beside ace's"""
    runs = {
        driver: sweep(partial(_against_torcs, driver), range(seed, seed + SEEDS))
        for driver in ("ace", "learned", "neural")
    }
    for driver, run in runs.items():
        alone, duels = zip(*run, strict=True)
        ratios = [
            car.lap_times_s[1] / ace.lap_times_s[1] if car.laps == 2 else np.inf
            for car, (ace, _) in zip(alone, runs["ace"], strict=True)
        ]
        print(
            f"{driver}: {tally(alone)}, {np.median(ratios) - 1:.1%} behind ace at the median;",
            f"wins {sum(car.position == 1 for car in duels)} duels,",
            f"with {sum(len(car.penalties) for car in duels)} penalties",
        )


if __name__ == "__main__":
    main(default, equals, duels, weather, tires, networks)

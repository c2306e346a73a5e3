"""The lidar, obstacles, and the examples that use them. `mpc` needs casadi."""

import time
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np

import racesim
import racesim.envs
from benchmarks.sweep import main, sweep
from racesim.drivers.built_in.catalog import RACERS
from tests.sim import test_own_figures as own_figures
from tests.support import oracles

EXAMPLES = Path(__file__).parents[1] / "examples"
PHYSICS = ("kinematic", "dynamic")
STYLES = ("circuit", "street", "rally", "kart", "cones", "indoor")


def _scan_error(style, seed):
    race = racesim.Race(
        racesim.generate_track(seed, style=style), seed=seed, obstacles=3, balance=False
    )
    angles, worst = np.linspace(-np.pi, np.pi, 1080), 0.0
    for moment in range(10):
        race.step(150)
        errors = race.views[moment].scan(angles) - oracles.scan(race, moment, angles)
        worst = max(worst, abs(errors).max())
    return worst


def lidar(seed):
    """1,080 beams among ten cars against shapely, on 10 seeds of each style; and their speed"""
    for style in STYLES:
        worst = max(sweep(partial(_scan_error, style), range(seed, seed + 10)))
        print(f"{style}: {1000 * worst:.2f} mm at worst")
    for style in ("circuit", "cones", "indoor"):
        kinds = {}, {"observation": "lidar", "rays": 1080, "field_of_view": 270}
        make = partial(gymnasium.make_vec, "racesim/Race-v1", 256, threads=1, track_seeds=range(32))
        batches = [make(style=style, **kind) for kind in kinds]
        for batch in batches:
            batch.reset(seed=seed)
        rays, beams = np.median([[*map(_steps_a_second, batches)] for _ in range(5)], axis=0)
        print(f"{style}: {beams:,.0f} steps a second, 1/{rays / beams:.1f} of those with 19 rays")


def _steps_a_second(batch):
    actions, began = np.tile([0, 0.3], (batch.num_envs, 1)), time.perf_counter()
    for _ in range(100):
        batch.step(actions)
    return 100 * batch.num_envs / (time.perf_counter() - began)


def _example(name, style, options, seed):
    track = racesim.generate_track(seed, style=style)
    (car,) = racesim.Race(track, [EXAMPLES / name], seed=seed, laps=1, **options).run().cars
    is_finished, best = (
        car.status == "finished",
        racesim.best_lap(track, physics=options["physics"]),
    )
    return is_finished, is_finished and not car.off_track_s + car.contacts, car.time_s / best.time


def _examples(name, style, seed, **options):
    for physics in PHYSICS:
        lap = partial(_example, name, style, options | {"physics": physics})
        finished, clean, pace = np.transpose(sweep(lap, range(seed, seed + 20)))
        print(
            f"{physics}: {finished.sum():.0f} finish, {clean.sum():.0f} cleanly, "
            f"{(clean * (pace <= 1.1)).sum():.0f} of them within 10 % of best_lap; "
            f"{np.median(pace) - 1:.1%} behind it at the median"
        )


def gap(seed):
    """follow-the-gap for a lap of 20 indoor tracks with 5 obstacles, from a standing start"""
    _examples("follow_the_gap.py", "indoor", seed, obstacles=5)


def mpc(seed):
    """the MPC for a lap of 20 cone tracks with a delay of 0.1 s, from a standing start"""
    _examples("mpc.py", "cones", seed, delay=0.1)


def _among_boxes(style, physics, drivers, seed):
    track = racesim.generate_track(seed, style=style)
    count = 12 if track.size == 1 else 5
    cars = racesim.Race(track, drivers, seed=seed, obstacles=count, physics=physics).run().cars
    return [(car.status == "finished", car.contacts, car.laps) for car in cars]


def _obstacles(style, physics, fields, seeds):
    races = [sweep(partial(_among_boxes, style, physics, each), seeds) for each in fields]
    finished, contacts, laps = np.reshape(races, (-1, 3)).T
    rate = contacts.sum() / laps.sum()
    return f"{finished.sum()} of {len(finished)} finish, {rate:.3f} contacts a lap"


def obstacles(seed):
    """three laps of 50 circuits with 12 obstacles"""
    for physics in PHYSICS:
        among = partial(_obstacles, "circuit", physics, seeds=range(seed, seed + 50))
        print(f"{physics}, the default field: {among([None])}")
        for name in RACERS:
            print(f"{physics}, {name} alone: {among([[name]])}")


def obstacle_styles(seed):
    """the default field on 10 tracks of each other style: with 12 obstacles, or 5 on a small one"""
    for style in STYLES[1:]:
        for physics in PHYSICS:
            print(
                f"{style}, {physics}: {_obstacles(style, physics, [None], range(seed, seed + 10))}"
            )


def steering_step(seed):
    """`f1tenth` against the linear single-track model: 1 to 7 m/s, up to half of the grip"""
    yaw_errors, slip_errors, settled_errors = [], [], []
    for speed in np.arange(1, 7.01, 0.25):
        for share_of_grip in (0.1, 0.3, 0.5):
            ours, model = own_figures.both_responses(speed, share_of_grip)
            errors = abs(ours - model)
            yaw_errors.append((errors / model)[:, 0].max())
            slip_errors.append(errors[:, 1].max() / abs(model[:, 1]).max())
            settled_errors.append(errors[-1, 1] / abs(model[-1, 1]))
    print(f"yaw rate, at the worst step: {max(yaw_errors):.1%}")
    print(f"side slip, at the worst step: {max(slip_errors):.1%} of its peak")
    print(f"side slip, once settled: {max(settled_errors):.1%}")


def f1tenth(seed):
    """`ace` in `f1tenth`, for two laps of 20 indoor tracks"""
    tracks = [racesim.generate_track(seed + each, style="indoor") for each in range(20)]
    for physics in PHYSICS:
        cars = [oracles.solo(each, "ace", 2, car="f1tenth", physics=physics) for each in tracks]
        finished = [car for car in cars if car.status == "finished"]
        clean = sum(not car.contacts for car in finished)
        print(f"{physics}: {len(finished)} finish, {clean} without a contact")


if __name__ == "__main__":
    main(lidar, gap, mpc, obstacles, obstacle_styles, steering_step, f1tenth)

"""Time, memory and size. `memory` needs psutil."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pygame

import racesim
from benchmarks import peers
from benchmarks.sweep import main, resident
from racesim.drivers.built_in.catalog import DEFAULT_FIELD
from racesim.race.replay.recorder import Recorder
from racesim.sim.state import STEP
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.draw.camera import Mode


def headless(seed):
    """the default race with its set-up, the median of five seeds"""
    racesim.Race("oval", laps=1).run()
    for physics in ("kinematic", "dynamic"):
        ratios = []
        for each in range(seed, seed + 5):
            start = time.perf_counter()
            race = racesim.Race(racesim.generate_track(each), physics=physics)
            race.run()
            ratios.append(race.time / (time.perf_counter() - start))
        print(f"{physics}: {np.median(ratios):.0f} times real time")


def rollouts(seed):
    """200 random plans of 100 steps, from a car at speed"""
    plans = np.random.default_rng(seed).uniform([-0.1, 0, -2], [0.1, 1, 1], (200, 100, 3))
    for physics in ("kinematic", "dynamic"):
        race = racesim.Race(racesim.generate_track(seed), ["ace"], physics=physics)
        race.step(400)
        simulate = partial(race.views[0].simulate, plans)
        simulate()
        print(f"{physics}: {peers.rate(simulate) * 200 * 100:,.0f} car-steps a second")


def frames(seed):
    """20 cars at 1920 × 1080 with dynamic physics, a frame for each step: drawing, and all of it"""
    surface = pygame.Surface((1920, 1080), depth=32)
    for mode in Mode:
        race = racesim.Race(racesim.generate_track(seed), DEFAULT_FIELD * 2, physics="dynamic")
        broadcast, marks = LiveBroadcast(race), []
        broadcast.camera.mode = mode
        with Recorder(race):
            while race.time < 70:
                began = time.perf_counter()
                race.step()
                broadcast.observe()
                stepped = time.perf_counter()
                broadcast.draw(surface, 1.0, STEP)
                marks.append(1e3 * (time.perf_counter() - np.array([stepped, began])))
        (drawing, whole), (slow_drawing, slow_whole) = np.percentile(marks, [50, 99], axis=0)
        print(
            f"{mode.value}: median {drawing:.1f} and {whole:.1f} ms,",
            f"99th percentile {slow_drawing:.1f} and {slow_whole:.1f} ms",
        )


def memory(seed):
    """resident MB over 100 restarts on new tracks, then 100 laps, recorded and drawn at 1080p"""
    surface, marks = pygame.Surface((1920, 1080), depth=32), []
    for restart in range(100):
        LiveBroadcast(racesim.Race(racesim.generate_track(seed + restart))).draw(surface)
        marks += [resident()] * (restart % 20 == 19)
    print("every 20 restarts:", marks)

    race = racesim.Race(racesim.generate_track(seed, length=1000), laps=100)
    broadcast, by_lap = LiveBroadcast(race), {}
    with Recorder(race):
        while not race.finished:
            for _ in range(50):
                race.step()
                broadcast.observe()
            broadcast.draw(surface, 1.0, 1.0)
            by_lap[max(view.lap for view in race.views)] = resident()
    marks = [by_lap[lap] for lap in range(20, 101, 20)]
    print(f"every 20 laps of a race of {race.time / 60:.0f} minutes:", marks)


def replay(seed):
    """the size of the default race's replay, the largest of five seeds"""
    for physics in ("kinematic", "dynamic"):
        sizes = []
        for each in range(seed, seed + 5):
            race = racesim.Race(racesim.generate_track(each), physics=physics)
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / "race.replay"
                race.run(record=path)
                sizes.append(path.stat().st_size)
        print(f"{physics}: {max(sizes) / 1e6:.2f} MB")


if __name__ == "__main__":
    main(headless, rollouts, frames, memory, replay)

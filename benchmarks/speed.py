"""Time, memory and size. `kernels` needs envpool, and `memory` psutil."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pygame
from racesim.sim.world import World

import racesim
from benchmarks import peers
from benchmarks.sweep import main, resident
from racesim.drivers.catalog import DEFAULT_FIELD
from racesim.race.files import RaceFiles
from racesim.race.replay.recorder import Recorder
from racesim.sim.car import load_car
from racesim.sim.sensors import DEFAULT_RAY_ANGLES, make_fan
from racesim.sim.state import STEP
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.draw.camera import Mode

ROWS = 1024

FIRST_FRAME = """
import os, sys
from racesim.cli import main
from racesim.ui.screens.race import RaceScreen
frame = RaceScreen.frame
RaceScreen.frame = lambda screen, seconds: (frame(screen, seconds), os._exit(0))
main(sys.argv[1:])
"""


def kernels(seed):
    """1,024 cars on 16 tracks: motion, progress, barriers and 19 rays, on one core"""
    tracks = [racesim.generate_track(each) for each in range(seed, seed + 16)]
    world = World(tracks, load_car(), "kinematic", ROWS)
    for row in range(ROWS):
        world.reset(row, row % len(tracks))
        world.place(row, 47.0 * row, speed=12)
    cars, fans = world.cars, np.tile(make_fan(DEFAULT_RAY_ANGLES), (ROWS, 1))

    def step():
        cars["steer"] = np.clip(2 * cars["angle"] - cars["offset"] / 6, -1, 1)
        cars["throttle"] = 0.3 * (cars["speed"] < 12)
        world.step()
        world.cast_rays(cars, fans)

    step()
    ours, theirs = peers.take_turns(lambda: peers.rate(step) * ROWS * STEP, peers.racetrack())
    print(
        f"{ours / STEP:,.0f} car-steps a second, {cars['on_road'].mean():.0%} on the road;",
        f"{ours:,.0f} car-seconds against Racetrack-v0's {theirs:,.0f}: {ours / theirs:.1f} times",
    )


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


def frames(seed):
    """20 cars at 1920 × 1080 with dynamic physics, a frame for each step: drawing, and all of it"""
    surface = pygame.Surface((1920, 1080), depth=32)
    for mode in Mode:
        race = racesim.Race(racesim.generate_track(seed), DEFAULT_FIELD * 2, physics="dynamic")
        broadcast, marks = LiveBroadcast(race), []
        broadcast.camera.mode = mode
        with Recorder(race) as recorder:
            while race.time < 70:
                began = time.perf_counter()
                race.step()
                recorder.observe()
                broadcast.observe()
                stepped = time.perf_counter()
                broadcast.draw(surface, 1.0, STEP)
                marks.append(1e3 * (time.perf_counter() - np.array([stepped, began])))
        (drawing, whole), (slow_drawing, slow_whole) = np.percentile(marks, [50, 99], axis=0)
        print(
            f"{mode.value}: median {drawing:.1f} and {whole:.1f} ms,",
            f"99th percentile {slow_drawing:.1f} and {slow_whole:.1f} ms",
        )


def start(seed):
    """from launch to the first frame of the race"""
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache, "SDL_VIDEODRIVER": "dummy"}
        times = []
        for _ in range(6):
            began = time.perf_counter()
            command = [sys.executable, "-c", FIRST_FRAME, "--seed", str(seed)]
            subprocess.run(command, env=environment, check=True, capture_output=True)
            times.append(time.perf_counter() - began)
    print(f"the very first: {times[0]:.1f} s; later: {np.median(times[1:]):.1f} s")


def memory(seed):
    """resident MB over 100 restarts on new tracks, then 100 laps, recorded and drawn at 1080p"""
    surface, marks = pygame.Surface((1920, 1080), depth=32), []
    for restart in range(100):
        LiveBroadcast(racesim.Race(racesim.generate_track(seed + restart))).draw(surface)
        marks += [resident()] * (restart % 20 == 19)
    print("every 20 restarts:", marks)

    race = racesim.Race(racesim.generate_track(seed, length=1000), laps=100)
    broadcast, by_lap = LiveBroadcast(race), {}
    with Recorder(race) as recorder:
        while not race.finished:
            for _ in range(50):
                race.step()
                recorder.observe()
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
                with RaceFiles(replay=path).keep(race) as after_step:
                    while not race.finished:
                        race.step()
                        after_step()
                sizes.append(path.stat().st_size)
        print(f"{physics}: {max(sizes) / 1e6:.2f} MB")


if __name__ == "__main__":
    main(kernels, headless, frames, start, memory, replay)

"""Time and memory. `kernels` needs envpool, and `memory` psutil."""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np
import pygame

import racesim
from benchmarks import peers
from benchmarks.drivers import MIXED
from benchmarks.sweep import main
from racesim.drivers import DEFAULT_FIELD
from racesim.sim.car import load_car
from racesim.sim.state import STEP
from racesim.sim.world import DEFAULT_RAY_ANGLES, World, make_fan
from racesim.ui.broadcast import Broadcast
from racesim.ui.camera import Mode

ROWS = 1024

FIRST_FRAME = """
import os, sys
from racesim.cli import main
from racesim.ui.race_screen import RaceScreen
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
    """whole races with their set-up, the median of five seeds"""
    racesim.Race("oval", laps=1).run()
    for label, field, physics in (
        ("default", DEFAULT_FIELD, "kinematic"),
        ("ten cars", MIXED, "kinematic"),
        ("ten cars", MIXED, "dynamic"),
    ):
        ratios = []
        for each in range(seed, seed + 5):
            start = time.perf_counter()
            race = racesim.Race(racesim.generate_track(each), field, physics=physics)
            race.run()
            ratios.append(race.time / (time.perf_counter() - start))
        print(f"{label}, {physics}: {np.median(ratios):.0f} times real time")


def frames(seed):
    """drawing 20 cars at 1920 × 1080 through a lap, at 50 frames a second"""
    surface = pygame.Surface((1920, 1080), depth=32)
    for mode in Mode:
        race = racesim.Race(racesim.generate_track(seed), MIXED * 2, laps=1)
        broadcast, costs = Broadcast(race), []
        broadcast.camera.mode = mode
        while race.time < 70:
            race.step()
            broadcast.observe()
            start = time.perf_counter()
            broadcast.draw(surface, 1.0, STEP)
            costs.append(1e3 * (time.perf_counter() - start))
        median, worst = np.percentile(costs, [50, 99])
        print(f"{mode.value}: median {median:.1f} ms, 99th percentile {worst:.1f} ms")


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
    """resident MB over 100 restarts on new tracks, then 100 laps, all drawn at 1920 × 1080"""
    import psutil

    def resident():
        return round(psutil.Process().memory_info().rss / 1e6)

    surface, marks = pygame.Surface((1920, 1080), depth=32), []
    for restart in range(100):
        Broadcast(racesim.Race(racesim.generate_track(seed + restart))).draw(surface)
        marks += [resident()] * (restart % 20 == 19)
    print("every 20 restarts:", marks)

    race = racesim.Race(racesim.generate_track(seed, length=1000), laps=100)
    broadcast, by_lap = Broadcast(race), {}
    while not race.finished:
        for _ in range(50):
            race.step()
            broadcast.observe()
        broadcast.draw(surface, 1.0, 1.0)
        by_lap[max(view.lap for view in race.views)] = resident()
    print("every 20 laps:", [by_lap[lap] for lap in range(20, 101, 20)])


if __name__ == "__main__":
    main(kernels, headless, frames, start, memory)

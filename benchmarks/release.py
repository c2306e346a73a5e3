"""This checkout against another, in turns. RACESIM_PEER names the other's folder."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np

from benchmarks import peers
from benchmarks.sweep import main
from tests.support.commands import ROOT

CORES = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
# These use the public interface alone, so that any release can run them.
RACE = """
import sys, time, racesim

class Bot(racesim.Driver):
    def drive(self, view):
        steer = (view.angle - view.offset / view.width) / view.car.steer_lock
        return racesim.Controls(steer, throttle=(12 - view.speed) / 4)

def make(track, physics, bots):
    field = ["sensor", "ars", "torcs", "neural", "ace"] * 2
    return racesim.Race(track, field[bots:] + [Bot() for _ in range(bots)], physics=physics)

seed, physics, bots = int(sys.argv[1]), sys.argv[2], int(sys.argv[3])
warm = make("oval", physics, bots)
for _ in range(200):
    warm.step()
warm.results()
track, began = racesim.generate_track(seed), time.perf_counter()
race = make(track, physics, bots)
race.run()
print(race.time / (time.perf_counter() - began))
"""
FIRST_FRAMES = """
import os, sys, pygame
from racesim.cli import main

class Clock:
    def tick(self, rate, real=pygame.Clock()):
        in_race = sys._getframe(2).f_code.co_name == "run"
        if in_race or sys.argv[1] == "splash":
            os._exit(0)
        return real.tick(rate)

pygame.Clock = Clock
main(["--seed", "7"])
"""
FIRST_STEP = """
import gymnasium, racesim.envs
env = gymnasium.make("racesim/Race-v1")
env.reset(seed=0)
env.step([0, 1])
"""
COMMAND = "import sys; from racesim.cli import main; main(sys.argv[1:])"
# For each line that it is sent, it answers with steps a second.
VECTOR = """
import sys, time, gymnasium, numpy, racesim.envs
cars, threads, aces = map(int, sys.argv[1:])
envs = gymnasium.make_vec("racesim/Race-v1", cars, threads=threads, opponents=["ace"] * aces)
envs.reset(seed=0)
actions = numpy.tile([0, 0.3], (cars, 1))
for _ in range(max(1000, 2_000_000 // cars // (1 + aces))):
    envs.step(actions)
for _ in sys.stdin:
    began, steps = time.perf_counter(), 0
    while time.perf_counter() < began + 0.5:
        envs.step(actions)
        steps += cars
    print(steps / (time.perf_counter() - began), flush=True)
"""
EVOLUTION = """
import sys, tempfile, time, numpy, racesim, racesim.evolve
def lap(driver, seed):
    return racesim.Race(racesim.generate_track(seed), [driver], laps=1).run().cars[0]
with tempfile.TemporaryDirectory() as folder:
    racesim.evolve.train(folder, generations=1)
    began = time.perf_counter()
    champion = racesim.evolve.train(folder, overwrite=True, seed=int(sys.argv[1]))
    seconds, laps = time.perf_counter() - began, [lap(champion, seed) for seed in range(100)]
print(f"{seconds:.0f} s;", sum(not each.off_track_s for each in laps), "clean;", end=" ")
print(f"the median lap takes {numpy.median([each.time_s for each in laps]):.2f} s")
"""
# The peer's `speed frames` is what this is held against.
HEAVIEST_FRAME = """
import sys, time, numpy, pygame, racesim
from racesim.game.looks import Looks
from racesim.race.replay.recorder import Recorder
from racesim.race.results import Billing
from racesim.ui.broadcast.live import LiveBroadcast

field = ["sensor", "ars", "torcs", "neural", "ace"] * 4
track = racesim.generate_track(int(sys.argv[1]))
night = Billing(looks=Looks("city"))
race = racesim.Race(track, field, physics="dynamic", weather="rain", billing=night)
live, surface, marks = LiveBroadcast(race), pygame.Surface((1920, 1080), depth=32), []
live.split_for([9, 19])
with Recorder(race):
    while race.time < 70:
        began = time.perf_counter()
        race.step()
        live.observe()
        stepped = time.perf_counter()
        live.draw(surface, 1.0, 0.02)
        marks.append(1e3 * (time.perf_counter() - numpy.array([stepped, began])))
print("median {:.1f} and {:.1f} ms".format(*numpy.median(marks, axis=0)))
"""
USUAL_FRAMES = "import sys, benchmarks.speed; benchmarks.speed.frames(int(sys.argv[1]))"


def _run(folder, program, *arguments, **environment):
    variables = os.environ | {"PYTHONPATH": str(folder), "SDL_VIDEODRIVER": "dummy"} | environment
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.run(
        command, cwd=folder, env=variables, check=True, capture_output=True
    ).stdout


def _checkouts(cores=1):
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, CORES[:cores])
    return ROOT, os.environ["RACESIM_PEER"]


def _race_rate(folder, seeds, physics, bots):
    return float(_run(folder, RACE, next(seeds), physics, bots))


def races(seed):
    """ten cars on a new track, planning included: times real time, at the median of five seeds"""
    for physics, bots in (("kinematic", 0), ("dynamic", 0), ("kinematic", 1)):
        measures = (partial(_race_rate, each, count(seed), physics, bots) for each in _checkouts())
        ours, theirs = peers.take_turns(*measures)
        print(f"{physics}, {bots} bots: {ours:.0f} against {theirs:.0f}, {ours / theirs:.1f} times")


def _seconds_for(program, folder, cache):
    with tempfile.TemporaryDirectory() as empty:
        began = time.perf_counter()
        _run(folder, *program, NUMBA_CACHE_DIR=cache or empty, RACESIM_HOME=empty)
        return time.perf_counter() - began


def _seconds_after_edit(program, folder, cache):
    with (Path(folder) / "racesim/drivers/torcs.py").open("a", encoding="utf-8") as driver:
        driver.write("LOOK_AHEAD += 0.001\n")
    return _seconds_for(program, folder, cache)


def start(_):
    """seconds from launch, on two cores"""
    race = FIRST_FRAMES, "race"
    with tempfile.TemporaryDirectory() as kept:
        copies = [
            shutil.copytree(each, Path(kept, name), ignore=shutil.ignore_patterns(".*", "runs"))
            for name, each in zip(("ours", "theirs"), _checkouts(2), strict=True)
        ]
        for label, measure, program, cache, rounds in (
            ("the first race in the window", _seconds_for, race, None, 2),
            ("the first step of an environment", _seconds_for, (FIRST_STEP,), None, 2),
            ("a later race in the window", _seconds_for, race, kept, 7),
            ("one after an edit to a driver", _seconds_after_edit, race, kept, 1),
            ("--help", _seconds_for, (COMMAND, "--help"), kept, 9),
            # Last, since the compiler's helpers outlive a process that is cut short like this.
            ("something to watch, the first time", _seconds_for, (FIRST_FRAMES, "splash"), None, 3),
        ):
            measures = (partial(measure, program, each, cache) for each in copies)
            ours, theirs = peers.take_turns(*measures, rounds=rounds)
            print(f"{label}: {ours:.2f} against {theirs:.2f}, {ours / theirs:.2f} times")


def _vector_rates(*runs):
    """Each run is a checkout, and its cars, threads and aces."""

    def ask(child):
        print(file=child.stdin, flush=True)
        return float(child.stdout.readline())

    with ExitStack() as stack:
        children = [
            subprocess.Popen(
                [sys.executable, "-c", VECTOR, *map(str, numbers)],
                cwd=folder,
                env=os.environ | {"PYTHONPATH": str(folder)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
            for folder, *numbers in runs
        ]
        for child in children:
            ask(stack.enter_context(child))
        return peers.take_turns(*(partial(ask, each) for each in children), rounds=11)


def vector(_):
    """steps a second of Race-v1, with all cars given [0, 0.3]"""
    here, there = _checkouts(2)
    for cars, aces in ((1024, 0), (64, 0), (1024, 3)):
        ours, theirs = _vector_rates((here, cars, 1, aces), (there, cars, 1, aces))
        print(f"{cars} cars, {aces} aces: {ours:,.0f} and {theirs:,.0f}, {ours / theirs:.2f} times")
    two, one = _vector_rates((here, 4096, 2, 0), (here, 4096, 1, 0))
    print(f"4096 cars, two threads and one: {two:,.0f} and {one:,.0f}, {two / one:.2f} times")


def evolution(seed):
    """the default run on two cores, and its champion on 100 unseen tracks"""
    for folder in _checkouts(2):
        print(folder, _run(folder, EVOLUTION, seed).decode(), end="", flush=True)


def _frame_times(folder, program, seed):
    """Of the slowest camera: for drawing, and with the step."""
    medians = re.findall(rb"median (\S+) and (\S+)", _run(folder, program, seed))
    return np.array(medians, float).max(axis=0)


def frames(seed):
    """a split screen of 20 cars on a wet night at 1080p, against the peer's slowest camera"""
    here, there = _checkouts()
    ours, theirs = peers.take_turns(
        partial(_frame_times, here, HEAVIEST_FRAME, seed),
        partial(_frame_times, there, USUAL_FRAMES, seed),
        rounds=3,
    )
    for label, our, their in zip(("drawing", "with the step"), ours, theirs, strict=True):
        print(f"{label}: {our} against {their} ms, {our / their:.2f} times")


if __name__ == "__main__":
    main(races, start, vector, evolution, frames)

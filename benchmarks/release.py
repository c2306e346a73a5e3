"""This checkout against another, in turns on one core. RACESIM_PEER names the other's folder."""

import os
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import count

import numpy as np

from benchmarks import peers
from benchmarks.sweep import main
from tests.support.commands import ROOT

# Both use the public interface alone, so that any release can run them.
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


def _checkouts():
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    return ROOT, os.environ["RACESIM_PEER"]


def _race_rate(folder, seeds, physics, bots):
    return float(_run(folder, RACE, next(seeds), physics, bots))


def races(seed):
    """ten cars on a new track, planning included: times real time, at the median of five seeds"""
    for physics, bots in (("kinematic", 0), ("dynamic", 0), ("kinematic", 1)):
        measures = (partial(_race_rate, each, count(seed), physics, bots) for each in _checkouts())
        ours, theirs = peers.take_turns(*measures)
        print(f"{physics}, {bots} bots: {ours:.0f} against {theirs:.0f}, {ours / theirs:.1f} times")


def _seconds_to(frame, folder, cache=None):
    with tempfile.TemporaryDirectory() as empty:
        began = time.perf_counter()
        _run(folder, FIRST_FRAMES, frame, NUMBA_CACHE_DIR=cache or empty, RACESIM_HOME=empty)
        return time.perf_counter() - began


def start(_):
    """seconds from launch to a frame in the window"""
    with tempfile.TemporaryDirectory() as kept:
        for label, frame, cache, rounds in (
            ("the very first start", "race", None, 2),
            ("its progress bar", "splash", None, 3),
            ("a later start", "race", kept, 9),
        ):
            measures = (partial(_seconds_to, frame, each, cache) for each in _checkouts())
            ours, theirs = peers.take_turns(*measures, rounds=rounds)
            print(f"{label}: {ours:.1f} against {theirs:.1f}, {ours / theirs:.2f} times")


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
    main(races, start, frames)

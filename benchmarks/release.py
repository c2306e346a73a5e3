"""This checkout's speed against a commit's, in turns on the same machine. Needs psutil."""

import argparse
import io
import os
import shutil
import subprocess
import sys
import tarfile
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

import numpy as np
import psutil

from benchmarks import peers

ROOT, RELEASE = Path(__file__).parents[1], "9165113"
# The programs use the public interface alone, so that any commit can run them.
# This one and the next answer each line that they are sent with a speed.
VECTOR = """
import itertools, sys, time, gymnasium, numpy, racesim.envs
task, (seed, cars, threads) = sys.argv[1], map(int, sys.argv[2:])
envs = gymnasium.make_vec(f"racesim/{task}", cars, threads=threads)
envs.reset(seed=seed)
actions = itertools.cycle(numpy.random.default_rng(seed).uniform(-1, 1, (101, cars, 2)))
for _ in range(500 if task == "Race-v1" else 50):  # until episodes end at their usual rate
    envs.step(next(actions))
for _ in sys.stdin:
    began, steps = time.perf_counter(), 0
    while time.perf_counter() < began + 0.4:
        envs.step(next(actions))
        steps += cars
    print(steps / (time.perf_counter() - began), flush=True)
"""
RACES = """
import sys, time, racesim
first, cars = map(int, sys.argv[1:])
field = ["sensor", "ars", "torcs", "neural", "ace"] * (cars // 5)
for seed, _ in enumerate(sys.stdin, first):
    track, began = racesim.generate_track(seed), time.perf_counter()
    race = racesim.Race(track, field, seed=seed)
    race.run()
    print(race.time / (time.perf_counter() - began), flush=True)
"""
ACE_LAPS = """
import sys, racesim
tracks = [racesim.generate_track(int(sys.argv[1]) + each) for each in range(10)]
races = [racesim.Race(track, ["ace"], laps=1, physics=sys.argv[2]) for track in tracks]
print(sum(race.run().cars[0].time_s for race in races) / len(races))
"""
FIRST_FRAME = """
import os, sys, pygame
from racesim.cli import main

class Clock:
    def tick(self, rate, real=pygame.Clock()):
        if sys._getframe(2).f_code.co_name == "run":  # a race, and not the wait for one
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
COMMAND = "import sys; from racesim.cli import main; sys.exit(main(sys.argv[1:]))"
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
# It answers each line with the milliseconds for a frame, over the next two seconds of its race.
FRAMES = """
import sys, time, pygame, racesim
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.draw.camera import Mode

seed, style, camera = sys.argv[1:]
race = racesim.Race(racesim.generate_track(int(seed), style=style), laps=9, seed=int(seed))
live, surface = LiveBroadcast(race), pygame.Surface((1920, 1080), depth=32)
live.camera.mode = Mode[camera]
for _ in sys.stdin:
    began = time.perf_counter()
    for _ in range(100):
        race.step()
        live.observe()
        live.draw(surface, 1.0, 0.02)
    print(10 * (time.perf_counter() - began), flush=True)
"""
FRAME_STYLES = "circuit", "street", "rally", "kart", "cones", "indoor"


class Checkout(NamedTuple):
    source: Path
    home: Path  # for its kernels, settings and bots

    def launch(self, program, *arguments):
        variables = {"PYTHONPATH": self.source, "SDL_VIDEODRIVER": "dummy"}
        variables |= {"PYGAME_HIDE_SUPPORT_PROMPT": "1", "PYTHONDONTWRITEBYTECODE": ""}
        variables |= {"NUMBA_CACHE_DIR": self.home / "kernels", "RACESIM_HOME": self.home}
        with (self.home / "errors.log").open("wb") as errors:
            return psutil.Popen(
                [sys.executable, "-c", program, *map(str, arguments)],
                cwd=self.home,
                env=os.environ | variables,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )

    def run(self, program, *arguments):
        """What it prints."""
        child = self.launch(program, *arguments)
        printed = child.communicate()[0]
        if child.returncode:
            raise self.failure()
        return printed

    def seconds_for(self, program, *arguments):
        began = time.perf_counter()
        self.run(program, *arguments)
        return time.perf_counter() - began

    @contextmanager
    def serving(self, program, *arguments):
        """Gives a function that asks the program for its next figure."""

        def ask():
            print(file=child.stdin, flush=True)
            if answer := child.stdout.readline():
                return float(answer)
            raise self.failure()

        with self.launch(program, *arguments) as child:
            yield ask

    def failure(self):
        return SystemExit(f"{self.source} failed:\n{(self.home / 'errors.log').read_text('utf-8')}")


def _report(label, ours, theirs, low=0.0, high=np.inf):
    ratio = ours / theirs
    if low and high < np.inf:
        target = f"{low} to {high}"
    else:
        target = f"at least {low}" if low else f"at most {high}"
    figures = (f"{each:,.{2 if each < 1000 else 0}f}" for each in (ours, theirs))
    verdict = "met" if low <= ratio <= high else "MISSED"
    print("{:<38}{:>11} /{:>10}".format(label, *figures), f"= {ratio:.3f}  ({target}: {verdict})")


def _speeds(*runs, rounds):
    """Each run is a checkout, a program and its arguments. Its first answer only warms it up."""
    with ExitStack() as stack:
        measures = [stack.enter_context(checkout.serving(*rest)) for checkout, *rest in runs]
        peers.take_turns(*measures, rounds=1)
        return peers.take_turns(*measures, rounds=rounds)


def _first_starts(checkout):
    shutil.rmtree(checkout.home / "kernels", ignore_errors=True)
    return [checkout.seconds_for(program) for program in (FIRST_FRAME, FIRST_STEP)]


def start(pair, _):
    """seconds from launch"""
    firsts = peers.take_turns(*(partial(_first_starts, each) for each in pair), rounds=3)
    for label, seconds in zip(("window", "environment after it"), firsts.T, strict=True):
        _report(f"the first {label}", *seconds, high=1.0)
    headless = COMMAND, "race", "--headless", "--seed", 7, "--laps", 1
    for label, program in (("window", [FIRST_FRAME]), ("headless lap", headless)):
        seconds = peers.take_turns(
            *(partial(each.seconds_for, *program) for each in pair), rounds=3
        )
        _report(f"a later {label}", *seconds, high=0.8)


def vector(pair, seed):
    """steps a second, with random actions and resets"""
    for task, target in (("Race-v1", 1.25), ("TimeTrial-v0", 1.4), ("Overtake-v0", 2.0)):
        speeds = _speeds(*((each, VECTOR, task, seed, 1024, 1) for each in pair), rounds=7)
        _report(f"{task}, 1,024 cars, one thread", *speeds, low=target)
    speeds = _speeds(*((pair[0], VECTOR, "Race-v1", seed, 4096, each) for each in (2, 1)), rounds=7)
    _report("4,096 cars here, two threads / one", *speeds, low=1.7)


def races(pair, seed):
    """times real time, for whole races on new tracks, planning included"""
    for cars, target, rounds in ((10, 1.8, 9), (40, 2.5, 5)):
        speeds = _speeds(*((each, RACES, seed, cars) for each in pair), rounds=rounds)
        _report(f"{cars} built-in drivers", *speeds, low=target)


def ace(pair, seed):
    """seconds for its lap alone, the mean of ten tracks"""
    for physics in ("kinematic", "dynamic"):
        laps = (float(each.run(ACE_LAPS, seed, physics)) for each in pair)
        _report(physics, *laps, low=0.998, high=1.002)


def _tournament_cost(checkout, seed, bots, races):
    """Seconds, and the most GB that the command and all its children held at once."""
    folder = Path(mkdtemp(dir=checkout.home))
    checkout.run(COMMAND, "new-driver", starter := folder / "starter.py")
    files = [folder / f"bot{number}.py" for number in range(bots)]
    for file in files:
        file.write_bytes(starter.read_bytes())
    flags = COMMAND, "tournament", "--seed", seed, "--laps", 1, "--races"
    checkout.run(*flags, 1, "--drivers", starter, "ace")  # to compile
    began, peak = time.perf_counter(), 0
    with checkout.launch(*flags, races, "--drivers", *files, "--out", folder / "cup") as command:
        while command.poll() is None:
            with suppress(psutil.Error):
                family = [command, *command.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.2)
    if command.returncode:
        raise checkout.failure()
    return time.perf_counter() - began, peak / 1e9


def tournament(pair, seed, bots=6, races=1):
    """so many Python starters × so many races of one lap, with their qualifying"""
    seconds, sizes = zip(*(_tournament_cost(each, seed, bots, races) for each in pair), strict=True)
    _report(f"{bots} bots × {races}: seconds", *seconds, high=0.5)
    _report(f"{bots} bots × {races}: GB", *sizes, high=0.5)


def full_tournament(pair, seed):
    """the same for a whole class, which can take an hour"""
    tournament(pair, seed, bots=30, races=10)


def evolution(pair, seed):
    """the default run, and its champion on 100 unseen tracks"""
    for label, checkout in zip(("here", "there"), pair, strict=True):
        print(f"{label}:", checkout.run(EVOLUTION, seed), end="")


def frames(pair, seed):
    """ms for a frame of the default race at 1920 × 1080, with its step"""
    for style, camera in product(FRAME_STYLES, ("FOLLOW", "DIRECTOR")):
        times = _speeds(*((each, FRAMES, seed, style, camera) for each in pair), rounds=11)
        _report(f"{style}, {camera.lower()}", *times, high=1.15)


USUAL = start, vector, races, ace, tournament
MEASURES = {each.__name__: each for each in (*USUAL, full_tournament, evolution, frames)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", nargs="?", default=RELEASE, help=f"{RELEASE} if not given")
    usual = [each.__name__ for each in USUAL]
    parser.add_argument(
        "--only", nargs="+", choices=MEASURES, default=usual, help=f"in place of {', '.join(usual)}"
    )
    parser.add_argument("--seed", type=int, default=10_000, help="the first one")
    arguments, began = parser.parse_args(), time.perf_counter()
    archive = subprocess.run(["git", "archive", arguments.commit], cwd=ROOT, stdout=subprocess.PIPE)
    if archive.returncode:
        sys.exit(archive.returncode)  # git has said why
    sys.stdout.reconfigure(line_buffering=True)
    print(f"Each ratio is this checkout's figure divided by that of {arguments.commit}.")
    with (
        TemporaryDirectory() as source,
        TemporaryDirectory() as here,
        TemporaryDirectory() as there,
    ):
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(source, filter="data")
        pair = Checkout(ROOT, Path(here)), Checkout(Path(source), Path(there))
        for name in filter(arguments.only.__contains__, MEASURES):
            print(f"# {name}: {MEASURES[name].__doc__}")
            MEASURES[name](pair, arguments.seed)
    print(f"This took {time.perf_counter() - began:.0f} s.")


if __name__ == "__main__":
    main()

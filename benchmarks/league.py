"""A class's league: the cost of keeping bots apart, the ratings, and the size of a page."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from benchmarks.sweep import main
from racesim import cli

COMMAND = [sys.executable, "-m", "racesim"]
STEADY = """
from racesim import Controls, Driver

SPEED, PASSES = {speed}, {passes}

class Steady(Driver):
    def drive(self, view):
        near = [car for car in view.rivals if -6 < car.gap < 18]
        in_the_way = [car.offset for car in near if car.gap < 6 or car.speed < SPEED]
        lane = PASSES * min(
            (-0.33 * view.width, 0, 0.33 * view.width),
            key=lambda at: (sum(abs(car - at) < 2.6 for car in in_the_way), abs(at - view.offset)),
        )
        steer = (view.angle - 2 * (view.offset - lane) / view.width) / view.car.steer_lock
        return Controls(steer=steer, throttle=(SPEED - view.speed) / 2)
"""


def _cost_of(*flags):
    """Seconds, and the most GB that the command and all its children held at once."""
    began, peak = time.perf_counter(), 0
    command = psutil.Popen([*COMMAND, *map(str, flags)], stdout=subprocess.DEVNULL)
    while command.poll() is None:
        with suppress(psutil.Error):
            family = [command, *command.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.5)
    assert command.returncode == 0
    return time.perf_counter() - began, peak / 1e9


def confinement(seed):
    """thirty Python starters over ten races of one lap, with and without --trust"""
    with TemporaryDirectory() as folder:
        bots = [Path(folder, f"bot{number}.py") for number in range(30)]
        for bot in bots:
            cli.main(["new-driver", str(bot)])
        flags = ["tournament", "--seed", seed, "--races", 10, "--laps", 1]
        flags += ["--drivers", *bots, "--out"]
        for extra in ([], ["--trust"]):
            cup = Path(folder, f"cup{len(extra)}")
            seconds, size = _cost_of(*flags, cup, *extra)
            races = [json.loads(path.read_bytes()) for path in cup.glob("race-*.json")]
            finishes = sum(car["status"] == "finished" for race in races for car in race["cars"])
            print(f"{extra}: {seconds:.0f} s, {size:.2f} GB, {finishes} of 300 finish", flush=True)


def ratings(seed):
    """24 bots that pull out to pass, at speeds 2 % apart: the rank correlation after each round"""
    _rate(seed, 0.02, passes=True)


def queues(seed):
    """the same with speeds 1 % apart, for bots that never leave the center line"""
    _rate(seed, 0.01, passes=False)


def _rate(seed, spacing, passes):
    with TemporaryDirectory() as folder:
        Path(folder, "bots").mkdir()
        paces = np.random.default_rng(seed).permutation(24)
        for number, pace in enumerate(paces):
            source = STEADY.format(speed=12 * (1 + spacing * pace), passes=passes)
            Path(folder, "bots", f"bot{number}.py").write_text(source, "utf-8")
        flags = ["league", folder, "--json", "--seed", str(seed), "--length", "1000", "--laps", "1"]
        for _ in range(3):
            table = json.loads(subprocess.check_output([*COMMAND, *flags]))["ratings"]
            rated = {row["name"]: row["rating"] for row in table}
            ranks = np.argsort(np.argsort([rated[f"bot{number}"] for number in range(24)]))
            print(f"{np.corrcoef(ranks, paces)[0, 1]:.3f}", flush=True)


def page(seed):
    """the page of ten cars for three laps: the largest of five, in MB"""
    with TemporaryDirectory() as folder:
        for each in range(seed, seed + 5):
            replay = str(Path(folder, f"{each}.replay"))
            cli.main(["--headless", "--seed", str(each), "--record", replay])
            cli.main(["replay", replay, "--export", str(Path(folder, f"{each}.html"))])
        print(f"{max(path.stat().st_size for path in Path(folder).glob('*.html')) / 1e6:.2f}")


if __name__ == "__main__":
    main(confinement, ratings, queues, page)

"""Signals at random moments of a race that is being recorded. Not for Windows."""

import random
import signal
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.sweep import main, sweep
from racesim import InputError
from racesim.race.replay.playback import open_replay
from tests.support.commands import finish, launch, start_interruptible

RACE = ["main.py", "--headless", "--length", 1000, "--cars", 4, "--laps", 8]


def _interrupt(seed, earliest, latest):
    rng = random.Random(seed)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = ["--record", folder / "race.replay", "--telemetry", folder / "race.csv"]
        process = start_interruptible(*RACE, "--seed", seed, *files[: rng.choice((2, 4))])
        time.sleep(rng.uniform(earliest, latest))
        process.send_signal(rng.choice((signal.SIGINT, signal.SIGTERM)))
        status = finish(process).returncode
        if any(folder.glob(".*")):
            return "LEFT A TEMPORARY FILE"
        if not any(folder.iterdir()):
            return "no file, before the start"
        try:
            with open_replay(folder / "race.replay") as playback:
                is_whole = playback.results().cars[-1].status != "running"
        except InputError:
            return "LOST THE REPLAY"
        return "a whole replay" if is_whole or status == 0 else "the race so far"


def _seconds(*arguments):
    began = time.perf_counter()
    launch(*arguments)
    return time.perf_counter() - began


def signals(seed):
    """500 races, each sent SIGINT or SIGTERM between the end of its imports and its own end"""
    with tempfile.TemporaryDirectory() as folder:
        launch(*RACE)
        span = _seconds("main.py", "--version"), _seconds(*RACE, "--record", Path(folder) / "r")
    seeds = range(seed, seed + 500)
    print(dict(Counter(sweep(_interrupt, seeds, *([end] * len(seeds) for end in span)))))


if __name__ == "__main__":
    main(signals)

"""A class's league: the cost of keeping bots apart, the ratings, and the size of a page."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from scipy.stats import spearmanr

import racesim
from benchmarks.sweep import main
from racesim import cli
from racesim.cli.heats import HEAT
from racesim.cli.league import RACES
from racesim.drivers.outside.scr.port import Link
from racesim.options import RaceOptions
from racesim.support.files import ASSETS
from racesim.tournament.league import Drive, LeagueRace, LeagueRound
from racesim.tournament.qualifying import open_qualifying, qualify
from racesim.tournament.ratings import ratings_by_round
from racesim.tournament.tournament import Tournament
from racesim.track.options import TrackOptions
from tests.support.oracles import solo

COMMAND = [sys.executable, "-m", "racesim"]
STARTER = (ASSETS / "starters/python/my_bot.py").read_text("utf-8")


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


def ranks(seed):
    """starters of rising pace, after one default round: the rank correlation with a lap alone"""
    leagues = [("circuit", 12)] * 5 + [("kart", 12)] * 5 + [("circuit", 30)]
    for number, (style, size) in enumerate(leagues):
        with _starters(size) as bots:
            where = TrackOptions(seed=seed + 100 * number, style=style)
            [table] = ratings_by_round([_round(bots, where, RaceOptions())])
            other = racesim.generate_track(where.seed - 1, style=style)
            laps = [solo(other, row.name).time_s for row in table]
        correlation = spearmanr([row.rating for row in table], np.negative(laps)).statistic
        print(f"{size} in the {style} style: {correlation:.3f}", flush=True)


def moves(seed):
    """twelve rounds of 30 unchanged starters, of one indoor lap: the moves within twice the ±"""
    with _starters(30) as bots:
        places = (
            TrackOptions(seed=seed + 100 * each, style="indoor", length=60) for each in range(12)
        )
        rounds = [_round(bots, where, RaceOptions(laps=1)) for where in places]
    tables = [{row.name: row for row in table} for table in ratings_by_round(rounds)]
    pairs = [(before[name], after[name]) for before, after in pairwise(tables) for name in before]
    moved, stated = np.array([(abs(new.change), old.uncertainty) for old, new in pairs]).T
    print(f"{np.mean(moved <= 2 * stated):.1%}; moves of {moved.mean():.0f}, ± {stated.mean():.0f}")


@contextmanager
def _starters(count):
    with TemporaryDirectory() as folder:
        bots = [Path(folder, f"{grip:.3f}.py") for grip in np.linspace(0.36, 0.58, count)]
        for bot in bots:
            bot.write_text(STARTER.replace("GRIP_USED = 0.55", f"GRIP_USED = {bot.stem}"), "utf-8")
        yield list(map(str, bots))


def _round(bots, where, options):
    """Only its qualifying, which alone gives points, and with the bots in this process."""
    plan = Tournament(where, options, bots, bots, Link(), RACES, HEAT, False, False)
    races = []
    for track in range(RACES):
        time = open_qualifying(plan, track).yardstick_s
        scores = [qualify(plan, track, driver, time).score for driver in range(len(bots))]
        drives = [
            Drive(each.name, "", each.points, each.alone.status, None, None) for each in scores
        ]
        races.append(LeagueRace(track, drives))
    return LeagueRound("", dict.fromkeys(bots, ""), races, has_qualifying=True)


def page(seed):
    """the page of ten cars for three laps: the largest of five, in MB"""
    with TemporaryDirectory() as folder:
        for each in range(seed, seed + 5):
            replay = str(Path(folder, f"{each}.replay"))
            cli.main(["--headless", "--seed", str(each), "--record", replay])
            cli.main(["replay", replay, "--export", str(Path(folder, f"{each}.html"))])
        print(f"{max(path.stat().st_size for path in Path(folder).glob('*.html')) / 1e6:.2f}")


if __name__ == "__main__":
    main(confinement, ranks, moves, page)

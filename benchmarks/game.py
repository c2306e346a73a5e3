"""The game: its difficulties, its career, its rivals, and the files that players send."""

import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from pygame import K_RETURN

import racesim
from benchmarks.sweep import main, sweep
from racesim import cli
from racesim.game.career.cups import CUPS
from racesim.game.career.progress import CareerFile
from racesim.game.championship.calendar import make_calendar
from racesim.game.championship.season import new_season
from racesim.game.daily import PROGRAM, Daily
from racesim.game.ghosts import encode_ghost
from racesim.game.time_trial import TimeTrial
from racesim.track.styles import STYLES
from racesim.ui.screens.menu.screen import MenuScreen
from tests.support.career import begin, finish_cup
from tests.support.keys import scripted, until
from tests.support.player import NeverBraker, ScriptedPlayer, at_the_wheel, race_the_bots

SEEDS, KILLS, TRIES = 20, 50, 3
LATEST_KILL = 4.0  # s after a race's results; the next race and its saving take about half that
# A player, a difficulty, and the worst place that counts
TRIALS = (
    (NeverBraker, "medium", 1),
    (NeverBraker, "hard", 1),
    (ScriptedPlayer, "easy", 1),
    (ScriptedPlayer, "medium", 3),
)

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"


def _counts(trial, style, weather, seed):
    player, level, place = trial
    car = race_the_bots(level, seed, player, style, weather=weather)
    return car.status == "finished" and car.position <= place


def difficulty(seed):
    """of 20 races from the back: wins without braking on medium and on hard; and with braking,
    wins on easy and podiums on medium"""
    for style, weather in product(STYLES, ("dry", "rain")):
        races = list(product(TRIALS, [style], [weather], range(seed, seed + SEEDS)))
        counts = np.reshape(sweep(_counts, *zip(*races, strict=True)), (len(TRIALS), -1))
        print(style, weather, *counts.sum(axis=1), flush=True)


def _play_career(on_race, on_cup=lambda: None):
    def script():
        if not CareerFile().load().has_had_lesson:
            on_race((yield from begin()))
            yield from until(MenuScreen, K_RETURN)
        for _ in range(TRIES * len(CUPS)):
            podium = yield from finish_cup(on_race)
            on_cup()
            if podium.page.start.label == "Career complete":
                return
            yield from until(MenuScreen, K_RETURN)

    with at_the_wheel(), scripted(script, patience=3600):
        cli.main(["career"])


def career(_):
    """the scripted player, through the real screens: its places, and each cup's minutes"""
    cars = []

    def note(race):
        cars.append(next(car for car in race.results().cars if car.driver == "you"))

    def sum_up():
        played = CareerFile().load()
        print(
            played.last_cup,
            [car.position for car in cars],
            f"{sum(car.time_s for car in cars) / 60:.1f} minutes, the first race",
            f"{cars[0].time_s:.0f} s;",
            played.trophies.get(played.last_cup, "no trophy"),
            flush=True,
        )
        cars.clear()

    with tempfile.TemporaryDirectory() as os.environ["RACESIM_HOME"]:
        _play_career(note, sum_up)
        print("NOT complete" if CareerFile().load().next_cup else "complete")


def _races_kept():
    return sum(len(season.races) for season in CareerFile().load().seasons.values())


def play_until_killed():
    _play_career(lambda _: print("raced", flush=True))


def kills(seed):
    """a career is killed at 50 random moments; each race whose results were shown must be kept"""
    rng, lost, shown_in_all = random.Random(seed), 0, 0
    command = [sys.executable, "-c", "from benchmarks.game import *; play_until_killed()"]
    with tempfile.TemporaryDirectory() as folder:
        for kill in range(KILLS):
            os.environ["RACESIM_HOME"] = str(Path(folder, str(kill // 10)))  # short of the end
            before = _races_kept()
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as game:
                while game.stdout.readline() not in ("raced\n", ""):
                    pass
                time.sleep(rng.uniform(0, LATEST_KILL))
                game.kill()
                shown = 1 + game.stdout.read().count("raced\n")
            lost += _races_kept() < before + shown
            shown_in_all += shown
        damaged = len(list(Path(folder).rglob("*.damaged*")))
    print(f"{shown_in_all} races; {lost} kills lost one, and {damaged} files were damaged")


def _season(level, seed):
    season = new_season(seed, make_calendar(seed, 6), (), level, "", "kinematic", True)
    laps, mistakes = [], []
    while not season.is_over:
        season.qualify_rivals()
        laps.append([season.qualifying[each.name] or np.nan for each in season.roster])
        race = season.next_race()
        season.add_race(race.run())
        mistakes.append(len(race.mistakes))
    means = np.sort(np.mean(laps, axis=0))
    return min(means[1:] / means[:-1] - 1), mistakes


def rivals(seed):
    """ten seasons of six races on each level: the nearest two mean qualifying laps, and mistakes"""
    for level in ("easy", "medium", "hard", "expert"):
        gaps, mistakes = zip(*sweep(partial(_season, level), range(seed, seed + 10)), strict=True)
        print(
            f"{level}: at least {np.min(gaps):.2%} apart; {np.median(mistakes):g} mistakes a race",
            f"at the median, and {min(np.median(mistakes, axis=1)):g} to",
            f"{max(np.median(mistakes, axis=1)):g} at a season's",
            flush=True,
        )


def _sizes(day):
    venue = Daily(day).venue()
    with tempfile.TemporaryDirectory() as os.environ["RACESIM_HOME"]:
        race = racesim.Race(venue.track, ["torcs"], laps=1, car=venue.car, flying_start=True)
        trial = TimeTrial(race.views[0])
        while not race.finished:
            race.step()
            trial.observe(race.views[0])
        replay, clip = (Path(os.environ["RACESIM_HOME"], each) for each in ("a.replay", "a.gif"))
        where = ["--seed", str(Daily(day).where.seed), "--style", Daily(day).where.style]
        for words in (
            [*where, "--laps", "1", "--weather", "rain", "--headless", "--record", replay],
            ["replay", replay, "--export", clip, "--at", "8"],
        ):
            subprocess.run(
                [sys.executable, "-m", "racesim", *words], capture_output=True, check=True
            )
        return len(encode_ghost(trial.record.ghost("torcs"))), clip.stat().st_size


def files(_):
    """on each kind of daily track: a ghost's size, and that of a six-second GIF of a wet race"""
    days = [date(2027, 1, 1) + timedelta(each) for each in range(len(PROGRAM))]
    ghosts, clips = np.transpose(sweep(_sizes, days))
    print(f"ghosts up to {max(ghosts) / 1e3:.0f} kB, and clips up to {max(clips) / 1e6:.2f} MB")


if __name__ == "__main__":
    main(difficulty, career, kills, rivals, files)

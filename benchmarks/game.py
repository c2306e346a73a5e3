"""The game: its levels, its career, its rivals, and the files that players send."""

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
from benchmarks.players import PLAYERS
from benchmarks.sweep import main, sweep
from racesim import cli
from racesim.game.career.cups import CUPS
from racesim.game.career.progress import CareerFile
from racesim.game.championship.calendar import make_calendar
from racesim.game.championship.season import new_season
from racesim.game.daily import PROGRAM, Daily
from racesim.game.ghosts import encode_ghost
from racesim.game.time_trial import TimeTrial
from racesim.rules.result import finishing_times
from racesim.track.styles import STYLES
from racesim.ui.screens.menu.screen import MenuScreen
from tests.support.career import begin, finish_cup
from tests.support.keys import scripted, until
from tests.support.player import (
    NeverBraker,
    Rammer,
    ScriptedPlayer,
    WallLeaner,
    against_the_bots,
    at_the_wheel,
    own_result,
)

ROOMY_STYLES = [style for style in STYLES if style != "cones"]
RACES, SETTLING_RACES = 7, 2  # of each player in each style; and those of them that do not count
CLOSE, LOOK_STEPS = 1.5, 25  # s to a rival; and steps between two looks at that
SCRIPTS = (ScriptedPlayer, Rammer, WallLeaner, NeverBraker)
CONTENDERS = {30: "careful", 60: "middle", 90: "quick"}  # the player with a chance at each level
TRACKS, KILLS, TRIES = 1, 50, 3
LATEST_KILL = 4.0  # s after a race's results; the next race and its saving take about half that

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"


def _share_in_company(race):
    """Runs it. The share of the player's race with a rival `CLOSE` ahead or behind."""
    own, times, places = [view.name for view in race.views].index("you"), [], []
    while race.views[own].status == "running":
        race.step(LOOK_STEPS)
        times.append(race.time)
        places.append(race.frame.cars["progress"].copy())
    times, places = np.array(times), np.maximum.accumulate(places).T
    is_close = [
        (np.interp(times - CLOSE, times, other) <= places[own])
        & (places[own] <= np.interp(times + CLOSE, times, other))
        for other in np.delete(places, own, axis=0)
    ]
    return np.any(is_close, axis=0)[times > 0].mean()


def _matched_races(style, name, first_seed):
    """Of a new player: whether each was won, whether they were last, and the share in company."""
    outcomes, player = [], partial(ScriptedPlayer, skill=PLAYERS[name])
    with tempfile.TemporaryDirectory() as os.environ["RACESIM_HOME"]:
        for seed in range(first_seed, first_seed + RACES):
            race = against_the_bots("matched", seed, player, style)
            share, place = _share_in_company(race), own_result(race.run()).position
            outcomes.append((place == 1, place == len(race.views), share))
    return outcomes[SETTLING_RACES:]


def matched(seed):
    """from each player's third race on: the shares won, ended last, and spent close to a rival"""

    def tell(label, races):
        print(label, *(f"{each:.0%}" for each in races.reshape(-1, 3).mean(axis=0)), flush=True)

    seeds, by_style = range(seed, seed + RACES * len(PLAYERS), RACES), []
    for style in ROOMY_STYLES:
        by_style.append(np.array(sweep(partial(_matched_races, style), PLAYERS, seeds)))
        for name, races in zip(PLAYERS, by_style[-1], strict=True):
            tell(f"  {name}", races)
        tell(style, by_style[-1])
    for name, races in zip(PLAYERS, np.swapaxes(by_style, 0, 1), strict=True):
        tell(f"{name}, in all styles", races)


def _place_and_time(level, script, style, seed):
    """The time is beside the best rival's. A car that does not finish has none."""
    player = partial(script, skill=PLAYERS[CONTENDERS[level]])
    results = against_the_bots(level, seed, player, style, laps=2).run()
    own, times = own_result(results), finishing_times(results.cars)
    return own.position, times.pop(own.name, np.inf) / min(times.values())


def foul_play(seed):
    """each script's mean place, and the races in which its time beats that of driving properly"""
    for level in CONTENDERS:
        races = product([level], SCRIPTS, ROOMY_STYLES, range(seed, seed + TRACKS))
        outcomes = sweep(_place_and_time, *zip(*races, strict=True))
        places, times = np.reshape(outcomes, (len(SCRIPTS), -1, 2)).transpose(2, 0, 1)
        for script, own_places, own_times in zip(SCRIPTS, places, times, strict=True):
            better = f"{sum(own_times < times[0])} of {len(own_times)}"
            print(level, script.__name__, f"P{own_places.mean():.1f}", better, flush=True)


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

    with at_the_wheel(PLAYERS["middle"]), scripted(script, patience=3600):
        cli.main(["career"])


def career(_):
    """the middle player, through the real screens: its places and levels, and each cup's minutes"""

    def sum_up():
        played = CareerFile().load()
        races = played.seasons[played.last_cup].races
        cars = list(map(own_result, races))
        print(
            played.last_cup,
            [car.position for car in cars],
            [race.levels.rivals for race in races],
            f"{sum(car.time_s for car in cars) / 60:.1f} minutes;",
            played.trophies.get(played.last_cup, "no trophy"),
            flush=True,
        )

    _play_career(lambda _: None, sum_up)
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
    main(matched, foul_play, career, kills, rivals, files)

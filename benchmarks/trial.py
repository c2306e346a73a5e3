"""The time trial: its rolling start, its bronze medal, and the check on ghosts."""

import os
import tempfile
from collections import Counter
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

import racesim
from benchmarks.players import PLAYERS
from benchmarks.sweep import main, sweep
from racesim.drivers.aids import Aids
from racesim.game.daily import PROGRAM
from racesim.game.ghosts import encode_ghost, load_ghost
from racesim.game.medals import medal_times
from racesim.track.styles import STYLES
from tests.support import trials
from tests.support.player import ScriptedPlayer, race_the_bots

TRACKS = 4
SPEED_UPS = (0.98, 0.97, 0.95, 0.9)


def _first_sector(race):
    """Its time, and whether it was clean. Later in the lap, the start no longer shows."""
    while race.views[0].progress < race.track.length / 4 and not race.finished:
        race.step()
    return race.views[0].lap_time, race.views[0].lap_is_clean


def _both_starts(style, name, seed):
    track = racesim.generate_track(seed, style=style)
    skill = PLAYERS[name]._replace(sloppiness=0.0, lapses=0.0)  # luck would drown the difference
    player = ScriptedPlayer(Aids(braking=False), skill)
    run_up = racesim.Race(track, [player], flying_start=True)
    (old, was_clean), (new, is_clean) = map(
        _first_sector, (run_up, trials.trial_race(track, skill))
    )
    return new - old, was_clean, is_clean


def starts(seed):
    """s that the rolling start adds to a player's lap after a long run-up: least, median, most"""
    for style in STYLES:
        runs = product([style], PLAYERS, range(seed, seed + TRACKS))
        added, was_clean, is_clean = np.transpose(sweep(_both_starts, *zip(*runs, strict=True)))
        print(
            style,
            *np.percentile(added, [0, 50, 100]).round(2),
            f"and {is_clean.sum():.0f} of {len(added)} are clean, against {was_clean.sum():.0f}",
            flush=True,
        )


def _winners_lap(style, name, seed):
    """Its best of five over the time for bronze, if it wins on medium: infinite if none counts."""
    car = race_the_bots("medium", seed, partial(ScriptedPlayer, skill=PLAYERS[name]), style)
    has_won = (car.status, car.position) == ("finished", 1)
    if not (has_won or style == "cones"):  # where nobody wins from the back
        return None
    race = trials.trial_race(racesim.generate_track(seed, style=style), PLAYERS[name], laps=5)
    bronze = medal_times(race.track, race.car, "kinematic")["bronze"]
    while not race.finished and (race.views[0].best_lap or np.inf) > bronze:
        race.step(50)
    return (race.views[0].best_lap or np.inf) / bronze


def bronze(seed):
    """each win on medium, or any race among cones, as the first lap under bronze, over that time"""
    for style in STYLES:
        runs = list(product([style], PLAYERS, range(seed, seed + TRACKS)))
        laps = zip(runs, sweep(_winners_lap, *zip(*runs, strict=True)), strict=True)
        print(style, *(f"{name} {lap:.2f}" for (_, name, _), lap in laps if lap), flush=True)


def _is_taken(ghost, folder):
    (path := Path(folder, "sent.ghost")).write_bytes(encode_ghost(ghost))
    try:
        load_ghost(path)
    except racesim.InputError:
        return False
    return True


def _scrutinized(turn, physics, weather, name, seed):
    """Whether each version of a lap is taken; nothing if the player sets no time."""
    (style, car), rules = turn, {"physics": physics, "weather": weather, "laps": 1}
    race = trials.trial_race(
        racesim.generate_track(seed, style=style), PLAYERS[name], car=[car], **rules
    )
    with tempfile.TemporaryDirectory() as os.environ["RACESIM_HOME"]:
        if not (ghost := trials.driven(race).record.ghost(name)):
            return {}
        versions = {
            "honest": ghost,
            "0.02 s off its time": ghost._replace(time=ghost.time - 0.02),
            "all times less 1 %": trials.retimed(ghost, 0.99),
            "0.1 s cut out": trials.teleported(ghost, len(ghost.trace) // 2, 1),
            "across the infield": trials.cut_across(ghost),
        }
        for share in SPEED_UPS:
            versions[f"marked anew, {1 - share:.0%} quicker"] = trials.sped_up(ghost, share)
        return {each: _is_taken(lap, os.environ["RACESIM_HOME"]) for each, lap in versions.items()}


def ghosts(seed):
    """how many ghosts are taken, of each kind of daily track, wet and dry, by two players"""
    for physics in ("kinematic", "dynamic"):
        runs = list(product(PROGRAM, [physics], ("dry", "rain"), ("careful", "brisk")))
        runs = [(*run, seed + number) for number, run in enumerate(runs)]
        laps, taken = list(filter(None, sweep(_scrutinized, *zip(*runs, strict=True)))), Counter()
        for lap in laps:
            taken.update(lap)
        print(f"{physics}, of {len(laps)}:", *(f"{kind}: {n:d};" for kind, n in taken.items()))


if __name__ == "__main__":
    main(starts, bronze, ghosts)

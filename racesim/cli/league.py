"""`racesim league`."""

import datetime
import secrets
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from racesim.cli import terminal
from racesim.cli.flags import RaceFlags, TrackFlags, given
from racesim.cli.heats import HEAT, SECRET_SEEDS, HeatFlags, check_flags, plan_heats, run_heats
from racesim.cli.tournament_flags import Flags
from racesim.drivers.catalog import BUILT_IN as BUILT_IN_DRIVERS
from racesim.report.league import INDEX, add_heat_page, write_site
from racesim.report.page import require_replaceable
from racesim.sim.state import STEP
from racesim.support import interrupts
from racesim.support.errors import InputError
from racesim.support.text import counted, nearest
from racesim.support.writing import make_folder, sole_use
from racesim.tournament import folder as round_files
from racesim.tournament import league as leagues
from racesim.tournament.folder import Progress
from racesim.tournament.league import League
from racesim.tournament.ratings import Rating, ratings_by_round
from racesim.tournament.run import TournamentRun
from racesim.track.options import TrackOptions

RACES = 6


def league(
    folder: Path,
    /,
    *,
    where: TrackFlags = TrackOptions(),
    race_flags: RaceFlags = RaceFlags(),
    drivers: list[str] | None = None,
    races: int = RACES,
    heat_flags: HeatFlags = HeatFlags(),
    overwrite: bool = False,
    json: bool = False,
) -> None:
    """Race one more round among the bots in a folder, rate them, and write its web site.

    Parameters
    ----------
    folder
        It has the entrants in bots/, each a Python file or a folder. The site goes into site/.
    drivers
        The built-in drivers that race as yardsticks; sensor, torcs and ace if not given.
    races
        How many tracks the round has. Their seeds are new ones, unless --seed is given.
    overwrite
        Replace a site/index.html that racesim did not write.
    json
        Print the ratings as JSON.
    """
    yardsticks = [*dict.fromkeys(map(str.lower, drivers or leagues.YARDSTICKS))]
    for name in set(yardsticks) - BUILT_IN_DRIVERS.keys():
        raise InputError(
            f"--drivers takes built-in drivers, not {name!r}{nearest(name, BUILT_IN_DRIVERS)}"
        )
    entrants = leagues.find_entrants(folder)
    digests = {name: leagues.digest_of_entrant(path) for name, path in entrants.items()}
    digests |= dict.fromkeys(yardsticks, leagues.BUILT_IN)
    flags: Flags = {
        "drivers": [*map(str, entrants.values()), *yardsticks],
        "races": races,
        "heat": HEAT,
    }
    flags |= heat_flags.shaping | replace(where.settled(), seed=None).given() | given(race_flags)
    with sole_use(folder):
        make_folder(folder / leagues.SITE)
        require_replaceable(folder / leagues.SITE / INDEX, "league site", overwrite)
        record = leagues.load_league(folder)
        run = _race(
            folder, record, Progress(flags, digests=digests), where.seed, heat_flags.workers
        )
        run.failures.report()  # a round whose files are not whole is not counted
        with interrupts.held():
            record.rounds.append(leagues.round_of(run, digests, datetime.date.today().isoformat()))
            leagues.save_league(folder, record)
        tables = list(ratings_by_round(record.rounds))
        write_site(folder, record, tables)
    _print(len(record.rounds), tables[-1], json)
    terminal.say(f"The site is {folder / leagues.SITE / INDEX}")


def _race(
    folder: Path, record: League, fresh: Progress, seed: int | None, workers: int | None
) -> TournamentRun:
    """A round that was cut short goes on, if it has the same bots and flags."""
    number = len(record.rounds) + 1
    out = leagues.round_folder(folder, number)
    first = secrets.randbelow(SECRET_SEEDS) if seed is None else _unused_from(seed, record)
    progress = _unfinished(out, fresh, None if seed is None else first) or fresh
    progress.flags = fresh.flags | {"seed": progress.flags.get("seed", first)}
    own = check_flags(progress.flags, workers)
    plan, heats = plan_heats(progress, own, folder, names=list(fresh.digests))
    if own.budget is None:  # one slow bot must not hold up everyone's round for hours
        plan = replace(plan, patience=replace(plan.patience, budget=STEP))
    make_folder(out)
    if progress is fresh:
        round_files.clear(out, overwrite=True)
    run = TournamentRun(plan, heats, progress, out)
    try:
        run_heats(
            run, workers, lambda heat: add_heat_page(folder, number, heat.name, plan.names, True)
        )
    except KeyboardInterrupt:
        terminal.say(f"Stopped after {run.heats_done} of {len(heats)}; the same command goes on")
        raise
    return run


def _unused_from(seed: int, record: League) -> int:
    """The same --seed each week must not bring the same tracks."""
    used = [race.seed for each in record.rounds for race in each.races]
    return max(used) + 1 if seed in used else seed


def _unfinished(out: Path, fresh: Progress, seed: int | None) -> Progress | None:
    with suppress(InputError):
        begun = round_files.load_progress(out)
        free = {"seed": begun.flags.get("seed"), "drivers": begun.flags.get("drivers")}
        is_same = begun.flags == fresh.flags | free and seed in (None, free["seed"])
        if is_same and list(begun.digests.items()) == list(fresh.digests.items()):
            return begun
    return None


def _print(rounds: int, table: list[Rating], as_json: bool) -> None:
    if as_json:
        terminal.print_json(msgspec.to_builtins({"rounds": rounds, "ratings": table}))
        return
    rows = (
        [
            place,
            row.name,
            f"{row.rating} ± {row.uncertainty}",
            "new" if row.change is None else f"{row.change:+}",
            f"{row.finishes}/{row.races}",
        ]
        for place, row in enumerate(table, start=1)
        if row.active
    )
    headings = ["", "Driver", "Rating", "Change", "Finishes"]
    terminal.print_table(f"After {counted(rounds, 'round')}", headings, rows)

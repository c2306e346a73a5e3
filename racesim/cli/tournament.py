"""`racesim tournament`."""

import re
from contextlib import closing
from pathlib import Path

import msgspec

from racesim.cli import terminal
from racesim.cli.flags import RaceFlags, ScrFlags, TrackFlags
from racesim.drivers.catalog import RACERS
from racesim.drivers.field import require_known
from racesim.drivers.scr import Scr
from racesim.support.documents import save_table
from racesim.support.errors import Failures, InputError, require_within
from racesim.support.files import make_folder
from racesim.support.text import counted
from racesim.support.threads import usable_cores
from racesim.tournament.schedule import schedule
from racesim.tournament.standings import Standing, rank
from racesim.tournament.tournament import Tournament
from racesim.tournament.workers import run_heats
from racesim.track.options import TrackOptions

RACES, WORKERS, TIMEOUTS = (1, 100_000), (1, 256), (0.1, 86_400)  # the last in s
STANDINGS, RACE_FILES = "standings.csv", re.compile(r"race-\d{4,}\.(json|replay)")


def tournament(
    *,
    where: TrackFlags = TrackOptions(),
    race_flags: RaceFlags = RaceFlags(),
    drivers: list[str] | None = None,
    races: int = 10,
    solo: bool = False,
    workers: int | None = None,
    timeout: float = 10.0,
    out: Path | None = None,
    overwrite: bool = False,
    json: bool = False,
    scr: ScrFlags = ScrFlags(),
) -> None:
    """Rank drivers over many tracks.

    Parameters
    ----------
    drivers
        Who takes part: names, bot files or brain files. One of each racer if not given.
    races
        How many. Their seeds count up from --seed.
    solo
        Run each driver alone, and rank them by time.
    workers
        How many processes; one for each core if not given. Results do not depend on it.
    timeout
        Seconds that a bot file may take to load, or over any one call, before it loses that race.
    out
        A folder for standings.csv and each race's results and replay.
    overwrite
        Replace a tournament that is in --out already.
    json
        Print the standings and all results as JSON.
    """
    require_within("--races", races, RACES)
    require_within("--timeout", timeout, TIMEOUTS, " s")
    workers = usable_cores() if workers is None else workers
    require_within("--workers", workers, WORKERS)
    drivers = drivers or list(RACERS)
    for driver in drivers:
        require_known(driver)
    if Scr.name in map(str.lower, drivers):
        workers = 1  # a port can serve one race at a time
    where, heats = where.settled(), schedule(len(drivers), races, solo)

    terminal.say(f"Seeds from {where.seed}")
    terminal.announce_compiling()
    # Bad options are refused here, and the simulation compiled once, before any worker starts.
    plan = Tournament(where, race_flags.given(), drivers, scr.link(), records=bool(out))
    laps = plan.try_out(len(heats[0].grid)).laps
    if out:
        _clear(out, overwrite)
    failures, results = Failures(), []
    with closing(run_heats(plan, heats, workers, timeout)) as running:
        outcomes = terminal.with_progress(running, len(heats), "Racing")
        for heat, outcome in zip(heats, outcomes, strict=True):
            results.append(outcome.results)
            if out:
                with failures.noted():
                    outcome.save(out, heat)
    standings = rank(results)

    if out:
        with failures.noted():
            save_table(out / STANDINGS, Standing, standings)
    if json:
        terminal.print_json(msgspec.to_builtins({"standings": standings, "races": results}))
    else:
        _print(standings, f"{counted(races, 'race')} of {counted(laps, 'lap')}")
    failures.report()


def _print(standings: list[Standing], title: str) -> None:
    rows = (
        [
            row.position,
            row.name,
            row.points,
            row.wins,
            f"{row.finishes}/{row.races}",
            "–" if row.pace is None else f"{row.pace - 1:+.1%}",
            row.contacts,
        ]
        for row in standings
    )
    terminal.print_table(
        title, ["", "Driver", "Points", "Wins", "Finishes", "Pace", "Contacts"], rows
    )


def _clear(folder: Path, overwrite: bool) -> None:
    """Two tournaments in one folder would mix their races."""
    make_folder(folder)
    old = [
        path
        for path in folder.iterdir()
        if path.name == STANDINGS or RACE_FILES.fullmatch(path.name)
    ]
    if old and not overwrite:
        raise InputError(f"{folder} already holds a tournament: choose another, or add --overwrite")
    try:
        for path in old:
            path.unlink()
    except OSError as error:
        raise InputError(f"cannot remove {error.filename}: {error.strerror}") from error

"""`racesim tournament`."""

import shlex
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import starmap
from pathlib import Path
from typing import Any

import msgspec

from racesim.cli import terminal
from racesim.cli.flags import RaceFlags, ScrFlags, TrackFlags
from racesim.drivers.catalog import RACERS
from racesim.drivers.field import require_known
from racesim.drivers.scr import Scr
from racesim.report.page import require_replaceable
from racesim.report.tournament import write_tournament_report
from racesim.support import interrupts
from racesim.support.documents import save_table
from racesim.support.errors import InputError, require_within
from racesim.support.files import make_folder, naming_file
from racesim.support.text import counted
from racesim.support.threads import usable_cores
from racesim.tournament import folder
from racesim.tournament.run import TournamentRun
from racesim.tournament.schedule import schedule
from racesim.tournament.standings import Standing, rank
from racesim.tournament.tournament import Tournament
from racesim.track.options import TrackOptions

RACES, WORKERS = (1, 100_000), (1, 256)
TIMEOUTS = (0.1, 86_400)  # s
BUDGETS = (0.001, 60_000)  # ms
DEFAULT_RACES, DEFAULT_TIMEOUT = 10, 10.0
SLOWEST_SHOWN = 12  # bots


@dataclass(frozen=True)
class _OwnFlags:
    drivers: list[str]
    races: int = DEFAULT_RACES
    solo: bool = False
    timeout: float = DEFAULT_TIMEOUT
    budget: float | None = None


def tournament(
    *,
    where: TrackFlags = TrackOptions(),
    race_flags: RaceFlags = RaceFlags(),
    drivers: list[str] | None = None,
    races: int | None = None,
    solo: bool = False,
    workers: int | None = None,
    timeout: float | None = None,
    budget: float | None = None,
    out: Path | None = None,
    resume: bool = False,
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
        How many; 10 if not given. Their seeds count up from --seed.
    solo
        Run each driver alone, and rank them by time.
    workers
        How many processes; one for each core if not given. Results do not depend on it.
    timeout
        Seconds that a bot file may take to load, or over any one call, before it loses that race;
        10 if not given.
    budget
        Milliseconds that a bot file's steps may take on average, before it loses that race. There
        is no limit if not given, since one makes the results depend on the machine.
    out
        A folder for standings.csv, report.html, each bot's log, and each race's results and replay.
    resume
        Go on with the tournament in --out. Its other flags may be left out.
    overwrite
        Replace a tournament that is in --out already.
    json
        Print the standings and all results as JSON.
    """
    asked = {
        "drivers": drivers,
        "races": races,
        "solo": solo or None,
        "timeout": timeout,
        "budget": budget,
    }
    flags = {name: each for name, each in asked.items() if each is not None}
    flags |= where.given() | race_flags.given()
    progress = _resumed(flags, out, overwrite) if resume else _begun(flags, where)
    with naming_file(out / folder.PROGRESS) if resume and out else nullcontext():
        own = msgspec.convert(progress.flags, _OwnFlags)
        where = msgspec.convert(progress.flags, TrackOptions)
        race_flags = msgspec.convert(progress.flags, RaceFlags)
    workers = _checked_workers(own, workers)
    _note_changed_files(own.drivers, progress)
    heats = schedule(len(own.drivers), own.races, own.solo)

    terminal.say(f"Seeds from {where.seed}")
    terminal.announce_compiling()
    # Bad options are refused here, and the simulation compiled once, before any worker starts.
    seconds = own.budget and own.budget / 1000
    plan = Tournament(where, race_flags.given(), own.drivers, scr.link(), bool(out), seconds)
    plan.try_out(len(heats[0].grid))
    if out:
        make_folder(out)
        require_replaceable(out / folder.REPORT)
        if not resume:
            folder.clear(out, overwrite)
    run = TournamentRun(plan, heats, progress, out)
    try:
        with terminal.live_table() as show:
            run.run(workers, own.timeout, lambda: show(*_news(run)))
    except KeyboardInterrupt:
        hint = "; --resume goes on" if out else ""
        terminal.say(f"Stopped after {run.heats_done} of {len(heats)}{hint}")
        raise
    finally:
        with interrupts.held():
            _conclude(run, out, json)
    run.failures.report()


def _begun(flags: dict[str, Any], where: TrackOptions) -> folder.Progress:
    return folder.Progress({"drivers": list(RACERS), **flags, "seed": where.settled().seed})


def _resumed(flags: dict[str, Any], out: Path | None, overwrite: bool) -> folder.Progress:
    """Only the number of races may change."""
    if out is None or overwrite:
        raise InputError("--resume needs the folder of the tournament in --out, and no --overwrite")
    progress = folder.load_progress(out)
    for name, value in flags.items():
        if name != "races" and value != progress.flags.get(name, getattr(_OwnFlags, name, None)):
            raise InputError(f"{_as_flag(name, value)} is not as the tournament in {out} began")
    progress.flags |= flags
    return progress


def _note_changed_files(drivers: list[str], progress: folder.Progress) -> None:
    for path, digest in folder.digests_of(drivers).items():
        if progress.digests.setdefault(path, digest) != digest:
            terminal.say(f"{path} has changed since the tournament began: its results mix versions")


def _checked_workers(own: _OwnFlags, workers: int | None) -> int:
    require_within("--races", own.races, RACES)
    require_within("--timeout", own.timeout, TIMEOUTS, " s")
    if own.budget is not None:
        require_within("--budget", own.budget, BUDGETS, " ms")
    workers = usable_cores() if workers is None else workers
    require_within("--workers", workers, WORKERS)
    for driver in own.drivers:
        require_known(driver)
    return 1 if Scr.name in map(str.lower, own.drivers) else workers  # a port serves one race


def _as_flag(name: str, value: Any) -> str:
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    return shlex.join([f"--{flag}", *map(str, value if isinstance(value, list) else [value])])


def _news(run: TournamentRun) -> tuple[str, list[tuple[str, str]]]:
    slowest = sorted(run.step_milliseconds.items(), key=lambda each: -each[1])
    rows = [(name, f"{each:,.3f} ms a step") for name, each in slowest[:SLOWEST_SHOWN]]
    return f"{run.heats_done} of {counted(len(run.heats), 'race')} run", rows


def _conclude(run: TournamentRun, out: Path | None, as_json: bool) -> None:
    """With the rounds that there are."""
    if not (results := run.results):
        return
    standings, times = rank(results), run.step_milliseconds
    if out:
        with run.failures.noted():
            save_table(out / folder.STANDINGS, Standing, standings)
        command = " ".join(["racesim tournament", *starmap(_as_flag, run.progress.flags.items())])
        with run.failures.noted():
            write_tournament_report(out / folder.REPORT, run, command)
    if as_json:
        terminal.print_json(msgspec.to_builtins({"standings": standings, "races": results}))
        return
    rows = (
        [
            row.position,
            row.name,
            row.points,
            row.wins,
            f"{row.finishes}/{row.races}",
            "–" if row.pace is None else f"{row.pace - 1:+.1%}",
            row.contacts,
            f"{times[row.name]:,.3f} ms" if row.name in times else "–",
        ]
        for row in standings
    )
    title = f"{counted(standings[0].races, 'race')} of {counted(results[0].laps, 'lap')}"
    headings = ["", "Driver", "Points", "Wins", "Finishes", "Pace", "Contacts", "Step"]
    terminal.print_table(title, headings, rows)

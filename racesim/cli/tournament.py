"""`racesim tournament`."""

from contextlib import ExitStack, chdir, nullcontext
from dataclasses import replace
from pathlib import Path

import msgspec

from racesim.cli import terminal, tournament_flags
from racesim.cli.flags import RaceFlags, ScrFlags, TrackFlags, given
from racesim.cli.tournament_flags import Flags, OwnFlags
from racesim.drivers.catalog import RACERS
from racesim.drivers.field import require_known
from racesim.drivers.scr.port import Link
from racesim.options import RaceOptions
from racesim.report.page import require_replaceable
from racesim.report.tournament import write_tournament_report
from racesim.support import interrupts
from racesim.support.documents import save_table
from racesim.support.errors import InputError, require_within
from racesim.support.files import naming_file
from racesim.support.text import counted
from racesim.support.threads import usable_cores
from racesim.support.writing import sole_use
from racesim.tournament import folder
from racesim.tournament.run import TournamentRun
from racesim.tournament.schedule import schedule
from racesim.tournament.standings import Standing, rank
from racesim.tournament.tournament import Tournament
from racesim.track.options import TrackOptions

RACES, WORKERS = (1, 100_000), (1, 256)
TIMEOUTS = (0.1, 86_400)  # s
BUDGETS = (0.001, 60_000)  # ms
LEAST_PATIENCE = 2.0  # s for an SCR client, which says hello once a second
SLOWEST_SHOWN = 12  # bots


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
        Go on with the tournament in --out. Its other flags may be left out, and --races raised.
    overwrite
        Replace a tournament, or a report, that is in --out already.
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
    flags: Flags = {name: each for name, each in asked.items() if each is not None}
    flags |= where.given() | given(race_flags)
    link = replace(scr.link(), patience=max(scr.scr_timeout, LEAST_PATIENCE))
    with ExitStack() as stack:
        if resume:
            progress, out = _resume(flags, out, overwrite, stack)
        else:
            flags = {"drivers": list(RACERS), **flags, "seed": where.settled().seed}
            progress = folder.Progress(flags)
        with naming_file(out / folder.PROGRESS) if resume and out else nullcontext():
            own = msgspec.convert(progress.flags, OwnFlags)
            where = msgspec.convert(progress.flags, TrackOptions)
            options = msgspec.convert(progress.flags, RaceOptions)
        workers = _checked_workers(own, workers)
        plan = _plan(progress, own, where, options, link, has_folder=bool(out))
        if out and not resume:
            stack.enter_context(sole_use(out))
            require_replaceable(out / folder.REPORT, "tournament report", overwrite)
            folder.clear(out, overwrite)
        progress.working_folder = tournament_flags.working_folder_from(out) if out else None
        heats = schedule(len(own.drivers), progress.draws, where.seed or 0, own.solo)
        run = TournamentRun(plan, heats, progress, out)
        _run(run, 1 if plan.has_clients else workers, own.timeout, out, json)


def _resume(
    flags: Flags, out: Path | None, overwrite: bool, stack: ExitStack
) -> tuple[folder.Progress, Path]:
    """Until the `stack` is closed, files are found from where the tournament began."""
    if out is None or overwrite:
        raise InputError("--resume needs the folder of the tournament in --out, and no --overwrite")
    folder.require_tournament(out)
    stack.enter_context(sole_use(out))
    require_replaceable(out / folder.REPORT, "tournament report", overwrite=False)
    progress = folder.load_progress(out)
    home = tournament_flags.find_working_folder(progress, out)
    tournament_flags.require_same_flags(flags, progress, home, out)
    if "races" in flags:
        progress.flags["races"] = flags["races"]
    out = out.absolute()
    stack.enter_context(chdir(home))
    return progress, out


def _plan(
    progress: folder.Progress,
    own: OwnFlags,
    where: TrackOptions,
    options: RaceOptions,
    link: Link,
    has_folder: bool,
) -> Tournament:
    """Bad options are refused here, and the simulation compiled once, before any worker starts."""
    tournament_flags.draw_grids(progress, own)
    tournament_flags.note_changed_files(progress)
    terminal.say(f"Seeds from {where.seed}")
    seconds = own.budget and own.budget / 1000
    plan = Tournament(where, options, own.drivers, link, own.races, has_folder, seconds)
    plan.try_out(1 if own.solo else len(own.drivers))
    return plan


def _run(run: TournamentRun, workers: int, timeout: float, out: Path | None, as_json: bool) -> None:
    try:
        with terminal.live_table() as show:
            run.run(workers, timeout, lambda: show(*_news(run)))
    except KeyboardInterrupt:
        hint = "; --resume goes on" if out else ""
        terminal.say(f"Stopped after {run.heats_done} of {len(run.heats)}{hint}")
        raise
    finally:
        with interrupts.held():
            _conclude(run, out, as_json)
    run.failures.report()


def _checked_workers(own: OwnFlags, workers: int | None) -> int:
    require_within("--races", own.races, RACES)
    require_within("--timeout", own.timeout, TIMEOUTS, " s")
    if own.budget is not None:
        require_within("--budget", own.budget, BUDGETS, " ms")
    workers = usable_cores() if workers is None else workers
    require_within("--workers", workers, WORKERS)
    for driver in own.drivers:
        require_known(driver)
    return workers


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
        command = tournament_flags.as_command(run.progress.flags)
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

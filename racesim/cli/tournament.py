"""`racesim tournament`."""

import secrets
from contextlib import ExitStack, chdir, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec

from racesim.cli import terminal, tournament_flags
from racesim.cli.flags import RaceFlags, ScrFlags, TrackFlags, given
from racesim.cli.heats import HEAT, SECRET_SEEDS, HeatFlags, check_flags, plan_heats, run_heats
from racesim.cli.tournament_flags import Flags
from racesim.drivers.built_in.catalog import RACERS
from racesim.drivers.field import is_bot, require_known
from racesim.options import RaceOptions
from racesim.report.page import require_replaceable
from racesim.report.tournament import add_page, write_tournament_report
from racesim.sim.fit import SCR_CLASS
from racesim.support import interrupts
from racesim.support.documents import save_table
from racesim.support.errors import InputError
from racesim.support.files import naming_file
from racesim.support.text import as_command, counted, short_names
from racesim.support.writing import sole_use
from racesim.tournament import folder
from racesim.tournament.run import TournamentRun
from racesim.tournament.standings import Standing, rank
from racesim.track.options import TrackOptions

LEAST_PATIENCE = 2.0  # s for an SCR client, which says hello once a second


def tournament(
    *,
    where: TrackFlags = TrackOptions(),
    race_flags: RaceFlags = RaceFlags(),
    drivers: list[str] | None = None,
    races: int | None = None,
    heat_flags: HeatFlags = HeatFlags(),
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
        Who takes part: names, Python files, bots' folders or brain files. One of each racer if
        not given.
    races
        How many; 10 if not given. Their seeds count up from --seed.
    out
        A folder for standings.csv, report.html, each bot's log, and each race's results, replay
        and page.
    resume
        Go on with the tournament in --out. Its other flags may be left out, and --races raised.
    overwrite
        Replace a tournament, or a report, that is in --out already.
    json
        Print the standings and all results as JSON.
    """
    flags: Flags = {"drivers": drivers, "races": races}
    flags = {name: each for name, each in flags.items() if each is not None}
    flags |= heat_flags.shaping | where.given() | given(race_flags)
    link = replace(scr.link(), patience=max(scr.scr_timeout, LEAST_PATIENCE))
    with ExitStack() as stack:
        if resume:
            progress, out = _resume(flags, out, overwrite, stack)
        else:
            if where.seed is None and any(map(is_bot, drivers or ())):
                where = replace(where, seed=secrets.randbelow(SECRET_SEEDS))
            flags = {"drivers": list(RACERS), "heat": HEAT, **flags, "seed": where.settled().seed}
            progress = folder.Progress(flags)
        with naming_file(out / folder.PROGRESS) if resume and out else nullcontext():
            own = check_flags(progress.flags, heat_flags.workers)
            for kind in (TrackOptions, RaceOptions):
                msgspec.convert(progress.flags, kind)
        for driver in own.drivers:
            require_known(driver)
        tournament_flags.note_changed_files(progress)
        plan = plan_heats(progress, own, out, link)
        if not resume and plan.wants_scr_class:
            progress.flags["car"] = [SCR_CLASS]
            plan = replace(plan, options=plan.options.changed(car=[SCR_CLASS]))
        if out and not resume:
            stack.enter_context(sole_use(out))
            require_replaceable(out / folder.REPORT, "tournament report", overwrite)
            folder.clear(out, overwrite)
        progress.working_folder = tournament_flags.working_folder_from(out) if out else None
        _run(TournamentRun(plan, progress, out), heat_flags.workers, json)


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
    progress.flags |= {name: flags[name] for name in tournament_flags.FREE_FLAGS if name in flags}
    out = out.absolute()
    stack.enter_context(chdir(home))
    return progress, out


def _run(run: TournamentRun, workers: int | None, as_json: bool) -> None:
    try:
        run_heats(run, workers, partial(add_page, run))
    except KeyboardInterrupt:
        hint = "; --resume goes on" if run.out else ""
        terminal.say(f"Stopped after {run.heats_done} of {run.heats_planned}{hint}")
        raise
    finally:
        with interrupts.held():
            _conclude(run, run.out, as_json)
    run.failures.report()


def _conclude(run: TournamentRun, out: Path | None, as_json: bool) -> None:
    """With the tracks that are whole."""
    if not (meetings := run.meetings):
        return
    standings, times = rank(meetings), run.step_milliseconds
    results = [each for meeting in meetings for each in meeting.heats.values()]
    if out:
        with run.failures.noted():
            save_table(out / folder.STANDINGS, Standing, standings)
        command = as_command("racesim tournament", run.progress.flags)
        with run.failures.noted():
            write_tournament_report(out / folder.REPORT, run, command)
    if as_json:
        terminal.print_json(msgspec.to_builtins({"standings": standings, "races": results}))
        return
    shown = short_names(run.plan.names)
    rows = (
        [
            row.position,
            shown[row.name],
            row.points,
            "–" if row.pace is None else f"{row.pace - 1:+.1%}",
            "–" if row.passing is None else f"{row.passing:.0%}",
            row.wins,
            f"{row.finishes}/{row.races}",
            row.contacts,
            f"{times[row.name]:,.3f} ms" if row.name in times else "–",
        ]
        for row in standings
    )
    title = f"{counted(standings[0].races, 'race')} of {counted(results[0].laps, 'lap')}"
    headings = [
        "",
        "Driver",
        "Points",
        "Slower by",
        "Passing",
        "Wins",
        "Finishes",
        "Contacts",
        "Step",
    ]
    terminal.print_table(title, headings, rows)
    if out:
        terminal.say(f"The report is {out / folder.REPORT}")

"""`racesim league`."""

import secrets
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from racesim.cli import terminal
from racesim.cli.flags import RaceFlags, TrackFlags, given
from racesim.cli.heats import HEAT, SECRET_SEEDS, HeatFlags, check_flags, plan_heats, run_heats
from racesim.cli.tournament_flags import Flags
from racesim.drivers.built_in.catalog import BUILT_IN as BUILT_IN_DRIVERS
from racesim.report.league.aliases import Aliases
from racesim.report.league.rounds import INDEX, RoundSite
from racesim.report.league.site import write_site
from racesim.report.page import require_replaceable
from racesim.sim.state import STEP
from racesim.support import interrupts
from racesim.support.errors import InputError, require_within
from racesim.support.text import counted, nearest
from racesim.support.threads import usable_cores
from racesim.support.writing import make_folder, sole_use
from racesim.tournament import folder as round_files
from racesim.tournament import league as leagues
from racesim.tournament.checking import find_problem
from racesim.tournament.folder import Progress
from racesim.tournament.league import League
from racesim.tournament.marks import MARKS, require_replaceable_marks, write_marks
from racesim.tournament.ratings import Rating, ratings_by_round
from racesim.tournament.roster import load_students
from racesim.tournament.run import TournamentRun
from racesim.tournament.submissions import digest_of_entrant, find_entrants
from racesim.tournament.tournament import Tournament
from racesim.tournament.workers import Workers
from racesim.track.options import TrackOptions

RACES = 6


def league(
    folder: Path,
    /,
    *,
    where: TrackFlags = TrackOptions(),
    race_flags: RaceFlags = RaceFlags(),
    drivers: list[str] | None = None,
    races: int | None = None,
    check: bool = False,
    void: list[int] | None = None,
    heat_flags: HeatFlags = HeatFlags(),
    overwrite: bool = False,
    json: bool = False,
) -> None:
    """Race one more round among the bots in a folder, rate them, and write its site and marks.

    Parameters
    ----------
    folder
        It has the entrants in bots/: Python files, folders, zips, or an export of Moodle or Canvas.
        The site goes into site/, and the marks into marks.csv.
    drivers
        The built-in drivers that race as yardsticks; sensor, torcs and ace if not given.
    races
        How many tracks the round has; 6 if not given. Their seeds are new ones, unless --seed is
        given. With 0, it only rates, and writes the site and the marks again.
    check
        Try each submission for a few seconds, and say what is wrong. It races no round.
    void
        Leave this round out of the ratings, and keep its files. It races no round, unless --races
        is given.
    overwrite
        Replace a site/index.html or a marks.csv that racesim did not write.
    json
        Print the ratings as JSON.
    """
    if check and void:
        raise InputError("--check changes nothing, so not with --void")
    if races is None:
        races = 0 if void else RACES
    flags: Flags = {"races": races, "heat": HEAT} | heat_flags.shaping
    flags |= replace(where.settled(), seed=None).given() | given(race_flags)
    entrants = find_entrants(folder / leagues.BOTS) if races or check else {}
    if check:
        _check(folder, entrants, flags | {"seed": where.settled().seed}, heat_flags.workers, json)
        return
    fresh = _new_round(entrants, _yardsticks(drivers), flags)
    with sole_use(folder):
        record = leagues.load_league(folder)
        _void(record, void or [])
        if not (races or record.rounds):
            raise InputError(f"{folder} has raced no round yet, so there is nothing to rate")
        students = load_students(folder, sorted({*entrants, *_by_student(record).entrants}))
        make_folder(folder / leagues.SITE)
        require_replaceable(folder / leagues.SITE / INDEX, "league site", overwrite)
        require_replaceable_marks(folder, overwrite)
        if record.rounds:
            leagues.save_league(folder, record)
        if races:
            aliases = Aliases(students, fresh.digests)
            _race(folder, record, fresh, where.seed, heat_flags.workers, aliases)
        write_site(folder, record, students)
        record = _by_student(record)
        tables = list(ratings_by_round(record.rounds))
        try:
            write_marks(folder, record, tables, students)
        except InputError as error:  # as when a spreadsheet has it open
            raise InputError(
                f"{error}. The round is kept, and --races 0 writes the marks"
            ) from error
    _print(len(record.rounds), tables[-1], json)
    terminal.say(
        f"The site is {folder / leagues.SITE / INDEX}, and the marks are in {folder / MARKS}"
    )


def _by_student(record: League) -> League:
    """With real names, but none of an export's numbers."""
    return League([Aliases([], each.digests).round(each) for each in record.rounds])


def _yardsticks(drivers: list[str] | None) -> list[str]:
    names = [*dict.fromkeys(map(str.lower, drivers or leagues.YARDSTICKS))]
    if name := next((each for each in names if each not in BUILT_IN_DRIVERS), None):
        raise InputError(
            f"--drivers takes built-in drivers, not {name!r}{nearest(name, BUILT_IN_DRIVERS)}"
        )
    return names


def _new_round(entrants: dict[str, Path], yardsticks: list[str], flags: Flags) -> Progress:
    digests = {name: digest_of_entrant(path) for name, path in entrants.items()}
    digests |= dict.fromkeys(yardsticks, leagues.BUILT_IN)
    return Progress(
        {"drivers": [*map(str, entrants.values()), *yardsticks]} | flags, digests=digests
    )


def _void(record: League, numbers: list[int]) -> None:
    for number in numbers:
        require_within("the round to void", number, (1, len(record.rounds)))
        record.rounds[number - 1] = msgspec.structs.replace(record.rounds[number - 1], void=True)


def _plan(folder: Path, progress: Progress, workers: int | None) -> Tournament:
    own = check_flags(progress.flags, workers)
    # One slow bot must not hold up everyone's round for hours.
    own = replace(own, budget=own.budget or 1000 * STEP)
    return plan_heats(progress, own, folder, names=list(progress.digests))


def _check(
    folder: Path, entrants: dict[str, Path], flags: Flags, workers: int | None, as_json: bool
) -> None:
    students = load_students(folder, list(entrants))
    plan = _plan(folder, _new_round(entrants, [], flags | {"races": 1}), workers)
    with closing(Workers(replace(plan, records=False), workers or usable_cores())) as crew:
        found = crew.map(find_problem, [(each,) for each in range(len(entrants))])
        shown = terminal.with_progress(found, len(entrants), "Trying each bot")
        problems = dict(zip(entrants, shown, strict=True))
    problems |= {each.name: "there is no submission" for each in students if not each.entrant}
    if as_json:
        terminal.print_json({"problems": {name: each or None for name, each in problems.items()}})
        return
    for name, problem in problems.items():
        terminal.print_line(f"{name}: {problem or 'ready'}")
    terminal.print_line(f"{[*problems.values()].count('')} of {len(problems)} are ready to race")


def _race(
    folder: Path,
    record: League,
    fresh: Progress,
    seed: int | None,
    workers: int | None,
    aliases: Aliases,
) -> None:
    """A round that was cut short goes on, if it has the same bots and flags."""
    number = len(record.rounds) + 1
    out, site = leagues.round_folder(folder, number), RoundSite(folder, number, aliases)
    first = secrets.randbelow(SECRET_SEEDS) if seed is None else _unused_from(seed, record)
    progress = _unfinished(out, fresh, None if seed is None else first) or fresh
    progress.flags = fresh.flags | {"seed": progress.flags.get("seed", first)}
    plan = _plan(folder, progress, workers)
    make_folder(out)
    if progress is fresh:
        round_files.clear(out, overwrite=True)
        site.clear()
    site.open()
    run = TournamentRun(plan, progress, out)
    try:
        run_heats(run, workers, lambda heat: site.add_replay(heat.name))
    except KeyboardInterrupt:
        terminal.say(
            f"Stopped after {run.heats_done} of {run.heats_planned}; the same command goes on"
        )
        raise
    run.failures.report()  # a round whose files are not whole is not counted
    with interrupts.held():
        record.rounds += filter(None, [leagues.read_round(out)])
        leagues.save_league(folder, record)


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
            row.place,
            row.name,
            f"{row.rating} ± {row.uncertainty}",
            "new" if row.change is None else f"{row.change:+}",
            f"{row.finishes}/{row.races}",
        ]
        for row in table
        if row.active
    )
    headings = ["", "Driver", "Rating", "Change", "Finishes"]
    terminal.print_table(f"After {counted(rounds, 'round')}", headings, rows)

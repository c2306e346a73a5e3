"""`racesim tournament`."""

import csv
import multiprocessing
import os
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from racesim.api import Race, numbered
from racesim.cli import terminal
from racesim.cli.options import Rules, TrackOptions
from racesim.drivers import DEFAULT_FIELD
from racesim.errors import TrackWarning, require_within
from racesim.files import make_folder, replacing
from racesim.race.results import Results
from racesim.text import counted, spreadsheet_safe, tidy_name
from racesim.tournament.schedule import Heat, schedule
from racesim.tournament.standings import Standing, rank

RACES, WORKERS = (1, 100_000), (1, 60)


def tournament(
    *,
    where: TrackOptions = TrackOptions(),
    rules: Rules = Rules(),
    drivers: list[str] | None = None,
    races: int = 10,
    solo: bool = False,
    workers: int | None = None,
    out: Path | None = None,
    json: bool = False,
) -> None:
    """Rank drivers over many tracks.

    Parameters
    ----------
    drivers
        Who takes part: one of each of the default field if not given.
    races
        How many. Their seeds count up from --seed.
    solo
        Run each driver alone, and rank them by time.
    workers
        How many processes; one for each core if not given. Results do not depend on it.
    out
        A folder for standings.csv and each race's results.
    json
        Print the standings and all results as JSON.
    """
    require_within("--races", races, RACES)
    workers = min(os.cpu_count() or 1, WORKERS[1]) if workers is None else workers
    require_within("--workers", workers, WORKERS)
    drivers = drivers or list(dict.fromkeys(DEFAULT_FIELD))
    series = Series(where.settled(), rules, drivers)
    heats = schedule(len(drivers), races, solo)

    terminal.say(f"Seeds from {series.where.seed}")
    terminal.announce_compiling()
    # Bad options are refused here, and the kernels compiled once, before any worker starts.
    with redirect_stdout(sys.stderr):
        for heat in heats[: len(drivers) if solo else 1]:
            with series.line_up(heat) as rehearsal:
                rehearsal.step()
    if out:
        make_folder(out)
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        results = list(terminal.with_progress(pool.map(series.run, heats), len(heats), "Racing"))
    standings = rank(results)

    if out:
        _save(out, standings, results)
    if json:
        terminal.print_json(msgspec.to_builtins({"standings": standings, "races": results}))
    else:
        _print(standings, f"{counted(races, 'race')} of {counted(rules.laps, 'lap')}")


@dataclass(frozen=True)
class Series:
    where: TrackOptions
    rules: Rules
    drivers: list[str]

    def line_up(self, heat: Heat) -> Race:
        where = replace(self.where, seed=(self.where.seed or 0) + heat.round)
        names = numbered([tidy_name(driver) for driver in self.drivers])
        field = [self.drivers[index] for index in heat.grid]
        return self.rules.race(where.build(), where, field, [names[index] for index in heat.grid])

    def run(self, heat: Heat) -> Results:
        with (
            redirect_stdout(sys.stderr),
            warnings.catch_warnings(action="ignore", category=TrackWarning),
        ):
            return self.line_up(heat).run()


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


def _save(folder: Path, standings: list[Standing], races: list[Results]) -> None:
    for number, results in enumerate(races, start=1):
        with replacing(folder / f"race-{number:04}.json") as temporary:
            temporary.write_bytes(msgspec.json.encode(results))
    with (
        replacing(folder / "standings.csv") as temporary,
        temporary.open("w", encoding="utf-8", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(Standing.__struct_fields__)
        for row in map(msgspec.structs.astuple, standings):
            writer.writerow(
                spreadsheet_safe(cell) if isinstance(cell, str) else cell for cell in row
            )

"""A tournament's report."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from racesim.race.results import Results, lap_chart
from racesim.report.page import outline, write_page
from racesim.rules.result import CarResult
from racesim.support.text import short_names
from racesim.tournament.run import TournamentRun
from racesim.tournament.schedule import Draw, schedule
from racesim.tournament.standings import by_round, likely_ranks, points_of, rank

MOST_ROUNDS = 500  # that are listed one by one; the standings count them all


def write_tournament_report(path: Path, run: TournamentRun, command: str) -> None:
    results = run.results
    rounds = list(by_round(results).items())
    listed = [_round(run, results[0], seed, cars) for seed, cars in rounds[:MOST_ROUNDS]]
    drivers, grids = len(run.plan.drivers), [heat.grid for heat in run.heats]
    is_whole = run.heats_in_round == 1
    unbroken = (
        schedule(drivers, [Draw(0, run.plan.rounds)], run.plan.where.seed or 0, drivers)
        if is_whole
        else run.heats
    )
    slots = defaultdict(list)
    for grid in grids[: len(results)]:
        for slot, driver in enumerate(grid):
            slots[driver].append(slot - (len(grid) - 1) / 2)
    shown = short_names(run.plan.names)
    write_page(
        path,
        "tournament.html",
        standings=rank(results),
        likely=likely_ranks(results),
        step_times=run.step_milliseconds,
        first=results[0],
        rounds_run=len(rounds),
        rounds_planned=run.plan.rounds,
        is_solo=drivers > 1 and run.heats_in_round == drivers,
        heats=run.heats_in_round,
        unconfined=run.progress.unconfined,
        shown=shown,
        slot_spread=np.ptp([*map(np.mean, slots.values())]),
        is_redrawn=run.heats != unbroken,
        rounds=listed,
        data={
            "names": run.plan.names,
            "shown": shown,
            "rounds": [each["charts"] for each in listed],
        },
        command=command,
    )


def _round(run: TournamentRun, first: Results, seed: int, cars: list[CarResult]) -> dict[str, Any]:
    track = replace(run.plan.where, seed=seed).build()
    points = points_of(cars)
    order = sorted(cars, key=lambda car: (-points[car.name], -car.laps, car.position))
    heats = run.heats[(seed - first.seed) * run.heats_in_round :][: run.heats_in_round]
    pages = {run.plan.names[driver]: f"{heat.name}.html" for heat in heats for driver in heat.grid}
    pages = {name: page for name, page in pages.items() if run.out and (run.out / page).exists()}
    grid = [run.plan.names[driver] for heat in heats for driver in heat.grid]
    merged = msgspec.structs.replace(first, cars=order)
    return {
        "seed": seed,
        "track": track,
        "pages": pages,
        "rows": [(car, merged.outcome(car), points[car.name]) for car in order],
        "charts": {
            "map": outline(track),
            "places": dict(zip(grid, lap_chart(cars, grid), strict=True)),
        },
    }

"""A tournament's report."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from racesim.race.results import Results, lap_chart
from racesim.report.page import outline, write_page
from racesim.rules.result import CarResult
from racesim.tournament.run import TournamentRun
from racesim.tournament.standings import by_round, likely_ranks, points_for, rank

MOST_ROUNDS = 500  # that are listed one by one; the standings count them all


def write_tournament_report(path: Path, run: TournamentRun, command: str) -> None:
    results = run.results
    rounds = list(by_round(results).items())
    listed = [_round(run, results[0], seed, cars) for seed, cars in rounds[:MOST_ROUNDS]]
    write_page(
        path,
        "tournament.html",
        standings=rank(results),
        likely=likely_ranks(results),
        step_times=run.step_milliseconds,
        first=results[0],
        rounds_run=len(rounds),
        rounds_planned=run.heats[-1].round + 1,
        is_solo=len(run.heats[0].grid) < len(run.plan.drivers),
        rounds=listed,
        data={"names": run.plan.names, "rounds": [each["charts"] for each in listed]},
        command=command,
    )


def _round(run: TournamentRun, first: Results, seed: int, cars: list[CarResult]) -> dict[str, Any]:
    track = replace(run.plan.where, seed=seed).build()
    order = sorted(cars, key=lambda car: (-points_for(car, cars), -car.laps, car.position))
    heats = (heat for heat in run.heats if heat.round == seed - first.seed)
    grid = [run.plan.names[driver] for heat in heats for driver in heat.grid]
    merged = msgspec.structs.replace(first, cars=order)
    return {
        "seed": seed,
        "track": track,
        "rows": [(car, merged.outcome(car), points_for(car, cars)) for car in order],
        "charts": {
            "map": outline(track),
            "places": dict(zip(grid, lap_chart(cars, grid), strict=True)),
        },
    }

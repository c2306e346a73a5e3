"""A tournament's report, and the pages that play its races."""

from pathlib import Path
from typing import Any

from racesim.race.results import Results, lap_chart
from racesim.report.page import write_page
from racesim.report.race import add_race_page
from racesim.support.text import short_names
from racesim.tournament import folder
from racesim.tournament.heats import Heat
from racesim.tournament.run import TournamentRun
from racesim.tournament.standings import likely_ranks, rank, winner_of

MOST_TRACKS = 500  # that are listed one by one; the standings count them all


def add_page(run: TournamentRun, heat: Heat) -> None:
    """For a race that has a replay, and no page yet."""
    if run.out and heat.track < MOST_TRACKS:
        place = folder.replay_file(run.out, heat.name).parent
        back = folder.REPORT if place == run.out else f"../{folder.REPORT}"
        with run.failures.noted():
            add_race_page(place, heat.name, place, short_names(run.plan.names), back)


def write_tournament_report(path: Path, run: TournamentRun, command: str) -> None:
    meetings, shown = run.meetings, short_names(run.plan.names)
    listed = meetings[:MOST_TRACKS]
    points = [[score.points for score in each.qualifying.scores] for each in meetings]
    charts = {
        heat.name: lap_chart_of(results, [run.plan.names[each] for each in heat.grid], shown)
        for each in listed
        for heat, results in run.raced(each.qualifying.seed - run.plan.seed_of(0))
        if run.plan.heat_size > 1
    }
    pages = [*path.parent.glob("*.html"), *path.parent.glob(f"{folder.QUALIFYING}/*.html")]
    write_page(
        path,
        "tournament.html",
        plan=run.plan,
        standings=rank(meetings),
        likely=dict(zip(run.plan.names, likely_ranks(points), strict=True)),
        step_times=run.step_milliseconds,
        tracks_run=len(meetings),
        unconfined=run.progress.unconfined,
        shown=shown,
        meetings=[(each, winner_of(each)) for each in listed],
        links={each.stem: each.relative_to(path.parent).as_posix() for each in pages},
        data=charts,
        command=command,
    )


def lap_chart_of(results: Results, grid: list[str], shown: dict[str, str]) -> list[dict[str, Any]]:
    """For each car, its places on the road; and then in the result, which counts penalties."""
    cars = {car.name: car for car in results.cars}
    return [
        {"name": shown[name], "places": places, "result": cars[name].position}
        for name, places in zip(grid, lap_chart(results.cars, grid), strict=True)
    ]

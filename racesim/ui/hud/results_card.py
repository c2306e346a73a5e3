"""The results, and beside them a chart of the order lap by lap."""

import math
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from racesim.game.championship.points import PODIUM, points_for
from racesim.game.circuit_names import circuit_name
from racesim.game.looks import Livery
from racesim.race.results import Levels, Results, how_to_reverse, lap_chart
from racesim.rules.result import CarResult
from racesim.support.text import clock
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.charts import Plot, ticks
from racesim.ui.draw.palette import Color
from racesim.ui.hud.cards import draw_card, room_on_card
from racesim.ui.hud.panels import draw_badge
from racesim.ui.hud.space import Space

ROW, PAGE_ROWS, LEAST_ROWS = 23, 20, 8
CHART_WIDTH, NAMES_WIDTH = 400, 250
COLUMN_WIDTHS = {"TIME": 80, "BEST LAP": 88, "STOPS": 50, "HITS": 42, "HANDICAP": 132, "POINTS": 58}
MOST_CHARTED_LAPS = 60
LABEL_WIDTH, LABEL_HEIGHT = 34, 18  # for each number on an axis


class Entrant(NamedTuple):
    """A car as the window shows it."""

    name: str
    subtitle: str
    livery: Livery
    is_player: bool


Grid = Mapping[str, Entrant]  # by each car's name in the results, pole position first


def is_only_watched(grid: Grid) -> bool:
    """Kinds of driver, seeds and handicaps are for those who watch bots, and not for a player."""
    return not any(each.is_player for each in grid.values())


def draw_results(
    space: Space, results: Results, grid: Grid, footer: str, page: int, scores_points: bool
) -> None:
    canvas, cars, within = space.canvas, results.cars, space.for_card()
    most_width, most_height = room_on_card(within)
    page_rows = max(1, min(PAGE_ROWS, int(most_height // ROW) - 2 - bool(results.levels)))
    wanted = max(LEAST_ROWS, len(cars)) if cars[1:] else max(1, min(LEAST_ROWS, cars[0].laps))
    rows, pages = min(page_rows, wanted), math.ceil(len(cars) / page_rows)
    first = page % pages * page_rows
    title = f"RESULTS · {circuit_name(str(results.track['name'])).upper()}"
    if any(car.wrong_way and not grid[car.name].is_player for car in cars):
        footer = f"Wrong way: {how_to_reverse(results.options)} · {footer}"
    if pages > 1:
        footer = f"Page {page % pages + 1} of {pages}: Up and Down turn it · {footer}"
    has_handicaps = is_only_watched(grid) and any(car.handicap for car in cars)
    shown = {"HANDICAP": has_handicaps, "POINTS": scores_points}
    widths = {name: width for name, width in COLUMN_WIDTHS.items() if shown.get(name, True)}
    columns = dict(zip(widths, accumulate(widths.values()), strict=True))
    table_width = NAMES_WIDTH + sum(widths.values()) + 16
    width = min(table_width + CHART_WIDTH, most_width)
    progress = _progress(results.levels) if results.levels and cars[1:] else ""
    box = draw_card(
        canvas, within, title, footer, (width, ROW * (rows + 2) + (ROW if progress else 0))
    )
    if progress:
        box = Box(box.left, box.top, box.width, box.height - ROW)
        canvas.text(
            progress, 19, palette.ACCENT, room=box.width, center=(box.centerx, box.bottom + 6)
        )
    left = box.left + NAMES_WIDTH
    for heading, x in columns.items():
        canvas.text(heading, 13, palette.FAINT_TEXT, midright=(left + x, box.top + ROW / 2))
    for row, car in enumerate(cars[first : first + page_rows], start=1):
        line = Box(box.left - 6, box.top + ROW * row, table_width + 2, ROW)
        _draw_entrant(canvas, line, car, grid[car.name], has_medals=len(cars) > PODIUM)
        for heading, (text, color) in _cells(results, car).items():
            if heading in columns:
                size = 15 if heading == "HANDICAP" else 18
                canvas.text(text, size, color, midright=(left + columns[heading], line.centery))

    chart = Box(box.left + table_width, box.top, width - table_width, box.height)
    if len(cars) > 1:
        paints = [palette.paint(each.livery.color) for each in grid.values()]
        _draw_lap_chart(canvas, chart, lap_chart(cars, list(grid)), paints)
    else:
        _draw_lap_times(canvas, chart, cars[0], rows)


def _progress(levels: Levels) -> str:
    parts = [f"Rivals at level {levels.rivals:.0f}"]
    parts += (f"{name} drove at {level:.0f}" for name, level in levels.driven.items())
    if levels.next is not None:
        before, after = round(levels.next - levels.change), round(levels.next)
        way = "stays at" if before == after else f"goes from {before} to"
        parts.append(f"your level {way} {after}")
    return " · ".join(parts)


def _draw_entrant(canvas: Canvas, row: Box, car: CarResult, who: Entrant, has_medals: bool) -> None:
    left, y, ink = row.left + 6, row.centery, palette.FAINT_TEXT
    if who.is_player:
        canvas.panel(row, palette.HIGHLIGHT)
    if has_medals and car.position <= PODIUM and car.status == "finished":
        canvas.dot((left + 14, y), 9.5, [*palette.MEDALS.values()][car.position - 1])
        ink = palette.NIGHT
    canvas.text(str(car.position), 17, ink, center=(left + 14, y))
    draw_badge(canvas, who.livery, (left + 44, y))
    penalty = f"{car.penalty_s:g} s penalty" if car.penalty_s else ""
    note, note_ink = (penalty, palette.BAD) if penalty else (who.subtitle, palette.FAINT_TEXT)
    room = NAMES_WIDTH - 72 - canvas.measure(note, 13)
    color = palette.ACCENT if who.is_player else palette.TEXT
    canvas.text(who.name, 18, color, room=room, midleft=(left + 64, y))
    canvas.text(note, 13, note_ink, midright=(left + NAMES_WIDTH, y + 1))


def _cells(results: Results, car: CarResult) -> dict[str, tuple[str, Color]]:
    """By their columns' headings."""
    fastest = min((each.best_lap_s for each in results.cars if each.best_lap_s), default=0)
    best_lap = clock(car.best_lap_s), palette.BEST if car.best_lap_s == fastest else palette.TEXT
    has_finished = car.status == "finished"
    points = points_for(car.position) if has_finished else 0
    return {
        "TIME": (results.outcome(car), palette.TEXT if has_finished else palette.BAD),
        "BEST LAP": ("not clean", palette.FAINT_TEXT)
        if car.laps and not car.best_lap_s
        else best_lap,
        "STOPS": (str(car.pit_stops), palette.TEXT),
        "HITS": (str(car.contacts), palette.TEXT),
        "HANDICAP": (str(car.handicap or "–"), palette.FAINT_TEXT),
        "POINTS": (f"+{points}", palette.GOOD) if points else ("–", palette.FAINT_TEXT),
    }


def _draw_lap_chart(canvas: Canvas, box: Box, places: list[list[int]], paints: list[Color]) -> None:
    """With a row for each car, a line ends level with that car's result."""
    laps, cars = max(1, max(map(len, places)) - 1), len(places)
    area = Box(box.left + 30, box.top + 1.5 * ROW, box.width - 44, box.height - 3 * ROW)
    canvas.text("LAP CHART", 13, palette.FAINT_TEXT, midleft=(area.left, box.top + ROW / 2))
    plot = Plot(canvas, area, (0, laps), (cars, 1))
    plot.rule_rows(
        {place: str(place) for place in ticks(1, cars, max(1, int(area.height // LABEL_HEIGHT)))}
    )
    plot.label_columns(
        {lap: str(lap or "Grid") for lap in ticks(0, laps, max(1, int(area.width // LABEL_WIDTH)))}
    )
    for car, line in enumerate(places):
        stride = math.ceil(laps / MOST_CHARTED_LAPS)
        marked = sorted({*range(0, len(line), stride), len(line) - 1})
        color = palette.mix(paints[car], palette.TEXT, 0.15)
        plot.line(marked, [line[lap] for lap in marked], color)
        for lap in (0, len(line) - 1):
            canvas.dot(plot.point(lap, line[lap]), 5, palette.FAINT_TEXT)
            canvas.dot(plot.point(lap, line[lap]), 4, paints[car])


def _draw_lap_times(canvas: Canvas, box: Box, car: CarResult, rows: int) -> None:
    laps = list(enumerate(car.lap_times_s, start=1))[-rows:]
    for row, (lap, seconds) in enumerate(laps, start=1):
        y = box.top + ROW * (row + 0.5)
        color = palette.BEST if seconds == car.best_lap_s else palette.TEXT
        canvas.text(f"Lap {lap}", 18, palette.FAINT_TEXT, midright=(box.centerx - 12, y))
        canvas.text(clock(seconds), 18, color, midleft=(box.centerx + 12, y))

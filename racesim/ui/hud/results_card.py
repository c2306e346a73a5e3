"""The results, and beside them a chart of the order lap by lap."""

import math
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from racesim.game.championship.points import PODIUM, points_for
from racesim.game.circuit_names import circuit_name
from racesim.game.looks import Livery
from racesim.race.results import Results, lap_chart
from racesim.rules.result import CarResult
from racesim.support.text import clock
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.charts import Plot, ticks
from racesim.ui.draw.palette import Color
from racesim.ui.hud.cards import draw_card
from racesim.ui.hud.panels import draw_badge

ROW, PAGE_ROWS, LEAST_ROWS = 23, 20, 8
CHART_WIDTH, LEAST_MARGIN, NAMES_WIDTH = 400, 40, 250
COLUMN_WIDTHS = {"TIME": 80, "BEST LAP": 88, "STOPS": 50, "HITS": 42, "HANDICAP": 132, "POINTS": 58}
MOST_CHARTED_LAPS = 60


class Entrant(NamedTuple):
    """A car as the window shows it."""

    name: str
    subtitle: str
    livery: Livery
    is_player: bool


Grid = Mapping[str, Entrant]  # by each car's name in the results, pole position first


def draw_results(
    canvas: Canvas, results: Results, grid: Grid, footer: str, page: int, scores_points: bool
) -> Box:
    """Returns the box of the card's content."""
    cars = results.cars
    rows = max(LEAST_ROWS, min(PAGE_ROWS, len(cars)))
    if len(cars) == 1:
        rows = max(1, min(rows, cars[0].laps))
    pages = math.ceil(len(cars) / PAGE_ROWS)
    first = page % pages * PAGE_ROWS
    title = f"RESULTS · {circuit_name(str(results.track['name'])).upper()}"
    if pages > 1:
        footer = f"Page {page % pages + 1} of {pages}: Up and Down turn it · {footer}"
    shown = {"HANDICAP": any(car.handicap for car in cars), "POINTS": scores_points}
    widths = {name: width for name, width in COLUMN_WIDTHS.items() if shown.get(name, True)}
    columns = dict(zip(widths, accumulate(widths.values()), strict=True))
    table_width = NAMES_WIDTH + sum(widths.values()) + 16
    width = min(table_width + CHART_WIDTH, canvas.box.width - 2 * LEAST_MARGIN)
    box = draw_card(canvas, title, footer, width, min(ROW * (rows + 2), canvas.box.height - 116))
    left = box.left + NAMES_WIDTH
    for heading, x in columns.items():
        canvas.text(heading, 13, palette.FAINT_TEXT, midright=(left + x, box.top + ROW / 2))
    for row, car in enumerate(cars[first : first + PAGE_ROWS], start=1):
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
        _draw_lap_times(canvas, chart, cars[0])
    return box


def _draw_entrant(canvas: Canvas, row: Box, car: CarResult, who: Entrant, has_medals: bool) -> None:
    left, y, ink = row.left + 6, row.centery, palette.FAINT_TEXT
    if who.is_player:
        canvas.panel(row, palette.HIGHLIGHT)
    if has_medals and car.position <= PODIUM and car.status == "finished":
        canvas.dot((left + 14, y), 9.5, [*palette.MEDALS.values()][car.position - 1])
        ink = palette.NIGHT
    canvas.text(str(car.position), 17, ink, center=(left + 14, y))
    draw_badge(canvas, who.livery, (left + 44, y))
    color, room = palette.ACCENT if who.is_player else palette.TEXT, 120 if car.penalty_s else 180
    canvas.text(who.name, 18, color, room=room, midleft=(left + 64, y))
    canvas.text(who.subtitle, 13, palette.FAINT_TEXT, midleft=(left + 140, y + 1))
    if car.penalty_s:
        canvas.text(f"{car.penalty_s:g} s penalty", 13, palette.BAD, midright=(left + 252, y))


def _cells(results: Results, car: CarResult) -> dict[str, tuple[str, Color]]:
    """By their columns' headings."""
    fastest = min((each.best_lap_s for each in results.cars if each.best_lap_s), default=0)
    best_lap = clock(car.best_lap_s), palette.BEST if car.best_lap_s == fastest else palette.TEXT
    has_finished = car.status == "finished"
    points = points_for(car.position) * has_finished
    return {
        "TIME": (results.outcome(car), palette.TEXT if has_finished else palette.BAD),
        "BEST LAP": ("went off", palette.FAINT_TEXT)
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
    height = ROW * (min(PAGE_ROWS, max(cars, LEAST_ROWS)) - 1)
    area = Box(box.left + 30, box.top + 1.5 * ROW, box.width - 44, height)
    canvas.text("LAP CHART", 13, palette.FAINT_TEXT, midleft=(area.left, box.top + ROW / 2))
    plot = Plot(canvas, area, (0, laps), (cars, 1))
    plot.rule_rows({place: str(place) for place in ticks(1, cars, 20)})
    plot.label_columns({lap: str(lap or "Grid") for lap in ticks(0, laps, 10)})
    for car, line in enumerate(places):
        stride = math.ceil(laps / MOST_CHARTED_LAPS)
        marked = sorted({*range(0, len(line), stride), len(line) - 1})
        color = palette.mix(paints[car], palette.TEXT, 0.15)
        plot.line(marked, [line[lap] for lap in marked], color)
        for lap in (0, len(line) - 1):
            canvas.dot(plot.point(lap, line[lap]), 5, palette.FAINT_TEXT)
            canvas.dot(plot.point(lap, line[lap]), 4, paints[car])


def _draw_lap_times(canvas: Canvas, box: Box, car: CarResult) -> None:
    laps = list(enumerate(car.lap_times_s, start=1))[-LEAST_ROWS:]
    for row, (lap, seconds) in enumerate(laps, start=1):
        y = box.top + ROW * (row + 0.5)
        color = palette.BEST if seconds == car.best_lap_s else palette.TEXT
        canvas.text(f"Lap {lap}", 18, palette.FAINT_TEXT, midright=(box.centerx - 12, y))
        canvas.text(clock(seconds), 18, color, midleft=(box.centerx + 12, y))

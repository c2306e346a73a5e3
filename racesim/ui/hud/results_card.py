"""The results, and beside them a chart of the order lap by lap."""

import math
from collections.abc import Mapping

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
TABLE_WIDTH, CHART_WIDTH, LEAST_MARGIN = 570, 450, 40
HEADINGS = (("TIME", 330), ("BEST LAP", 425), ("STOPS", 485), ("HITS", 535))
MOST_CHARTED_LAPS = 60

Grid = Mapping[str, Livery]  # by each car's name, pole position first


def draw_results(canvas: Canvas, results: Results, grid: Grid, footer: str, page: int = 0) -> None:
    cars = results.cars
    rows = max(LEAST_ROWS, min(PAGE_ROWS, len(cars)))
    if len(cars) == 1:
        rows = max(1, min(rows, cars[0].laps))
    pages = math.ceil(len(cars) / PAGE_ROWS)
    first = page % pages * PAGE_ROWS
    title = f"RESULTS · {circuit_name(str(results.track['name'])).upper()}"
    if pages > 1:
        footer = f"Page {page % pages + 1} of {pages}: Up and Down turn it · {footer}"
    width = min(TABLE_WIDTH + CHART_WIDTH, canvas.box.width - 2 * LEAST_MARGIN)
    box = draw_card(canvas, title, footer, width, min(ROW * (rows + 2), canvas.box.height - 116))
    for heading, x in HEADINGS:
        canvas.text(heading, 13, palette.FAINT_TEXT, midright=(box.left + x, box.top + ROW / 2))
    for row, car in enumerate(cars[first : first + PAGE_ROWS], start=1):
        _draw_row(canvas, (box.left, box.top + ROW * (row + 0.5)), results, car, grid[car.name])

    chart = Box(box.left + TABLE_WIDTH, box.top, width - TABLE_WIDTH, box.height)
    if len(cars) > 1:
        paints = [palette.paint(livery.color) for livery in grid.values()]
        _draw_lap_chart(canvas, chart, lap_chart(cars, list(grid)), paints)
    else:
        _draw_lap_times(canvas, chart, cars[0])


def _draw_row(
    canvas: Canvas, start: tuple[float, float], results: Results, car: CarResult, livery: Livery
) -> None:
    left, y = start
    fastest = min((each.best_lap_s for each in results.cars if each.best_lap_s), default=0)
    canvas.text(str(car.position), 18, palette.FAINT_TEXT, midright=(left + 22, y))
    draw_badge(canvas, livery, (left + 44, y))
    canvas.text(car.name, 18, room=115 if car.penalty_s else 170, midleft=(left + 64, y))
    if car.penalty_s:
        canvas.text(f"{car.penalty_s:g} s penalty", 13, palette.BAD, midright=(left + 250, y))
    best_lap = clock(car.best_lap_s), palette.BEST if car.best_lap_s == fastest else palette.TEXT
    cells = (
        (results.outcome(car), palette.TEXT if car.status == "finished" else palette.BAD),
        ("went off", palette.FAINT_TEXT) if car.laps and not car.best_lap_s else best_lap,
        (str(car.pit_stops), palette.TEXT),
        (str(car.contacts), palette.TEXT),
    )
    for (text, color), (_, x) in zip(cells, HEADINGS, strict=True):
        canvas.text(text, 18, color, midright=(left + x, y))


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

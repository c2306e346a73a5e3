"""How a run of evolution is going."""

import math
from collections.abc import Sequence
from pathlib import Path

import pygame

from racesim.evolve.checkpoint import CHAMPION, CHART, HistoryRow
from racesim.evolve.run import Evolution
from racesim.support.errors import InputError
from racesim.support.picture_files import write_picture
from racesim.support.text import counted
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas, as_image
from racesim.ui.draw.charts import Plot, ticks
from racesim.ui.draw.palette import Color

PICTURE_SIZE, PICTURE_UNIT = (1280, 800), 1.6  # pixels, and those for each unit
MOST_POINTS = 400
FITNESS = {"best": palette.ACCENT, "median": palette.RAY, "champion": palette.BEST}
LEAST_GENERATIONS = 10  # that the axis shows


def draw_history(canvas: Canvas, box: Box, history: Sequence[HistoryRow], marked: int = 0) -> None:
    """Fitness above, and the share of laps finished below. `marked` points at a generation."""
    shown = history[:: max(1, math.ceil(len(history) / MOST_POINTS))]
    numbers, last = [each.generation for each in shown], max(LEAST_GENERATIONS, len(history))
    top = math.ceil(2 * max([2.0, *(each.best for each in shown)])) / 2
    upper = Box(box.left + 34, box.top + 28, box.width - 42, 0.62 * (box.height - 92))
    lower = Box(upper.left, upper.bottom + 40, upper.width, 0.38 * (box.height - 92))

    _draw_title(canvas, box, upper.top - 18, "FITNESS: 1 IS A LAP", FITNESS)
    fitness = Plot(canvas, upper, (1, last), (0, top))
    fitness.rule_rows({0.0: "0", 1.0: "1", 2.0: "2"})
    _draw_title(canvas, box, lower.top - 18, "LAPS FINISHED", {})
    finished = Plot(canvas, lower, (1, last), (0, 1))
    finished.rule_rows({0.0: "0", 0.5: "50%", 1.0: "100%"})
    finished.label_columns({number: str(number) for number in ticks(1, last, 5)})
    if marked:
        for plot in (fitness, finished):
            plot.line([marked, marked], [0, top], palette.FAINT_TEXT, 1)
    for name in ("median", "best", "champion"):
        fitness.line(numbers, [getattr(each, name) for each in shown], FITNESS[name], 1.6)
    finished.line(numbers, [each.finished for each in shown], palette.GOOD, 1.6)


def sum_up(evolution: Evolution) -> list[str]:
    """Leave the chart in the run's folder, and say what can be done next."""
    folder, history, lines = evolution.folder, evolution.state.history, []
    if history:
        try:
            _save_chart(history, folder / CHART)
        except InputError as error:
            lines.append(f"The chart was not saved: {error}")
        lines.append(
            f"After {counted(len(history), 'generation')}, the champion's fitness is "
            f"{history[-1].champion:.3f}. Race it with: racesim --drivers {folder / CHAMPION} ace"
        )
    if evolution.generations_left:
        lines.append(f"To go on: racesim train --resume --out {folder}")
    return lines


def _save_chart(history: Sequence[HistoryRow], path: Path) -> None:
    canvas = Canvas(pygame.Surface(PICTURE_SIZE, depth=32), PICTURE_UNIT)
    canvas.surface.fill(palette.NIGHT)
    draw_history(canvas, canvas.box.inflate(-48, -56).move(0, -8), history)
    canvas.text(
        "generation", 13, palette.FAINT_TEXT, center=(canvas.box.centerx, canvas.box.bottom - 22)
    )
    write_picture(path, as_image(canvas.surface), "chart")


def _draw_title(canvas: Canvas, box: Box, y: float, title: str, legend: dict[str, Color]) -> None:
    canvas.text(title, 13, palette.FAINT_TEXT, midleft=(box.left, y))
    x = box.right
    for name, color in reversed(legend.items()):
        canvas.text(name, 14, color, midright=(x, y))
        x -= canvas.measure(name, 14) + 12

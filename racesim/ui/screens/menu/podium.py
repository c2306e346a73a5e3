"""The end of a season."""

import time

import numpy as np

from racesim.game.championship.points import PODIUM
from racesim.game.championship.season import Season
from racesim.sim.car import Car
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.screens.menu.pictures import draw_showroom_car, draw_trophy

COLUMNS, STEPS = (0, -1, 1), (0.3, 0.23, 0.18)  # of each place: from the middle, and of the height
CONFETTI, CONFETTI_FALL = np.random.default_rng(0).random((90, 3)), 0.16  # and heights a second


def draw_podium(canvas: Canvas, box: Box, season: Season, car: Car) -> None:
    width, winners = min(210, box.width / 3), season.standings[:PODIUM]
    canvas.panel(box)
    _draw_confetti(canvas, box)
    canvas.text("CHAMPION", 20, palette.FAINT_TEXT, center=(box.centerx, box.top + 32))
    canvas.text(
        winners[0].name.upper(),
        54,
        palette.ACCENT,
        bold=True,
        room=box.width - 40,
        center=(box.centerx, box.top + 74),
    )
    for standing, column, share, metal in zip(
        winners, COLUMNS, STEPS, palette.MEDALS.values(), strict=True
    ):
        step = canvas.place(
            width - 8, share * box.height, midbottom=(box.centerx + column * width, box.bottom)
        )
        canvas.bar(step, palette.GAUGE)
        canvas.bar(Box(step.topleft, (step.width, 6)), metal)
        canvas.text(
            str(standing.position), 40, metal, bold=True, center=(step.centerx, step.top + 30)
        )
        canvas.text(standing.name, 22, room=step.width - 8, center=(step.centerx, step.top + 62))
        canvas.text(
            f"{standing.points} points",
            16,
            palette.FAINT_TEXT,
            center=(step.centerx, step.top + 84),
        )
        length, livery = 0.85 * width, season.competitor(standing.name).livery
        draw_showroom_car(canvas, (step.centerx, step.top - 0.3 * length), length, car, livery)
        draw_trophy(
            canvas,
            (step.centerx, step.top - 0.6 * length),
            0.7 * share * box.height,
            standing.position,
        )


def _draw_confetti(canvas: Canvas, box: Box) -> None:
    (x, y, phase), now = CONFETTI.T, time.monotonic()
    area = box.inflate(-40, -20)
    places = area.left + area.width * x + 10 * np.sin(2 * now + 9 * phase)
    places = places + 1j * (
        area.top + area.height * ((y + CONFETTI_FALL * now * (0.6 + phase)) % 1)
    )
    flutter = 4 * np.exp(1j * (5 * now + 9 * phase))
    canvas.lines(
        places - flutter, places + flutter, 4, np.resize(palette.NAMED_PAINTS[:9], (len(x), 3))
    )

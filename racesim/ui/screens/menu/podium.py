"""The end of a season."""

import time

import numpy as np

from racesim.game.championship.points import PODIUM
from racesim.game.championship.season import Season
from racesim.sim.car import Car
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.screens.menu.pictures import draw_showroom_car, draw_trophy

COLUMNS = (0, -1, 1)  # of each place's step, from the middle
STEPS = (0.3, 0.23, 0.18)  # their shares of the picture's height
CONFETTI = np.random.default_rng(0).random((90, 3))  # each piece's x, y and phase
CONFETTI_FALL = 0.16  # heights of the picture each second


def draw_podium(canvas: Canvas, box: Box, season: Season, car: Car) -> None:
    width, winners = min(210, box.width / 3), season.standings[:PODIUM]
    canvas.panel(box)
    _draw_confetti(canvas, box)
    canvas.text("CHAMPION", 20, palette.FAINT_TEXT, center=(box.centerx, box.top + 32))
    champion, center = winners[0].name.upper(), (box.centerx, box.top + 74)
    canvas.text(champion, 54, palette.ACCENT, bold=True, room=box.width - 40, center=center)
    places = zip(winners, COLUMNS, STEPS, palette.MEDALS.values(), strict=True)
    for standing, column, share, metal in places:
        foot = box.centerx + column * width, box.bottom
        step = canvas.place(width - 8, share * box.height, midbottom=foot)
        x, top = step.centerx, step.top
        canvas.bar(step, palette.GAUGE)
        canvas.bar(Box(step.topleft, (step.width, 6)), metal)
        canvas.text(str(standing.position), 40, metal, bold=True, center=(x, top + 30))
        canvas.text(standing.name, 22, room=step.width - 8, center=(x, top + 62))
        canvas.text(f"{standing.points} points", 16, palette.FAINT_TEXT, center=(x, top + 84))
        length, livery = 0.85 * width, season.competitor(standing.name).livery
        draw_showroom_car(canvas, (x, top - 0.3 * length), length, car, livery)
        draw_trophy(canvas, (x, top - 0.6 * length), 0.7 * share * box.height, standing.position)


def _draw_confetti(canvas: Canvas, box: Box) -> None:
    x, y, phase = CONFETTI.T
    now = time.monotonic()
    area = box.inflate(-40, -20)
    across = area.left + area.width * x + 10 * np.sin(2 * now + 9 * phase)
    down = area.top + area.height * ((y + CONFETTI_FALL * now * (0.6 + phase)) % 1)
    places = across + 1j * down
    flutter = 4 * np.exp(1j * (5 * now + 9 * phase))
    colors = np.resize(palette.NAMED_PAINTS[:9], (len(x), 3))
    canvas.lines(places - flutter, places + flutter, 4, colors)

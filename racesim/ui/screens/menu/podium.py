"""The end of a season: three drivers on their steps, in front of a crowd."""

import math
import time
from collections.abc import Iterator
from functools import lru_cache
from itertools import cycle, pairwise

import numpy as np

from racesim.game.championship.points import PODIUM
from racesim.game.championship.season import Season
from racesim.game.looks import Livery
from racesim.track.geometry import Points
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.palette import Color
from racesim.ui.draw.shapes import CIRCLE, Painting, Shape, disc, slab, stretched
from racesim.ui.screens.menu.pictures import draw_trophy
from racesim.ui.world.bodywork import GLASS, GLINT
from racesim.ui.world.crowds import HEADS, SHIRTS, SKINS

COLUMNS = (0, -1, 1)  # of each place's step, from the middle
STEPS, LEAST_STEP = (0.27, 0.215, 0.17), 92  # their shares of the picture's height; and units
STEP_FACE, STEP_TOP = (44, 54, 74), (226, 230, 238)
TITLE = 104  # units
DRIVER, TROPHY = 0.72, 0.4  # shares of the height over the top step, and of a driver's
HOP, HOP_RATE = 0.035, 5.0  # of the winner's height, and rad/s
CROWD = 0.62  # share of the height under the title
SEATS, SHADE = 17, (0.5, 0.2)  # in a row of the crowd; and the light on its first row and its last
PENNANTS = 21
CONFETTI = np.random.default_rng(0).random((90, 3))  # each piece's x, y and phase
CONFETTI_FALL = 0.16  # heights of the picture each second


def draw_podium(canvas: Canvas, box: Box, season: Season) -> None:
    width, winners = min(190, box.width / 3.3), season.standings[:PODIUM]
    heights = [
        max(LEAST_STEP + 16 * (2 - at), share * box.height) for at, share in enumerate(STEPS)
    ]
    tall = min(1.15 * width, DRIVER * (box.height - TITLE - heights[0]))
    canvas.panel(box)
    _draw_crowd(canvas, box)
    _draw_bunting(canvas, box)
    _draw_confetti(canvas, box)
    canvas.text("CHAMPION", 20, palette.FAINT_TEXT, center=(box.centerx, box.top + 28))
    champion, center = winners[0].name.upper(), (box.centerx, box.top + 68)
    canvas.text(champion, 54, palette.ACCENT, bold=True, room=box.width - 40, center=center)
    places = zip(winners, COLUMNS, heights, palette.MEDALS.values(), strict=True)
    for standing, column, height, metal in places:
        step = canvas.place(width + 1, height, midbottom=(box.centerx + column * width, box.bottom))
        x, top = step.centerx, step.top
        canvas.bar(step, palette.shade(STEP_FACE, 1 if column else 1.25))
        canvas.bar(Box(step.topleft, (step.width, 6)), STEP_TOP)
        canvas.text(str(standing.position), 38, metal, bold=True, center=(x, top + 28))
        canvas.text(standing.name, 21, room=step.width - 10, center=(x, top + 58))
        canvas.text(f"{standing.points} points", 16, palette.FAINT_TEXT, center=(x, top + 79))
        livery = season.competitor(standing.name).livery
        _draw_driver(canvas, complex(x, top), tall, livery, standing.position, column)


def _draw_driver(
    canvas: Canvas, foot: complex, tall: float, livery: Livery, position: int, column: int
) -> None:
    """Each lifts a trophy on the outer side. The winner hops, with both arms up."""
    side = column or 1
    hands = complex(0.34 * side, 0.84), complex(-0.26 * side, 0.33)
    if not column:
        hands = 0.3 + 0.98j, -0.35 + 0.88j
        foot -= 1j * HOP * tall * abs(math.sin(HOP_RATE * time.monotonic()))
    paint = palette.paint(livery.color)
    _driver(paint, hands).draw(canvas.surface, (foot * canvas.unit, complex(tall * canvas.unit)))
    chest = foot.real, foot.imag - 0.47 * tall
    canvas.text(str(livery.number), 0.12 * tall, palette.BLACK, bold=True, center=chest)
    held = foot + tall * hands[0].conjugate()
    draw_trophy(canvas, (held.real, held.imag), (0.8 if column else 1) * TROPHY * tall, position)


@lru_cache(maxsize=8)
def _driver(paint: Color, hands: tuple[complex, complex]) -> Painting:
    """Of height 1, standing on the origin, in overalls and a helmet of the car's paint."""
    trim = palette.BLACK if palette.is_pale(paint) else palette.PAINT
    limbs: list[Shape] = []
    for side, hand in zip((-1, 1), sorted(hands, key=lambda each: each.real), strict=True):
        shoulder = 0.12 * side + 0.57j
        elbow = complex(0.27 * side, (shoulder.imag + hand.imag) / 2)
        limbs += _limb([0.07 * side + 0.34j, 0.09 * side + 0.07j], 0.125, paint)
        limbs += _limb([shoulder, elbow, hand], 0.09, paint)
        limbs += _limb([0.075 * side + 0.045j, 0.14 * side + 0.04j], 0.075, palette.GAUGE)
        limbs.append(disc(hand, 0.055, palette.WHITE))
    dome: Points = np.exp(2j * np.pi * np.arange(40) / 40)
    body = [
        *limbs,
        Shape(np.array([-0.13 + 0.3j, 0.13 + 0.3j, 0.16 + 0.61j, 0.64j, -0.16 + 0.61j]), paint),
        Shape(0.79j + 0.175 * dome, paint),
    ]
    rim = palette.rim_of(paint)
    outline = [Shape(each.points + 0.011 * way, rim) for way in CIRCLE[::2] for each in body]
    squircle: Points = dome / (dome.real**4 + dome.imag**4) ** 0.25
    details = [
        slab(0.335j, 1, 0.27, 0.04, trim),
        slab(0.62j, 1, 0.17, 0.035, palette.GAUGE),
        Shape(0.47j + 0.09 * dome, palette.WHITE),
        slab(0.9j, 1, 0.07, 0.12, trim),
        Shape(0.775j + stretched(squircle, 0.14, 0.068), GLASS),
        slab(-0.06 + 0.79j, np.exp(0.9j), 0.085, 0.028, GLINT),
    ]
    return Painting([*outline, *body, *details])


def _limb(joints: list[complex], width: float, color: Color) -> Iterator[Shape]:
    for start, end in pairwise(joints):
        yield slab(
            (start + end) / 2, (end - start) / abs(end - start), abs(end - start), width, color
        )
    yield from (disc(joint, width / 2, color) for joint in joints)


def _draw_crowd(canvas: Canvas, box: Box) -> None:
    area = Box(box.left + 8, box.top + TITLE, box.width - 16, box.height - TITLE)
    stand = canvas.surface.subsurface(canvas.pixels(area).clip(canvas.surface.get_rect()))
    seat, pose = stand.width / SEATS, int(HOP_RATE * time.monotonic()) % 2
    _crowd(math.ceil(CROWD * stand.height / seat), pose).draw(
        stand, (1j * stand.height, complex(seat))
    )


@lru_cache(maxsize=4)
def _crowd(rows: int, pose: int) -> Painting:
    """From the front, a unit to each seat, and darker toward the back."""
    rng, shapes = np.random.default_rng(0), list[Shape]()
    for row in reversed(range(rows)):
        light = float(np.interp(row, (0, rows), SHADE))
        for seat in np.arange(row % 2 / 2, SEATS + 0.1):
            shirt, skin, hair = (
                palette.mix(palette.NIGHT, each[rng.integers(len(each))], light)
                for each in (SHIRTS, SKINS, HEADS)
            )
            hop = 0.1 * ((rng.integers(2) + pose) % 2)
            neck = complex(seat + rng.uniform(-0.1, 0.1), row + 0.6 + hop)
            if rng.random() < 0.4:
                for side in (-1, 1):
                    shapes += _limb(
                        [neck + 0.34 * side - 0.2j, neck + (0.42 + hop) * side + 0.6j], 0.15, skin
                    )
            shapes += _limb([neck - 0.4j, neck - 1.2j], 0.8, shirt)
            shapes += disc(neck + 0.27j, 0.27, hair), disc(neck + 0.18j, 0.23, skin)
    return Painting(shapes)


def _draw_bunting(canvas: Canvas, box: Box) -> None:
    lens = complex(box.centerx, box.top + TITLE), complex(box.width / 2 - 10)
    _bunting().draw(canvas.surface, (lens[0] * canvas.unit, lens[1] * canvas.unit))


@lru_cache
def _bunting() -> Painting:
    """A string of pennants that sags from −1 to 1."""
    across = np.linspace(-1, 1, PENNANTS + 1)
    string = across - 0.1j * (1 - across**2)
    pennants = [
        Shape(np.array([left, right, (left + right) / 2 - 1j * (right - left)]), color)
        for (left, right), color in zip(pairwise(string), cycle(SHIRTS[:5]))
    ]
    return Painting([*pennants, Shape(string, palette.RAIL, 0.006)])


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

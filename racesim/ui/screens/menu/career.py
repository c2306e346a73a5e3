"""The ladder of a career's cups."""

from enum import Enum
from functools import partial
from typing import Any

from racesim.game.career.cups import CUPS, Cup
from racesim.game.career.progress import Career
from racesim.game.levels import NAMED, in_words
from racesim.game.looks import COLOR_NAMES, Livery
from racesim.game.players import Profile
from racesim.game.venue import PHYSICS_NAMES
from racesim.sim.fit import shipped_car
from racesim.support.errors import InputError
from racesim.support.text import counted
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.platform.window import Window
from racesim.ui.screens.menu.pictures import draw_showroom_car, draw_trophy
from racesim.ui.screens.menu.records import medals_page
from racesim.ui.screens.menu.rows import Button, Page, Row, Selector, leads_to

COLUMNS = 4


class CareerWay(Enum):
    CONTINUE, LADDER, LESSON = range(1, 4)


def next_step(career: Career) -> str:
    """Where Continue leads, in a few words."""
    if (cup := career.next_cup) is None:
        return "Career complete"
    if not career.has_had_lesson:
        return "Start your career"
    season = career.under_way(cup)
    return f"{cup.name}, round {len(season.races) + 1 if season else 1}"


def career_page(window: Window, career: Career) -> Page[Any]:
    hint = "Of your car in a career. Each podium opens another"
    paint = Selector("Paint", hint, career, "paint", ["", *career.paints], {"": "Your own"})
    hint = "The least for cups that you begin from now on"
    words = {"easy": "Follows you"} | {name: f"At least {name}" for name in [*NAMED][1:]}
    level = Selector("Difficulty", hint, career, "least_difficulty", [*NAMED], words)
    rows: list[Row] = [
        *(_cup_row(career, cup) for cup in CUPS),
        Button(
            "Medals", "Your best lap on each track, and its trial", partial(medals_page, career)
        ),
        Button("Braking lesson", "One lap", leads_to(CareerWay.LESSON)),
        paint,
        level,
    ]
    start = Button("Continue", next_step(career), leads_to(CareerWay.CONTINUE))
    picture = partial(_draw_ladder, career=career, player=window.profiles[0])
    return Page("Career", lambda: rows, start if career.next_cup else None, picture)


def _cup_row(career: Career, cup: Cup) -> Button:
    def refuse() -> None:
        raise InputError(hint)

    if not career.is_open(cup):
        hint = f"A podium in the {CUPS[CUPS.index(cup) - 1].name} opens it"
        return Button(cup.name, hint, refuse, "locked")
    season, trophy = career.under_way(cup), career.trophies.get(cup.name)
    note = f"round {len(season.races) + 1}" if season else f"P{trophy.place}" if trophy else "open"
    hint = f"{cup.about} · {counted(len(cup.rounds), 'race')} · {PHYSICS_NAMES[cup.physics]}"
    return Button(cup.name, hint, leads_to(cup), note)


def _draw_ladder(canvas: Canvas, box: Box, career: Career, player: Profile) -> None:
    width, height = box.width / COLUMNS, box.height / -(-len(CUPS) // COLUMNS)
    livery = Livery(career.color_of(player), 1)
    for index, cup in enumerate(CUPS):
        row, column = divmod(index, COLUMNS)
        tile = Box(box.left + column * width, box.top + row * height, width, height).inflate(-8, -8)
        is_open, trophy, x = career.is_open(cup), career.trophies.get(cup.name), tile.centerx
        canvas.panel(tile, (*palette.GAUGE, 235) if is_open else palette.PANEL)
        plain = palette.TEXT if is_open else palette.FAINT_TEXT
        ink = palette.ACCENT if cup is career.next_cup else plain
        canvas.text(
            cup.name.upper(), 20, ink, bold=True, room=tile.width - 8, center=(x, tile.top + 26)
        )
        shown = livery if is_open else Livery(COLOR_NAMES.index("white"), 1)
        draw_showroom_car(
            canvas, (x, tile.top + 0.34 * height), 0.7 * width, shipped_car(cup.car), shown
        )
        if trophy:
            draw_trophy(canvas, (x, tile.bottom - 42), 0.28 * height, trophy.place)
        state = in_words(career.level_of(cup)) if is_open else "after a podium"
        note = f"won at {in_words(trophy.level)}" if trophy else state
        canvas.text(note, 16, palette.FAINT_TEXT, center=(x, tile.bottom - 22))

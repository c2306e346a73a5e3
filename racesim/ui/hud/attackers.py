"""For one who is driving: who is close behind, and on which side."""

from collections.abc import Sequence
from typing import NamedTuple

import pygame

from racesim.drivers.view import View
from racesim.race.gaps import Gaps
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.hud.space import GAP, Space
from racesim.ui.world.cars import room_of
from racesim.ui.world.figures import Figure

ATTACK_GAP, PRESSING_GAP = 1.5, 0.6  # s
FARTHEST = 150.0  # m at full size, beyond which no car is within that
IN_LINE = 0.6  # car widths to either side, within which a car is straight behind
WIDTH, HEIGHT = 128, 44  # of a sign
LEFT, BEHIND, RIGHT = -1, 0, 1
ARROWS = {LEFT: "«", RIGHT: "»"}


class Attacker(NamedTuple):
    gap: float
    car: int
    side: int


def attackers_of(views: list[View], car: int, gaps: Gaps) -> list[Attacker]:
    """Those on the same lap, the nearest first."""
    own, found = views[car], []
    for index, other in enumerate(views):
        is_near = 0 < own.progress - other.progress < FARTHEST * own.size
        if is_near and other.in_pit_lane == own.in_pit_lane and other.status == "running":
            gap, aside = gaps.between(views, index, car), other.offset - own.offset
            side = BEHIND if abs(aside) < IN_LINE * own.car.width else LEFT if aside > 0 else RIGHT
            if gap is not None and gap < ATTACK_GAP:
                found.append(Attacker(gap, index, side))
    return sorted(found, key=lambda each: each.gap) if own.status == "running" else []


def draw_attackers(
    space: Space,
    pane: pygame.Surface,
    clear: pygame.Rect,
    shot: Shot,
    attackers: Sequence[Attacker],
    cars: Sequence[Figure],
) -> None:
    """Signs at the foot of the `clear` part of a pane, for those that are not yet in it.

    One that would hide a nearer car, or the sign for one, is left out.
    """
    canvas, offset, in_sight = space.canvas, pane.get_offset(), []
    within = canvas.units(pygame.FRect(clear.move(offset)))
    middle = (offset[0] + pane.width / 2) / canvas.unit
    for attacker in attackers:
        room = canvas.units(room_of(shot, cars[attacker.car]).move(offset))
        place = middle + attacker.side * (WIDTH + GAP), within.bottom
        box = canvas.place(WIDTH, HEIGHT, midbottom=place).clamp(within)
        if within.collidepoint(room.center):
            in_sight.append(room)
        elif box.collidelist(space.taken + space.cars + in_sight) < 0:
            space.taken.append(box)
            _draw_sign(canvas, box, attacker, cars[attacker.car])


def _draw_sign(canvas: Canvas, box: Box, attacker: Attacker, car: Figure) -> None:
    gap, _, side = attacker
    color = palette.BAD if gap < PRESSING_GAP else palette.ACCENT
    x, y = box.centerx + 4, box.bottom - 13
    canvas.panel(box)
    canvas.bar(Box(box.left + 5, box.top + 6, 4, HEIGHT - 12), car.paint)
    canvas.text(car.view.name, 15, room=WIDTH - 18, center=(x, box.top + 12))
    canvas.text(f"{gap:.1f} s", 17, color, bold=True, center=(x, y))
    if side != BEHIND:
        canvas.text(ARROWS[side], 32, color, center=(x + 43 * side, y - 2))

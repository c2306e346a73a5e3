"""A warning of the next tight corner, which at speed lies beyond the edge of the picture."""

import math

import numpy as np

from racesim.drivers.aids import GUIDE_GRIP_USE
from racesim.drivers.built_in.skills.handling import grip_limit
from racesim.sim.state import GRAVITY
from racesim.ui.draw import palette
from racesim.ui.hud.space import Stack
from racesim.ui.world.corners import tight_corners
from racesim.ui.world.figures import Figure

WARNING_TIME, NEAREST = 2.0, 25.0  # s before the braking point, and m from the corner
SMALL = 0.5  # the size of a race under which single meters matter
CHEVRON_RADII = (math.inf, 60.0, 28.0)  # m: a corner gets a chevron for each that it is under


def draw_corner_sign(stack: Stack, star: Figure) -> None:
    view = star.view
    track, use = view.track, GUIDE_GRIP_USE[view.physics]
    corners = (((each.start - view.distance) % track.length, each) for each in tight_corners(track))
    distance, corner = min(corners, default=(0, None))
    if corner is None or distance < NEAREST or view.in_pit_lane or view.status != "running":
        return
    excess = view.speed**2 - view.grip * GRAVITY * corner.radius
    spare = distance - excess / (2 * use.braking * grip_limit(view, view.car))
    if excess < 0 or spare > WARNING_TIME * view.speed:
        return
    color = palette.BAD if spare < NEAREST else palette.ACCENT
    canvas, box = stack.canvas, stack.place(150, 46)
    canvas.panel(box)
    count = sum(corner.radius < each for each in CHEVRON_RADII)
    middle = complex(box.centerx - 36 * corner.side, box.centery)
    tips = middle + 15 * (np.arange(count) - (count - 1) / 2) - 6 * corner.side
    for way in (1j, -1j):
        canvas.lines(tips - 1.6 * way, tips + 12 * corner.side + 13 * way, 5, color)
    text_middle = box.centerx + 32 * corner.side, box.centery
    meters = round(star.true_meters(distance), -1 if star.true_view.size > SMALL else 0)
    canvas.text(f"{meters:.0f} m", 22, color, bold=True, center=text_middle)

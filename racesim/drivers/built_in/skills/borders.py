"""Keeping off walls and cones, and on a loose road, whatever curve a driver has in mind."""

import math

from racesim.drivers.built_in.skills.lanes import Lines, point_at, sample_at
from racesim.drivers.built_in.skills.steering import course
from racesim.drivers.readings import Readings
from racesim.jit.compiled import kernel
from racesim.sim.maths import cross, dot

GATES = 5  # across the road ahead, which its curve has to pass through
NEAREST, GATE_SPACING, GATE_TIME = 0.6, 0.8, 0.09  # m to the first; m and s of travel between two
TRESPASS = 0.1  # m beyond the width that it plans to use


@kernel
def open_curves(view: Readings, lines: Lines) -> tuple[float, float]:
    """The least and the most curvature that stay on the road, as far ahead as any one does."""
    direction = view.yaw + course(view)
    place, heading = complex(view.x, view.y), complex(math.cos(direction), math.sin(direction))
    least, most, inset = -math.inf, math.inf, view.car.width / 2 - TRESPASS
    for gate in range(1, GATES + 1):
        distance = view.distance + NEAREST + gate * (GATE_SPACING + GATE_TIME * abs(view.speed))
        node = lines[sample_at(view.track, distance)[0]]
        left = point_at(lines, view.track, distance, node.left_width - inset) - place
        right = point_at(lines, view.track, distance, inset - node.right_width) - place
        leftmost = 2 * cross(heading, left) / dot(left, left)
        rightmost = 2 * cross(heading, right) / dot(right, right)
        if rightmost > most or leftmost < least:
            return (most, most) if rightmost > most else (least, least)
        least, most = max(least, rightmost), min(most, leftmost)
    return least, most

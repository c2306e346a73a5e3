"""A track as a map of flat shapes, which SVG and PNG files both show."""

from typing import NamedTuple

import numpy as np

from racesim.support.text import counted
from racesim.track.geometry import Floats, to_xy
from racesim.track.layers import Kind, Layers, Line
from racesim.track.shape import LEFT, TrackShape

PAPER, INK, FAINT_INK = "#16211c", "#f2f4f0", "#9db0a4"
ACCENT, CONES = "#ff5a3c", ("#3d8bff", "#ffd21e")
COLORS: dict[Kind, str] = {  # of the layers that a map shows
    "verge": "#27412f",
    "wall": "#7d8aa0",
    "pit lane": "#7f9488",
    "asphalt": "#e9ece6",
    "dirt": "#c08a52",
    "snow": "#a9d4f5",
}
WALL_SHARE, CONE_SHARE = 0.3, 0.14  # of the road's width: a wall's thickness, and a cone's radius
THINNEST_ROAD = 1 / 170  # share of the map's size, so that long laps still show as a road
ARROW_AHEAD, ARROW_LENGTH, ARROW_HALF_WIDTH = 1.5, 2.5, 0.7  # in road widths
LARGEST_MARK = 1 / 30  # share of the map's size that counts as a road's width for those, at most


class PlanShape(NamedTuple):
    outline: Floats
    color: str


def caption(track: TrackShape) -> str:
    corners = counted(track.corners, "corner")
    tightest = f"{track.tightest_radius:.{int(track.size < 1)}f}"
    return f"{track.length:,.0f} m · {corners} · tightest {tightest} m"


def plan_shapes(track: TrackShape) -> list[PlanShape]:
    """Polygons in meters, from the bottom up."""
    least = THINNEST_ROAD * np.ptp(track.centerline, axis=0).max()
    width = float(np.median(np.maximum(track.widths, least / 2).sum(axis=1)))
    shapes = []
    for part in Layers(track, least).from_the_bottom_up():
        if part.kind in COLORS:
            bold = part._replace(width=WALL_SHARE * width) if isinstance(part, Line) else part
            shapes.append(PlanShape(to_xy(bold.outline), COLORS[part.kind]))
    dot = to_xy(CONE_SHARE * width * np.exp(1j * np.linspace(0, 2 * np.pi, 10)))
    lefts = len(track.cone_rows[LEFT].places)
    shapes += [
        PlanShape(cone + dot, CONES[index >= lefts]) for index, cone in enumerate(track.cones)
    ]
    return shapes + _start_marks(track, min(width, least * LARGEST_MARK / THINNEST_ROAD))


def _start_marks(track: TrackShape, width: float) -> list[PlanShape]:
    """A bar across the start line, and an arrow after it."""
    bar = [(-0.25, -1.0), (0.25, -1.0), (0.25, 1.0), (-0.25, 1.0)]
    tip = ARROW_AHEAD + ARROW_LENGTH
    arrow = [(ARROW_AHEAD, -ARROW_HALF_WIDTH), (tip, 0.0), (ARROW_AHEAD, ARROW_HALF_WIDTH)]
    return [
        PlanShape(np.array([track.point_at(x * width, y * width) for x, y in mark]), ACCENT)
        for mark in (bar, arrow)
    ]

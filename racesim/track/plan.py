"""A track as a map of flat shapes, which SVG and PNG files both show."""

from typing import NamedTuple

import numpy as np

from racesim.support.text import counted
from racesim.track.geometry import Floats, runs, to_xy
from racesim.track.room import BRIDGE_REACH
from racesim.track.shape import LEFT, RIGHT, TrackShape

PAPER, INK, FAINT_INK = "#16211c", "#f2f4f0", "#9db0a4"
GRASS, ASPHALT, PIT_LANE, ACCENT = "#27412f", "#e9ece6", "#7f9488", "#ff5a3c"
LOOSE = {"dirt": "#c08a52", "snow": "#a9d4f5"}
WALL, CONES = "#7d8aa0", ("#3d8bff", "#ffd21e")
WALL_SHARE, CONE_SHARE = 0.3, 0.14  # of the road's width: a wall's thickness, and a cone's radius
THINNEST_ROAD = 1 / 170  # share of the map's size, so that long laps still show as a road
ARROW_AHEAD, ARROW_SIZE = 5.0, 1.5  # in road widths


class PlanShape(NamedTuple):
    outline: Floats
    color: str


def caption(track: TrackShape) -> str:
    corners = counted(track.corners, "corner")
    tightest = f"{track.tightest_radius:.{int(track.size < 1)}f}"
    return f"{track.length:,.0f} m · {corners} · tightest {tightest} m"


def plan_shapes(track: TrackShape) -> list[PlanShape]:
    """Polygons in meters, from the bottom up."""
    size = np.ptp(track.centerline, axis=0).max()
    widths = np.maximum(track.widths, THINNEST_ROAD * size / 2)
    lap, width = np.arange(len(widths) + 1), float(np.median(widths.sum(axis=1)))

    def band(left: Floats, right: Floats, samples: np.ndarray, color: str) -> PlanShape:
        sides = [track.offset_line(side).take(samples, 0, mode="wrap") for side in (left, right)]
        return PlanShape(np.concatenate([sides[0], sides[1][::-1]]), color)

    def grounds(samples: np.ndarray) -> list[PlanShape]:
        left, right = np.maximum(track.barriers, widths).T
        has_wall, thickness = track.edges.take(samples, mode="wrap") == "wall", WALL_SHARE * width
        walls = [
            band(left + thickness, -right - thickness, samples[run], WALL)
            for run in runs(np.append(has_wall, False))
        ]
        return [*walls, band(left, -right, samples, GRASS)]

    def road(samples: np.ndarray) -> list[PlanShape]:
        surfaces = track.surfaces.take(samples[:-1], mode="wrap")
        stretches = [(samples, ASPHALT)] + [
            (samples[run[0] : run[-1] + 2], color)
            for surface, color in LOOSE.items()
            for run in runs(np.append(surfaces == surface, False))
        ]
        return [band(widths[:, LEFT], -widths[:, RIGHT], *each) for each in stretches]

    shapes = grounds(lap)
    if lane := track.pit_lane:
        ends = np.array([lane.entry, lane.entry + lane.length(track.length)])
        first, last = (ends / track.spacing).astype(int)
        near, far = track.pit_offsets.T
        shapes.append(band(near, far, np.arange(first + 2, last - 1), PIT_LANE))
    shapes += road(lap)
    for _, upper in track.bridges:
        reach = int(BRIDGE_REACH * track.size / 2 / track.spacing)
        span = np.arange(-reach, reach) + int(upper / track.spacing)
        shapes += grounds(span[1:-1]) + road(span)
    dot = to_xy(CONE_SHARE * width * np.exp(1j * np.linspace(0, 2 * np.pi, 10)))
    lefts = len(track.cone_rows[LEFT].places)
    shapes += [
        PlanShape(cone + dot, CONES[index >= lefts]) for index, cone in enumerate(track.cones)
    ]
    return shapes + _start_marks(track, width)


def _start_marks(track: TrackShape, width: float) -> list[PlanShape]:
    """A bar across the start line, and an arrow after it."""
    bar = [(-0.25, -1.0), (0.25, -1.0), (0.25, 1.0), (-0.25, 1.0)]
    arrow = [(ARROW_AHEAD, -1.0), (ARROW_AHEAD + ARROW_SIZE, 0.0), (ARROW_AHEAD, 1.0)]
    return [
        PlanShape(np.array([track.point_at(x * width, y * width) for x, y in mark]), ACCENT)
        for mark in (bar, arrow)
    ]

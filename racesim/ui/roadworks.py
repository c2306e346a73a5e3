"""The shapes of a track: verges, asphalt, curbs, paint, barriers and the pits."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from racesim.race.grid import grid_slots
from racesim.track.geometry import Floats, Indices, Points, from_xy, runs
from racesim.track.model import Track
from racesim.track.pit_lane import BOX_LENGTH, BOX_WIDTH, SLIP_ROAD, PitLane
from racesim.ui import theme
from racesim.ui.shapes import Shape, simplified
from racesim.ui.theme import Color

PIECE = 48  # samples in one shape, so that most of the lap can be culled
MOWING = 6  # samples in one stripe of the verge
EDGE_LINE, EDGE_INSET = 0.22, 0.15  # m
CURB_RADIUS, CURB_OVERRUN = 170.0, 4  # m, and samples beyond a corner
CURB = (-0.55, 0.45)  # m from the border
BARRIER_WIDTH = 0.4  # m
CHECK = 0.75  # m: a square of the start line
RUBBER_WIDTH, RUBBER_SPREAD = 0.2, 12  # share of the road, and samples
GARAGE_DEPTH = 8.0  # m
DETAIL = 1.6  # pixels for each meter from which small things are drawn


class Roadworks:
    """Each method gives the shapes of one layer, for some stretch of samples."""

    def __init__(self, track: Track) -> None:
        self._track = track
        self._center = from_xy(track.centerline)
        self._normals = from_xy(track.offset_line(1.0)) - self._center
        self._borders = (track.widths * [1, -1]).T
        self._barriers = (track.barriers * [1, -1]).T
        self._lap = np.arange(len(self._center) + 1)

    def ground(self, cars: int) -> list[Shape]:
        lane = self._track.pit_lane
        return [
            *self._verges(self._lap),
            *(self._pit_lane(lane) if lane else ()),
            *self._road(self._lap),
            *self._start(cars),
            *self._walls(self._lap),
        ]

    def deck(self, samples: Indices) -> list[Shape]:
        """A bridge, to go over the ground and the cars on it."""
        left, right = self._barriers
        shadow = self._band(samples[3:-3], left + 1.5, right - 1.5, theme.BLACK)
        floor = self._band(samples, left, right, theme.CONCRETE)
        return [*shadow, *floor, *self._road(samples), *self._walls(samples)]

    def _along(self, samples: Indices, offsets: Floats) -> Points:
        samples = samples % len(self._center)
        return self._center[samples] + self._normals[samples] * offsets[samples]

    def _pieces(self, samples: Indices) -> Iterator[Indices]:
        return (samples[first : first + PIECE + 1] for first in range(0, len(samples) - 1, PIECE))

    def _band(self, samples: Indices, one: Floats, other: Floats, color: Color) -> Iterator[Shape]:
        for piece in self._pieces(samples):
            sides = [simplified(self._along(piece, offsets)) for offsets in (one, other)]
            yield Shape(np.concatenate([sides[0], sides[1][::-1]]), color)

    def _line(
        self, samples: Indices, offsets: Floats, color: Color, width: float
    ) -> Iterator[Shape]:
        for piece in self._pieces(samples):
            yield Shape(simplified(self._along(piece, offsets)), color, width)

    def patch(self, distances: tuple[float, float], offsets: tuple[float, float]) -> Points:
        """The four corners of a rectangle in track coordinates."""
        (start, end), (one, other) = distances, offsets
        corners = ((start, one), (end, one), (end, other), (start, other))
        return np.array([complex(*self._track.point_at(*corner)) for corner in corners])

    def _verges(self, samples: Indices) -> Iterator[Shape]:
        left, right = self._barriers
        yield from self._band(samples, left, right, theme.RUN_OFF)
        for first in range(0, len(samples) - MOWING, 2 * MOWING):
            stripe = samples[first : first + MOWING + 1 : 2]
            outline = np.concatenate([self._along(stripe, left), self._along(stripe[::-1], right)])
            yield Shape(outline, theme.RUN_OFF_STRIPE)

    def _road(self, samples: Indices) -> Iterator[Shape]:
        left, right = self._borders
        yield from self._band(samples, left, right, theme.ASPHALT)
        # Tires darken the road toward the inside of each corner.
        lean = np.tanh(CURB_RADIUS * gaussian_filter1d(self._track.curvature, RUBBER_SPREAD, mode="wrap") / 2)
        middle, half = (left + right) / 2 + lean * (left - right) / 5, RUBBER_WIDTH * (left - right)
        yield from self._band(samples, middle + half, middle - half, theme.RUBBER)
        for border, side in ((left, 1), (right, -1)):
            yield from self._line(samples, border - side * EDGE_INSET, theme.PAINT, EDGE_LINE)
            yield from self._curbs(samples, border, side)

    def _curbs(self, samples: Indices, border: Floats, side: int) -> Iterator[Shape]:
        """On the inside of each corner, and on the outside where cars run out of it."""
        bend = side * self._track.curvature * CURB_RADIUS
        inside = maximum_filter1d(bend > 1, 2 * CURB_OVERRUN + 1, mode="wrap")
        outside = np.roll(maximum_filter1d(bend < -2, 2 * CURB_OVERRUN + 1, mode="wrap"), CURB_OVERRUN)
        curbed = np.append((inside | outside).take(samples, mode="wrap"), False)
        inner, outer = (border + side * shift for shift in CURB)
        for run in runs(curbed):
            near, far = (self._along(samples[run], offsets) for offsets in (inner, outer))
            yield from self._line(samples[run], (inner + outer) / 2, theme.PAINT, CURB[1] - CURB[0])
            for block in range(int(samples[run[0]]) % 2, len(run) - 1, 2):
                corners = np.array([near[block], near[block + 1], far[block + 1], far[block]])
                yield Shape(corners, theme.CURB_RED, smooth=True, least_scale=DETAIL)

    def _walls(self, samples: Indices) -> Iterator[Shape]:
        for barrier, side in zip(self._barriers, (1, -1), strict=True):
            face = barrier + side * BARRIER_WIDTH / 2
            yield from self._band(samples, face, face + side * 2 * BARRIER_WIDTH, theme.BARRIER_SHADOW)
            yield from self._line(samples, face, theme.BARRIER, BARRIER_WIDTH)

    def _start(self, cars: int) -> Iterator[Shape]:
        left, right = self._borders[:, 0]
        yield Shape(self.patch((-CHECK, CHECK), (left, right)), theme.PAINT, smooth=True)
        edges = np.linspace(left, right, round((left - right) / CHECK) + 1)
        for column in range(len(edges) - 1):
            row = (0.0, CHECK if column % 2 else -CHECK)
            square = self.patch(row, (edges[column], edges[column + 1]))
            yield Shape(square, theme.BLACK, least_scale=DETAIL)
        for progress, offset in grid_slots(self._track, cars):
            bracket = self.patch((progress + 2.9, progress + 1.4), (offset + 1.4, offset - 1.4))
            yield Shape(bracket[[1, 0, 3, 2]], theme.PAINT, EDGE_LINE / 2, least_scale=DETAIL)

    def _pit_lane(self, lane: PitLane) -> Iterator[Shape]:
        track = self._track
        near, far = track.pit_offsets.T
        (paved,) = runs(far != 0)
        (limited,) = runs(lane.depth(track.distances, track.length) >= SLIP_ROAD)
        yield from self._band(paved, near, far, theme.PIT_ASPHALT)
        yield from self._band(limited, far - lane.sign * BOX_WIDTH, far, theme.CONCRETE)
        yield from self._line(paved, far, theme.PAINT, EDGE_LINE)
        yield from self._line(limited, near, theme.PAINT, EDGE_LINE)
        yield from self._line(limited, far - lane.sign * BOX_WIDTH, theme.PAINT, EDGE_LINE)
        for end in limited[[0, -1]]:
            line = self.patch((end * track.spacing, end * track.spacing + 0.6), (near[end], far[end]))
            yield Shape(line, theme.ACCENT, smooth=True)
        for number, box in enumerate(reversed(lane.boxes)):
            yield from self._box(box, far[int(box / track.spacing)], lane.sign, theme.livery(number))

    def _box(self, box: float, back: float, side: int, color: Color) -> Iterator[Shape]:
        """The marks to stop on, and the garage behind the barrier, in the color of their car."""
        marks = self.patch((box - 3.2, box + 3.2), (back - side * 0.7, back - side * (BOX_WIDTH - 0.7)))
        yield Shape(marks, theme.shade(theme.CONCRETE, 0.8), smooth=True, least_scale=DETAIL)
        for end in (marks[[0, 3]], marks[[1, 2]]):
            yield Shape(end, color, 2 * EDGE_LINE, least_scale=DETAIL)
        front = back + side * 1.2
        if self._is_free(box, front + side * GARAGE_DEPTH):
            span = (box - BOX_LENGTH / 2, box + BOX_LENGTH / 2)
            for depths, paint in (((0, GARAGE_DEPTH), theme.ROOF), ((GARAGE_DEPTH / 2, GARAGE_DEPTH), theme.ROOF_SEAM), ((0, 1.2), color)):
                roof = self.patch((span[0] + 0.2, span[1] - 0.2), (front + side * depths[0], front + side * depths[1]))
                yield Shape(roof, paint, smooth=True)

    def _is_free(self, distance: float, offset: float) -> bool:
        """Whether a place is clear of every other stretch of the lap."""
        away = abs(self._center - complex(*self._track.point_at(distance, offset)))
        return bool((away > self._track.barriers.max(axis=1)).all())

"""The shapes of a track: verges, asphalt, curbs, paint, barriers and the pits."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from racesim.rules.grid import grid_places
from racesim.track.geometry import Floats, Indices, Points, runs
from racesim.track.pit_lane import BOX_LENGTH, BOX_WIDTH, SLIP_ROAD, PitLane
from racesim.ui.draw import palette
from racesim.ui.draw.palette import Color
from racesim.ui.draw.shapes import Shape, pieces, simplified
from racesim.ui.world.site import Site
from racesim.ui.world.themes import Theme

MOWING = 6  # samples in one stripe of the verge
LINE = 0.2  # m of paint
CURB_RADIUS, CURB_OVERRUN = 170.0, 4  # m, and samples beyond a corner
CURB_WIDTH = 1.0  # m
RAIL_WIDTH, WALL_WIDTH = 0.25, 1.0  # m: a barrier's bright face, and the whole of it
HOARDING = 3  # samples
CHECK = 0.75  # m: a square of the start line
BRACKET = (2.9, 1.4, 1.4)  # m from a grid slot to its mark, to the mark's open end, and sideways
RUBBER_WIDTH, RUBBER_LEAN = 0.34, 0.2  # shares of the road
RUBBER_SPREAD = 12  # samples
DECK_SHADOW = 1.5  # m
STOP_MARKS = (6.4, 3.0)  # m long and wide
GARAGE = ((1.2, 2.4), (2.4, 5.6), (5.6, 9.0))  # m behind the boxes: the fascia, the roof's halves
DETAIL = 1.6  # pixels for each meter from which small things are drawn


class RoadShapes:
    """Each private method gives the shapes of one layer, for some stretch of samples."""

    def __init__(self, site: Site, theme: Theme) -> None:
        self._track = track = site.track
        self._center, self._normals, self._theme = site.center, site.normals, theme
        self._borders = (track.widths * [1, -1]).T
        self._barriers = (track.barriers * [1, -1]).T

    def ground(self, paints: Sequence[Color], trackside: list[Shape]) -> list[Shape]:
        """`paints` are those of the cars, in grid order."""
        lap, lane = np.arange(len(self._center) + 2), self._track.pit_lane
        return [
            *self._verges(lap),
            *trackside,
            *(self._pit_lane(lane, paints) if lane else ()),
            *self._road(lap),
            *self._start(len(paints)),
            *self._walls(lap),
        ]

    def stretch(self, samples: Indices) -> list[Shape]:
        """Part of the lap by itself, without the pits and the grid."""
        return [*self._verges(samples), *self._road(samples), *self._walls(samples)]

    def footprint(self, samples: Indices) -> list[Shape]:
        """Bare ground, to hide such a part."""
        left, right = self._barriers
        reach = 2 * WALL_WIDTH
        return list(self._band(samples, left + reach, right - reach, self._theme.ground))

    def deck(self, samples: Indices) -> list[Shape]:
        """A bridge, to go over the ground and the cars on it."""
        left, right = self._barriers
        reach = WALL_WIDTH + DECK_SHADOW
        shadow = self._band(samples[1:-1], left + reach, right - reach, palette.BLACK)
        floor = self._band(samples[1:-1], left, right, palette.CONCRETE)
        return [*shadow, *floor, *self._road(samples), *self._walls(samples)]

    def _along(self, samples: Indices, offsets: Floats) -> Points:
        samples = samples % len(self._center)
        return self._center[samples] + self._normals[samples] * offsets[samples]

    def _places(self, *coordinates: tuple[float, float]) -> Points:
        return np.array([complex(*self._track.point_at(*each)) for each in coordinates])

    def _band(self, samples: Indices, one: Floats, other: Floats, color: Color) -> Iterator[Shape]:
        for piece in pieces(samples):
            sides = [simplified(self._along(piece, offsets)) for offsets in (one, other)]
            yield Shape(np.concatenate([sides[0], sides[1][::-1]]), color)

    def _line(
        self, samples: Indices, offsets: Floats, color: Color, width: float
    ) -> Iterator[Shape]:
        for piece in pieces(samples):
            yield Shape(simplified(self._along(piece, offsets)), color, width)

    def _verges(self, samples: Indices) -> Iterator[Shape]:
        left, right = self._barriers
        for number, stripe in enumerate(pieces(samples, MOWING)):
            yield from self._band(stripe, left, right, self._theme.verge[number % 2])

    def _road(self, samples: Indices) -> Iterator[Shape]:
        left, right = self._borders
        yield from self._band(samples, left, right, self._theme.asphalt)
        # Tires darken the road toward the inside of each corner.
        bend = gaussian_filter1d(self._track.curvature, RUBBER_SPREAD, mode="wrap") * CURB_RADIUS
        middle = (left + right) / 2 + RUBBER_LEAN * np.tanh(bend / 2) * (left - right)
        half = RUBBER_WIDTH * (left - right) / 2
        rubber = palette.shade(self._theme.asphalt, 0.92)
        yield from self._band(samples, middle + half, middle - half, rubber)
        for border, side in ((left, 1), (right, -1)):
            yield from self._edge(samples, border, side)

    def _edge(self, samples: Indices, border: Floats, side: int) -> Iterator[Shape]:
        """A white line; but a curb inside each corner, and outside where cars run out of it."""
        bend, reach = side * self._track.curvature * CURB_RADIUS, 2 * CURB_OVERRUN + 1
        inside = maximum_filter1d(bend > 1, reach, mode="wrap")
        outside = np.roll(maximum_filter1d(bend < -2, reach, mode="wrap"), CURB_OVERRUN)
        curbed = (inside | outside).take(samples[:-1], mode="wrap")
        for run in runs(np.append(~curbed, False)):
            yield from self._line(samples[run[0] : run[-1] + 2], border, palette.PAINT, LINE)
        for run in runs(np.append(curbed, False)):
            yield from self._line(samples[run[0] : run[-1] + 2], border, palette.PAINT, CURB_WIDTH)
            for block in samples[run][samples[run] % 2 == 0]:
                ends = self._along(block + np.arange(2), border)
                yield Shape(ends, self._theme.curb, CURB_WIDTH, DETAIL)

    def _walls(self, samples: Indices) -> Iterator[Shape]:
        for barrier, side in zip(self._barriers, (1, -1), strict=True):
            face = barrier + side * RAIL_WIDTH / 2
            yield from self._band(samples, face, barrier + side * WALL_WIDTH, self._theme.wall)
            yield from self._line(samples, face, palette.RAIL, RAIL_WIDTH)
            top = barrier + side * (RAIL_WIDTH + WALL_WIDTH) / 2
            yield from self._hoardings(samples, top, side)

    def _hoardings(self, samples: Indices, offsets: Floats, side: int) -> Iterator[Shape]:
        """Colored boards on the wall, where the cameras look: outside the corners."""
        is_outside = side * self._track.curvature.take(samples, mode="wrap") < -1 / CURB_RADIUS
        colors = self._theme.curb, palette.PAINT, palette.ACCENT, palette.PAINT
        for first in samples[is_outside & (samples % HOARDING == 0)]:
            color = colors[first // HOARDING % len(colors)]
            board = self._along(first + np.arange(HOARDING + 1), offsets)
            yield Shape(board, color, WALL_WIDTH - RAIL_WIDTH, DETAIL)

    def _start(self, cars: int) -> Iterator[Shape]:
        left, right = self._borders[:, 0]
        yield Shape(self._places((0, left), (0, right)), palette.PAINT, 2 * CHECK)
        edges = np.linspace(left, right, round((left - right) / CHECK) + 1)
        for column in range(len(edges) - 1):
            row = CHECK / 2 * (-1) ** column
            square = self._places((row, edges[column]), (row, edges[column + 1]))
            yield Shape(square, palette.BLACK, CHECK, DETAIL)
        closed, opened, half = BRACKET
        for progress, offset in grid_places(self._track, cars):
            corners = (opened, half), (closed, half), (closed, -half), (opened, -half)
            bracket = self._places(*((progress + x, offset + y) for x, y in corners))
            yield Shape(bracket, palette.PAINT, LINE / 2, DETAIL)

    def _pit_lane(self, lane: PitLane, paints: Sequence[Color]) -> Iterator[Shape]:
        track = self._track
        near, far = track.pit_offsets.T
        (paved,) = runs(far != 0)
        (limited,) = runs(lane.depth(track.distances, track.length) >= SLIP_ROAD)
        yield from self._band(paved, near, far, palette.PIT_ASPHALT)
        yield from self._band(limited, far - lane.sign * BOX_WIDTH, far, palette.CONCRETE)
        yield from self._line(paved, far, palette.PAINT, LINE)
        yield from self._line(limited, near, palette.PAINT, LINE)
        yield from self._line(limited, far - lane.sign * BOX_WIDTH, palette.PAINT, LINE)
        for end in limited[[0, -1]]:
            across = self._places(*((end * track.spacing, each[end]) for each in (near, far)))
            yield Shape(across, palette.ACCENT, 3 * LINE)
        for box, paint in zip_longest(reversed(lane.boxes), paints[: len(lane.boxes)]):
            back = far[track.sample_at(box)]
            yield from self._box(box, back, lane.sign, paint or palette.TRAFFIC)

    def _box(self, box: float, back: float, side: int, color: Color) -> Iterator[Shape]:
        """The marks to stop between, and the garage behind the barrier, in their car's color."""
        length, width = STOP_MARKS
        middle = back - side * BOX_WIDTH / 2
        for end in (box - length / 2, box + length / 2):
            mark = self._places((end, middle - width / 2), (end, middle + width / 2))
            yield Shape(mark, color, 2 * LINE, DETAIL)
        rear_wall = self._places((box, back + side * GARAGE[-1][-1]))
        if (abs(self._center - rear_wall) < self._track.barriers.max(axis=1)).any():
            return  # another stretch of the lap runs there
        half = BOX_LENGTH / 2 - LINE
        for (first, last), paint in zip(GARAGE, (color, *palette.ROOF), strict=True):
            offset = back + side * (first + last) / 2
            ends = self._places((box - half, offset), (box + half, offset))
            yield Shape(ends, paint, last - first)

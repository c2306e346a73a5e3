"""The shapes of a track: verges, surfaces, curbs, paint and the pits."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from racesim.rules.grid import grid_places
from racesim.track.geometry import Floats, Indices, Points, runs
from racesim.track.pit_lane import BOX_LENGTH, BOX_WIDTH, SLIP_ROAD, PitLane
from racesim.ui.draw import palette
from racesim.ui.draw.palette import Color
from racesim.ui.draw.shapes import Shape, pieces
from racesim.ui.world.corners import tight_corners
from racesim.ui.world.ribbon import DETAIL, Ribbon, stretches
from racesim.ui.world.site import Site
from racesim.ui.world.themes import Theme
from racesim.ui.world.wall_shapes import WALL_WIDTH, WallShapes

MOWING = 6  # samples in one stripe of the verge
LINE = 0.2  # m of paint
CURB_RADIUS, CURB_OVERRUN = 170.0, 4  # m, and samples beyond a corner
CURB_WIDTH = 1.0  # m
RUT, RUT_GAUGE = 0.45, 1.6  # m wide, and apart
LOOSE_COLORS: dict[str, Color] = {"dirt": (168, 124, 80), "snow": (184, 197, 216)}
DEEP_SNOW = (244, 248, 253)
DASH_PITCH, CROSSWALK_SETBACK, STRIPE = 4, 12.0, 0.55  # samples; m; and m
CENTER_LINE, WORN_PAINT = (236, 200, 84), (236, 238, 235, 170)
CHECK = 0.75  # m: a square of the start line
BRACKET = (2.9, 1.4, 1.4)  # m from a grid slot to its mark, to the mark's open end, and sideways
RUBBER_WIDTH, RUBBER_LEAN = 0.34, 0.2  # shares of the road
RUBBER_SPREAD = 12  # samples
DECK_SHADOW = 1.5  # m
STOP_MARKS = (6.4, 3.0)  # m long and wide
GARAGE = ((1.2, 2.4), (2.4, 5.6), (5.6, 9.0))  # m behind the boxes: the fascia, the roof's halves


class RoadShapes:
    """Each private method gives the shapes of one layer, for some stretch of samples."""

    def __init__(self, site: Site, theme: Theme) -> None:
        self._track = track = site.track
        self._center, self._theme = site.center, theme
        self._ribbon, self._walls = Ribbon(site), WallShapes(site, theme)
        self._borders = (track.widths * [1, -1]).T
        self._barriers = (track.barriers * [1, -1]).T

    def ground(self, size: float, paints: Sequence[Color], trackside: list[Shape]) -> list[Shape]:
        """`size` is that of the race on this site, and `paints` are its cars', in grid order."""
        lap, lane = np.arange(len(self._center) + 2), self._track.pit_lane
        return [
            *self._verges(lap),
            *trackside,
            *(self._pit_lane(lane, paints) if lane else ()),
            *self._road(lap),
            *self._start(size, len(paints)),
            *self._walls(lap),
        ]

    def stretch(self, samples: Indices) -> list[Shape]:
        """Part of the lap by itself, without the pits and the grid."""
        return [*self._verges(samples), *self._road(samples), *self._walls(samples)]

    def footprint(self, samples: Indices) -> list[Shape]:
        """Bare ground, to hide such a part."""
        left, right = self._barriers
        reach = 2 * WALL_WIDTH
        return list(self._ribbon.band(samples, left + reach, right - reach, self._theme.ground))

    def deck(self, samples: Indices) -> list[Shape]:
        """A bridge, to go over the ground and the cars on it."""
        left, right = self._barriers
        reach = WALL_WIDTH + DECK_SHADOW
        shadow = self._ribbon.band(samples[1:-1], left + reach, right - reach, palette.BLACK)
        floor = self._ribbon.band(samples[1:-1], left, right, palette.CONCRETE)
        return [*shadow, *floor, *self._road(samples), *self._walls(samples)]

    def _places(self, *coordinates: tuple[float, float]) -> Points:
        return np.array([complex(*self._track.point_at(*each)) for each in coordinates])

    def _verges(self, samples: Indices) -> Iterator[Shape]:
        left, right = self._barriers
        is_on_floor = self._theme.setting in ("airfield", "hall")
        for number, stripe in enumerate(() if is_on_floor else pieces(samples, MOWING)):
            yield from self._ribbon.band(stripe, left, right, self._theme.verge[number % 2])
        for stretch in stretches(samples, self._track.surfaces == "snow"):
            yield from self._ribbon.band(stretch, left, right, DEEP_SNOW)

    def _road(self, samples: Indices) -> Iterator[Shape]:
        left, right = self._borders
        # Tires darken the road toward the inside of each corner.
        bend = gaussian_filter1d(self._track.curvature, RUBBER_SPREAD, mode="wrap") * CURB_RADIUS
        middle = (left + right) / 2 + RUBBER_LEAN * np.tanh(bend / 2) * (left - right)
        half = RUBBER_WIDTH * (left - right) / 2
        for surface, color in ({"asphalt": self._theme.asphalt} | LOOSE_COLORS).items():
            worn = palette.shade(color, 0.92)
            for stretch in stretches(samples, self._track.surfaces == surface):
                yield from self._ribbon.band(stretch, left, right, color)
                yield from self._ribbon.band(stretch, middle + half, middle - half, worn)
                for rut in (RUT_GAUGE / 2, -RUT_GAUGE / 2) if surface in LOOSE_COLORS else ():
                    yield from self._ribbon.line(
                        stretch, middle + rut, palette.shade(color, 0.84), RUT
                    )
        is_painted = (self._track.surfaces == "asphalt") & (self._track.edges != "cones")
        for stretch in stretches(samples, is_painted & (self._theme.setting != "hall")):
            for border, side in ((left, 1), (right, -1)):
                yield from self._edge(stretch, border, side)
        if self._theme.setting == "town":
            yield from self._street_markings(samples)

    def _edge(self, samples: Indices, border: Floats, side: int) -> Iterator[Shape]:
        """A white line; but a curb inside each corner, and outside where cars run out of it."""
        bend, reach = side * self._track.curvature * CURB_RADIUS, 2 * CURB_OVERRUN + 1
        inside = maximum_filter1d(bend > 1, reach, mode="wrap")
        outside = np.roll(maximum_filter1d(bend < -2, reach, mode="wrap"), CURB_OVERRUN)
        has_wall = self._track.edges == "wall"
        curbed, border = inside | outside & ~has_wall, border - side * has_wall * CURB_WIDTH / 2
        for stretch in stretches(samples, ~curbed):
            yield from self._ribbon.line(stretch, border, palette.PAINT, LINE)
        for stretch in stretches(samples, curbed):
            yield from self._ribbon.line(stretch, border, palette.PAINT, CURB_WIDTH)
            for block in stretch[:-1][stretch[:-1] % 2 == 0]:
                ends = self._ribbon.along(block + np.arange(2), border)
                yield Shape(ends, self._theme.curb, CURB_WIDTH, DETAIL)

    def _street_markings(self, samples: Indices) -> Iterator[Shape]:
        """A broken line down the middle, and a crosswalk before each corner."""
        track, middle = self._track, self._borders.mean(axis=0)
        is_straight = abs(track.curvature) < 1 / CURB_RADIUS
        for dash in samples[is_straight.take(samples, mode="wrap") & (samples % DASH_PITCH == 0)]:
            yield Shape(self._ribbon.along(dash + np.arange(2), middle), CENTER_LINE, LINE, DETAIL)
        for corner in tight_corners(track):
            sample = track.sample_at(corner.start - CROSSWALK_SETBACK)
            left, right = self._borders[:, sample]
            is_here = corner.approach > 2 * CROSSWALK_SETBACK and sample in samples % len(middle)
            for offset in np.arange(right + 1.4, left - 1, 2 * STRIPE) if is_here else ():
                ends = self._ribbon.along(sample + np.array([-1, 1]), np.full_like(middle, offset))
                yield Shape(ends, WORN_PAINT, STRIPE, DETAIL)

    def _start(self, size: float, cars: int) -> Iterator[Shape]:
        left, right = self._borders[:, 0]
        yield Shape(self._places((0, left), (0, right)), palette.PAINT, 2 * CHECK)
        edges = np.linspace(left, right, round((left - right) / CHECK) + 1)
        for column in range(len(edges) - 1):
            row = CHECK / 2 * (-1) ** column
            square = self._places((row, edges[column]), (row, edges[column + 1]))
            yield Shape(square, palette.BLACK, CHECK, DETAIL)
        closed, opened, half = np.multiply(size, BRACKET)
        for progress, offset in grid_places(self._track, size, cars):
            corners = (opened, half), (closed, half), (closed, -half), (opened, -half)
            bracket = self._places(*((progress + x, offset + y) for x, y in corners))
            yield Shape(bracket, palette.PAINT, LINE / 2, DETAIL)

    def _pit_lane(self, lane: PitLane, paints: Sequence[Color]) -> Iterator[Shape]:
        track = self._track
        near, far = track.pit_offsets.T
        (paved,) = runs(far != 0)
        (limited,) = runs(lane.depth(track.distances, track.length) >= SLIP_ROAD)
        yield from self._ribbon.band(paved, near, far, palette.PIT_ASPHALT)
        yield from self._ribbon.band(limited, far - lane.sign * BOX_WIDTH, far, palette.CONCRETE)
        yield from self._ribbon.line(paved, far, palette.PAINT, LINE)
        yield from self._ribbon.line(limited, near, palette.PAINT, LINE)
        yield from self._ribbon.line(limited, far - lane.sign * BOX_WIDTH, palette.PAINT, LINE)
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

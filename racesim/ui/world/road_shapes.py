"""A track's layers in a theme's colors, with the trimmings that only the window shows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

import numpy as np

from racesim.rules.grid import grid_places
from racesim.track.filters import blurred
from racesim.track.geometry import Indices, Points
from racesim.track.layers import CURB_RADIUS, FACE_WIDTH, LINE_WIDTH, WALL_WIDTH, Line, Patch, Strip
from racesim.track.pit_lane import BOX_LENGTH, BOX_WIDTH
from racesim.ui.draw import palette
from racesim.ui.draw.palette import Color
from racesim.ui.draw.shapes import DETAIL, Shape, band, line, pieces
from racesim.ui.world.corners import tight_corners
from racesim.ui.world.site import Site
from racesim.ui.world.themes import Theme
from racesim.ui.world.wall_shapes import wall_shapes

MOWING, HOARDING = 6, 3  # samples in one stripe of the verge, and in one board on a wall
SLAB, JOINT = 3, 0.12  # samples in one slab of an apron, and m between two
RUT, RUT_GAUGE = 0.45, 1.6  # m wide, and apart
DASH_PITCH, CROSSWALK_SETBACK, STRIPE = 4, 12.0, 0.55  # samples; m; and m
CENTER_LINE, WORN_PAINT = (236, 200, 84), (236, 238, 235, 170)
BRACKET = (2.9, 1.4, 1.4)  # m from a grid slot to its mark, to the mark's open end, and sideways
RUBBER_WIDTH, RUBBER_LEAN = 0.34, 0.2  # shares of the road
RUBBER_SPREAD = 12  # samples
DECK_SHADOW = 1.5  # m
STOP_MARKS = (6.4, 3.0)  # m long and wide
GARAGE = ((1.2, 2.4), (2.4, 5.6), (5.6, 9.0))  # m behind the boxes: the fascia, the roof's halves


class RoadShapes:
    """Each private method gives the shapes of one layer, for some stretch of samples."""

    def __init__(self, site: Site, theme: Theme) -> None:
        self._track, self._layers, self._theme = site.track, site.layers, theme
        self._site, self._colors = site, theme.colors()

    def ground(self, paints: Sequence[Color], trackside: list[Shape]) -> list[Shape]:
        """`paints` are the cars', in grid order."""
        layers = self._layers
        if layers.floor:
            return [
                *trackside,
                *self._colored(layers.from_the_bottom_up()),
                *self._grid(len(paints)),
            ]
        lap = np.arange(len(layers.center) + 2)
        return [
            *self._verges(lap),
            *self._colored(layers.gravel()),
            *trackside,
            *self._colored(layers.pit_lane()),
            *self._boxes(paints),
            *self._road(lap),
            *self._colored(layers.start_line()),
            *self._grid(len(paints)),
            *self._walls(lap),
        ]

    def stretch(self, samples: Indices) -> list[Shape]:
        """Part of the lap by itself, without the pits and the grid."""
        return [*self._verges(samples), *self._road(samples), *self._walls(samples)]

    def footprint(self, samples: Indices) -> list[Shape]:
        """Bare ground, to hide such a part."""
        return self._floor(samples, 2 * WALL_WIDTH, self._theme.ground)

    def deck(self, samples: Indices) -> list[Shape]:
        """A bridge, to go over the ground and the cars on it."""
        shadow = self._floor(samples[1:-1], WALL_WIDTH + DECK_SHADOW, palette.BLACK)
        floor = self._floor(samples[1:-1], 0, palette.CONCRETE)
        return [*shadow, *floor, *self._road(samples), *self._walls(samples)]

    def _colored(self, parts: Iterable[Strip | Line | Patch]) -> Iterator[Shape]:
        for part in parts:
            if not (color := self._colors.get(part.kind)):
                continue
            if isinstance(part, Strip):
                yield from band(part.left, part.right, color)
            elif isinstance(part, Patch):
                yield Shape(part.outline, color)
            elif part.kind in ("curb stripe", "check"):
                yield Shape(part.points, color, part.width, DETAIL)
            else:
                yield from line(part.points, color, part.width)

    def _floor(self, samples: Indices, reach: float, color: Color) -> list[Shape]:
        """As far as `reach` behind the barriers."""
        (left, right), along = self._layers.barriers, self._layers.along
        return list(band(along(samples, left + reach), along(samples, right - reach), color))

    def _places(self, *coordinates: tuple[float, float]) -> Points:
        return np.array([complex(*self._track.point_at(*each)) for each in coordinates])

    def _verges(self, samples: Indices) -> Iterator[Shape]:
        verge, *snow = self._layers.verges(samples)
        if self._theme.setting != "hall":  # whose floor shows instead
            stripes = zip(pieces(verge.left, MOWING), pieces(verge.right, MOWING), strict=True)
            for number, (left, right) in enumerate(stripes):
                yield from band(left, right, self._theme.verge[number % 2])
        if self._theme.setting == "airfield":
            yield from self._joints(verge)
        yield from self._colored(snow)

    def _joints(self, apron: Strip) -> Iterator[Shape]:
        """Between its slabs of concrete."""
        color = palette.shade(self._theme.verge[1], 0.86)
        for ends in np.column_stack([apron.left, apron.right])[::SLAB]:
            yield Shape(ends, color, JOINT, DETAIL)

    def _road(self, samples: Indices) -> Iterator[Shape]:
        (left, right), along = self._layers.borders, self._layers.along
        # Tires darken the road toward the inside of each corner.
        bend = blurred(self._track.curvature, RUBBER_SPREAD) * CURB_RADIUS
        middle = (left + right) / 2 + RUBBER_LEAN * np.tanh(bend / 2) * (left - right)
        half = RUBBER_WIDTH * (left - right) / 2
        for surface in self._layers.road(samples):
            color, stretch = self._colors[surface.kind], surface.samples
            yield from band(surface.left, surface.right, color)
            worn = along(stretch, middle + half), along(stretch, middle - half)
            yield from band(*worn, palette.shade(color, 0.92))
            if surface.kind != "asphalt":
                for rut in (RUT_GAUGE / 2, -RUT_GAUGE / 2):
                    yield from line(along(stretch, middle + rut), palette.shade(color, 0.84), RUT)
        yield from self._colored(self._layers.edges(samples))
        if self._theme.setting == "town":
            yield from self._street_markings(samples)

    def _walls(self, samples: Indices) -> Iterator[Shape]:
        for wall in self._layers.walls(samples):
            yield from wall_shapes(wall, self._theme)
        yield from self._hoardings(samples)

    def _hoardings(self, samples: Indices) -> Iterator[Shape]:
        """Colored boards on rails and concrete, where the cameras look: outside the corners."""
        track, colors = (
            self._track,
            (self._theme.curb, palette.PAINT, palette.ACCENT, palette.PAINT),
        )
        has_rail = (track.edges == "run-off") & (track.surfaces == "asphalt")
        if self._theme.walls == "concrete":
            has_rail |= track.edges == "wall"
        for barrier, side in zip(self._layers.barriers, (1, -1), strict=True):
            has_board = has_rail & (side * track.curvature < -1 / CURB_RADIUS)
            offsets = barrier + side * (FACE_WIDTH + WALL_WIDTH) / 2
            for first in samples[has_board.take(samples, mode="wrap") & (samples % HOARDING == 0)]:
                board = self._layers.along(first + np.arange(HOARDING + 1), offsets)
                color = colors[first // HOARDING % len(colors)]
                yield Shape(board, color, WALL_WIDTH - FACE_WIDTH, DETAIL)

    def _street_markings(self, samples: Indices) -> Iterator[Shape]:
        """A broken line down the middle, and a crosswalk before each corner."""
        track, middle = self._track, self._layers.borders.mean(axis=0)
        is_straight = abs(track.curvature) < 1 / CURB_RADIUS
        for dash in samples[is_straight.take(samples, mode="wrap") & (samples % DASH_PITCH == 0)]:
            yield Shape(
                self._layers.along(dash + np.arange(2), middle), CENTER_LINE, LINE_WIDTH, DETAIL
            )
        for corner in tight_corners(track):
            sample = track.sample_at(corner.start - CROSSWALK_SETBACK)
            left, right = self._layers.borders[:, sample]
            if corner.approach <= 2 * CROSSWALK_SETBACK or sample not in samples % len(middle):
                continue
            for offset in np.arange(right + 1.4, left - 1, 2 * STRIPE):
                ends = self._layers.along(sample + np.array([-1, 1]), np.full_like(middle, offset))
                yield Shape(ends, WORN_PAINT, STRIPE, DETAIL)

    def _grid(self, cars: int) -> Iterator[Shape]:
        (closed, opened, half), from_race = BRACKET, self._site.from_race
        corners = (opened, half), (closed, half), (closed, -half), (opened, -half)
        for progress, offset in grid_places(self._site.race_track, cars):
            places = ((from_race(progress + x), from_race(offset + y)) for x, y in corners)
            yield Shape(self._places(*places), palette.PAINT, LINE_WIDTH / 2, DETAIL)

    def _boxes(self, paints: Sequence[Color]) -> Iterator[Shape]:
        if lane := self._track.pit_lane:
            for box, paint in zip_longest(reversed(lane.boxes), paints[: len(lane.boxes)]):
                back = self._track.pit_offsets[self._track.sample_at(box), 1]
                yield from self._box(box, back, lane.sign, paint or palette.TRAFFIC)

    def _box(self, box: float, back: float, side: int, color: Color) -> Iterator[Shape]:
        """The marks to stop between, and the garage behind the barrier, in their car's color."""
        length, width = STOP_MARKS
        middle = back - side * BOX_WIDTH / 2
        for end in (box - length / 2, box + length / 2):
            mark = self._places((end, middle - width / 2), (end, middle + width / 2))
            yield Shape(mark, color, 2 * LINE_WIDTH, DETAIL)
        rear_wall = self._places((box, back + side * GARAGE[-1][-1]))
        if (abs(self._layers.center - rear_wall) < self._track.barriers.max(axis=1)).any():
            return  # another stretch of the lap runs there
        half = BOX_LENGTH / 2 - LINE_WIDTH
        for (first, last), paint in zip(GARAGE, (color, *palette.ROOF), strict=True):
            offset = back + side * (first + last) / 2
            ends = self._places((box - half, offset), (box + half, offset))
            yield Shape(ends, paint, last - first)

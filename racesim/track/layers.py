"""What a track looks like from above. The window, the page and the map only give it colors."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np
import shapely

from racesim.track.filters import running_max
from racesim.track.floor_plan import floor_within, tiles
from racesim.track.geometry import Floats, Indices, Points, from_xy, normals, runs, unit
from racesim.track.gravel import gravel_edges
from racesim.track.ground import Mask
from racesim.track.pit_lane import BOX_WIDTH, SLIP_ROAD
from racesim.track.shape import TrackShape

# In m at full size
LINE_WIDTH, CURB_WIDTH, WALL_WIDTH, BANK_WIDTH = 0.2, 1.0, 1.0, 1.6
FACE_WIDTH = 0.25  # of the bright line along a barrier
CURB_RADIUS = 170.0  # of the widest corner that has curbs
CHECK = 0.75  # a square of the start line
DECK_REACH = 44.0  # either side of a crossover
CURB_OVERRUN = 4  # samples beyond a corner
LONGEST_MITER = 2.0  # times an offset, at a sharp corner

Ground = Literal["verge", "deep snow", "gravel", "pit lane", "pit boxes", "asphalt", "dirt", "snow"]
Paint = Literal["pit line", "pit limit", "edge line", "curb", "curb stripe", "start", "check"]
Barrier = Literal["rail", "bank", "snow bank", "wall", "wall face", "fence"]
Kind = Literal[Ground, Paint, Barrier]
SURFACES: tuple[Ground, ...] = ("asphalt", "dirt", "snow")


class Strip(NamedTuple):
    """Ground that follows the lap, with a point on each of its edges for each of the `samples`."""

    kind: Kind
    samples: Indices
    left: Points
    right: Points

    @property
    def outline(self) -> Points:
        return np.concatenate([self.left, self.right[::-1]])


class Patch(NamedTuple):
    """Ground or a barrier that does not follow the lap."""

    kind: Kind
    outline: Points


class Line(NamedTuple):
    """Paint or a barrier, of any shape. One that ends where it began is a polygon."""

    kind: Kind
    points: Points
    width: float
    side: int = 0
    """A barrier's points are its face, and it stands to the left of them, 1, or the right, −1."""

    @property
    def outline(self) -> Points:
        left, right = (self.beside((self.side + edge) * self.width / 2) for edge in (1, -1))
        return np.concatenate([left, right[::-1]])

    def beside(self, offset: float) -> Points:
        """The parallel line so far to the left."""
        ways = unit(np.diff(self.points))
        before, after = ways[[-1, 0]] if self.points[0] == self.points[-1] else ways[[0, -1]]
        middles = (np.r_[before, ways] + np.r_[ways, after]) / 2
        return self.points + 1j * offset * middles / abs(middles).clip(1 / LONGEST_MITER) ** 2


class Layers:
    """Each method gives one layer. It is laid out at full size, and given in the track's meters.

    `samples` are a stretch of the lap, and may run past its end. `offsets` are at full size, and
    have a figure for each sample of the whole lap.
    """

    def __init__(self, track: TrackShape, least_width: float = 0.0) -> None:
        """A map may want a road that is wider than life."""
        self._size, self._track = track.size, track.full_size
        self.center = from_xy(self._track.centerline)
        self.normals = normals(self.center)
        widths = np.maximum(self._track.widths, least_width / self._size / 2)
        self.borders = (widths * [1, -1]).T
        self.barriers = (np.maximum(self._track.barriers, widths) * [1, -1]).T
        self.floor = floor_within(track.walls, track.centerline[0]) if track.walls else None
        """What its own walls leave free, if it has any."""

    def from_the_bottom_up(self) -> Iterator[Strip | Line | Patch]:
        if self.floor:
            yield from self.floor_plan()
            yield from self.start_line()
            return
        lap = np.arange(len(self.center) + 1)
        yield from self.verges(lap)
        yield from self.walls(lap)
        yield from self.gravel()
        yield from self.pit_lane()
        yield from self.road(lap)
        yield from self.edges(lap)
        yield from self.start_line()
        for deck in self.bridges():
            yield from self.verges(deck[1:-1])  # shorter, so that no seam crosses the road
            yield from self.walls(deck[1:-1])
            yield from self.road(deck)
            yield from self.edges(deck)

    def floor_plan(self) -> Iterator[Patch]:
        """The floor lies on top of the walls, so that none looks thicker than it is."""
        grounds: dict[Kind, Any] = {
            "wall": shapely.buffer(self.floor, self._size * WALL_WIDTH, quad_segs=2),
            "wall face": shapely.buffer(self.floor, self._size * FACE_WIDTH, quad_segs=1),
            self._track.surfaces[0].item(): self.floor,
        }
        for kind, ground in grounds.items():
            yield from (Patch(kind, outline) for outline in tiles(ground))

    def bridges(self) -> list[Indices]:
        """The samples of each stretch that passes over another."""
        track = self._track
        span = np.arange(-DECK_REACH, DECK_REACH, track.spacing)
        return [((upper + span) / track.spacing).round().astype(int) for _, upper in track.bridges]

    def verges(self, samples: Indices) -> Iterator[Strip]:
        yield self._strip("verge", samples, *self.barriers)
        for stretch in _stretches(samples, self._track.surfaces == "snow"):
            yield self._strip("deep snow", stretch, *self.barriers)

    def gravel(self) -> Iterator[Strip]:
        for near, far in zip((gravel_edges(self._track) * [1, -1]).T, self.barriers, strict=True):
            for run in runs(np.isfinite(near)):
                yield self._strip("gravel", run, near, far)

    def pit_lane(self) -> Iterator[Strip | Line]:
        track, lane = self._track, self._track.pit_lane
        if lane is None:
            return
        near, far = track.pit_offsets.T
        boxes = far - lane.sign * BOX_WIDTH
        (paved,) = runs(far != 0)
        (limited,) = runs(lane.depth(track.distances, track.length) >= SLIP_ROAD)
        yield self._strip("pit lane", paved, near, far)
        yield self._strip("pit boxes", limited, boxes, far)
        for samples, offsets in ((paved, far), (limited, near), (limited, boxes)):
            yield self._line("pit line", samples, offsets, LINE_WIDTH)
        for end in limited[[0, -1]]:
            yield self._across(
                "pit limit", end * track.spacing, near[end], far[end], 3 * LINE_WIDTH
            )

    def road(self, samples: Indices) -> Iterator[Strip]:
        for surface in SURFACES:
            for stretch in _stretches(samples, self._track.surfaces == surface):
                yield self._strip(surface, stretch, *self.borders)

    def edges(self, samples: Indices) -> Iterator[Line]:
        """A line; but a curb inside each corner, and outside where cars run out of it."""
        track, reach = self._track, 2 * CURB_OVERRUN + 1
        has_wall = track.edges == "wall"
        is_painted = (track.surfaces == "asphalt") & (track.edges != "cones")
        for border, side in zip(self.borders, (1, -1), strict=True):
            bend = side * track.curvature * CURB_RADIUS
            inside = running_max(bend > 1, reach)
            outside = np.roll(running_max(bend < -2, reach), CURB_OVERRUN)
            has_curb = inside | outside & ~has_wall
            offsets = np.where(has_wall, border - side * CURB_WIDTH / 2, border)
            for stretch in _stretches(samples, is_painted & ~has_curb):
                yield self._line("edge line", stretch, offsets, LINE_WIDTH)
            for stretch in _stretches(samples, is_painted & has_curb):
                yield self._line("curb", stretch, offsets, CURB_WIDTH)
                for first in stretch[:-1][stretch[:-1] % 2 == 0]:
                    yield self._line("curb stripe", first + np.arange(2), offsets, CURB_WIDTH)

    def start_line(self) -> Iterator[Line]:
        left, right = self.borders[:, 0]
        yield self._across("start", 0, left, right, 2 * CHECK)
        ends = np.linspace(left, right, round((left - right) / CHECK) + 1)
        for column in range(len(ends) - 1):
            row = CHECK / 2 * (-1) ** column
            yield self._across("check", row, ends[column], ends[column + 1], CHECK)

    def walls(self, samples: Indices) -> Iterator[Line]:
        surfaces, edges = self._track.surfaces, self._track.edges
        kinds: dict[Barrier, tuple[Mask, float]] = {
            "rail": ((edges == "run-off") & (surfaces == "asphalt"), WALL_WIDTH),
            "bank": ((edges == "run-off") & (surfaces == "dirt"), BANK_WIDTH),
            "snow bank": ((edges == "run-off") & (surfaces == "snow"), BANK_WIDTH),
            "wall": (edges == "wall", WALL_WIDTH),
            "fence": (edges == "cones", WALL_WIDTH),
        }
        for kind, (holds, width) in kinds.items():
            for stretch in _stretches(samples, holds):
                for barrier, side in zip(self.barriers, (1, -1), strict=True):
                    yield self._line(kind, stretch, barrier, width)._replace(side=side)

    def along(self, samples: Indices, offsets: Floats) -> Points:
        samples = samples % len(self.center)
        return self._size * (self.center[samples] + self.normals[samples] * offsets[samples])

    def _strip(self, kind: Kind, samples: Indices, one: Floats, other: Floats) -> Strip:
        left, right = np.maximum(one, other), np.minimum(one, other)
        return Strip(kind, samples, self.along(samples, left), self.along(samples, right))

    def _line(self, kind: Kind, samples: Indices, offsets: Floats, width: float) -> Line:
        return Line(kind, self.along(samples, offsets), self._size * width)

    def _across(self, kind: Kind, distance: float, one: float, other: float, width: float) -> Line:
        ends = np.array([self._track.point_at(distance, offset) for offset in (one, other)])
        return Line(kind, self._size * from_xy(ends), self._size * width)


def _stretches(samples: Indices, holds: Mask) -> Iterator[Indices]:
    """The parts of some samples where something holds, each as far as the sample after it."""
    for run in runs(np.append(holds.take(samples[:-1], mode="wrap"), False)):
        yield samples[run[0] : run[-1] + 2]

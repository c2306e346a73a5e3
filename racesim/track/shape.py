"""The geometry of a track, which is all that its files and pictures need."""

from bisect import bisect_right
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from racesim.support.arrays import frozen
from racesim.track import geometry
from racesim.track.cones import CONE_RADIUS, ConeRow, rows_of_placed, spaced_samples
from racesim.track.geometry import Floats, Points
from racesim.track.ground import Words, for_each_sample
from racesim.track.pit_lane import PitLane
from racesim.track.room import find_crossovers, measure_room, place_barriers
from racesim.track.segments import STRAIGHT_RADIUS, Segment, find_corners, fit_segments
from racesim.track.styles import StyleName

LEFT, RIGHT = 0, 1  # the columns of arrays that have one for each side of the road
MEASURES = ("centerline", "widths", "placed_cones")  # the fields that are in meters


@dataclass(frozen=True, eq=False, repr=False)
class TrackShape:
    """A closed circuit, sampled evenly in driving order from the start line.

    Lengths are in meters, and offsets and curvatures are positive to the left. Arrays have
    a row per sample, and are read-only.
    """

    name: str
    centerline: Floats
    """x and y."""
    widths: Floats
    """From the center line to the left border, and to the right one."""
    pit_lane: PitLane | None = None
    recipe: tuple[tuple[str, Any], ...] = ()
    """The options that made it, for results to record."""
    surfaces: Words = field(default_factory=lambda: np.array(["asphalt"]))
    """Asphalt, dirt or snow."""
    edges: Words = field(default_factory=lambda: np.array(["run-off"]))
    """What bounds the road on both sides: run-off, a wall, or cones."""
    size: float = 1.0
    """Beside a full-size circuit: 0.1 for a 1:10 model. Spacing and run-off follow it."""
    style: StyleName | None = None
    placed_cones: Floats = field(default_factory=lambda: np.empty((0, 2)))
    """The x and y of a file's own cones. Without any, cones stand at even steps on the borders."""
    walls: tuple[Floats, ...] = ()
    """A map's own walls, pillars and boxes, which stand in place of the barriers. Each is a ring
    of x and y, whose last point joins its first. Together they bound the floor that the road is on.
    """

    def __post_init__(self) -> None:
        for name in MEASURES:
            object.__setattr__(self, name, frozen(np.asarray(getattr(self, name), float)))
        walls = tuple(frozen(np.asarray(ring, float)) for ring in self.walls)
        object.__setattr__(self, "walls", walls)
        for name in ("surfaces", "edges"):
            object.__setattr__(self, name, for_each_sample(getattr(self, name), len(self.widths)))

    def __repr__(self) -> str:
        return f"<Track {self.name!r}, {self.length:,.0f} m>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, each.name) for each in fields(self))

    def __deepcopy__(self, _: object) -> Self:
        return self

    @cached_property
    def length(self) -> float:
        return geometry.perimeter(self._points)

    @cached_property
    def spacing(self) -> float:
        """The distance from one sample to the next."""
        return self.length / len(self.centerline)

    @cached_property
    def curvature(self) -> Floats:
        """One over the center line's radius."""
        return frozen(geometry.curvatures(self._points))

    @cached_property
    def left_border(self) -> Floats:
        return frozen(self.offset_line(self.widths[:, LEFT]))

    @cached_property
    def right_border(self) -> Floats:
        return frozen(self.offset_line(-self.widths[:, RIGHT]))

    @cached_property
    def barriers(self) -> Floats:
        """From the center line to the left barrier, and to the right one."""
        if self.size != 1:
            return frozen(self.size * self.full_size.barriers)
        paved = np.maximum(self.widths, self.pit_offsets.max(axis=1)[:, None] * [1, 0])
        paved = np.maximum(paved, self.pit_offsets.min(axis=1)[:, None] * [0, -1])
        return frozen(place_barriers(self.widths, self.room, paved, self.surfaces, self.edges))

    @cached_property
    def cones(self) -> Floats:
        """The x and y of each, in driving order: the blue ones on the left, then the yellow."""
        return frozen(geometry.to_xy(np.concatenate([row.places for row in self.cone_rows])))

    @property
    def cone_radius(self) -> float:
        return CONE_RADIUS * self.size

    @cached_property
    def cone_rows(self) -> tuple[ConeRow, ...]:
        """On the left, and on the right."""
        if len(self.placed_cones):
            return rows_of_placed(geometry.from_xy(self.placed_cones), self._points)
        borders = map(geometry.from_xy, (self.left_border, self.right_border))
        turns, lane = self.curvature * self.spacing, self.pit_offsets[:, 1]
        rows = []
        for side, border in zip((1, -1), borders, strict=True):
            has_cones, has_lane = self.edges == "cones", side * lane > 0
            samples = spaced_samples(border / self.size, turns, has_cones, has_lane)
            rows.append(ConeRow(samples, frozen(border[samples])))
        return tuple(rows)

    @cached_property
    def is_plain(self) -> bool:
        """Whether it is all asphalt, with run-off beside it."""
        return bool((self.surfaces == "asphalt").all() and (self.edges == "run-off").all())

    @property
    def full_size(self) -> Self:
        """The same shape, as large as a real circuit. What is tuned in meters works on this."""
        return self.enlarged(self.size)

    def enlarged(self, size: float) -> Self:
        """This track, grown until what has that size on it is full size."""
        if size != 1 and size not in self._enlargements:
            grown: dict[str, Any] = {name: getattr(self, name) / size for name in MEASURES}
            grown["walls"] = tuple(ring / size for ring in self.walls)
            self._enlargements[size] = replace(self, size=self.size / size, **grown)
        return self._enlargements.get(size, self)

    @cached_property
    def pit_offsets(self) -> Floats:
        """The offsets of the pit lane's near and far edges; both 0 where there is no lane."""
        if self.pit_lane is None:
            return frozen(np.zeros_like(self.widths))
        begins, ends = self.pit_lane.paving(self.distances, self.length)
        border = self.widths[:, LEFT if self.pit_lane.side == "left" else RIGHT]
        reach = np.column_stack([border + begins, border + ends]) * (ends > 0)[:, None]
        return frozen(self.pit_lane.sign * reach)

    @cached_property
    def distances(self) -> Floats:
        """How far along the lap each sample lies."""
        return frozen(np.arange(len(self.centerline), dtype=float) * self.spacing)

    @cached_property
    def bridges(self) -> tuple[tuple[float, float], ...]:
        """Where along the lap the road passes under itself, and where it passes over."""
        return tuple((low * self.spacing, high * self.spacing) for low, high in self._crossovers)

    @cached_property
    def segments(self) -> tuple[Segment, ...]:
        across = self.widths.sum(axis=1)
        return fit_segments(self._points, across, self.spacing, STRAIGHT_RADIUS * self.size)

    @property
    def corners(self) -> int:
        """How many bends turn 20° or more at a radius under 200 m, times the track's size."""
        return len(find_corners(self.full_size.curvature, self.full_size.spacing))

    @property
    def tightest_radius(self) -> float:
        return float(1 / abs(self.curvature).max())

    def segment_at(self, distance: float) -> Segment:
        return self.segments[bisect_right(self._segment_starts, distance % self.length) - 1]

    def sample_at(self, distance: float) -> int:
        """The row of the arrays for a place along the lap: that of the last sample before it."""
        return int(distance // self.spacing) % len(self.centerline)

    def gap(self, start: float, end: float) -> float:
        """How far one place along the lap is ahead of another, the shorter way round."""
        return geometry.shorter_way(end - start, self.length)

    def point_at(self, distance: float, offset: float = 0.0) -> tuple[float, float]:
        """The x and y of a place `distance` along the lap and `offset` from the center line."""
        whole, fraction = divmod(distance / self.spacing, 1)
        frames = self._frames
        center, normal = frames[int(whole) % len(frames)]
        next_center, next_normal = frames[int(whole + 1) % len(frames)]
        point = center + offset * normal
        point += fraction * (next_center + offset * next_normal - point)
        return point.real, point.imag

    def offset_line(self, offsets: Floats | float) -> Floats:
        """The x and y of a line that keeps an offset, or one for each sample."""
        return geometry.to_xy(self._points + offsets * self._normals)

    def reversed(self) -> Self:
        """The same road and start line, driven the other way."""
        order = -np.arange(len(self.centerline))
        pit_lane = self.pit_lane and self.pit_lane.reversed(self.length)
        name = f"{self.name} reversed"
        recipe = (*self.recipe, ("reverse", not dict(self.recipe).get("reverse")))
        arrays = self.centerline[order], self.widths[order, ::-1]
        ground = self.surfaces[::-1], self.edges[::-1]  # each holds as far as the next sample
        placed = self.placed_cones, self.walls
        return type(self)(name, *arrays, pit_lane, recipe, *ground, self.size, self.style, *placed)

    @cached_property
    def _enlargements(self) -> dict[float, Self]:
        return {}

    @cached_property
    def _points(self) -> Points:
        return frozen(geometry.from_xy(self.centerline))

    @cached_property
    def _normals(self) -> Points:
        return frozen(geometry.normals(self._points))

    @cached_property
    def _frames(self) -> tuple[tuple[complex, complex], ...]:
        """Plain Python numbers, which are much quicker than arrays to read one at a time."""
        return tuple(zip(self._points.tolist(), self._normals.tolist(), strict=True))

    @cached_property
    def _segment_starts(self) -> tuple[float, ...]:
        return tuple(segment.start for segment in self.segments)

    @cached_property
    def _crossovers(self) -> tuple[tuple[int, int], ...]:
        return tuple(find_crossovers(self._points))

    @cached_property
    def room(self) -> Floats:
        if self.size != 1:
            return frozen(self.size * self.full_size.room)
        return frozen(measure_room(self._points, self.widths, self._crossovers))

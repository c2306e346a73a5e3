"""The plan of a town: side streets that lead away from the track, and a back street round it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from racesim.track.geometry import Points, from_xy, to_xy
from racesim.ui.world.corners import tight_corners
from racesim.ui.world.discs import Discs
from racesim.ui.world.site import Site

ROADWAY, SIDEWALK = 7.0, 2.6  # m wide
BACK_STREET, OUTSKIRTS = 48.0, 100.0  # m from the track's center line
STRAIGHTENING = 7.0  # m by which a back street may stray from the track's shape
TURNING_PITCH, SHORTEST = 26.0, 24.0  # m along the lap from one try to the next; and of a street
LEAST_APART = 44.0  # m between the ends of two
OVERSHOOT = 0.01  # m, so that rounding cannot part two streets that meet
STEP = 2.0  # m from one place that is tried to the next
SPREAD = 0.7  # m by which a side street must come away from the track, for each of its own


class Street(NamedTuple):
    start: complex
    end: complex

    @property
    def length(self) -> float:
        return abs(self.end - self.start)

    @property
    def way(self) -> complex:
        return (self.end - self.start) / self.length

    def places(self, pitch: float, first: float = 0.0) -> Points:
        return self.start + self.way * np.arange(first, self.length, pitch)


def back_streets(site: Site) -> Iterator[Street]:
    lap = shapely.LinearRing(site.track.centerline).simplify(STRAIGHTENING)
    around = lap.buffer(BACK_STREET, join_style="mitre", mitre_limit=1.3).simplify(STRAIGHTENING)
    for ring in shapely.get_rings(around):
        yield from _streets_of(ring)


def between_junctions(streets: list[Street]) -> Iterator[Street]:
    """The same streets, cut wherever they meet."""
    for piece in shapely.get_parts(shapely.union_all(_lines(streets))):
        yield from _streets_of(piece)


def side_streets(site: Site) -> list[Street]:
    """Each starts at the barrier, and ends at another street or at whatever is in its way."""
    origins, ways = np.transpose(list(_turnings(site)))
    travels = np.arange(0, OUTSKIRTS, STEP)
    rays = origins[:, None] + ways[:, None] * travels
    rooms = site.room(rays.ravel()).reshape(rays.shape)
    distances = Discs(site.center).nearest(rays.ravel())[0].reshape(rays.shape)
    streets: list[Street] = []
    for ray, room, from_track in zip(rays, rooms, distances, strict=True):
        mouth = int((room > 0).argmax())
        come = travels[: len(ray) - mouth]
        is_open = room[mouth:] >= np.minimum(SPREAD * come, ROADWAY / 2)
        is_open &= from_track[mouth:] >= np.minimum(from_track[mouth] + SPREAD * come, BACK_STREET)
        last = mouth + int(np.append(is_open, False).argmin()) - 1
        if mouth and (last - mouth) * STEP > SHORTEST:
            street = _up_to_the_first(Street(ray[mouth - 1], ray[last]), streets)
            if (
                street.length > SHORTEST
                and (abs(np.ravel(streets) - street.start) > LEAST_APART).all()
            ):
                streets.append(street)
    return streets


def _turnings(site: Site) -> Iterator[tuple[complex, complex]]:
    """Places and ways: straight on at each corner, and then to either side all round the lap."""
    track = site.track
    for corner in tight_corners(track):
        sample = track.sample_at(corner.start)
        yield site.center[sample], site.heading(sample)
    for distance in np.arange(0, track.length, site.pitch_for(TURNING_PITCH)):
        sample = track.sample_at(distance)
        for side in (1, -1):
            if side * track.pit_offsets[sample, 1] <= 0:
                yield site.center[sample], side * site.normals[sample]


def _up_to_the_first(street: Street, others: list[Street]) -> Street:
    line, *lines = _lines([street, *others])
    crossings = from_xy(shapely.get_coordinates(shapely.intersection(line, lines))).tolist()
    end = min([street.end, *crossings], key=lambda each: abs(each - street.start))
    return Street(street.start, end + OVERSHOOT * street.way)


def _lines(streets: list[Street]) -> np.ndarray:
    return np.asarray(shapely.linestrings(to_xy(np.array(streets))))


def _streets_of(line: shapely.Geometry) -> Iterator[Street]:
    return (Street(*ends) for ends in pairwise(from_xy(shapely.get_coordinates(line)).tolist()))

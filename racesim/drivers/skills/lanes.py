"""A driver's own line, with one on either side of it for passing and for giving room."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from racesim.race.view import View
from racesim.sim.car import Car
from racesim.track import geometry
from racesim.track.geometry import Floats
from racesim.track.model import Track
from racesim.track.racing_line import corridor, fastest_offsets

RIGHT_LANE, OWN, LEFT_LANE = -1, 0, 1
EDGE_ROOM = 0.4  # m between the car and the border
PASSING_ROOM = 1.3  # m between two cars in the side lanes
NARROWEST_LANE = 0.1  # m that a side line may wander, however narrow the road
SIDE_EDGE_ROOM = 0.3  # m more from the border, since a car changing lanes overshoots
DRIFT = (1.5, 3.5)  # m/s at which a car changes lanes: at rest, and at most
DRIFT_SLOPE = 0.12  # and for each m/s of speed between


class Line:
    """A path round the track, with an entry in each array for each of the track's samples."""

    def __init__(self, track: Track, lowest: Floats, highest: Floats) -> None:
        self.offsets = fastest_offsets(track, lowest, highest)
        self.points = geometry.from_xy(track.offset_line(self.offsets))
        self.curvature = geometry.curvatures(self.points)
        self.steps = geometry.edge_lengths(self.points)
        track_normals = geometry.normals(geometry.from_xy(track.centerline))
        self.slant = np.angle(geometry.normals(self.points) / track_normals)


@lru_cache(maxsize=2)
def _road_bounds(track: Track, car_width: float) -> tuple[Floats, Floats]:
    return corridor(track, car_width / 2 + EDGE_ROOM)


@lru_cache(maxsize=4)
def _own_line(track: Track, car_width: float, road_share: float) -> Line:
    lowest, highest = _road_bounds(track, car_width)
    unused = (highest - lowest) * (1 - road_share) / 2
    return Line(track, lowest + unused, highest - unused)


@lru_cache(maxsize=2)
def _side_lines(track: Track, car_width: float) -> tuple[Line, Line]:
    lowest, highest = _road_bounds(track, car_width)
    lowest, highest = lowest + SIDE_EDGE_ROOM, highest - SIDE_EDGE_ROOM
    breadth = np.maximum((highest - lowest - car_width - PASSING_ROOM) / 2, NARROWEST_LANE)
    return Line(track, lowest, lowest + breadth), Line(track, highest - breadth, highest)


class Profile:
    """One quantity along each of the three lines, at evenly spaced places round the lap."""

    def __init__(self, lanes: "Lanes", values: Sequence[Floats]) -> None:
        self._lanes = lanes
        self._count = len(values[OWN])
        self._per_meter = self._count / lanes.track.length
        self._own, self._left, self._right = (
            each.take(np.arange(len(each) + 1), mode="wrap").tolist() for each in values
        )

    def at(self, distance: float) -> float:
        """The value at a place along the lap, on the blend of lines that the car is following."""
        place = distance * self._per_meter
        sample, share = int(place) % self._count, place % 1.0
        own = self._own
        value = own[sample] + share * (own[sample + 1] - own[sample])
        if lane := self._lanes.lane:
            side = self._left if lane > 0 else self._right
            value += abs(lane) * (side[sample] + share * (side[sample + 1] - side[sample]) - value)
        return value


class Lanes:
    """`lane` runs from −1, the right line, through 0, the driver's own, to 1, the left."""

    def __init__(self, track: Track, car: Car, road_share: float) -> None:
        """The driver's own line keeps to the middle `road_share` of the road."""
        self.track = track
        self.lane = 0.0
        right, left = _side_lines(track, car.width)
        self.lines = (_own_line(track, car.width, road_share), left, right)
        """Indexed by `OWN`, `LEFT_LANE` and `RIGHT_LANE`."""
        self.offsets = Profile(self, [line.offsets for line in self.lines])

    def start_from(self, view: View) -> None:
        """Take up the lane that the car stands in, as on the grid or after a spin."""
        offsets = [line.offsets[self.track.sample_at(view.distance)] for line in self.lines]
        middle = (offsets[LEFT_LANE] + offsets[RIGHT_LANE]) / 2
        self.lane = float(LEFT_LANE if view.offset > middle else RIGHT_LANE)

    def move_toward(self, view: View, lane: int, seconds: float) -> None:
        sample = self.track.sample_at(view.distance)
        side = self.lines[LEFT_LANE if (self.lane or lane) > 0 else RIGHT_LANE]
        apart = max(
            PASSING_ROOM, abs(side.offsets.item(sample) - self.lines[OWN].offsets.item(sample))
        )
        most = min(DRIFT[0] + DRIFT_SLOPE * abs(view.speed), DRIFT[1]) * seconds / apart
        self.lane = max(self.lane - most, min(self.lane + most, lane))

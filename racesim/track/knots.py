"""Planning a line at fewer samples where the road is gentle, and filling in the others after."""

from functools import lru_cache

import numpy as np

from racesim.track import geometry
from racesim.track.geometry import Floats, Indices, Points
from racesim.track.model import Track
from racesim.track.ring import Ring

SAG = 0.03  # m by which a bound may bulge between two knots
LONGEST_STRIDE = 6  # samples from one knot to the next
EASING = 0.1  # samples by which that stride grows with each sample away from a bend
PIN = 0.01  # the weight that holds a line to its knots, against its squared turns


class Knots:
    """Some of a track's samples, at which a line has its offsets."""

    def __init__(self, track: Track, samples: Indices) -> None:
        self.samples, self._track = samples, track
        self._round_lap = np.append(samples, len(track.centerline))
        self.strides = np.diff(self._round_lap)
        center = geometry.from_xy(track.centerline)
        self._center, self.normals = center[samples], geometry.normals(center)[samples]
        # The numbers of the knots before, at and after each.
        self.neighbors = (np.arange(len(samples)) + np.arange(-1, 2)[:, None]) % len(samples)
        self.ring, self._near_normals = Ring(self.neighbors), self.normals[self.neighbors]

    def line(self, offsets: Floats) -> Points:
        return self._center + offsets * self.normals

    def nearest(self, reach: Indices) -> Indices:
        """For each step of `reach`, the numbers of the knots nearest to that many samples on."""
        numbers = self._interpolated(np.arange(len(self._round_lap))).round().astype(int)
        return (numbers % len(self.samples)).take(reach[:, None] + self.samples, mode="wrap")

    def shape(self, offsets: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """The line's turn at each knot, and the length that it is spread over.

        Then the slopes of both against the offsets at the `neighbors`.
        """
        line = self.line(offsets).take(self.neighbors)
        edges = line[1:] - line[:-1]  # arriving and leaving
        lengths, backward = abs(edges), edges.conj()
        backward *= 1 / lengths
        # An end's move, as its edge sees it: the real part stretches, and the imaginary turns.
        starts, ends = self._near_normals[:-1] * backward, self._near_normals[1:] * backward
        by_start, by_end = starts.imag / lengths, ends.imag / lengths
        turning = np.array([by_start[0], -by_end[0] - by_start[1], by_end[1]])
        stretching = np.array([-starts[0].real, ends[0].real - starts[1].real, ends[1].real])
        turns = np.angle(edges[1] * backward[0])
        return turns, (lengths[0] + lengths[1]) / 2, turning, stretching / 2

    def filled_in(self, offsets: Floats) -> Floats:
        """An offset at every sample: close to these, with a curvature that changes evenly."""
        every = every_sample(self._track)
        if len(offsets) == len(every.samples):
            return offsets
        turns, spans = self.shape(offsets)[:2]
        rough, bends = (
            self._interpolated(np.append(each, each[0])) for each in (offsets, turns / spans)
        )
        turns, spans, turning, stretching = every.shape(rough)
        slopes, pins = turning - bends * stretching, np.zeros_like(rough)
        pins[self.samples] = PIN
        gradient = every.ring.total(slopes * (turns - bends * spans))
        return rough - every.ring.solve(slopes[None], pins, gradient)

    def _interpolated(self, values: Floats | Indices) -> Floats:
        """From a value at each knot and one at the end of the lap, to one at each sample."""
        return np.interp(np.arange(self._round_lap[-1]), self._round_lap, values)


@lru_cache(maxsize=1)
def every_sample(track: Track) -> Knots:
    return Knots(track, np.arange(len(track.centerline)))


def knots_between(track: Track, lowest: Floats, highest: Floats) -> Knots:
    """As many as it takes to follow two bounds, and the changes of surface."""
    bounds = (geometry.from_xy(track.offset_line(each)) for each in (lowest, highest))
    bends = np.max([abs(geometry.curvatures(bound)) for bound in bounds], axis=0)
    longest = np.sqrt(8 * SAG / (bends + 1e-9)) / track.spacing
    longest[track.surfaces != np.roll(track.surfaces, -1)] = 1
    strides = eased(longest.clip(1, LONGEST_STRIDE), EASING).round().astype(int).tolist()
    samples, sample = [], 0
    while sample < len(strides):
        samples.append(sample)
        sample += strides[sample]
    return Knots(track, np.array(samples))


def eased(most: Floats, rise: Floats | float) -> Floats:
    """The highest values round a loop that stay under `most`, and within `rise` of the last."""
    gain = np.tile(np.broadcast_to(rise, most.shape), 3).cumsum()  # the lap, and one either side
    most = np.tile(most, 3)
    after = np.minimum.accumulate(most - gain) + gain
    before = np.minimum.accumulate((most + gain)[::-1])[::-1] - gain
    return np.split(np.minimum(before, after), 3)[1]

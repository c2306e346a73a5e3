"""The laps of a log that take another way round than the one that becomes the track."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import shapely

from racesim.track import geometry
from racesim.track.geometry import Points, from_xy, shorter_way, to_xy
from racesim.track.ground import Mask
from racesim.track.nearness import distances_to, probes_of
from racesim.track.repair import gaps, noise
from racesim.track.repair.averaging import SAME_ROAD

PARTED = 15.0  # m between two laps, which neither their lines nor a receiver's drift explain
SIDE_BY_SIDE = 50.0  # m, as a pit lane stays
OTHER_LENGTH = 0.04  # share of a lap: more than a pit lane saves or adds
MOST_LAYOUTS = 8
DETAIL = 0.1  # m


def other_layouts(
    own: Points, log: Points, is_standstill: Mask, laps: Sequence[slice]
) -> list[Points]:
    """A loop for each, besides the track's `own`.

    A way round counts if it is driven twice in a row. Once will do if it has road of its own,
    and cannot be a trip through the pits.
    """
    layouts = [_thinned(own)]

    def is_new(lap: slice) -> bool:
        if len(layouts) == MOST_LAYOUTS or any(_are_alike(log[lap], each) for each in layouts):
            return False
        turns_back = np.pad(abs(geometry.turns(log[lap])[1:-1]) > noise.SHARP_TURN, 1)
        is_stop = is_standstill[lap] | turns_back
        return not (is_stop & _is_new_road(log[lap], layouts)).any()

    for lap, following in pairwise(laps):
        if lap.stop == following.start and is_new(lap) and _are_alike(log[following], log[lap]):
            layouts.append(_smoothed(log[lap]))
    for lap in laps:
        if is_new(lap) and _is_new_road(log[lap], layouts).any():
            loop = _smoothed(log[lap])
            if not any(_may_be_pit_lap(loop, each) for each in layouts):
                layouts.append(loop)
    return layouts[1:]


def _are_alike(lap: Points, layout: Points) -> bool:
    return _farthest_apart(lap, layout) < PARTED and not _is_reversed(lap, layout)


def _may_be_pit_lap(lap: Points, layout: Points) -> bool:
    return (
        _farthest_apart(lap, layout) < SIDE_BY_SIDE
        and abs(geometry.perimeter(lap) / geometry.perimeter(layout) - 1) < OTHER_LENGTH
        and not _is_reversed(lap, layout)
    )


def _is_new_road(lap: Points, layouts: list[Points]) -> Mask:
    """For each of its points. Road that is driven the other way is new too."""
    is_new = np.ones(len(lap), bool)
    for layout in layouts:
        if not _is_reversed(lap, layout):
            is_new &= distances_to(layout, lap) > SAME_ROAD
    return is_new


def _farthest_apart(lap: Points, layout: Points) -> float:
    """What a lap leaves out does not count if it has lost its fix."""
    farthest = distances_to(layout, probes_of(lap)).max()
    if gaps.long_gaps(lap).any():
        return float(farthest)
    return float(max(farthest, distances_to(lap, probes_of(layout)).max()))


def _is_reversed(lap: Points, layout: Points) -> bool:
    ring = shapely.LinearRing(to_xy(layout))
    along = shapely.line_locate_point(ring, shapely.points(to_xy(probes_of(lap))))
    return bool(shorter_way(np.diff(along), ring.length).sum() < -ring.length / 2)


def _smoothed(loop: Points) -> Points:
    return _thinned(noise.smoothed(loop, np.zeros((len(loop), 2)))[0])


def _thinned(loop: Points) -> Points:
    """It is measured against for every lap, which is far quicker with few points."""
    ring = shapely.LinearRing(to_xy(loop)).simplify(DETAIL)
    return from_xy(shapely.get_coordinates(ring)[:-1])

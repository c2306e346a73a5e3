"""From the pieces of a map to a network of roads.

Pieces join only where they share a point, so two that merely cross make a bridge.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import scipy  # its parts load when they are first used

from racesim.track.geometry import Points, to_xy

SNAP = 2.5  # m over which a loose end joins another piece
NEIGHBORS = 6  # points nearest to a loose end that are tried
HEADING_SPAN = 8.0  # m


class RoadPiece(NamedTuple):
    points: Points
    name: str = ""
    is_one_way: bool = False


class Road(NamedTuple):
    """From one junction to the next, in one direction."""

    number: int  # the same in both directions
    start: complex
    end: complex
    points: Points
    length: float
    along: float  # m of it that the file draws this way round, less those the other way
    is_wrong_way: bool
    names: tuple[str, ...]

    def reversed(self, is_wrong_way: bool) -> "Road":
        return self._replace(
            start=self.end,
            end=self.start,
            points=self.points[::-1],
            along=-self.along,
            is_wrong_way=is_wrong_way,
        )


def make_roads(pieces: Sequence[RoadPiece]) -> list[Road]:
    return join_roads(list(_cut_at_junctions(_snapped(pieces))))


def _snapped(pieces: Sequence[RoadPiece]) -> list[RoadPiece]:
    """An end that meets nothing moves onto a point of another piece, if there is one close by."""
    points = np.concatenate([piece.points for piece in pieces]).round(3)
    sizes = np.array([len(piece.points) for piece in pieces])
    owners, lasts = np.repeat(np.arange(len(pieces)), sizes), sizes.cumsum() - 1
    _, kinds, counts = np.unique(points, return_inverse=True, return_counts=True)
    ends = np.concatenate([lasts - sizes + 1, lasts])
    loose = ends[counts[kinds[ends]] == 1]
    if len(loose):
        unjoined = set(loose.tolist())
        _, near = scipy.spatial.KDTree(to_xy(points)).query(
            to_xy(points[loose]), list(range(2, 2 + NEIGHBORS)), distance_upper_bound=SNAP
        )
        for end, others in zip(loose.tolist(), np.asarray(near).tolist(), strict=True):
            others = [
                each
                for each in others
                if each < len(points)
                and (owners[each] != owners[end] or abs(each - end) > NEIGHBORS)
            ]
            if others and end in unjoined:
                other = min(others, key=lambda each: each not in unjoined)
                points[end], unjoined = points[other], unjoined - {end, other}
    parts = np.split(points, lasts[:-1] + 1)
    return [piece._replace(points=part) for piece, part in zip(pieces, parts, strict=True)]


def _cut_at_junctions(pieces: list[RoadPiece]) -> Iterator[Road]:
    """Each stretch in both directions. One that is in the file twice counts once."""
    lines = [piece.points[np.append(True, np.diff(piece.points) != 0)] for piece in pieces]
    uses = Counter(place for line in lines for place in line.tolist())
    seen: set[bytes] = set()
    for piece, line in zip(pieces, lines, strict=True):
        places = line.tolist()
        cuts = [index for index, place in enumerate(places) if uses[place] > 1]
        for first, last in pairwise(sorted({0, *cuts, len(line) - 1})):
            points = line[first : last + 1]
            if points.tobytes() not in seen:
                seen |= {points.tobytes(), points[::-1].tobytes()}
                length = sum(abs(end - start) for start, end in pairwise(places[first : last + 1]))
                road = Road(
                    number=len(seen),
                    start=places[first],
                    end=places[last],
                    points=points,
                    length=length,
                    along=length,
                    is_wrong_way=False,
                    names=(piece.name,),
                )
                yield from (road, road.reversed(piece.is_one_way))


def roads_by_start(roads: Sequence[Road]) -> defaultdict[complex, list[Road]]:
    exits: defaultdict[complex, list[Road]] = defaultdict(list)
    for road in roads:
        exits[road.start].append(road)
    return exits


def join_roads(roads: list[Road]) -> list[Road]:
    """Roads that meet with no third one there become one."""
    exits, joined, used = roads_by_start(roads), [], set[int]()
    for first in sorted(roads, key=lambda road: len(exits[road.start]) == 2):
        if first.number in used:
            continue
        chain = [first]
        while len(onward := exits[chain[-1].end]) == 2 and chain[-1].end != first.start:
            chain.append(next(road for road in onward if road.number != chain[-1].number))
        used |= {road.number for road in chain}
        back = [
            each
            for road in chain
            for each in exits[road.end]
            if each.number == road.number and each is not road
        ]
        whole = Road(
            number=first.number,
            start=first.start,
            end=chain[-1].end,
            points=np.append(points_of(chain), chain[-1].end),
            length=sum(road.length for road in chain),
            along=sum(road.along for road in chain),
            is_wrong_way=any(road.is_wrong_way for road in chain),
            names=tuple(name for road in chain for name in road.names),
        )
        joined += [whole, whole.reversed(any(road.is_wrong_way for road in back))]
    return joined


def without_dead_ends(roads: list[Road]) -> list[Road]:
    exits, dropped = roads_by_start(roads), set[int]()
    tips = [place for place, each in exits.items() if len(each) == 1]
    while tips:
        live = [road for road in exits[tips.pop()] if road.number not in dropped]
        if len(live) == 1:
            dropped.add(live[0].number)
            tips.append(live[0].end)
    return [road for road in roads if road.number not in dropped]


def turn_between(road: Road, onward: Road) -> float:
    def heading(points: Points) -> complex:
        chords = points[1:40] - points[0]
        return chords[np.argmax(abs(chords) >= min(HEADING_SPAN, abs(chords).max()))]

    return abs(float(np.angle(-heading(onward.points) * np.conj(heading(road.points[::-1])))))


def points_of(loop: list[Road]) -> Points:
    return np.concatenate([road.points[:-1] for road in loop])

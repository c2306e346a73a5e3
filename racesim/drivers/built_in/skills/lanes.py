"""A driver's own line, with one on either side of it for passing and for giving room.

A *lane* is a number from −1, the right line, through 0, the driver's own, to 1, the left.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from racesim.drivers.readings import Readings
from racesim.jit.compiled import kernel, prefetch
from racesim.jit.records import Record, Rows, rows
from racesim.sim.car import Car
from racesim.sim.maths import approach, blend, clamp
from racesim.sim.road import TrackFacts
from racesim.sim.swept_path import SweptPath
from racesim.track import geometry
from racesim.track.filters import blurred, running_max
from racesim.track.geometry import Floats
from racesim.track.ground import footing_of
from racesim.track.knots import Knots, knots_between
from racesim.track.model import Track
from racesim.track.racing_line import corridor, fastest_offsets

RIGHT_LANE, OWN, LEFT_LANE = -1, 0, 1
LANES = ("own", "left", "right")
EDGE_ROOM = 0.4  # m between the car and the border
WALL_ROOM, CONE_ROOM, LOOSE_ROOM = 0.45, 0.8, 0.55  # m more; the last at a looseness of 1
EDGE_BLUR = 4  # samples over which that room comes and goes
CORNER_RADIUS, CORNER_BLUR = 130.0, 2  # m, and samples: of a line that counts as turning
NOSE_SWING = 5.0  # m by which a car's nose stands out, for each 1/m of a bend
HAIRPIN_RADIUS = 12.0  # m, under which that is more than the usual room allows for
TIGHT_RADIUS, TIGHT_CARE, MOST_CARE = 6.5, 10.0, 0.4  # m; times the excess bend; and 1/m
BODY_ROOM, SLIGHT_MISS = 0.4, 0.1  # m from its body to what is solid; and a lack that is let pass
LOCK_USE = 0.9  # share of the tightest turn that a line may call for
SLOW_RADIUS, SLOW_REACH = 8.5, 12  # m, of a corner that is short beside a car; samples round it
PASSING_ROOM = 0.7  # m between two cars in the side lanes
DEEPEST_CUT = 0.55  # share of a corner's radius by which a line may go inside the center line
NARROWEST_LANE = 0.1  # m that a side line may wander, however narrow the road
PLAIN_ROAD_SHARE = 0.6  # of the road's width, between the side lines of `plain_lines`
SLOWEST_DRIFT, FASTEST_DRIFT = 1.5, 2.0  # m/s at which a car changes lanes: at rest, and at most
DRIFT_SLOPE = 0.12  # and for each m/s of speed between
SOON = 3  # samples by which a driver's next look at its line is farther on
LEASH = 1.0  # m from the car, at most, at which its lane may lie


class LinePoint(Record):
    offset: float
    curvature: float
    slant: float  # rad from the track's direction
    step: float  # m along the line to the next point
    bend: float  # the curvature that the driver judges its speed by; never negative


class Node(Record):
    """A driver's map and its three lines, at one of the track's samples."""

    center: complex
    tangent: complex
    normal: complex
    left_width: float  # m from the center line, less the room that a wall or cones call for
    right_width: float
    grip: float  # the share that the surface gives
    left_barrier: float  # m from the center line
    right_barrier: float
    inside: int  # this and `to_corner` are as in an `Outlook`
    to_corner: float
    corner: int  # the number of the next corner, for a driver that tells them apart
    is_tight: bool  # whether a corner under `SLOW_RADIUS` is near
    own: LinePoint
    left: LinePoint
    right: LinePoint


Lines = Rows[Node]


class Place(NamedTuple):
    """A point of a lane."""

    offset: float
    curvature: float
    slant: float


def plan_lines(track: Track, car: Car, road_share: float) -> Lines:
    """Round a racing line that keeps to the middle `road_share` of the road."""
    return _racing_lines(track, car, road_share).copy()


@lru_cache(maxsize=2)
def _racing_lines(track: Track, car: Car, road_share: float) -> Lines:
    return lines_round(track, car, racing_offsets(track, car.width, road_share))


def lines_round(track: Track, car: Car, own: Floats) -> Lines:
    """From the offsets of the driver's own line."""
    return _with_own_line(track, _side_lines(track, car).copy(), _for_whole_car(track, car, own))


def _for_whole_car(track: Track, car: Car, offsets: Floats) -> Floats:
    path = _swept_path(track, car)
    return path.cleared(offsets) if path.misses(offsets).max() > SLIGHT_MISS else offsets


@lru_cache(maxsize=1)
def _swept_path(track: Track, car: Car) -> SweptPath:
    return SweptPath(track, car, BODY_ROOM, LOCK_USE)


@lru_cache(maxsize=1)
def plain_lines(track: Track, car: Car) -> Lines:
    """The middle of the road and a line either side of it, which take no time to plan.

    Drivers share them, so none may change them.
    """
    left, right = track.widths.T
    sides = np.minimum(PLAIN_ROAD_SHARE * track.widths, _usable_widths(track) - car.width / 2)
    middle = (left - right) / 2
    leftmost = np.maximum(sides[:, 0], middle + NARROWEST_LANE)
    rightmost = np.minimum(-sides[:, 1], middle - NARROWEST_LANE)
    return _with_own_line(track, _lay_sides(track, leftmost, rightmost), middle)


@lru_cache(maxsize=4)
def _usable_widths(track: Track) -> Floats:
    if track.is_plain:
        return track.widths
    room = WALL_ROOM * (track.edges == "wall") + CONE_ROOM * (track.edges == "cones")
    room += LOOSE_ROOM * footing_of(track.surfaces)[1]
    room = running_max(room, 2 * EDGE_BLUR + 1)
    return track.widths - blurred(room, EDGE_BLUR / 2)[:, None]


def _lay_sides(track: Track, left: Floats, right: Floats) -> Lines:
    """The map and the side lines, which drivers share."""
    lines = rows(Node, len(track.centerline))
    lines["center"] = geometry.from_xy(track.centerline)
    lines["normal"] = geometry.normals(lines["center"])
    lines["tangent"] = -1j * lines["normal"]
    lines["left_width"], lines["right_width"] = _usable_widths(track).T
    lines["grip"] = footing_of(track.surfaces)[0]
    lines["left_barrier"], lines["right_barrier"] = track.barriers.T
    _lay_line(track, lines, "left", left)
    _lay_line(track, lines, "right", right)
    return lines


def _with_own_line(track: Track, lines: Lines, own: Floats) -> Lines:
    _lay_line(track, lines, "own", own)
    _mark_corners(lines, track.spacing)
    bends = np.maximum(abs(track.curvature), abs(lines["own"]["curvature"]))
    lines["is_tight"] = running_max(bends, 2 * SLOW_REACH + 1) > 1 / SLOW_RADIUS
    return lines


def _lay_line(track: Track, lines: Lines, lane: str, offsets: Floats) -> None:
    line, points = lines[lane], geometry.from_xy(track.offset_line(offsets))
    line["offset"], line["step"] = offsets, geometry.edge_lengths(points)
    line["curvature"] = geometry.curvatures(points)
    line["bend"] = abs(line["curvature"])
    line["slant"] = np.angle(lines["normal"].conj() * geometry.normals(points))
    if not track.is_plain and "cones" in track.edges:
        line["bend"] = np.maximum(line["bend"], _hairpin_bends(track))


def _hairpin_bends(track: Track) -> Floats:
    """What the tightest hairpins count as, so that a car is slow enough to miss their cones."""
    bends = blurred(abs(track.curvature), 1)
    excess = running_max(bends - 1 / TIGHT_RADIUS, 2 * EDGE_BLUR + 1)
    return np.minimum(TIGHT_CARE * excess, MOST_CARE)


def _mark_corners(lines: Lines, spacing: float) -> None:
    bends = blurred(lines["own"]["curvature"], CORNER_BLUR)
    corners = np.flatnonzero(abs(bends) >= min(1 / CORNER_RADIUS, abs(bends).max()))
    samples = np.arange(len(lines))
    coming = corners[np.searchsorted(corners, samples) % len(corners)]
    lines["inside"] = np.sign(bends[coming])
    lines["to_corner"] = (coming - samples) % len(lines) * spacing


@lru_cache(maxsize=4)
def road_bounds(track: Track, margin: float) -> tuple[Floats, Floats]:
    """The lowest and the highest offsets that a driver lets its car have."""
    lowest, highest = corridor(track, margin)
    room = np.minimum(
        (track.widths - _usable_widths(track))[:, 0], (highest - lowest) / 2 - NARROWEST_LANE
    )
    lowest, highest = lowest + room.clip(0), highest - room.clip(0)
    # Near the middle of a corner's circle, samples crowd together and a line is hard to follow.
    left, right = (running_max(side * track.curvature, 5) for side in (1, -1))
    if not track.is_plain:
        lowest, highest = _inside_hairpins(track, lowest, highest, room.clip(0))
    deepest_left, deepest_right = DEEPEST_CUT / np.maximum([left, right], 1e-3)
    return np.maximum(lowest, -deepest_right), np.minimum(highest, deepest_left)


def _inside_hairpins(
    track: Track, lowest: Floats, highest: Floats, room: Floats
) -> tuple[Floats, Floats]:
    """There the car's nose swings out so far that its center has to keep to the inside."""
    swings = (
        blurred(running_max(side * track.curvature, 2 * EDGE_BLUR + 1), 1.5) for side in (1, -1)
    )
    left, right = (NOSE_SWING * (each - 1 / HAIRPIN_RADIUS).clip(0) for each in swings)
    lowest, highest = lowest - np.minimum(right, room / 2), highest + np.minimum(left, room / 2)
    spare = (highest - lowest - NARROWEST_LANE) / np.maximum(left + right, 1e-9)
    return lowest + left * spare.clip(0, 1), highest - right * spare.clip(0, 1)


@lru_cache(maxsize=4)
def racing_offsets(track: Track, car_width: float, road_share: float) -> Floats:
    lowest, highest = road_bounds(track, car_width / 2 + EDGE_ROOM)
    unused = (highest - lowest) * (1 - road_share) / 2
    return fastest_offsets(_knots(track, car_width), lowest + unused, highest - unused)


@lru_cache(maxsize=2)
def _side_lines(track: Track, car: Car) -> Lines:
    lowest, highest = road_bounds(track, car.width / 2 + EDGE_ROOM)
    breadth = np.maximum((highest - lowest - car.width - PASSING_ROOM) / 2, NARROWEST_LANE)
    left = fastest_offsets(_knots(track, car.width), highest - breadth, highest)
    right = fastest_offsets(_knots(track, car.width), lowest, lowest + breadth)
    return _lay_sides(track, _for_whole_car(track, car, left), _for_whole_car(track, car, right))


@lru_cache(maxsize=1)
def _knots(track: Track, car_width: float) -> Knots:
    return knots_between(track, *road_bounds(track, car_width / 2 + EDGE_ROOM))


@kernel
def sample_at(track: TrackFacts, distance: float) -> tuple[int, float]:
    """The last sample before a place along the lap, and the share of the way to the next."""
    place = distance / track.spacing
    whole = math.floor(place)
    is_on_lap = 0 <= whole < track.samples  # as it nearly always is, which saves a division
    return whole if is_on_lap else whole % track.samples, place - whole


@kernel
def _next_sample(track: TrackFacts, sample: int) -> int:
    return sample + 1 if sample + 1 < track.samples else 0


@kernel
def line_at(lines: Lines, track: TrackFacts, lane: float, distance: float) -> Place:
    sample, share = sample_at(track, distance)
    here, there = lines[sample], lines[_next_sample(track, sample)]
    prefetch(lines[min(sample + SOON, len(lines) - 1)], lines.itemsize)
    return _blend_places(_in_lane(here, lane), _in_lane(there, lane), share)


@kernel
def _in_lane(node: Node, lane: float) -> Place:
    own, side = node.own, node.left if lane > 0 else node.right
    on_own = Place(own.offset, own.curvature, own.slant)
    return _blend_places(on_own, Place(side.offset, side.curvature, side.slant), abs(lane))


@kernel
def _blend_places(first: Place, second: Place, share: float) -> Place:
    return Place(
        blend(first.offset, second.offset, share),
        blend(first.curvature, second.curvature, share),
        blend(first.slant, second.slant, share),
    )


@kernel
def point_at(lines: Lines, track: TrackFacts, distance: float, offset: float) -> complex:
    sample, share = sample_at(track, distance)
    here, there = lines[sample], lines[_next_sample(track, sample)]
    point = here.center + offset * here.normal
    return point + share * (there.center + offset * there.normal - point)


@kernel
def nearer_side(view: Readings, lines: Lines) -> float:
    """The side lane that the car stands in, as on the grid or after a spin."""
    node = lines[sample_at(view.track, view.distance)[0]]
    return LEFT_LANE if view.offset > (node.left.offset + node.right.offset) / 2 else RIGHT_LANE


@kernel
def lane_under(view: Readings, lines: Lines) -> float:
    """The lane that passes nearest to the car."""
    return _lane_through(view, lines, view.offset)


@kernel
def within_reach(view: Readings, lines: Lines, lane: float) -> float:
    """A lane that ran away from the car would have it brake for a turn that it need not make."""
    astray = line_at(lines, view.track, lane, view.distance).offset - view.offset
    if abs(astray) < LEASH:
        return lane
    return _lane_through(view, lines, view.offset + math.copysign(LEASH, astray))


@kernel
def _lane_through(view: Readings, lines: Lines, offset: float) -> float:
    node = lines[sample_at(view.track, view.distance)[0]]
    astray = offset - node.own.offset
    side = node.left if astray > 0 else node.right
    return clamp(astray / abs(side.offset - node.own.offset), 1.0)


@kernel
def move_toward(view: Readings, lines: Lines, lane: float, wanted: int, seconds: float) -> float:
    """The lane after some seconds of drifting over."""
    node = lines[sample_at(view.track, view.distance)[0]]
    side = node.left if (lane if lane else wanted) > 0 else node.right
    apart = max(PASSING_ROOM, abs(side.offset - node.own.offset))
    drift = min(SLOWEST_DRIFT + DRIFT_SLOPE * abs(view.speed), FASTEST_DRIFT)
    return approach(lane, float(wanted), drift * seconds / apart)

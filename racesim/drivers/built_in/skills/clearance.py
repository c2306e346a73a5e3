"""Following a path closely, and trying it out in the mind first: what would the car touch?"""

import math
from typing import NamedTuple

from racesim.drivers.built_in.skills.handling import grip_limit, rear_slide
from racesim.drivers.built_in.skills.lanes import NOSE_SWING, Lines, point_at, sample_at
from racesim.drivers.built_in.skills.pace import FLAT_OUT
from racesim.drivers.built_in.skills.pitting import Stop, is_on_path, path_offset
from racesim.drivers.readings import Readings, RivalReading
from racesim.jit.compiled import kernel
from racesim.sim.maths import between, clamp, cross, dot
from racesim.sim.progress import find_cell
from racesim.sim.state import GRAVITY
from racesim.sim.trigonometry import cos

CRAWL = 3.5  # m/s along the road, under which a car is an obstacle
LOOK_AHEAD, LOOK_AHEAD_TIME = 1.8, 0.35  # m, and s of travel
DRIFT, STEEPEST = 2.4, 1.0  # m/s across the road at which it makes for its path; and m for each m
STRIDE, STRIDE_TIME, LONGEST_STRIDE = 0.6, 0.08, 4.0  # m, s and m: between two trials of its place
CORNERING = 0.8  # share of the grip that it counts on
BRAKING = 0.5  # likewise
STANDOFF = 3.5  # m short of another car, which leaves the room to steer round it
HEADWAY, MOST_HEADWAY = 1.2, 8.0  # s behind a car that is moving, and m at the most
DROPPING_BACK = 1.5  # m/s under the speed of a car that it has to get behind
CREEP = 3.0  # m/s at which it passes a car with no room to spare
ERROR, SLIPPING_ERROR = 0.03, 0.045  # m that it may stray from a path, for each m/s more
SWEEP_TIME, LONGEST_SWEEP = 0.6, 3.0  # s and m of its way that count as part of a slow car
LENGTH_DOUBT = 0.4  # m by which another car may be longer than this one
TIGHT_BEND = 0.07  # 1/m up to which it allows for its nose, and still has room to pass
NO_NEARER = 0.02  # m: it may drive away from a car that it is too near already


class Path(NamedTuple):
    """A lane, or the way through the pits, kept between two offsets."""

    lane: float
    low: float
    high: float


class Pose(NamedTuple):
    place: complex
    heading: complex


class Prospect(NamedTuple):
    """What lies along a path."""

    run: float  # m to the first obstacle
    speed: float  # m/s: the most at which it could stop short of every car


@kernel
def speed_along(rival: RivalReading) -> float:
    return rival.speed * cos(rival.angle)


@kernel
def own_pose(view: Readings) -> Pose:
    return Pose(complex(view.x, view.y), complex(math.cos(view.yaw), math.sin(view.yaw)))


@kernel
def aim_point(
    view: Readings, lines: Lines, stop: Stop, path: Path, at: tuple[float, float], speed: float
) -> complex:
    """What to steer for from a distance along the lap and an offset."""
    distance, offset = at
    ahead = LOOK_AHEAD + LOOK_AHEAD_TIME * speed
    astray = offset - offset_on(view, lines, stop, path, distance)
    left_over = astray - clamp(astray, ahead * min(STEEPEST, DRIFT / max(speed, 1.0)))
    aimed = offset_on(view, lines, stop, path, distance + ahead) + left_over
    return point_at(lines, view.track, distance + ahead, aimed)


@kernel
def offset_on(view: Readings, lines: Lines, stop: Stop, path: Path, distance: float) -> float:
    if path.low == path.high:
        is_free = view.track.is_plain or is_on_path(stop)
        return path.low if is_free else _off_the_edges(view, lines, path.low, distance)
    return between(path_offset(lines, view.track, path.lane, stop, distance), path.low, path.high)


@kernel
def _off_the_edges(view: Readings, lines: Lines, offset: float, distance: float) -> float:
    """Clear of walls; and of cones, unless the offset is so far out that it means to leave them."""
    node = lines[sample_at(view.track, distance)[0]]
    half = view.car.width / 2 + NOSE_SWING * min(node.own.bend, TIGHT_BEND)
    inside = between(offset, half - node.right_width, node.left_width - half)
    has_walls = (
        max(node.left_barrier - node.left_width, node.right_barrier - node.right_width) < half
    )
    return inside if has_walls or abs(inside - offset) < view.car.width else offset


@kernel
def curve_to(view: Readings, target: complex) -> float:
    """The curvature that takes the car's rear axle to a point."""
    pose, slide = own_pose(view), rear_slide(view, view.car)
    return _arc(view, Pose(pose.place, pose.heading * complex(1.0, slide)), target)


@kernel
def _arc(view: Readings, pose: Pose, target: complex) -> float:
    ahead = target - pose.place + view.car.rear_arm * pose.heading
    return 2 * cross(pose.heading, ahead) / max(1.0, dot(ahead, ahead))


@kernel
def rolled(view: Readings, pose: Pose, curvature: float, meters: float) -> Pose:
    """Where the car would be after so far on a curve; in reverse, the meters are negative."""
    half_turn = complex(math.cos(curvature * meters / 2), math.sin(curvature * meters / 2))
    axle = pose.place + pose.heading * (meters * half_turn - view.car.rear_arm)
    heading = pose.heading * half_turn * half_turn
    return Pose(axle + view.car.rear_arm * heading, heading)


@kernel
def try_path(
    view: Readings, lines: Lines, stop: Stop, path: Path, reach: float, speed: float, room: float
) -> Prospect:
    """Drive some meters of a path in the mind, at a speed, wanting `room` from the other cars."""
    car, spacing = view.car, view.track.spacing
    tightest = CORNERING * grip_limit(view, car) / max(speed * speed, 1.0)
    tightest = min(tightest, math.tan(car.steer_lock) / car.wheelbase)
    stride = min(STRIDE + STRIDE_TIME * speed, LONGEST_STRIDE)
    pose, at = own_pose(view), (view.distance, view.offset)
    cell, run, limit = sample_at(view.track, view.distance)[0], 0.0, FLAT_OUT
    while run < reach:
        target = aim_point(view, lines, stop, path, at, speed)
        pose = rolled(view, pose, clamp(_arc(view, pose, target), tightest), stride)
        cell, share = find_cell(lines, cell, pose.place)  # type: ignore[arg-type]
        at = (cell + share) * spacing, dot(lines[cell].normal, pose.place - lines[cell].center)
        for index in range(view.rival_count):
            rival = view.rivals[index]
            if rival.gap > (0.0 if rival.speed > CRAWL else -car.length):
                gap = gap_to(view, lines, pose, rival)
                limit = min(limit, _speed_toward(view, rival, run, gap - room))
                if gap < room and speed_along(rival) < CRAWL:
                    return Prospect(run, limit)
        run += stride
    return Prospect(math.inf, limit)


@kernel
def _speed_toward(view: Readings, rival: RivalReading, run: float, spare_gap: float) -> float:
    """The most, with so far to go to another car: to stay behind it, or to pass it so closely."""
    theirs, braking = max(0.0, speed_along(rival)), 2 * BRAKING * view.grip * GRAVITY
    if spare_gap >= 0:
        passing = max(theirs, CREEP) + spare_gap / (SLIPPING_ERROR if view.dynamic else ERROR)
        return math.sqrt(passing * passing + braking * run)
    squared = theirs * theirs + braking * (run - STANDOFF - min(HEADWAY * theirs, MOST_HEADWAY))
    # To open up a gap it only eases off. Otherwise each in a file would brake harder than the last.
    return max(math.sqrt(max(0.0, squared)), theirs - DROPPING_BACK)


@kernel
def gap_to(view: Readings, lines: Lines, pose: Pose, rival: RivalReading) -> float:
    """From the car, in some pose, to another; infinite unless that is near, and nearer than now."""
    place = complex(rival.x, rival.y)
    if dot(place - pose.place, place - pose.place) > (view.car.length + 2 * LONGEST_SWEEP) ** 2:
        return math.inf
    road = lines[sample_at(view.track, view.distance + rival.gap)[0]].tangent
    heading = road * complex(math.cos(rival.angle), -math.sin(rival.angle))
    sweep = clamp(SWEEP_TIME * rival.speed, LONGEST_SWEEP)
    other, length = Pose(place + heading * (sweep / 2), heading), LENGTH_DOUBT + abs(sweep)
    gap = _gap_between(view, pose, other, length)
    return gap if gap < _gap_between(view, own_pose(view), other, length) - NO_NEARER else math.inf


@kernel
def _gap_between(view: Readings, own: Pose, other: Pose, extra_length: float) -> float:
    """Between two boxes of the car's size, on the axis that parts them best."""
    half_length, half_width = view.car.length / 2, view.car.width / 2
    others_half_length = half_length + extra_length / 2
    turn = own.heading.conjugate() * other.heading
    along, across = abs(turn.real), abs(turn.imag)
    seen = (other.place - own.place) * own.heading.conjugate()
    seen_back = (other.place - own.place) * other.heading.conjugate()
    return max(
        abs(seen.real) - half_length - along * others_half_length - across * half_width,
        abs(seen.imag) - half_width - across * others_half_length - along * half_width,
        abs(seen_back.real) - others_half_length - along * half_length - across * half_width,
        abs(seen_back.imag) - half_width - across * half_length - along * half_width,
    )

"""What `learned` is shown, in a race and in training: its line ahead, and the cars round it.

Most figures are shares of what the car can do, so that one network suits every car and surface.
Stored weights rely on each figure here: after a change, run `examples/train_learned.py` again.
"""

import math
from typing import NamedTuple

from racesim.drivers.built_in.skills.handling import ROLLING, grip_limit, rear_slide
from racesim.drivers.built_in.skills.lanes import Lines, lane_under, line_at, sample_at
from racesim.drivers.built_in.skills.pace import FLAT_OUT, Pace, speed_ahead
from racesim.drivers.built_in.skills.steering import aside, course, ground_between
from racesim.drivers.policies.actions import tightest_curve
from racesim.drivers.readings import Readings, RivalReading
from racesim.jit.compiled import kernel
from racesim.sim.body import total_mass
from racesim.sim.trigonometry import direction
from racesim.track.geometry import Floats

TIMES_AHEAD = (0.05, 0.15, 0.3, 0.5, 0.75, 1.05, 1.45, 2.0, 2.7)  # s, to the points of its line
SLOWEST_SIGHT = 12.0  # m/s: any slower, those points come no nearer
CARS_AHEAD, CARS_BEHIND = 3, 2
OWN_FIGURES, POINT_FIGURES, RIVAL_FIGURES = 24, 5, 11
FIRST_RIVAL = OWN_FIGURES + POINT_FIGURES * len(TIMES_AHEAD)
INPUTS = FIRST_RIVAL + RIVAL_FIGURES * (CARS_AHEAD + CARS_BEHIND)

# The amounts that read 0.5
NEAR, ROOM, FAR = 1.0, 3.0, 30.0  # m
SLOWLY, QUICKLY = 2.0, 6.0  # m/s
SLIDE = 0.1  # rad
SOON = 2.0  # s


class Reach(NamedTuple):
    """Of the car, as far as it is to use them."""

    grip: float  # m/s²
    curvature: float
    lane: float  # that it is in, which may allow less speed than its line


@kernel
def observe(view: Readings, lines: Lines, pace: Pace, share: float, inputs: Floats) -> None:
    """It is told of only a `share` of its grip."""
    grip, curvature = share * grip_limit(view, view.car), tightest_curve(view, view.car, share)
    limits = Reach(grip, curvature, lane_under(view, lines))
    _write_own(view, lines, pace, limits, share, inputs)
    for point in range(len(TIMES_AHEAD)):
        ahead = TIMES_AHEAD[point] * max(view.speed, SLOWEST_SIGHT)
        _write_point(
            view, lines, pace, limits, ahead, inputs[OWN_FIGURES + POINT_FIGURES * point :]
        )
    inputs[FIRST_RIVAL:].fill(0.0)
    for slot in range(CARS_AHEAD + CARS_BEHIND):
        is_ahead = slot < CARS_AHEAD
        index = slot if is_ahead else view.ahead_count + slot - CARS_AHEAD
        if index < (view.ahead_count if is_ahead else view.rival_count):
            figures = inputs[FIRST_RIVAL + RIVAL_FIGURES * slot :]
            _write_rival(view, lines, pace, limits, view.rivals[index], figures)


@kernel
def _squashed(amount: float, half: float) -> float:
    """From −1 to 1, with the most detail near 0."""
    return amount / (abs(amount) + half)


@kernel
def _write_own(
    view: Readings, lines: Lines, pace: Pace, limits: Reach, share: float, figures: Floats
) -> None:
    car, node = view.car, lines[sample_at(view.track, view.distance)[0]]
    line = line_at(lines, view.track, 0.0, view.distance)
    rolling, weight = max(view.speed, ROLLING), total_mass(view, car) * limits.grip / share
    misdirection = view.angle + line.slant - course(view)
    values = (
        _squashed(view.speed, FAR),
        _squashed(limits.grip, FAR),
        _squashed(limits.curvature * rolling * rolling, limits.grip),
        _squashed(pace.drive_forces[int(min(abs(view.speed), FLAT_OUT - 1))], weight),
        _squashed(car.brake_force, weight),
        _squashed(car.length, ROOM),
        _squashed(car.width, ROOM),
        view.looseness,
        view.wheels_off / 4,
        view.slipstream,
        view.throttle - view.brake,
        _squashed(view.yaw_rate / rolling, limits.curvature),
        _squashed(rear_slide(view, car), SLIDE),
        _squashed(speed_ahead(view, pace, 0.0, 0.0) - view.speed, SLOWLY),
        _squashed(line.offset - view.offset, NEAR / 2),
        _squashed(line.offset - view.offset, ROOM),
        _squashed(misdirection * rolling, SLOWLY),
        view.angle / math.pi,
        _squashed(view.angle * rolling, QUICKLY),
        _squashed(node.left_width - view.offset, ROOM),
        _squashed(node.right_width + view.offset, ROOM),
        _squashed(node.left_barrier - view.offset, ROOM),
        _squashed(node.right_barrier + view.offset, ROOM),
        node.inside * (1 - _squashed(node.to_corner / rolling, SOON)),
    )
    for index in range(OWN_FIGURES):
        figures[index] = values[index]


@kernel
def _write_point(
    view: Readings, lines: Lines, pace: Pace, limits: Reach, ahead: float, figures: Floats
) -> None:
    place = view.distance + ahead
    node, line = lines[sample_at(view.track, place)[0]], line_at(lines, view.track, 0.0, place)
    planned = speed_ahead(view, pace, 0.0, ahead)
    in_lane = speed_ahead(view, pace, limits.lane, ahead)
    figures[0] = _squashed(line.curvature, limits.curvature)
    figures[1] = _squashed(in_lane - view.speed, QUICKLY)
    figures[2] = _squashed((planned * planned - view.speed**2) / (2 * ahead), limits.grip)
    figures[3] = _squashed(node.left_width - line.offset, ROOM)
    figures[4] = _squashed(node.right_width + line.offset, ROOM)


@kernel
def _write_rival(
    view: Readings, lines: Lines, pace: Pace, limits: Reach, rival: RivalReading, figures: Floats
) -> None:
    place = view.distance + rival.gap
    node, line = lines[sample_at(view.track, place)[0]], line_at(lines, view.track, 0.0, place)
    own, theirs = direction(view.angle), direction(rival.angle)
    breadth = rival.car_width * abs(theirs.real) + rival.car_length * abs(theirs.imag)
    clear, gap = breadth / 2 + view.car.width, ground_between(view, rival)
    gaining = rival.speed * theirs.real - view.speed * own.real
    closing = max(0.0, -math.copysign(1.0, rival.gap) * gaining)
    braking = closing * closing / (2 * max(gap - view.car.length, NEAR))
    nearness = 1 - _squashed(gap, FAR)
    figures[0] = nearness
    figures[1] = 1 - _squashed(gap, view.car.length)
    figures[2] = _squashed(braking, limits.grip / 2)
    figures[3] = _squashed(gaining, QUICKLY)
    figures[4] = nearness * _squashed(aside(view, rival), ROOM)
    figures[5] = _squashed(rival.offset - view.offset, ROOM)
    figures[6] = _squashed(rival.offset - line.offset, ROOM)
    figures[7] = _squashed(view.speed * own.imag - rival.speed * theirs.imag, SLOWLY)
    figures[8] = _squashed(node.left_width - rival.offset - clear, ROOM)
    figures[9] = _squashed(node.right_width + rival.offset - clear, ROOM)
    planned = speed_ahead(view, pace, 0.0, max(0.0, rival.gap))
    figures[10] = _squashed(min(planned, view.speed + QUICKLY) - rival.speed, QUICKLY)

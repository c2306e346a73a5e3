"""Keeping clear of a car alongside, whatever line either driver has in mind. It needs no map."""

import math

from racesim.drivers.built_in.skills.handling import ROLLING, grip_limit
from racesim.drivers.built_in.skills.pace import FLAT_OUT
from racesim.drivers.built_in.skills.steering import aside, course, ground_between
from racesim.drivers.readings import Readings, RivalReading
from racesim.jit.compiled import kernel
from racesim.jit.records import Record
from racesim.sim.maths import between, blend, wrapped
from racesim.sim.trigonometry import sin

FLANK_ROOM, EDGE_ROOM = 0.89, 0.9  # m from flank to flank, and from its center to the border
OVERLAP_ROOM, OVERLAP_TIME = 0.5, 0.67  # m, and s of closing, before two cars overlap
CLAIM_ROOM = -0.5  # in place of the first, for a car behind: it has to have its nose in
PASSING_ROOM = 3.0  # and for one that it means to pass, which may be too near its lane
LEAST_APART = 0.6  # widths to the side, under which a car is in line
SPRING, DAMPER = 5.25, 3.85  # m/s² toward a thing that it may take, for each m of room and m/s less
BEND_MEMORY = 0.067  # s in which it takes in a change in the road's curve
GRIP_USE = 0.98
SQUEEZED = 2.0  # m/s² that it is short of keeping clear, at which the car behind backs out
BACKING_OUT = 2.0  # m/s under the other's speed


class Elbows(Record):
    side: int  # that it has chosen, as in a `Maneuver`
    road_direction: float
    road_bend: float  # the curvature that would keep its angle to the road


@kernel
def feel_bend(view: Readings, own: Elbows) -> None:
    """From how the road's direction changes under the car. Call this at every decision."""
    direction = view.yaw + view.angle
    turn = wrapped(direction - own.road_direction, math.tau)
    own.road_direction = direction
    bend = turn / (view.speed * view.step) if view.speed > ROLLING else 0.0
    own.road_bend = blend(own.road_bend, bend, min(1.0, view.step / BEND_MEMORY))


@kernel
def keep_clear(
    view: Readings, own: Elbows, curvature: float, left_room: float, right_room: float
) -> tuple[float, float]:
    """The nearest curve that touches no one, and the most speed for it. Rooms are to the edges."""
    speed = view.speed
    if speed < ROLLING or not _count_alongside(view, own):
        return curvature, FLAT_OUT
    drift = speed * sin(course(view) - view.angle)
    wanted = (curvature - own.road_bend) * speed * speed
    leftmost = max(wanted, SPRING * (left_room - EDGE_ROOM) - DAMPER * drift)
    rightmost = min(wanted, -SPRING * (right_room - EDGE_ROOM) - DAMPER * drift)
    most, least, yielding = math.inf, -math.inf, FLAT_OUT
    for index in range(view.rival_count):
        rival = view.rivals[index]
        if _is_alongside(view, own, rival):
            side = math.copysign(1.0, aside(view, rival))
            bound = side * _most_push_toward(view, rival, side, drift)
            if side > 0:
                most = min(most, bound)
            else:
                least = max(least, bound)
            if rival.gap > 0:
                yielding = min(yielding, rival.speed - BACKING_OUT)
    if least <= wanted <= most:
        return curvature, FLAT_OUT
    push = between(wanted, least, most) if least < most else (least + most) / 2
    push = between(push, rightmost, leftmost)
    clear = own.road_bend + push / (speed * speed)
    limit = math.sqrt(GRIP_USE * grip_limit(view, view.car) / max(abs(clear), 1e-6))
    is_squeezed = max(push - most, least - push) > SQUEEZED
    return clear, (min(limit, yielding) if is_squeezed else limit)


@kernel
def _count_alongside(view: Readings, own: Elbows) -> int:
    count = 0
    for index in range(view.rival_count):
        count += _is_alongside(view, own, view.rivals[index])
    return count


@kernel
def _is_alongside(view: Readings, own: Elbows, rival: RivalReading) -> bool:
    closing = max(0.0, math.copysign(1.0, rival.gap) * (view.speed - rival.speed))
    room = CLAIM_ROOM
    if rival.gap > 0:
        room = PASSING_ROOM if own.side * (view.offset - rival.offset) > 0 else OVERLAP_ROOM
    is_level = ground_between(view, rival) < view.car.length + room + OVERLAP_TIME * closing
    return is_level and abs(aside(view, rival)) > LEAST_APART * view.car.width


@kernel
def _most_push_toward(view: Readings, rival: RivalReading, side: float, drift: float) -> float:
    """In m/s² across the road."""
    skew = abs(sin(rival.angle - view.angle)) * view.car.length / 2
    room = abs(aside(view, rival)) - view.car.width - FLANK_ROOM - skew
    closing = side * (drift + rival.speed * sin(rival.angle))
    return SPRING * room - DAMPER * closing

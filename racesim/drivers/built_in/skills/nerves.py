"""Erring under pressure: a driver runs wide and has to lift. Only its controls do that."""

import math

from racesim.drivers.built_in.skills.handling import grip_limit
from racesim.drivers.readings import Readings
from racesim.jit.compiled import kernel
from racesim.jit.records import Record
from racesim.rules.records import Orders

SOUND, SHAKY, RUNNING_WIDE, GATHERING, HAS_ERRED = range(5)  # a driver that is `SOUND` never errs
PRESSURE = 1.5  # s behind it, within which another car presses
CLEAR_BEHIND, CLEAR_AHEAD = 1.3, 2.5  # car lengths within which it would take another car with it
LEAST_CORNERING, LEAST_SPEED = 0.15, 10.0  # a share of the grip, and m/s
STEERING_KEPT = 0.2  # share of what it meant to steer
DRIFT_TIME = 0.3  # s for which it goes on outward once it steers again
EDGE_ROOM, WALL_ROOM = 0.3, 2.4  # m from its center to a plain road's border, and to any other's
LONGEST_SLIP, LIFT_TIME = 1.6, 1.3  # s


class Nerves(Record):
    stage: int
    fails_from: float  # the share of the race from which it is ready to err
    fails_unpressed: bool
    outward: float  # 1 if it runs wide to the left, and −1 to the right
    until: float


@kernel
def err(view: Readings, own: Nerves, orders: Orders) -> None:
    """Spoil the orders, if this is the moment."""
    if own.stage == SHAKY and _is_the_moment(view, own):
        own.stage, own.until = RUNNING_WIDE, view.time + LONGEST_SLIP
        own.outward = -math.copysign(1.0, view.yaw_rate)
    if own.stage == RUNNING_WIDE:
        soon = view.offset - DRIFT_TIME * view.speed * math.sin(view.angle)
        room = EDGE_ROOM if view.track.is_plain else WALL_ROOM
        if own.outward * soon > view.width / 2 - room or view.time > own.until:
            own.stage, own.until = GATHERING, view.time + LIFT_TIME
        else:
            orders.steer, orders.throttle = STEERING_KEPT * orders.steer, 0.0
    if own.stage == GATHERING:
        orders.throttle = 0.0
        own.stage = HAS_ERRED if view.time > own.until else GATHERING


@kernel
def _is_the_moment(view: Readings, own: Nerves) -> bool:
    is_due = view.progress > own.fails_from * view.laps * view.track.length
    is_cornering = abs(view.speed * view.yaw_rate) > LEAST_CORNERING * grip_limit(view, view.car)
    if not (is_due and is_cornering and view.on_road and view.speed > LEAST_SPEED):
        return False
    is_pressed = own.fails_unpressed
    for index in range(view.rival_count):
        rival = view.rivals[index]
        if -CLEAR_BEHIND < rival.gap / view.car.length < CLEAR_AHEAD:
            return False
        is_pressed |= -PRESSURE * view.speed < rival.gap < 0 and not rival.is_obstacle
    return is_pressed

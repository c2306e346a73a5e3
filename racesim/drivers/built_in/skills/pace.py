"""How fast a car can take a line, and working the pedals to hold such a speed."""

import math
from functools import lru_cache
from typing import Annotated, NamedTuple

import numpy as np

from racesim.drivers.built_in.skills.handling import grip_limit
from racesim.drivers.built_in.skills.lanes import LinePoint, Lines, sample_at
from racesim.drivers.readings import Readings
from racesim.jit.compiled import entry_point, kernel, part
from racesim.jit.records import Record, Rows, rows
from racesim.sim.body import DIRTY_AIR, ROLLING_RESISTANCE, total_mass
from racesim.sim.car import Car, pack_car
from racesim.sim.maths import blend
from racesim.sim.state import GRAVITY, Spec
from racesim.track.geometry import Floats
from racesim.track.ground import SURFACES

FLAT_OUT = 223.0  # m/s (500 mph): no limit at all
SPEED_RESPONSE = 0.15  # s in which to close an error in speed
LEAST_PEDAL_GRIP = 0.12  # share of the grip that cornering always leaves to the pedals
URGENCY = 0.45  # share of the braking that cornering leaves no grip for, which it takes anyway
MOST_URGENT = 0.75  # share of the grip up to which it does so
LEAST_BRAKING_ROOM = 0.3  # share of a learned deceleration that is left at full cornering
MOST_CORNERS = 128  # that a driver tells apart; later ones share what it has learned

WINDOW = 128  # samples ahead for which a driver has speeds in mind
WINDOW_USED = 56  # samples that it drives before it works out new ones; fewer than any lap has
WINDOW_SPARE = 56  # samples at its end that it never comes to, and so can count on for braking
GLIMPSE = 5  # samples between those that it looks at for the slowest
SPEED_GAIN = 25.0  # m/s that a car may gain over them
SURE_BRAKING = 0.7  # share of its braking that it counts on, in judging how far to look beyond
LONGEST_HORIZON = 400  # samples
LEAST_GRIP = min(each.grip for each in SURFACES.values())
NERVE, SLIPPING_NERVE = 0.96, 0.91  # shares of the grip, where a slip costs more than some time
GRIP_FORESIGHT = 6.0  # s for which it expects the grip to go on fading
GRIP_CHANGE, AIR_CHANGE = 0.004, 0.1  # shares of the grip, and of the drag


class GripUse(NamedTuple):
    """The shares of its grip that a driver plans to use."""

    cornering: float
    braking: float

    def less(self, margin: float) -> "GripUse":
        return GripUse((1 - margin) * self.cornering, (1 - margin) * self.braking)


class Body(NamedTuple):
    """A car's forces, for each kg."""

    pressing: float  # the downforce, for each (m/s)²; and so is the drag
    drag: float
    brakes: float


class Speeds(Record):
    """The most at one sample, on each line."""

    own: float
    left: float
    right: float


class Pace(Record):
    cornering: float  # this and `braking` are its `GripUse` on its own line
    braking: float
    side_cornering: float  # and on the side lines
    side_braking: float
    learns_braking: bool  # if so, it goes by `boldness` and not by what the brakes can do
    grip: float  # on asphalt. The speeds assume this, `mass` and `slipstream`; 0 before any
    mass: float
    slipstream: float
    first: int  # the sample at which the speeds begin
    speeds: Annotated[Rows[Speeds], WINDOW]
    drive_forces: Annotated[Floats, int(FLAT_OUT)]  # N at full throttle, at each whole m/s
    boldness: Annotated[Floats, MOST_CORNERS]  # each corner's deceleration, as a share of the grip


def prepare(pace: Pace, car: Car, own: GripUse, beside: GripUse) -> None:
    pace.cornering, pace.braking = own
    pace.side_cornering, pace.side_braking = beside
    pace.drive_forces[:] = _drive_forces(car)


@lru_cache(maxsize=16)
def _drive_forces(car: Car) -> Floats:
    return np.maximum(1.0, car.drive_forces(np.arange(FLAT_OUT)))


def lap_speeds(lines: Lines, car: Car, grip_use: GripUse) -> Floats:
    """The most speed at each sample of a driver's own line, for those who need a whole lap's."""
    pace, speeds = rows(Pace, 1)[0], rows(Speeds, len(lines))
    prepare(pace, car, grip_use, grip_use)
    pace.grip, pace.mass = car.grip, car.laden_mass(car.tank)
    _plan_lap(lines, pack_car(car)[0], pace, speeds)
    return speeds["own"]


@entry_point
def _plan_lap(lines: Lines, car: Spec, pace: Pace, speeds: Rows[Speeds]) -> None:
    plan_speeds(lines, car, pace, 0, LONGEST_HORIZON, speeds)


@kernel
def plan_speeds(
    lines: Lines, car: Spec, pace: Pace, first: int, horizon: int, speeds: Rows[Speeds]
) -> None:
    """From a sample on: the corner speeds, lowered to within braking distance of slower ones.

    It looks for those as far as `horizon` samples beyond the last of the `speeds`.
    """
    own = left = right = FLAT_OUT**2
    pressing = car.downforce * (1 - DIRTY_AIR * pace.slipstream) / pace.mass
    body = Body(pressing, car.drag * (1 - pace.slipstream) / pace.mass, car.brake_force / pace.mass)
    sample = (first + len(speeds) + horizon) % len(lines)
    for ahead in range(len(speeds) + horizon - 1, -1, -1):
        there = lines[sample]
        sample = sample - 1 if sample else len(lines) - 1
        here = lines[sample]
        learned = pace.boldness[here.corner % MOST_CORNERS] if pace.learns_braking else 0.0
        friction = pace.grip * min(here.grip, there.grip)
        main = pace.cornering, pace.braking, learned, friction
        side = pace.side_cornering, pace.side_braking, learned, friction
        own = _squared_speed(body, main, here.own, there.own, own)
        left = _squared_speed(body, side, here.left, there.left, left)
        right = _squared_speed(body, side, here.right, there.right, right)
        if ahead < len(speeds):
            limits = speeds[ahead]
            limits.own = math.sqrt(own)
            limits.left = math.sqrt(left)
            limits.right = math.sqrt(right)


@kernel
def _squared_speed(
    body: Body,
    shares: tuple[float, float, float, float],
    here: LinePoint,
    there: LinePoint,
    ahead: float,
) -> float:
    """The square of the most speed `here`, given that of the next point."""
    cornering_share, braking_share, learned, friction = shares
    holdable = squared_corner_speed(here.bend, cornering_share * friction, body.pressing)
    if holdable <= ahead:
        return holdable
    grip = friction * (GRAVITY + body.pressing * ahead)
    cornering = max(here.bend, there.bend) / cornering_share * ahead
    spare = math.sqrt(max(0.0, grip * grip - cornering * cornering))
    if learned:
        slowing = learned * friction * GRAVITY * max(spare / grip, LEAST_BRAKING_ROOM)
    else:
        slowing = braking_share * min(spare, body.brakes)
        slowing += body.drag * ahead + ROLLING_RESISTANCE * GRAVITY
    return min(holdable, ahead + 2 * here.step * slowing)


@kernel
def squared_corner_speed(bend: float, friction: float, downforce_per_mass: float) -> float:
    """Where the grip, which downforce raises with speed, just holds the curve."""
    unaided = bend - friction * downforce_per_mass
    return friction * GRAVITY / max(unaided, friction * (GRAVITY / FLAT_OUT**2))


@part
def look_ahead(view: Readings, lines: Lines, pace: Pace, fading: float) -> None:
    """Work out new speeds once most of those in mind have been driven, or the grip has changed."""
    sample = sample_at(view.track, view.distance)[0]
    grip = view.grip / view.surface_grip - GRIP_FORESIGHT * fading
    grip *= nerve_on(view.track.is_plain, view.dynamic)
    has_changed = abs(grip - pace.grip) > GRIP_CHANGE * grip
    has_changed |= not 0 <= pace.slipstream - view.slipstream < 2 * AIR_CHANGE
    if has_changed or _place_in_window(view, pace, sample) > WINDOW_USED:
        pace.first, pace.grip, pace.mass = sample, grip, total_mass(view, view.car)
        pace.slipstream = view.slipstream + AIR_CHANGE if view.slipstream > 0 else 0.0
        surface = 1.0 if view.track.is_plain else LEAST_GRIP
        slowing = SURE_BRAKING * pace.side_braking * grip * surface * GRAVITY
        reach = (abs(view.speed) + SPEED_GAIN) ** 2 / (2 * slowing * view.track.spacing)
        horizon = min(max(0, int(reach) - WINDOW_SPARE), LONGEST_HORIZON)
        plan_speeds(lines, view.car, pace, sample, horizon, pace.speeds)


@kernel
def nerve_on(is_plain: bool, is_dynamic: bool) -> float:
    """The share of the grip that it dares to plan on."""
    return 1.0 if is_plain else SLIPPING_NERVE if is_dynamic else NERVE


@kernel
def _place_in_window(view: Readings, pace: Pace, sample: int) -> int:
    return sample - pace.first + (view.track.samples if sample < pace.first else 0)


@kernel
def speed_ahead(view: Readings, pace: Pace, lane: float, ahead: float) -> float:
    """The most speed in a lane, some meters ahead of the car."""
    sample, share = sample_at(view.track, view.distance + ahead)
    place = min(_place_in_window(view, pace, sample), WINDOW - 2)
    return blend(_in_lane(pace.speeds[place], lane), _in_lane(pace.speeds[place + 1], lane), share)


@kernel
def slowest_ahead(view: Readings, pace: Pace, lane: float, reach: float) -> float:
    first = _place_in_window(view, pace, sample_at(view.track, view.distance)[0])
    slowest = FLAT_OUT
    for place in range(first, min(WINDOW, first + 1 + int(reach / view.track.spacing)), GLIMPSE):
        slowest = min(slowest, _in_lane(pace.speeds[place], lane))
    return slowest


@kernel
def _in_lane(speeds: Speeds, lane: float) -> float:
    return blend(speeds.own, speeds.left if lane > 0 else speeds.right, abs(lane))


@kernel
def pedal_for(view: Readings, pace: Pace, target: float, curvature: float) -> float:
    """From −1, full brake, to 1: it holds a speed with the grip that a curve leaves over."""
    car, speed = view.car, view.speed
    mass, grip = total_mass(view, car), grip_limit(view, car)
    cornering = curvature * speed * speed / grip
    spare = grip * math.sqrt(max(LEAST_PEDAL_GRIP**2, 1 - cornering * cornering))
    drag = car.drag * (1 - view.slipstream) * speed * speed / mass
    wanted = (target - speed) / SPEED_RESPONSE + drag + ROLLING_RESISTANCE * GRAVITY
    if wanted >= 0:
        force = pace.drive_forces[int(min(abs(speed), FLAT_OUT - 1))]
        return min(wanted, spare) * mass / force
    # Near the limit a little cornering buys much braking, and a car that is too fast needs it.
    urgent = min(MOST_URGENT, URGENCY * (-wanted - spare) / grip + spare / grip)
    spare = max(spare, urgent * grip)
    return max(wanted, -spare) * mass / car.brake_force

"""What stands behind `View.simulate`: checking the plans and the start, and running them."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from racesim.drivers.frame import Frame
from racesim.jit.compiled import specialized
from racesim.jit.records import Ints, Rows, rows, rows_over
from racesim.sim.car import pack_car
from racesim.sim.road import road_of, walls_of
from racesim.sim.rollout import roll_out, set_down
from racesim.sim.state import CarState, Conditions, Rail, Sample, Spec
from racesim.support.arrays import frozen
from racesim.support.errors import InputError
from racesim.support.text import nearest
from racesim.track.geometry import Floats

MOST_TRIED_STEPS = 20_000_000  # in one call, whose answer then takes over 1 GB
START_LIMITS = {"x": 1e7, "y": 1e7, "yaw": 1e7, "speed": 200, "side_speed": 200, "yaw_rate": 100}

Start = Mapping[str, ArrayLike]


class Rollouts(NamedTuple):
    """A row for each plan, and a column for each step: the car's readings after that step."""

    x: Floats
    y: Floats
    yaw: Floats
    speed: Floats
    progress: Floats
    offset: Floats
    wheels_off: Ints
    side_speed: Floats
    yaw_rate: Floats


def simulate(
    frame: Frame, index: int, held_steps: int, controls: ArrayLike, start: Start | None
) -> Rollouts:
    plans, info = _checked_plans(controls), frame.info
    cars = rows_over(CarState, bytearray(frame.cars[index : index + 1].tobytes()) * len(plans))
    spec, road = pack_car(info.cars[index])[0], road_of(info.track)
    if start is not None:
        _override(cars, start)
        set_down(cars, spec, road)
    outcomes = np.empty((len(Rollouts._fields), *plans.shape[:2]))
    conditions = rows_over(Conditions, info.condition_bytes)[0]
    walls, held_steps = walls_of(info.track), 0 if start else held_steps
    _roll_out()(cars, spec, road, walls, conditions, held_steps, plans, outcomes)
    tried = Rollouts(*outcomes)
    return tried._replace(wheels_off=tried.wheels_off.astype(np.int64))


def _override(cars: Rows[CarState], start: Start) -> None:
    if not isinstance(start, Mapping):
        raise InputError(f"start must be a dict with any of {', '.join(START_LIMITS)}")
    speeds = cars["speed"].copy()
    for name, value in start.items():
        if name not in START_LIMITS:
            raise InputError(f"start has no {name!r}{nearest(name, START_LIMITS)}")
        try:
            cars[name] = np.asarray(value, float)
        except (TypeError, ValueError):
            raise InputError(f"the start's {name} must be a number, or one for each plan") from None
        if not (abs(cars[name]) <= START_LIMITS[name]).all():
            raise InputError(f"the start's {name} must be within ±{START_LIMITS[name]:,.0f}")
    for wheels in ("front_wheel_speed", "rear_wheel_speed"):
        cars[wheels] += cars["speed"] - speeds


@cache
def _roll_out() -> Callable[..., None]:
    road, spec, plans = frozen(rows(Sample, 1)), rows(Spec, 1)[0], np.empty((0, 0, 0))
    walls, conditions = frozen(rows(Rail, 0)), rows(Conditions, 1)[0]
    return specialized(roll_out, rows(CarState, 1), spec, road, walls, conditions, 0, plans, plans)


def _checked_plans(controls: ArrayLike) -> Floats:
    try:
        plans = np.asarray(controls, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"simulate takes an N × T × 3 array of numbers: {error}") from error
    if plans.ndim != 3 or plans.shape[2] not in (3, 4):
        raise InputError(f"simulate takes N × T × 3 (steer, throttle, brake), not {plans.shape}")
    if plans[..., 0].size > MOST_TRIED_STEPS:
        raise InputError(f"simulate takes up to {MOST_TRIED_STEPS:,} steps in all")
    if np.isnan(plans).any():
        raise InputError("a control to simulate cannot be NaN")
    return np.require(plans, requirements=["C", "W"])

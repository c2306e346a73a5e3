"""Trying plans on a copy of a car, with the kernels that move the real one."""

import math

from racesim.jit.compiled import entry_point, kernel
from racesim.jit.records import Rows
from racesim.sim.engine import suit_gear
from racesim.sim.maths import norm, wrapped
from racesim.sim.progress import find_cell, locate
from racesim.sim.state import AUTOMATIC, CarState, Conditions, Rail, Sample, Spec
from racesim.sim.step import hold, move, set_controls
from racesim.sim.tires import feel_road
from racesim.track.geometry import Floats

ON_STRETCH = 1.2  # times the road's width on its wider side
ROUNDING = 1e-10  # rad by which a car's heading may have drifted from its yaw


@entry_point
def roll_out(
    cars: Rows[CarState],
    spec: Spec,
    road: Rows[Sample],
    walls: Rows[Rail],
    conditions: Conditions,
    held_steps: int,
    plans: Floats,
    outcomes: Floats,
) -> None:
    """Each of N `cars` follows one of `plans`, N × T × 3 or 4, and fills `outcomes`, 9 × N × T."""
    xs, ys, yaws, speeds = outcomes[0], outcomes[1], outcomes[2], outcomes[3]
    progresses, offsets, wheels_off = outcomes[4], outcomes[5], outcomes[6]
    side_speeds, yaw_rates = outcomes[7], outcomes[8]
    for plan in range(len(cars)):
        car = cars[plan]
        car.slipstream = 0.0
        for step in range(plans.shape[1]):
            at, controls = (plan, step), plans[plan, step]
            handbrake = controls[3] if len(controls) > 3 else 0.0
            set_controls(car, controls[0], controls[1], controls[2], handbrake, AUTOMATIC)
            if step < held_steps:
                hold(car)
            move(car, spec, road, walls, conditions)
            feel_road(car, spec, car.wetness)
            xs[at], ys[at], yaws[at], speeds[at] = car.x, car.y, car.yaw, car.speed
            progresses[at], offsets[at], wheels_off[at] = car.progress, car.offset, car.wheels_off
            side_speeds[at], yaw_rates[at] = car.side_speed, car.yaw_rate


@entry_point
def set_down(cars: Rows[CarState], spec: Spec, road: Rows[Sample]) -> None:
    """Bring all else into line with the places and the speeds that they have been given."""
    for index in range(len(cars)):
        car = cars[index]
        heading = complex(math.cos(car.yaw), math.sin(car.yaw))
        if norm(heading - car.heading) > ROUNDING:  # so that its own yaw gives its own roll-out
            car.heading = heading
        car.yaw = car.yaw if abs(car.yaw) <= math.pi else wrapped(car.yaw, math.tau)
        car.cell = _cell_of(complex(car.x, car.y), car.cell, road)
        locate(car, spec, road)
        feel_road(car, spec, car.wetness)
        suit_gear(car, spec)


@kernel
def _cell_of(place: complex, near: int, road: Rows[Sample]) -> int:
    """On the stretch of a cell if it can be, which keeps to one level of a bridge."""
    cell = find_cell(road, near, place)[0]
    sample, least = road[cell], norm(place - road[cell].center)
    if (
        least
        > max(norm(sample.left - sample.center), norm(sample.right - sample.center)) * ON_STRETCH
    ):
        for other in range(len(road)):
            if norm(place - road[other].center) < least:
                cell, least = other, norm(place - road[other].center)
    return cell

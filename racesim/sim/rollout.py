"""Trying plans on a copy of a car, with the kernels that move the real one."""

from racesim.jit.compiled import entry_point
from racesim.jit.records import Rows
from racesim.sim.state import AUTOMATIC, CarState, Conditions, Sample, Spec
from racesim.sim.step import hold, move, set_controls
from racesim.sim.tires import feel_road
from racesim.track.geometry import Floats


@entry_point
def roll_out(
    cars: Rows[CarState],
    spec: Spec,
    road: Rows[Sample],
    conditions: Conditions,
    held_steps: int,
    plans: Floats,
    outcomes: Floats,
) -> None:
    """Each of N `cars` follows one of `plans`, N × T × 3 or 4, and fills `outcomes`, 7 × N × T."""
    xs, ys, yaws, speeds = outcomes[0], outcomes[1], outcomes[2], outcomes[3]
    progresses, offsets, wheels_off = outcomes[4], outcomes[5], outcomes[6]
    for plan in range(len(cars)):
        car = cars[plan]
        car.slipstream = 0.0
        for step in range(plans.shape[1]):
            at, controls = (plan, step), plans[plan, step]
            handbrake = controls[3] if len(controls) > 3 else 0.0
            set_controls(car, controls[0], controls[1], controls[2], handbrake, AUTOMATIC)
            if step < held_steps:
                hold(car)
            move(car, spec, road, conditions)
            feel_road(car, spec, car.wetness)
            xs[at], ys[at], yaws[at], speeds[at] = car.x, car.y, car.yaw, car.speed
            progresses[at], offsets[at], wheels_off[at] = car.progress, car.offset, car.wheels_off

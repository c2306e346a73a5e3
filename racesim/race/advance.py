"""The one loop under every race: sense, decide, move, meet, judge."""

from collections.abc import Callable

import numpy as np

from racesim.drivers.built_in.base import Plan, take_orders
from racesim.drivers.readings import read_race
from racesim.jit.compiled import entry_point, expect, kernel, specialized
from racesim.jit.records import Rows
from racesim.race.model import NO_PLAN, RaceModel
from racesim.race.state import RaceState, Workspace, line_up, scene_of
from racesim.rules.records import RUNNING, Orders
from racesim.rules.referee import judge, pass_on
from racesim.rules.scene import Scene
from racesim.sim.sensors import cast_rays, read_imu
from racesim.sim.slipstream import find_slipstream
from racesim.sim.state import STEP
from racesim.sim.step import move, part_cars
from racesim.sim.tires import feel_road
from racesim.sim.weather import wetness_at
from racesim.track.geometry import Points


def compiled_for(model: RaceModel, state: RaceState) -> Callable[[RaceModel, RaceState, int], int]:
    """`advance`, with the model's drivers, ready to run."""
    expect(line_up, model, state, 0, 0, np.arange(1), 0)
    return specialized(advance, model, state, 0)


@entry_point
def advance(model: RaceModel, state: RaceState, steps: int) -> int:
    """Step every race. Returns how many steps the last of them took before it had to stop."""
    taken = 0
    for race in range(len(state.clocks)):
        taken = advance_race(model, state, race, steps)
    return taken


@kernel
def advance_race(model: RaceModel, state: RaceState, race: int, steps: int) -> int:
    """A race stops early for events, if its rules say so, and otherwise when it is over."""
    scene = scene_of(model, state, race)
    rules, clock = scene.rules, scene.clock
    clock.has_events = False
    for step in range(steps):
        if clock.has_events if rules.stops_for_events else clock.running == 0:
            return step
        _decide(model, state, race, scene)
        _move(model, state, race, scene)
        if (rules.contact and len(scene.cars) > 1) or rules.obstacles:
            part_cars(scene.bodies, scene.specs, scene.road, scene.walls, rules.contact)
        clock.step += 1
        judge(scene)
        _feel_air_and_road(scene, wetness_at(model.forecast, clock.step * STEP))
    return steps


@kernel
def _decide(model: RaceModel, state: RaceState, race: int, scene: Scene) -> None:
    """Each built-in driver gets its readings, its own plan and memory, and orders to fill in."""
    workspace = state.workspace[0]
    for index in range(model.memories.shape[1]):
        seat = model.seats[index]
        if seat.driver and scene.timings[index].status == RUNNING:
            lines = model.plans[scene.clock.track, max(0, seat.plan)]
            plan = Plan(
                lines[: 0 if seat.plan == NO_PLAN else len(scene.road)],
                model.genes[index][: seat.gene_count],
                model.fans[index][: seat.ray_count],
            )
            memory = state.memories[race, index]
            _sense(scene, index, plan.fan, workspace)
            take_orders(seat.driver, workspace.readings, plan, memory, scene.orders[index])


@kernel
def _sense(scene: Scene, index: int, fan: Points, workspace: Workspace) -> None:
    view = workspace.readings
    read_race(view, scene, index)
    if len(fan):
        cast_rays(scene.cars[index], scene.road, fan, view.rays[: len(fan)])


@kernel
def _move(model: RaceModel, state: RaceState, race: int, scene: Scene) -> None:
    for index in range(len(scene.cars)):
        car, orders = scene.cars[index], scene.orders[index]
        if scene.rules.delay_steps and not model.seats[index].driver:
            orders = _delayed(orders, state.sent_orders[race, index], scene.clock.step)
        if car.active:
            pass_on(scene, index, orders)
        if car.active:
            move(car, scene.specs[index], scene.road, scene.walls, scene.rules.conditions)


@kernel
def _delayed(orders: Orders, sent: Rows[Orders], step: int) -> Orders:
    """Send them off, and get the oldest that are on their way."""
    sent[step % len(sent)] = orders
    return sent[(step + 1) % len(sent)]


@kernel
def _feel_air_and_road(scene: Scene, wetness: float) -> None:
    """What each car will meet in the next step, for its driver to read first."""
    most_slipstream = scene.rules.conditions.most_slipstream
    for index in range(len(scene.cars)):
        car = scene.cars[index]
        read_imu(car)
        feel_road(car, scene.specs[index], wetness)
        if most_slipstream and len(scene.cars) > 1:
            car.slipstream = find_slipstream(scene.cars, car, most_slipstream) if car.solid else 0.0

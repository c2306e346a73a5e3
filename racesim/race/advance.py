"""The one loop under every race: sense, decide, move, meet, judge."""

from collections.abc import Callable

import numpy as np

from racesim.drivers.built_in.base import Plan, take_orders
from racesim.drivers.readings import read_race
from racesim.jit.compiled import copy_fields, entry_point, expect, kernel, part, specialized
from racesim.jit.records import Rows
from racesim.race.model import NO_PLAN, RaceModel, Seat
from racesim.race.state import RaceState, line_up, scene_of
from racesim.rules.records import RUNNING, Clock, Orders
from racesim.rules.referee import judge, pass_on
from racesim.rules.scene import Scene
from racesim.sim.lap_order import sort_along_lap
from racesim.sim.sensors import cast_rays, read_imu
from racesim.sim.slipstream import find_slipstream
from racesim.sim.state import STEP
from racesim.sim.step import move, part_cars
from racesim.sim.tires import feel_road
from racesim.sim.weather import wetness_at


def compiled_for(model: RaceModel, state: RaceState) -> Callable[[RaceModel, RaceState, int], int]:
    """`advance`, with the model's drivers, ready to run."""
    expect(line_up, model, state, 0, 0, np.arange(1), 0)
    return specialized(advance, model, state, 0)


@entry_point
def advance(model: RaceModel, state: RaceState, steps: int) -> int:
    """Step every race. Returns how many steps the last of them took before it had to stop."""
    taken = 0
    for race in range(len(state.clocks)):
        taken = advance_race(model, state, race, scene_of(model, state, race), steps)
    return taken


@part
def advance_race(model: RaceModel, state: RaceState, race: int, scene: Scene, steps: int) -> int:
    """A race stops early for events, if its rules say so, and otherwise when it is over."""
    rules, clock = scene.rules, scene.clock
    clock.has_events = False
    sort_along_lap(scene.bodies, scene.lap_order)  # since Python may have moved a car
    for step in range(steps):
        if clock.has_events if rules.stops_for_events else clock.running == 0:
            return step
        _decide(model, state, race, scene)
        _move(model, state, race, scene)
        if (rules.contact and len(scene.cars) > 1) or rules.obstacles:
            part_cars(scene.bodies, scene.specs, scene.road, scene.walls, rules.contact)
        clock.step += 1
        judge(scene)
        sort_along_lap(scene.bodies, scene.lap_order)
        _feel_air_and_road(scene, wetness_at(model.forecast, clock.step * STEP))
    return steps


@kernel
def _decide(model: RaceModel, state: RaceState, race: int, scene: Scene) -> None:
    """The built-in drivers whose turn it is. The others' orders stand."""
    for place in range(len(scene.lap_order)):
        index = scene.lap_order[place]
        if index < model.memories.shape[1] and _has_turn(model, scene, index):
            _ask_driver(model, state, race, scene, place)


@kernel
def _has_turn(model: RaceModel, scene: Scene, index: int) -> bool:
    seat = model.seats[scene.notes[index].seat]
    if seat.driver == 0 or scene.timings[index].status != RUNNING:
        return False
    return (scene.clock.step + index) % _decision_steps(seat, scene) == 0


@kernel
def _decision_steps(seat: Seat, scene: Scene) -> int:
    """None is skipped where tires can slip, or where cars are enlarged and so cover more ground."""
    may_skip = not scene.rules.conditions.dynamic and scene.track.step == STEP
    return seat.decision_steps if may_skip else 1


@kernel
def _ask_driver(model: RaceModel, state: RaceState, race: int, scene: Scene, place: int) -> None:
    """It gets its readings, its own plan and memory, and orders to fill in."""
    index, view = scene.lap_order[place], state.workspace[0].readings
    number = scene.notes[index].seat
    seat = model.seats[number]
    lines = model.plans[scene.clock.track, max(0, seat.plan)]
    plan = Plan(
        lines[: 0 if seat.plan == NO_PLAN else len(scene.road)],
        model.genes[number][: seat.gene_count],
        model.fans[number][: seat.ray_count],
    )
    read_race(view, scene, place)
    view.step *= _decision_steps(seat, scene)
    if seat.ray_count:
        cast_rays(scene.cars[index], scene.road, plan.fan, view.rays[: seat.ray_count])
    take_orders(seat.driver, view, plan, state.memories[race, index], scene.orders[index])


@kernel
def _move(model: RaceModel, state: RaceState, race: int, scene: Scene) -> None:
    for index in range(len(scene.cars)):
        car, orders = scene.cars[index], scene.orders[index]
        if scene.clock.delay_steps and not model.seats[scene.notes[index].seat].driver:
            orders = _delayed(orders, state.sent_orders[race, index], scene.clock)
        if car.active:
            pass_on(scene, index, orders)
        if car.active:
            move(car, scene.specs[index], scene.road, scene.walls, scene.rules.conditions)


@kernel
def _delayed(orders: Orders, sent: Rows[Orders], clock: Clock) -> Orders:
    """Send them off, and get the oldest that are on their way."""
    copy_fields(sent[clock.step % (clock.delay_steps + 1)], orders)
    return sent[(clock.step + 1) % (clock.delay_steps + 1)]


@kernel
def _feel_air_and_road(scene: Scene, wetness: float) -> None:
    """What each car will meet in the next step, for its driver to read first."""
    for index in range(len(scene.cars)):
        read_imu(scene.cars[index])
        feel_road(scene.cars[index], scene.specs[index], wetness)
    most, order = scene.rules.conditions.most_slipstream, scene.lap_order
    if most and len(scene.cars) > 1:
        for place in range(len(order)):
            car = scene.bodies[order[place]]
            is_towed = car.solid and not car.is_obstacle
            car.slipstream = find_slipstream(scene.bodies, order, place, most) if is_towed else 0.0

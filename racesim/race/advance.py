"""The one loop under every race: sense, decide, move, meet, judge."""

from racesim.drivers.built_in import Plan
from racesim.drivers.catalog import OUTSIDE, drive
from racesim.drivers.readings import read_race
from racesim.race.model import NO_PLAN, RaceModel
from racesim.race.state import RaceState, Workspace, scene_of
from racesim.rules.records import RUNNING
from racesim.rules.referee import Scene, judge, pass_on
from racesim.sim.compiled import entry_point, kernel
from racesim.sim.records import Rows
from racesim.sim.sensors import cast_rays, sense_cars
from racesim.sim.state import STEP, Sample
from racesim.sim.step import move, part_cars
from racesim.track.geometry import Points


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
    rules, clock, road = scene.rules, scene.clock, model.roads[scene.clock.track]
    clock.has_events = False
    for step in range(steps):
        if clock.has_events if rules.stops_for_events else clock.running == 0:
            return step
        _decide(model, state, race, scene, road)
        _move(scene, road)
        if rules.contact:
            part_cars(scene.cars, scene.specs, road)
        clock.step += 1
        judge(scene)
    return steps


@kernel
def _decide(
    model: RaceModel, state: RaceState, race: int, scene: Scene, road: Rows[Sample]
) -> None:
    """Each built-in driver gets its readings, its own plan and memory, and orders to fill in."""
    workspace = state.workspace[0]
    for index in range(len(model.memories)):
        seat = model.seats[index]
        if seat.kernel != OUTSIDE and scene.timings[index].status == RUNNING:
            lines = model.plans[scene.clock.track, max(0, seat.plan)]
            plan = Plan(
                lines[: 0 if seat.plan == NO_PLAN else len(lines)],
                model.genes[index][: seat.gene_count],
                model.fans[index][: seat.ray_count],
            )
            _sense(scene, road, index, plan.fan, workspace)
            memory = state.memories[race, index]
            drive(seat.kernel, workspace.readings, plan, memory, scene.orders[index])


@kernel
def _sense(scene: Scene, road: Rows[Sample], index: int, fan: Points, workspace: Workspace) -> None:
    view, time = workspace.readings, scene.clock.step * STEP
    view.car, view.track = scene.specs[index], scene.track
    read_race(view, scene.rules, scene.cars, scene.timings, index, time)
    if len(fan):
        cast_rays(scene.cars[index], road, fan, view.rays[: len(fan)], workspace.ray_queue)
        sense_cars(scene.cars, index, scene.rules.contact, view.proximity)


@kernel
def _move(scene: Scene, road: Rows[Sample]) -> None:
    time = scene.clock.step * STEP
    for index in range(len(scene.cars)):
        car, spec = scene.cars[index], scene.specs[index]
        if car.active:
            pass_on(car, spec, scene.timings[index], scene.orders[index], time)
        if car.active:
            move(car, spec, road, scene.rules.dynamic)

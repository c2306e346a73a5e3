"""All that changes in a race. A copy of these arrays is a snapshot."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from racesim.drivers.built_in.memory import Memory
from racesim.drivers.frame import Frame, RaceInfo, frame_of
from racesim.drivers.readings import Readings
from racesim.jit.compiled import by_reference, entry_point, pasted
from racesim.jit.records import Cube, Ints, Matrix, Record, Rows, Table, cube, rows, table
from racesim.race.model import RaceModel
from racesim.rules.records import Clock, LapEnd, Notes, Orders, Timing
from racesim.rules.scene import Scene
from racesim.sim.progress import place_car
from racesim.sim.sensors import MOST_RAYS, SECTORS
from racesim.sim.state import AUTOMATIC, NO_CAR, STEP, CarState
from racesim.sim.tires import feel_road, wants_wet_tires
from racesim.track.geometry import Floats

# To copy from, since a kernel cannot make a record.
BLANK_CAR, BLANK_ORDERS = rows(CarState, 1), rows(Orders, 1)
BLANK_TIMING, BLANK_NOTES = rows(Timing, 1), rows(Notes, 1)


class Workspace(Record):
    """Room for one thread to work in. Nothing in it outlasts a car's turn."""

    readings: Readings
    ranges: Annotated[Floats, MOST_RAYS]
    sectors: Annotated[Floats, SECTORS]


@by_reference
class RaceState(NamedTuple):
    """Tables have a row for each race, and a column for each of its cars."""

    clocks: Rows[Clock]
    cars: Table[CarState]  # with more columns, for the obstacles
    lap_orders: Matrix[np.int64]  # by race: as in `Scene`
    orders: Table[Orders]
    sent_orders: Cube[Orders]  # by race, car and step: those on their way to the car, in a ring
    timings: Table[Timing]
    notes: Table[Notes]
    memories: Table[Memory]
    lap_ends: Cube[LapEnd]  # by race, car and lap
    workspace: Rows[Workspace]  # one


def new_state(model: RaceModel, races: int = 1) -> RaceState:
    """Each race has yet to be lined up."""
    cars, rules = model.specs.shape[1], model.rules[0]
    return RaceState(
        rows(Clock, races),
        table(CarState, races, cars + rules.obstacles),
        np.tile(np.arange(cars + rules.obstacles), (races, 1)),
        table(Orders, races, cars),
        cube(Orders, races, cars, rules.delay_steps and rules.delay_steps + 1),
        table(Timing, races, cars),
        table(Notes, races, cars),
        table(Memory, races, model.memories.shape[1]),
        cube(LapEnd, races, cars, rules.laps),
        rows(Workspace, 1),
    )


def copy_state(state: RaceState) -> RaceState:
    """By way of bytes, because numpy copies records one field at a time."""
    copies: list[Any] = [
        np.frombuffer(bytearray(array.tobytes()), array.dtype).reshape(array.shape)
        for array in state
    ]
    return RaceState(*copies)


def take_frame(info: RaceInfo, state: RaceState, race: int = 0) -> Frame:
    time = state.clocks["step"].item(race) * STEP
    return frame_of(info, time, state.cars[race], state.timings[race])


@pasted
def scene_of(model: RaceModel, state: RaceState, race: int) -> Scene:
    clock = state.clocks[race]
    return Scene(
        model.rules[0],
        model.tracks[clock.track],
        model.roads[clock.track][: model.tracks[clock.track].samples],
        model.walls[clock.track][: model.tracks[clock.track].rails],
        clock,
        model.specs[clock.specs],
        model.limits,
        state.cars[race][: model.specs.shape[1]],
        state.cars[race],
        state.lap_orders[race],
        state.orders[race],
        state.timings[race],
        state.notes[race],
        state.lap_ends[race],
    )


@entry_point
def line_up(
    model: RaceModel, state: RaceState, race: int, track: int, order: Ints, last_step: int
) -> None:
    """Start one race afresh, on one of the model's tracks. `order` has each car's slot."""
    clock, facts = state.clocks[race], model.tracks[track]
    clock.step, clock.last_step, clock.track = -model.rules[0].countdown_steps, last_step, track
    clock.running, clock.flag_is_out, clock.has_events = len(model.limits), False, False
    clock.specs, clock.delay_steps = track, model.rules[0].delay_steps
    for index in range(len(order)):
        at = race, index
        spec, slot = model.specs[track, index], model.slots[track, order[index]]
        state.cars[at], state.orders[at] = BLANK_CAR[0], BLANK_ORDERS[0]
        state.timings[at], state.notes[at] = BLANK_TIMING[0], BLANK_NOTES[0]
        for step in range(state.sent_orders.shape[2]):
            state.sent_orders[race, index, step] = BLANK_ORDERS[0]
        car, timing, notes = state.cars[at], state.timings[at], state.notes[at]
        car.active = car.solid = timing.lap_is_clean = True
        car.wanted_gear, car.rpm, car.fuel = AUTOMATIC, spec.idle_rpm, spec.tank
        car.spacing, car.lap_length = facts.spacing, facts.samples * facts.spacing
        car.has_wet_tires, car.hit_car = wants_wet_tires(model.forecast[0]), NO_CAR
        car.road_grip, car.step = 1.0, facts.step
        road = model.roads[track][: facts.samples]
        place_car(car, spec, road, slot.progress, slot.offset, 0.0, 0.0)
        feel_road(car, spec, model.forecast[0])
        timing.pit_box, notes.box_edge, notes.seat = slot.pit_box, slot.box_edge, index
        notes.last_progress = notes.headway_mark = slot.progress
    for index in range(model.memories.shape[1]):
        state.memories[race, index] = model.memories[track, index]

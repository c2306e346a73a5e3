"""A setup as arrays that never change, enlarged to full size."""

import hashlib
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from racesim.drivers.built_in.base import BuiltIn
from racesim.drivers.built_in.memory import Memory
from racesim.drivers.built_in.skills.lanes import Lines, Node
from racesim.jit.compiled import by_reference, expect, slot_of
from racesim.jit.records import Array, Cube, Matrix, Record, Rows, Table, make_record, rows, table
from racesim.options import Physics
from racesim.race.setup import Entry, RaceSetup
from racesim.rules.grid import COUNTDOWN_STEPS, Slot, lay_out_slots
from racesim.rules.pits import STRAYING_TIME
from racesim.rules.records import Limits, Rules
from racesim.sim.car import Car, pack_car
from racesim.sim.road import TrackFacts, pack_facts, road_of, walls_of
from racesim.sim.scale import enlarged
from racesim.sim.sensors import make_fan
from racesim.sim.state import Rail, Sample, Spec
from racesim.sim.weather import forecast
from racesim.support.arrays import frozen
from racesim.track.geometry import Floats, Points
from racesim.track.model import Track

NO_PLAN = -1
KEPT_PLANS = 32


class Seat(Record):
    """Who drives a car, and where its plan is."""

    driver: int  # its slot in this process; 0 if someone outside fills in the car's orders
    plan: int  # among a track's, or NO_PLAN
    gene_count: int
    ray_count: int
    decision_steps: int  # as in `BuiltIn`


@by_reference
class RaceModel(NamedTuple):
    """Any number of races can run on one model: each with some of its drivers, on any track.

    Tracks with fewer samples or rails than others leave the end of their rows unused.
    """

    rules: Rows[Rules]  # one
    forecast: Floats
    # A row for each car, and then for each reserve
    seats: Rows[Seat]
    limits: Rows[Limits]  # of the competitors alone
    genes: Matrix[np.float64]
    fans: Matrix[np.complex128]
    # A row for each track, with the cars that race on it
    sizes: Floats  # for shrinking what comes out; a `Scene` has none
    specs: Table[Spec]
    memories: Table[Memory]  # that the drivers start with; none, if none is built in
    tracks: Rows[TrackFacts]
    roads: Table[Sample]
    walls: Table[Rail]
    slots: Table[Slot]
    plans: Cube[Node]  # by track, plan and sample


def build_model(setup: RaceSetup) -> RaceModel:
    entries = setup.seated
    rules = make_record(
        Rules,
        laps=setup.options.laps,
        countdown_steps=0 if setup.is_practice or setup.starts else COUNTDOWN_STEPS,
        flying_start=setup.flying_start,
        contact=setup.options.contact,
        stewards=setup.options.stewards,
        straying_time=0.0 if setup.is_practice else STRAYING_TIME,  # an agent's reward is fixed
        strict_laps=not setup.is_practice,  # and so is its `info`
        conditions=setup.conditions,
        obstacles=setup.options.obstacles,
        delay_steps=setup.delay_steps,
        stops_for_events=not setup.is_practice,
    )
    genes = [entry.built_in.genes if entry.built_in else [] for entry in entries]
    fans = [
        make_fan(entry.built_in.ray_angles if entry.built_in and own else ())
        for entry, own in zip(entries, genes, strict=True)
    ]
    arrays: dict[str, Any] = {
        "rules": _stacked([rules]),
        "forecast": forecast(setup.options.weather, setup.seed),
        "seats": _seats(setup, genes, fans),
        "limits": _stacked([entry.limits for entry in setup.field]),
        "genes": _padded(genes, float),
        "fans": _padded(fans, complex),
    }
    arrays |= {name: array[None] for name, array in track_arrays(setup).items()}
    return RaceModel(**{name: frozen(array) for name, array in arrays.items()})


def track_arrays(setup: RaceSetup) -> dict[str, Any]:
    """The model's rows for one track, by the name of each array."""
    track, size, planners = setup.track, setup.size, _planners(setup)
    plans = table(Node, max(1, len(planners)), len(track.centerline) if planners else 0)
    for plan, (kind, car) in zip(plans, planners, strict=False):
        plan[:] = _plan(kind, track.enlarged(size), car.enlarged(size), setup.options.physics)
    return {
        "sizes": np.array(size),
        "specs": _stacked([pack_car(entry.raced_car, size)[0] for entry in setup.entries]),
        "memories": _memories(setup),
        "tracks": enlarged(np.array(pack_facts(track), TrackFacts.dtype), size),
        "roads": enlarged(road_of(track), size),
        "walls": enlarged(walls_of(track), size),
        "slots": lay_out_slots(
            track.enlarged(size),
            len(setup.field),
            setup.options.traffic,
            not setup.is_practice,
            setup.flying_start,
        ),
        "plans": plans,
    }


@lru_cache(maxsize=KEPT_PLANS)
def _plan(kind: type[BuiltIn], track: Track, car: Car, physics: Physics) -> Lines:
    return kind.plan(track, car, physics)


def _planner(setup: RaceSetup, entry: Entry) -> tuple[type[BuiltIn], Car] | None:
    driver = entry.built_in
    may_pit = setup.track.pit_lane is not None and not setup.is_practice
    may_detour = (setup.options.contact and len(setup.entries) > 1) or setup.options.obstacles > 0
    if driver and (driver.drives_by_map or may_pit or may_detour or not setup.track.is_plain):
        return type(driver), entry.car
    return None


def _planners(setup: RaceSetup) -> list[tuple[type[BuiltIn], Car]]:
    """Cars of one class with drivers of one kind share a plan."""
    return list(dict.fromkeys(filter(None, (_planner(setup, each) for each in setup.seated))))


def _seats(setup: RaceSetup, genes: list[list[float]], fans: list[Points]) -> Rows[Seat]:
    seats, planners = rows(Seat, len(genes)), _planners(setup)
    seats["gene_count"], seats["ray_count"] = list(map(len, genes)), list(map(len, fans))
    for seat, entry in zip(seats, setup.seated, strict=True):
        planner = _planner(setup, entry)
        seat.plan = planners.index(planner) if planner else NO_PLAN
        if entry.built_in:
            expect(drive := type(entry.built_in).drive)
            seat.driver, seat.decision_steps = slot_of(drive), entry.built_in.decision_steps
    return seats


def _memories(setup: RaceSetup) -> Rows[Memory]:
    entries = setup.entries
    memories = rows(Memory, len(entries) if any(entry.built_in for entry in setup.seated) else 0)
    for index, entry in enumerate(entries):
        if entry.built_in:
            memory, car = memories[index], entry.raced_car.enlarged(setup.size)
            entry.built_in.prepare(memory, car, setup.options.physics, driver_rng(setup, index))
            entry.built_in.prepare_manner(memory)
    return memories


def driver_rng(setup: RaceSetup, index: int) -> np.random.Generator:
    if setup.entries[index].built_in:
        return np.random.default_rng([setup.seed, index])
    # One way, as a bot must not work out the seed, and so the weather and the tracks to come.
    return np.random.default_rng(list(hashlib.sha256(b"%d %d" % (setup.seed, index)).digest()))


def _stacked(records: list[Any]) -> Array:
    return np.array(records, records[0].dtype)


def _padded(lists: list[Any], kind: type) -> Array:
    padded: Array = np.zeros((len(lists), max(map(len, lists))), kind)
    for row, values in zip(padded, lists, strict=True):
        row[: len(values)] = values
    return padded

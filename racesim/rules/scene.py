"""One race, as the referee sees it."""

from typing import NamedTuple

from racesim.jit.compiled import by_reference
from racesim.jit.records import Ints, Rows, Table
from racesim.rules.records import Clock, LapEnd, Limits, Notes, Orders, Rules, Timing
from racesim.sim.road import TrackFacts
from racesim.sim.state import CarState, Rail, Sample, Spec


@by_reference
class Scene(NamedTuple):
    """Arrays have a row for each car, the competitors first."""

    rules: Rules
    track: TrackFacts
    road: Rows[Sample]  # a row for each sample
    walls: Rows[Rail]
    clock: Clock
    specs: Rows[Spec]
    limits: Rows[Limits]  # for the competitors alone: the cars after them are slow traffic
    cars: Rows[CarState]
    bodies: Rows[CarState]  # the same, and after them the obstacles
    lap_order: Ints  # the indexes of those, by their distance from the start line
    orders: Rows[Orders]
    timings: Rows[Timing]
    notes: Rows[Notes]
    lap_ends: Table[LapEnd]  # by car and lap

"""All that a built-in driver remembers from step to step. It is part of the race's state."""

from typing import Annotated

from racesim.drivers.readings import MOST_BRAIN_RAYS
from racesim.drivers.skills.awareness import Awareness
from racesim.drivers.skills.racer import Racer
from racesim.sim.records import Record
from racesim.track.geometry import Floats

MOST_NEURONS = MOST_BRAIN_RAYS + 3 + 128  # inputs, and the hidden ones that a picture can show


class ArsMemory(Record):
    # Which behaviors are switched on
    corner_speeds: bool
    learning: bool
    lifting: bool
    countersteer: bool
    understeer_relief: bool
    slide_control: bool
    turning_round: bool
    # The moment
    is_turning_round: bool
    understeer_time: float
    # The approach to the next corner
    corner: int
    has_braked: bool
    worst_excess: float  # m/s over the planned speed


class BrainMemory(Record):
    margin: float  # the share of the grip to leave unused
    neuron_count: int  # 0 for a brain without a network
    awareness: Awareness
    narrowed_rays: Annotated[Floats, MOST_BRAIN_RAYS]
    neurons: Annotated[Floats, MOST_NEURONS]


class Memory(Record):
    """A driver with something of its own to remember adds a record here."""

    racer: Racer
    ars: ArsMemory
    brain: BrainMemory

"""All that a built-in driver remembers from step to step. It is part of the race's state."""

from typing import Annotated

from racesim.drivers.built_in.brains.narrowing import Narrowing
from racesim.drivers.built_in.learned.inputs import INPUTS
from racesim.drivers.built_in.skills.nerves import Nerves
from racesim.drivers.built_in.skills.racer import Racer
from racesim.drivers.readings import MOST_BRAIN_RAYS
from racesim.jit.records import Record
from racesim.track.geometry import Floats

MOST_NEURONS = MOST_BRAIN_RAYS + 3 + 2 * 128 + 2  # of the largest network that can be evolved
LEARNED_LAYER = 128  # neurons


class AceMemory(Record):
    """Its reflexes, which depend on the physics."""

    preview: float  # s that the car takes to answer the wheel
    settling_time: float  # s of travel in which to return to the line
    damping: float
    eagerness: float  # times the line's curve that it asks for, since slipping tires give less
    yaw_damping: float  # times the shortfall in turning that it asks for on top
    pedal_preview: float  # s that the car takes to answer the pedals
    pedal_time: float  # s in which to close an error in speed
    caution: float  # m/s given up, for each time the grip by which the curve is too tight
    body_curve: float  # 1/m: its line's curvature, as far as the car's body has taken it up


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
    narrowing: Narrowing
    narrowed_rays: Annotated[Floats, MOST_BRAIN_RAYS]
    neurons: Annotated[Floats, MOST_NEURONS]


class LearnedMemory(Record):
    margin: float  # the share of the grip to leave unused
    # What it last decided, and how
    steer: float
    pedal: float
    next_decision: float  # the time
    is_pulling_away: bool  # from a standstill behind another car
    free_at: float  # the last time at which it was not held up
    inputs: Annotated[Floats, INPUTS]
    first_layer: Annotated[Floats, LEARNED_LAYER]
    second_layer: Annotated[Floats, LEARNED_LAYER]
    outputs: Annotated[Floats, 2]


class Memory(Record):
    """A driver with something of its own to remember adds a record here."""

    lift: float  # as in `BuiltIn`
    nerves: Nerves
    racer: Racer
    ace: AceMemory
    ars: ArsMemory
    brain: BrainMemory
    learned: LearnedMemory

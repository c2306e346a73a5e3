"""What the referee is told, and what it keeps."""

from typing import Annotated

from racesim.jit.records import Ints, Record
from racesim.rules.events import EVENT_KINDS
from racesim.sim.state import Conditions
from racesim.track.geometry import Floats

# A car's status. `STATUSES` in result.py has their names.
RUNNING, FINISHED, WRECKED_OUT, OUT_OF_FUEL = range(4)
TIMED_OUT, DRIVER_ERROR, RETIRED, OUT_OF_TIME = range(4, 8)
NO_BOX = -1.0
KEPT_CONES = 16
SAME_TIRES, SLICKS, WETS = 0, 1, 2  # what a crew is to fit


class Rules(Record):
    """The same for every car of a race."""

    laps: int
    countdown_steps: int
    flying_start: bool  # the first lap is timed from the line, and not from the lights
    contact: bool
    stewards: bool
    straying_time: float  # s for which a car that makes no stop may speed in the pit lane
    strict_laps: bool  # whether a wall, an obstacle or a fault in its run-up spoils a lap
    conditions: Conditions
    obstacles: int
    delay_steps: int  # as a `Clock` begins with, and the most that it may have
    stops_for_events: bool  # whether `advance` returns after a step in which something happened


class Limits(Record):
    """What puts one car out. `retirement.py` has the figures for a race."""

    least_headway: float  # m that it must gain
    headway_steps: int  # within so many steps
    may_idle: bool  # until the flag is out
    most_wheels_off: int
    keeps_to_road: bool  # with its center
    avoids_contact: bool  # with walls and cones
    widest_angle: float  # rad from the track's direction
    retires_dry: bool  # at once, when it stands with an empty tank
    # A racer coasts to a halt once it is out, has a limit for each lap, and may be held up.
    coasts: bool  # if not, it is a learner, and stands still at once


class Clock(Record):
    """One race among many."""

    step: int  # negative in the countdown
    last_step: int  # at which any car still running is out of time
    track: int  # among those of the model
    specs: int  # the model's row of them: that of the track, unless the race has its own
    delay_steps: int  # that the orders of an outside driver take to reach its car
    running: int  # how many competitors still are
    flag_is_out: bool
    has_events: bool


class Orders(Record):
    """What a driver asks for in one step. It is all that a driver can change about the race."""

    steer: float
    throttle: float
    brake: float
    handbrake: float
    gear: int
    pit: bool
    has_service: bool  # if not, fuel, repair and tires are unset and the crew waits to be told
    fuel: float
    repair: float
    tires: int
    withdraws: bool


class Timing(Record):
    """A car's laps, stops and status, as drivers and viewers see them. It seldom changes."""

    status: int
    laps: int  # completed
    lap_start: float  # the race time at which the current lap began
    first_lap_start: float
    last_lap: float  # s; 0 until there is one
    best_lap: float  # s; 0 until there is a clean one
    lap_is_clean: bool
    lap_fault: int  # why not: the first of `FAULTS` in clean_laps.py. A replay does not keep it
    last_lap_fault: int
    pit_box: float  # m along the lap, or NO_BOX
    pit_stops: int
    in_service: bool
    held_until: float  # the race time at which it may move, after the start, a stop or a rescue
    penalty: float
    end_time: float  # when its race ended
    end_progress: float  # and where


class Conduct(Record):
    """What the stewards have seen of a car. Each `until` is a race time."""

    speed: float  # along the road, before any hit of this step
    offset: float
    drift: float  # m/s to the left, over the last moments
    rejoining_until: float
    braking_until: float  # hard
    brake_testing_until: float
    excused_until: float  # after it was hit
    punished_until: float  # for one incident, there is one penalty
    # The last contact
    incident_until: float
    other_car: int
    others_offense: int  # a kind of event, or NO_OFFENSE
    has_offended: bool
    was_on_road: bool  # when it began; with `was_straight`, so that the contact can have done harm
    was_straight: bool
    # The last car that ran into it from behind, or from beside its tail
    pusher: int
    pushed_until: float
    # The walls
    wall_hits: int  # in the lap that follows so many completed ones
    wall_hit_lap: int
    wall_hit_until: float  # in seconds of driving, at full size
    # A trip off the road
    is_off: bool
    off_progress: float
    entry_speed: float
    distance_saved: float
    steps_gained: float
    cars_ahead: int  # a bit for each that was just ahead when the trip began


class Defense(Record):
    """How a car has moved across the road in front of another, as of the stewards' last look."""

    attacker: int  # or NO_CAR
    offset: float
    followed: float  # m to the left that it has gone after the attacker, since it last turned back
    strayed: float  # m that it has gone away from the attacker, since its last move
    moves: int  # in a row, to each side by turns
    side: int  # of the last: 1 for the left, −1 for the right
    moved_at: float
    has_moved_twice: bool  # at any time in its race


class Notes(Record):
    """What else the referee remembers of a car."""

    seat: int  # among those of the model: the car's own, unless a reserve drives it
    last_progress: float
    contacts: int  # that have been reported
    headway_mark: float  # the progress when it last gained enough
    headway_step: int  # and the step, put off by any for which it has since been held up
    lost_ground: float  # m by which it is behind the farthest that it has been
    lap_step: int  # at which it last completed a lap
    waited_steps: int  # for which it has been held up since
    blocked_until: float  # the race time up to which it counts as stuck behind another car
    wall_debt: float  # m/s that walls have given it, less what has been forgiven
    spoiled_for: float  # s of driving in which no clean lap can begin
    box_edge: float  # m from the center line to the near side of its box
    crew_waits: bool  # to be told what to do
    fuel_due: float  # l that the crew is adding
    repair_due: float  # points of damage that it is mending
    tires_due: int  # the kind that it is fitting, or SAME_TIRES
    served: bool  # on this visit to the pit lane
    sped_for: float  # s over its limit, on this visit
    penalized: bool  # for that
    rescued: bool
    gives_up: bool
    cones_hit: int
    fallen_cones: Annotated[Ints, KEPT_CONES]  # the last of those, each by its lap and its place
    conduct: Conduct
    defense: Defense
    parks_at: float  # the progress at which it is to stop, once its race is over
    # As they stood when its race ended
    end_step: int
    end_off_road_time: float
    end_damage: float
    end_fuel: float
    # Events that have not been collected: a bit and an amount for each kind
    events: int
    amounts: Annotated[Floats, len(EVENT_KINDS)]


class LapEnd(Record):
    time: float  # of the race, at which a car completed a lap

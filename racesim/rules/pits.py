"""The rules of the pit lane: its speed limit, when a car is in its box, and the crew's work."""

from racesim.jit.compiled import kernel
from racesim.jit.records import Rows
from racesim.rules.events import PIT_STOP, SPEEDING
from racesim.rules.records import NO_BOX, RUNNING, SAME_TIRES, WETS, Notes, Orders, Timing
from racesim.rules.reports import penalize, report
from racesim.sim.maths import between, wrapped
from racesim.sim.road import TrackFacts
from racesim.sim.state import STEP, CarState, Spec
from racesim.track import geometry, pit_lane
from racesim.track.pit_lane import BOX_LENGTH, SLIP_ROAD

SPEEDING_PENALTY = 5.0  # s, once for each visit
SPEEDING_TOLERANCE = 0.3  # m/s
STRAYING_TIME = 1.0  # s
STANDSTILL = 1.0  # m/s
JACK_TIME = 2.0  # s for any stop
FUEL_FLOW = 8.0  # l/s
TIRE_TIME = 2.0  # s
REPAIR_TIME = 0.003  # s for each point of damage

kernel(geometry.shorter_way)
lane_depth = kernel(pit_lane.lane_depth)


@kernel
def check_speed(
    car: CarState, timing: Timing, notes: Notes, track: TrackFacts, straying_time: float
) -> None:
    """No wall keeps a car from straying into the lane, and one that only does so gains nothing."""
    depth = lane_depth(car.distance, track.pit_entry, track.pit_length, track.length)
    if depth < 0:
        notes.served, notes.penalized, notes.sped_for = False, False, 0.0
    is_too_fast = abs(car.speed) > track.pit_speed_limit + SPEEDING_TOLERANCE
    if is_too_fast and car.in_pit_lane and depth > SLIP_ROAD:
        notes.sped_for += STEP
    if notes.sped_for > (0.0 if notes.served else straying_time) and not notes.penalized:
        notes.penalized = True
        penalize(timing, notes, SPEEDING, SPEEDING_PENALTY)


@kernel
def stands_in_box(car: CarState, spec: Spec, timing: Timing, notes: Notes) -> bool:
    """Whether the car is at rest with its length inside its own box, and its center too."""
    short_by = wrapped(timing.pit_box - car.distance, car.lap_length)
    return (
        timing.pit_box != NO_BOX
        and max(abs(car.speed), abs(car.side_speed)) <= STANDSTILL
        and abs(short_by) <= (BOX_LENGTH - spec.length) / 2
        and abs(car.offset) >= notes.box_edge
    )


@kernel
def count_busy_crews(timings: Rows[Timing], box: float) -> tuple[int, int]:
    """How many crews are at work: anywhere, and in one box."""
    anywhere = in_box = 0
    for index in range(len(timings)):
        anywhere += timings[index].in_service
        in_box += timings[index].in_service and timings[index].pit_box == box
    return anywhere, in_box


@kernel
def is_box_free(cars: Rows[CarState], timings: Rows[Timing], index: int) -> bool:
    """False while a car that shares the box is in it, or is ahead in the lane on its way there."""
    box, lap = timings[index].pit_box, cars[index].lap_length
    for other in range(len(cars)):
        is_sharer = other != index and timings[other].pit_box == box
        if is_sharer and cars[other].in_pit_lane and timings[other].status == RUNNING:
            theirs = wrapped(box + BOX_LENGTH / 2 - cars[other].distance, lap)
            own = (box + BOX_LENGTH / 2 - cars[index].distance) % lap
            if timings[other].in_service or 0 < theirs < own:
                return False
    return True


@kernel
def begin_service(
    car: CarState, spec: Spec, timing: Timing, notes: Notes, orders: Orders, time: float
) -> None:
    """The crew does no more than the tank holds and the car needs."""
    notes.fuel_due = between(orders.fuel, 0.0, spec.tank - car.fuel)
    notes.repair_due = between(orders.repair, 0.0, car.damage)
    notes.tires_due = orders.tires
    duration = JACK_TIME + notes.fuel_due / FUEL_FLOW + notes.repair_due * REPAIR_TIME
    if orders.tires != SAME_TIRES:
        duration += TIRE_TIME
    notes.crew_waits, timing.held_until = False, time + duration
    timing.pit_stops += 1
    report(notes, PIT_STOP, duration)


@kernel
def end_service(car: CarState, timing: Timing, notes: Notes) -> None:
    car.fuel += notes.fuel_due
    car.damage -= notes.repair_due
    if notes.tires_due != SAME_TIRES:
        car.has_wet_tires, car.tire_wear = notes.tires_due == WETS, 0.0
    timing.in_service = False

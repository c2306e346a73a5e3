"""The rules of the pit lane: its speed limit, when a car is in its box, and how long work takes."""

from racesim.race.driver import PitService
from racesim.race.view import View
from racesim.track.pit_lane import BOX_LENGTH, BOX_WIDTH, SLIP_ROAD, PitLane

SPEEDING_PENALTY = 5.0  # s, once for each visit
SPEEDING_TOLERANCE = 0.3  # m/s
STANDSTILL = 1.0  # m/s
JACK_TIME = 2.0  # s for any stop
FUEL_FLOW = 8.0  # l/s
REPAIR_TIME = 0.003  # s for each point of damage


def is_speeding(view: View, lane: PitLane) -> bool:
    return (
        abs(view.speed) > lane.speed_limit + SPEEDING_TOLERANCE
        and lane.depth(view.distance, view.track.length) > SLIP_ROAD
    )


def stands_in_box(view: View) -> bool:
    """Whether the car is at rest with its length inside its own box, and its center too."""
    if view.pit_box is None or max(abs(view.speed), abs(view.side_speed)) > STANDSTILL:
        return False
    track = view.track
    back_of_box = abs(track.pit_offsets[track.sample_at(view.pit_box), 1])
    short_by = track.gap(view.distance, view.pit_box)
    return (
        abs(short_by) <= (BOX_LENGTH - view.car.length) / 2
        and abs(view.offset) >= back_of_box - BOX_WIDTH
    )


def service_time(service: PitService) -> float:
    return JACK_TIME + service.fuel / FUEL_FLOW + service.repair * REPAIR_TIME

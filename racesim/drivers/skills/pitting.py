"""Pit stops: when to make one, the path to the box, the speeds along it, and getting out again."""

import math
from bisect import bisect_right
from enum import Enum

from racesim.drivers.skills.lanes import Lanes
from racesim.drivers.skills.pace import FLAT_OUT
from racesim.race.driver import PitService
from racesim.race.view import Rival, View
from racesim.sim.state import GRAVITY
from racesim.track.pit_lane import (
    APRON,
    BOX_LENGTH,
    BOX_WIDTH,
    LANE_WIDTH,
    PIT_WIDTH,
    SLIP_ROAD,
    PitLane,
)

FIRST_FUEL_GUESS = 0.0012  # l/m
FUEL_RESERVE = 1.2  # times the fuel that a distance should take
TRUSTED_DISTANCE = 0.5  # laps before its own measure of fuel use replaces the guess
REPAIR_DAMAGE = 5000  # points
DECISION_DISTANCE, SHORTEST_DECISION = 450.0, 0.3  # m before the entry, or that share of a lap

BRAKING = 0.45  # share of the grip
UNDER_LIMIT = 0.8  # m/s
BOX_SPEED = 7.0  # m/s for turning into the box and out of it
MISSED_BOX = 4.5  # m beyond its middle
GIVE_UP_TIME = 3.0  # s at rest in the box with no crew
RELEASE_TIME, RELEASE_ROOM = 1.8, 8.0  # s and m that a car coming down the lane must be away
MERGE_TIME = 2.5  # s that a car on this side of the road must be away
MERGE_SPEED = 6.0  # m/s while waiting for that


class Phase(Enum):
    RACING = ""
    INBOUND = "pitting"
    SERVICE = "in the box"
    OUTBOUND = "leaving the pits"


class Pitting:
    """Places here are meters after the pit entry, negative on the approach."""

    def __init__(self, view: View, lane: PitLane, box: float, lanes: Lanes) -> None:
        self.phase = Phase.RACING
        self.lane = lane
        self._lanes = lanes
        self._track = view.track
        self._length = lane.length(view.track.length)
        self._box = (box - lane.entry) % view.track.length
        self._approach = min(
            DECISION_DISTANCE, SHORTEST_DECISION * (view.track.length - self._length)
        )
        self._braking = BRAKING * view.car.grip * GRAVITY
        self._knots = self._lay_path()
        self._knot_places = [place for place, _ in self._knots]
        self._place = self._place_of(view.distance)
        self._fuel_added, self._start_progress = 0.0, view.progress
        self._stopped_since = math.inf

    def update(self, view: View) -> None:
        """Move on through the phases of a stop."""
        before, self._place = self._place, self._place_of(view.distance)
        if self.phase is Phase.RACING:
            if self._place < before - self._approach and self._needs_stop(view):
                self.phase = Phase.INBOUND
        elif view.service_time_left:
            self.phase = Phase.SERVICE
        elif self.phase is Phase.SERVICE or (self.phase is Phase.INBOUND and self._missed(view)):
            self.phase = Phase.OUTBOUND
        elif self._place > self._length:
            self.phase = Phase.RACING

    @property
    def is_on_path(self) -> bool:
        return self.phase is not Phase.RACING and self._place > 0

    def offset_at(self, distance: float) -> float:
        """The path: cubic pieces, level at each of p0 to p6, from the car's line and back."""
        place = self._place + self._track.gap(self.lane.entry + self._place, distance)
        if not 0 < place < self._length:
            return self._lanes.offsets.at(distance)
        knot = bisect_right(self._knot_places, place)
        (start, first), (end, last) = self._knots[knot - 1], self._knots[knot]
        share = (place - start) / (end - start)
        first, last = self._offset_of(first, distance), self._offset_of(last, distance)
        return first + (last - first) * share * share * (3 - 2 * share)

    def speed_limit(self, view: View, rivals: list[Rival]) -> float:
        """The brake filter: the limit from the entry on, and rest in the box."""
        place, limit = self._place, self.lane.speed_limit - UNDER_LIMIT
        if self.phase is Phase.INBOUND:
            turn_in = self._box - BOX_LENGTH
            return min(
                self._slowing_to(limit, -place),
                self._slowing_to(BOX_SPEED, turn_in - place),
                self._slowing_to(0.0, self._box - place - view.car.length / 4),
            )
        if self.phase is Phase.SERVICE:
            return 0.0
        if place < self._box + BOX_LENGTH:
            return 0.0 if view.speed < 1 and self._lane_is_busy(view, rivals) else BOX_SPEED
        if place < self._length - SLIP_ROAD:
            return limit
        return MERGE_SPEED if view.in_pit_lane and self._road_is_busy(view, rivals) else FLAT_OUT

    def service(self, view: View) -> PitService:
        """Fuel to the flag with a reserve, and every repair."""
        wanted = self._fuel_for(view, self._to_flag(view)) + self._fuel_for(view, self._length)
        fuel = max(0.0, min(wanted, view.car.tank) - view.fuel)
        self._fuel_added += fuel
        return PitService(fuel, view.damage)

    def _lay_path(self) -> list[tuple[float, float | None]]:
        """Each of p0 to p6, with its distance in from the back of the boxes; `None` on the road."""
        lane, box = BOX_WIDTH + LANE_WIDTH / 2, BOX_WIDTH / 2
        turn_in, turn_out = self._box - BOX_LENGTH, self._box + BOX_LENGTH
        return [
            (0.0, None),
            (min(SLIP_ROAD + APRON, turn_in), lane),
            (turn_in, lane),
            (self._box, box),
            (turn_out, lane),
            (max(self._length - SLIP_ROAD - APRON, turn_out), lane),
            (self._length, None),
        ]

    def _offset_of(self, inset: float | None, distance: float) -> float:
        if inset is None:
            return self._lanes.offsets.at(distance)
        sample = self._track.sample_at(distance)
        border = self._track.widths.item(sample, 0 if self.lane.side == "left" else 1)
        return self.lane.sign * (border + PIT_WIDTH - inset)

    def _place_of(self, distance: float) -> float:
        return (distance - self.lane.entry + self._approach) % self._track.length - self._approach

    def _slowing_to(self, speed: float, distance: float) -> float:
        return math.sqrt(speed * speed + 2 * self._braking * max(0.0, distance))

    def _to_flag(self, view: View) -> float:
        return view.laps * self._track.length - view.progress

    def _fuel_for(self, view: View, distance: float) -> float:
        driven = view.progress - self._start_progress
        use = FIRST_FUEL_GUESS
        if driven > TRUSTED_DISTANCE * self._track.length:
            use = (view.car.tank + self._fuel_added - view.fuel) / driven
        return FUEL_RESERVE * use * distance

    def _needs_stop(self, view: View) -> bool:
        """Asked once a lap, on the approach."""
        to_box, to_flag = self._box - self._place, self._to_flag(view)
        if to_flag < to_box + self._length:
            return False
        to_next_chance = min(to_flag, to_box + self._track.length)
        if view.fuel < self._fuel_for(view, to_next_chance):
            return True
        return view.damage > REPAIR_DAMAGE and view.pit_box_free and to_flag > to_next_chance

    def _missed(self, view: View) -> bool:
        at_box = abs(self._place - self._box) < MISSED_BOX and abs(view.speed) < 1
        self._stopped_since = min(self._stopped_since, view.time) if at_box else math.inf
        gave_up = view.time > self._stopped_since + GIVE_UP_TIME and view.pit_box_free
        return gave_up or self._place > self._box + MISSED_BOX

    def _lane_is_busy(self, view: View, rivals: list[Rival]) -> bool:
        return self._place < self._box + MISSED_BOX and any(
            rival.in_pit_lane
            and rival.speed > 1
            and -RELEASE_ROOM - RELEASE_TIME * rival.speed < rival.gap < view.car.length
            for rival in rivals
        )

    def _road_is_busy(self, view: View, rivals: list[Rival]) -> bool:
        return any(
            not rival.in_pit_lane
            and rival.offset * self.lane.sign > 0
            and -view.car.length - MERGE_TIME * (rival.speed - view.speed) < rival.gap < 0
            for rival in rivals
        )

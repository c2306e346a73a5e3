"""Step 4: stop for fuel. Try it with --fuel 2."""

import numpy as np
from step3_overtake import Overtaker

import racesim

FUEL_USE = 0.0004  # l/m, with some to spare
DECISION = 250.0  # m before the pit entry
BOX, LANE = 2.25, 6.75  # m from the far edge of the pit lane to the middle of each


class Pitter(Overtaker):
    def new_race(self, view: racesim.View) -> None:
        super().new_race(view)
        self.is_stopping, self.stops_before = False, 0

    def drive(self, view: racesim.View) -> racesim.Controls:
        if lane := view.track.pit_lane:
            to_entry = view.track.gap(view.distance, lane.entry)
            if DECISION - 10 < to_entry < DECISION:
                to_flag = view.laps * view.track.length - view.progress
                needed = FUEL_USE * min(to_flag, view.track.length + 2 * DECISION)
                self.is_stopping, self.stops_before = view.fuel < needed, view.pit_stops
            elif -10 < view.track.gap(view.distance, lane.exit) < 0:
                self.is_stopping = False
        controls = super().drive(view)
        controls.pit = self.is_stopping
        return controls

    def offset(self, view: racesim.View, place: float) -> float:
        """From the road into the lane, into the box, and back the same way."""
        if not self.is_stopping:
            return super().offset(view, place)
        track, lane, box = view.track, view.track.pit_lane, view.pit_box
        far = abs(track.pit_offsets[track.sample_at(box), 1])
        entry, end = track.gap(box, lane.entry), track.gap(box, lane.exit)
        places = [entry - 80, entry, entry + 50, -13, -3, 3, 13, end - 50, end]
        edge, fast, slow = view.width / 2 - 2, far - LANE, far - BOX
        offsets = [0, edge, fast, fast, slow, slow, fast, fast, edge]
        return lane.sign * np.interp(track.gap(box, place), places, offsets)

    def speed(self, view: racesim.View) -> float:
        limit = super().speed(view)
        if self.is_stopping:
            track, lane = view.track, view.track.pit_lane
            to_entry = track.gap(view.distance, lane.entry)
            limit = min(limit, self.slowing_to(view, lane.speed_limit - 1, to_entry))
            if view.pit_stops == self.stops_before:
                limit = min(limit, max(0.0, track.gap(view.distance, view.pit_box)) * 0.6)
        return limit

    def pit_command(self, view: racesim.View) -> racesim.PitService:
        return racesim.PitService(fuel=view.car.tank, repair=view.damage)

"""A robot after the TORCS tutorial's: it knows its way as a ring of straights and turns."""

import numpy as np

from racesim.drivers.racer import Racer
from racesim.drivers.skills.lanes import Line, Profile
from racesim.drivers.skills.pace import SPEED_RESPONSE, Daring, speed_limits
from racesim.race.driver import Controls
from racesim.race.view import View
from racesim.track.geometry import Floats
from racesim.track.model import Track
from racesim.track.segments import fit_segments

DARING = {"kinematic": Daring(0.86, 0.78), "dynamic": Daring(0.80, 0.68)}
LOOK_AHEAD = (4.0, 0.25)  # m, and s of travel
UPSHIFT = 0.95  # share of a gear's top speed
DOWNSHIFT_MARGIN = 4.0  # m/s


class Torcs(Racer):
    """Corner speeds from the segments' radii, braking distances, and look-ahead steering."""

    name = "torcs"
    road_share = 0.45

    def plan(self, view: View) -> None:
        car, daring = view.car, DARING[view.physics].less(self.margin)
        limits = [
            speed_limits(_segment_curvature(view.track, line), line.steps, car, daring)
            for line in self.lanes.lines
        ]
        self.speeds = Profile(self.lanes, limits)
        gears = range(1, len(car.gears))
        self._shift_speeds = [0.0, *(UPSHIFT * car.redline_speed(gear) for gear in gears), np.inf]

    def race(self, view: View, limit: float) -> Controls:
        curvature = self.aim(view, LOOK_AHEAD[0] + LOOK_AHEAD[1] * abs(view.speed))
        here = self.speeds.at(view.distance)
        soon = self.speeds.at(view.distance + SPEED_RESPONSE * view.speed)
        controls = self.control(view, curvature, min(limit, here, soon))
        controls.gear = self._gear(view)
        return controls

    def _gear(self, view: View) -> int:
        gear = max(1, view.gear)
        if view.speed > self._shift_speeds[gear]:
            return gear + 1
        if gear > 1 and view.speed + DOWNSHIFT_MARGIN < self._shift_speeds[gear - 1]:
            return gear - 1
        return gear


def _segment_curvature(track: Track, line: Line) -> Floats:
    """One over the radius of the segment that each sample of a line lies in."""
    segments = fit_segments(line.points, track.widths.sum(axis=1), spacing=track.spacing)
    firsts = [round(segment.start / track.spacing) for segment in segments]
    lengths = np.add.reduceat(line.steps, firsts)
    arcs = np.array([segment.arc for segment in segments])
    return np.repeat(arcs / lengths, np.diff([*firsts, len(line.steps)]))

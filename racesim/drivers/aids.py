"""Help for a person at the wheel."""

import math

import msgspec
import numpy as np

from racesim.drivers.built_in.skills.following import CREEP
from racesim.drivers.built_in.skills.handling import grip_limit
from racesim.drivers.built_in.skills.lanes import WALL_ROOM, plan_lines
from racesim.drivers.built_in.skills.pace import GripUse, lap_speeds
from racesim.drivers.built_in.skills.steering import course, pursue
from racesim.drivers.view import Rival, View
from racesim.sim.maths import between, clamp
from racesim.track.geometry import Floats, Indices
from racesim.track.pit_lane import SLIP_ROAD

GUIDE_GRIP_USE = {"kinematic": GripUse(0.85, 0.75), "dynamic": GripUse(0.75, 0.62)}
# The braking aid is safe, and slower than anyone who brakes for themselves.
AID_GRIP_USE = GripUse(0.38, 0.34)
SAFE_ROAD_SHARE = 0.2  # the braking aid does not count on a person taking the racing line
FORESIGHT = 0.7  # s
EDGE_ROOM, EDGE_ZONE = 1.0, 2.0  # m from the border: where the aid is strongest, and begins before
MOST_HELP = 0.6  # share of the person's own steering that the aid may add or take away
STRAIGHTENING = 1 / 900  # 1/m that it may steer by itself: enough for a straight, and for no corner
FOLLOWING_ROOM, FOLLOWING_BRAKING = 2.5, 0.45  # m to the car ahead, and a share of the grip
LOOK_AHEAD = (6.0, 0.4)  # m, and s of travel
ROOMY = 11.0  # m: on a narrower road it looks less far, or it would cut the corners
WIDEST_ANGLE = 0.7  # rad from the track's direction; beyond it the person means something else
WEDGED_ANGLE, WEDGED_SPEED = 0.5, 0.7  # rad to the road, and m/s
WEDGED_TIME, BACKING_TIME = 1.0, 2.0  # s


class Aids(msgspec.Struct, frozen=True):
    steering: bool = True
    """Makes up for too much steering, or too little. It takes no corner by itself."""
    braking: bool = True
    """Slows the car for corners, for a car in its way, and in the pit lane."""
    stability: bool = True
    """Where tires can slip: anti-lock brakes, traction control and countersteer."""


class Guide:
    """A line round the track, and a speed at each sample that a person can manage on it.

    It takes views at full size, as all the aids do.
    """

    def __init__(self, view: View, road_share: float, grip_use: GripUse | None = None) -> None:
        lines = plan_lines(view.track, view.car, road_share)
        self.points = lines["center"] + lines["own"]["offset"] * lines["normal"]
        self.speeds = lap_speeds(lines, view.car, grip_use or GUIDE_GRIP_USE[view.physics])

    def speeds_at(self, view: View, samples: Indices) -> Floats:
        """For the grip as it is now."""
        share = view.grip / view.surface_grip / view.car.grip
        return self.speeds.take(samples, mode="wrap") * math.sqrt(share)

    def safe_speed(self, view: View) -> float:
        for_road = self.speeds_at(view, np.array(view.track.sample_at(view.distance) + 1)).item()
        return min([for_road, *(_speed_behind(view, rival) for rival in view.rivals)])


def _speed_behind(view: View, rival: Rival) -> float:
    room = rival.gap - view.car.length
    if room < 0 or abs(rival.offset - view.offset) > view.car.width:
        return math.inf
    braking = FOLLOWING_BRAKING * grip_limit(view, view.car)
    return max(CREEP, math.sqrt(max(0.0, rival.speed**2 + 2 * braking * (room - FOLLOWING_ROOM))))


def forgiven(view: View, curvature: float) -> float:
    """The person's curve, bent a little toward the road if they are about to leave it."""
    if not view.on_road or abs(view.angle) > WIDEST_ANGLE:
        return curvature
    track, travel = view.track, FORESIGHT * view.speed
    bend = track.curvature.item(track.sample_at(view.distance + travel / 2))
    offset = view.offset + travel * (course(view) - view.angle + (curvature - bend) * travel / 2)
    sample = track.sample_at(view.distance)
    room = EDGE_ROOM if track.edges.item(sample) == "run-off" else EDGE_ROOM + WALL_ROOM
    left, right = (track.widths[sample] - room).tolist()
    danger = min(1.0, 1 + max(offset - left, -right - offset) / EDGE_ZONE)
    if danger <= 0 or _steers_for_pits(view, curvature):
        return curvature
    sight = (LOOK_AHEAD[0] + LOOK_AHEAD[1] * view.speed) * min(1.0, view.width / ROOMY)
    ahead = view.distance + sight
    safe_offset = between(view.offset, -right / 2, left / 2)
    safe = pursue(view, complex(*track.point_at(ahead, safe_offset)))
    most = MOST_HELP * abs(curvature) + STRAIGHTENING
    return curvature + clamp(danger * (safe - curvature), most)


def _steers_for_pits(view: View, curvature: float) -> bool:
    lane = view.track.pit_lane
    if lane is None or curvature * lane.sign <= 0:
        return False
    return abs(view.track.gap(lane.entry, view.distance)) < SLIP_ROAD


class Unwedger:
    """Backs a car away from a wall that it stands nose first against, with the throttle held."""

    def __init__(self) -> None:
        self._moved_at, self._backs_until = 0.0, -math.inf

    def backs_off(self, view: View, is_pushing: bool) -> bool:
        is_askew = abs(view.angle) > WEDGED_ANGLE
        has_wall = view.track.edges[view.track.sample_at(view.distance)] == "wall"
        if not (is_pushing and is_askew and has_wall):
            self._moved_at, self._backs_until = view.time, -math.inf
        elif abs(view.speed) > WEDGED_SPEED:
            self._moved_at = view.time
        elif view.time > self._moved_at + WEDGED_TIME:
            self._moved_at, self._backs_until = view.time, view.time + BACKING_TIME
        return view.time < self._backs_until

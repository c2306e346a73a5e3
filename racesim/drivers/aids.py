"""Help for a person at the wheel."""

import msgspec

from racesim.drivers.skills.lanes import plan_lines
from racesim.drivers.skills.pace import GripUse, lap_speeds
from racesim.drivers.skills.steering import course, pursue
from racesim.drivers.view import View
from racesim.sim.maths import between
from racesim.track.pit_lane import SLIP_ROAD

GUIDE_GRIP_USE = {"kinematic": GripUse(0.85, 0.75), "dynamic": GripUse(0.75, 0.62)}
SAFE_ROAD_SHARE = 0.2  # the braking aid does not count on a person taking the racing line
FORESIGHT = 0.7  # s
EDGE_ROOM, EDGE_ZONE = 1.0, 2.0  # m from the border: where the aid is strongest, and begins before
MOST_HELP = 0.7  # share of the steering
LOOK_AHEAD = (6.0, 0.4)  # m, and s of travel
WIDEST_ANGLE = 0.7  # rad from the track's direction; beyond it the person means something else


class Aids(msgspec.Struct, frozen=True):
    steering: bool = True
    """Eases the car away from the edge of the road."""
    braking: bool = True
    """Slows it for corners."""
    stability: bool = True
    """Where tires can slip: anti-lock brakes, traction control and countersteer."""


class Guide:
    """A line round the track, and a speed at each sample that a person can manage on it."""

    def __init__(self, view: View, road_share: float) -> None:
        lines = plan_lines(view.track, view.car.width, road_share)
        self.points = lines["center"] + lines["own"]["offset"] * lines["normal"]
        self.speeds = lap_speeds(lines, view.car, GUIDE_GRIP_USE[view.physics])

    def speed_at(self, view: View) -> float:
        return self.speeds.item(view.track.sample_at(view.distance + view.track.spacing))


def keep_on_road(view: View, curvature: float) -> float:
    """The person's curve, bent back toward the road the more that they are about to leave it."""
    if not view.on_road or abs(view.angle) > WIDEST_ANGLE or _is_at_pit_entry(view):
        return curvature
    track, travel = view.track, FORESIGHT * view.speed
    bend = track.curvature.item(track.sample_at(view.distance + travel / 2))
    offset = view.offset + travel * (course(view) - view.angle + (curvature - bend) * travel / 2)
    left, right = (track.widths[track.sample_at(view.distance)] - EDGE_ROOM).tolist()
    danger = min(1.0, 1 + max(offset - left, -right - offset) / EDGE_ZONE)
    if danger <= 0:
        return curvature
    ahead = view.distance + LOOK_AHEAD[0] + LOOK_AHEAD[1] * view.speed
    safe = pursue(view, complex(*track.point_at(ahead, between(view.offset, -right / 2, left / 2))))
    return curvature + MOST_HELP * danger * (safe - curvature)


def _is_at_pit_entry(view: View) -> bool:
    lane = view.track.pit_lane
    return lane is not None and abs(view.track.gap(lane.entry, view.distance)) < 2 * SLIP_ROAD

"""The window's edge: from here on, a race of any size is drawn, filmed and heard at full size.

So a camera, an effect or a sign is written once, in plain meters. Only the clock stays true.
"""

import math
from typing import NamedTuple

from msgspec.structs import replace

from racesim.drivers.view import View, at_full_size
from racesim.game.looks import Livery
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.palette import Color

GHOST_OPACITY = 0.4
JUMP = 8.0  # m in one step: a rescue, which is not to be glided through

Pose = tuple[complex, float]  # a place and a yaw


class Figure(NamedTuple):
    """A car as it is drawn."""

    view: View
    """At full size, as the `pose` is."""
    pose: Pose
    true_view: View
    """For the numbers that people read, and for what a driver measures."""
    paint: Color
    number: int = 0
    """0 for none."""
    opacity: float = 1.0

    @property
    def is_wreck(self) -> bool:
        """A ghost is none, though it borrows the view of one."""
        return self.view.status == "wrecked" and self.opacity == 1

    def ghost(self, true_pose: Pose, paint: Color) -> "Figure":
        pose = true_pose[0] / self.true_view.size, true_pose[1]
        return Figure(self.view, pose, self.true_view, paint, opacity=GHOST_OPACITY)

    def true_meters(self, meters: float) -> float:
        return meters * self.true_view.size

    def true_sight(self, shot: Shot) -> tuple[Shot, Pose]:
        """The same picture and pose, to draw what a driver has measured or sketched."""
        size, (place, yaw) = self.true_view.size, self.pose
        return shot.scaled(size), (place * size, yaw)

    def camera_time(self, seconds: float) -> float:
        """A camera moves as much more briskly as a small car does."""
        return seconds / math.sqrt(self.true_view.size)


def shown_at_full_size(view: View) -> View:
    return view if view.size == 1 else replace(at_full_size(view), time=view.time)


def figure(before: View, after: View, share: float, livery: Livery | None) -> Figure:
    """A car some share of the way from one step to the next. Slow traffic has no livery."""
    start, end = (complex(each.x, each.y) / each.size for each in (before, after))
    share = 1.0 if abs(end - start) > JUMP else share
    turn = math.remainder(after.yaw - before.yaw, math.tau)
    pose = start + share * (end - start), before.yaw + share * turn
    paint, number = (palette.paint(livery.color), livery.number) if livery else (palette.TRAFFIC, 0)
    opacity = 1.0 if after.solid or after.status in ("finished", "wrecked") else GHOST_OPACITY
    return Figure(shown_at_full_size(after), pose, after, paint, number, opacity)

"""Look-ahead steering."""

import math

from racesim.drivers.skills.handling import ROLLING
from racesim.race.view import View


def course(view: View) -> float:
    """The angle from the car's nose to the way that it is really going."""
    return math.atan2(view.side_speed, max(view.speed, ROLLING))


def pursue(view: View, target: tuple[float, float]) -> float:
    """The curvature of the arc from the car's course to a point."""
    east, north = target[0] - view.x, target[1] - view.y
    bearing = math.atan2(north, east) - view.yaw - course(view)
    return 2 * math.sin(bearing) / max(1.0, math.hypot(east, north))

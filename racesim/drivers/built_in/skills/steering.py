"""Look-ahead steering."""

import math

from racesim.drivers.built_in.skills.handling import ROLLING
from racesim.drivers.readings import Readings, RivalReading
from racesim.jit.compiled import kernel
from racesim.sim.maths import norm
from racesim.sim.state import Instruments


@kernel
def course(view: Instruments) -> float:
    """The angle from the car's nose to the way that it is really going."""
    return math.atan2(view.side_speed, max(view.speed, ROLLING))


@kernel
def pursue(view: Instruments, target: complex) -> float:
    """The curvature of the arc from the car's course to a point."""
    ahead = target - complex(view.x, view.y)
    bearing = math.atan2(ahead.imag, ahead.real) - view.yaw - course(view)
    return 2 * math.sin(bearing) / max(1.0, norm(ahead))


@kernel
def aside(view: Readings, rival: RivalReading) -> float:
    """How far to the left of the car's line another is. Two cars on one line differ in offset."""
    return rival.offset - view.offset + rival.gap * math.sin((rival.angle + view.angle) / 2)

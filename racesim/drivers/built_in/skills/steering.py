"""Look-ahead steering."""

import math

from racesim.drivers.built_in.skills.handling import ROLLING
from racesim.drivers.readings import Readings, RivalReading
from racesim.jit.compiled import kernel
from racesim.sim.maths import cross, dot, norm
from racesim.sim.state import Instruments
from racesim.sim.trigonometry import atan2, sin

NEAR = 22.0  # m along the lap, beyond which the way round a corner makes no odds
STANDING = 0.6  # m/s under which a car is on no line, whichever way it points


@kernel
def course(view: Instruments) -> float:
    """The angle from the car's nose to the way that it is really going."""
    return atan2(view.side_speed, max(view.speed, ROLLING))


@kernel
def pursue(view: Instruments, target: complex) -> float:
    """The curvature of the arc from the car's course to a point."""
    ahead = target - complex(view.x, view.y)
    motion = complex(max(view.speed, ROLLING), view.side_speed)
    motion *= complex(math.cos(view.yaw), math.sin(view.yaw))
    reach = max(1.0, dot(ahead, ahead))
    return 2 * cross(motion, ahead) / (norm(motion) * reach)


@kernel
def aside(view: Readings, rival: RivalReading) -> float:
    """How far to the left of the car's line another is. Two cars on one line differ in offset."""
    theirs = rival.angle if abs(rival.speed) > STANDING else 0.0
    return rival.offset - view.offset + rival.gap * sin((theirs + view.angle) / 2)


@kernel
def ground_between(view: Readings, rival: RivalReading) -> float:
    """From center to center along the road. Inside a tight corner, that is less than the gap."""
    gap = abs(rival.gap)
    if gap > NEAR:
        return gap
    apart, across = complex(rival.x - view.x, rival.y - view.y), rival.offset - view.offset
    return min(gap, math.sqrt(max(0.0, dot(apart, apart) - across * across)))

"""Braking points, learned corner by corner.

The driver is never told what its brakes can do. Each corner has a deceleration that it tries out.
"""

import numpy as np

from racesim.drivers.built_in.memory import ArsMemory
from racesim.drivers.built_in.skills.lanes import Lines, sample_at
from racesim.drivers.built_in.skills.pace import FLAT_OUT, MOST_CORNERS, Pace, squared_corner_speed
from racesim.drivers.readings import Readings
from racesim.jit.compiled import kernel
from racesim.jit.records import Ints
from racesim.sim.car import Car
from racesim.sim.maths import between
from racesim.track.filters import running_mean, running_min

APEX_REACH = 30  # samples either way in which a corner's apex is the slowest
FIRST_BRAKING = 0.55  # how hard it dares to slow at first, as a share of its cornering grip
LEAST_BRAKING, MOST_BRAKING = 0.15, 3.0
BOLDER, WARIER = 1.22, 0.88  # what one corner's experience does to its braking
KEEPING_UP = 2.2  # m/s over the planned speed: any less, and the braking was easy
STRUGGLING = 3.5  # m/s over the planned speed: any more, and it only just made the corner
OVERSHOOT = 1.2  # m/s over a corner's speed at its apex


def number_corners(lines: Lines, car: Car, confidence: float) -> Ints:
    """For each sample, the corner whose apex comes next."""
    frictions = (confidence * car.grip * lines["grip"]).tolist()
    pressing = car.downforce / car.laden_mass(car.tank)
    bends = lines["own"]["bend"].tolist()
    speeds = np.sqrt(
        [squared_corner_speed(*each, pressing) for each in zip(bends, frictions, strict=True)]
    )
    smooth = running_mean(speeds, 3)
    is_apex = smooth == running_min(smooth, 2 * APEX_REACH)
    is_apex &= speeds < FLAT_OUT / 2
    is_apex[smooth.argmin()] = True
    apexes = np.flatnonzero(is_apex)
    return np.searchsorted(apexes, np.arange(len(lines))) % len(apexes)


@kernel
def learn(
    view: Readings, lines: Lines, ars: ArsMemory, pace: Pace, excess: float, undisturbed: bool
) -> None:
    """Watch how an approach goes, and draw the lesson at the apex. `excess` is over the plan."""
    corner = lines[sample_at(view.track, view.distance)[0]].corner % MOST_CORNERS
    if corner == ars.corner:
        if undisturbed and view.brake > 0:
            ars.worst_excess = max(ars.worst_excess, excess)
            ars.has_braked = True
        return
    if ars.learning and ars.has_braked:
        overshot = excess > OVERSHOOT or view.wheels_off > 0 or ars.worst_excess > STRUGGLING
        factor = 1.0
        if overshot:
            factor = WARIER
        elif ars.worst_excess < KEEPING_UP:
            factor = BOLDER
        revised = pace.boldness[ars.corner] * factor
        pace.boldness[ars.corner] = between(revised, LEAST_BRAKING, MOST_BRAKING)
    ars.corner, ars.worst_excess, ars.has_braked = corner, 0.0, False

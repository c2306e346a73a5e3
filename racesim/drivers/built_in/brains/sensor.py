"""The sensor brain: steer for the side with more room, and go as fast as the room ahead allows."""

import math
from typing import NamedTuple

from racesim.jit.compiled import kernel
from racesim.track.geometry import Floats, Points

AHEAD = 0.98  # the cosine of the widest ray that counts as looking ahead


class SensorGenes(NamedTuple):
    """Evolution starts from these defaults, and stored genomes are relative to them."""

    near_sight: float = 12.0  # m of each ray that count for steering
    far_sight: float = 0.55  # and s of travel more
    steering: float = 2.6
    corner_speed: float = 6.0  # m/s with no room ahead at all
    braking: float = 0.42  # share of the grip
    cornering: float = 0.75  # share of the grip
    pedal: float = 0.4  # for each m/s from the wanted speed


TUNED_GENES = SensorGenes(20.0, 1.15, 12.0, 4.5, 0.68, 2.0, 0.7)  # those of the built-in driver


@kernel
def think(
    genes: Floats, fan: Points, rays: Floats, speed: float, grip: float
) -> tuple[float, float]:
    """The curvature to drive, and a pedal from −1 to 1."""
    near_sight, far_sight, steering, corner_speed, braking, cornering, pedal = genes
    sight = near_sight + far_sight * abs(speed)
    leftward = total = room = 0.0
    for ray in range(len(rays)):
        area = min(rays[ray], sight) ** 2
        leftward += area * fan[ray].imag
        total += area
        if fan[ray].real > AHEAD:
            room = max(room, rays[ray])
    curvature = steering * leftward / max(total, 1.0) / sight

    stoppable = corner_speed**2 + 2 * braking * grip * room
    holdable = cornering * grip / max(abs(curvature), 1e-6)
    return curvature, pedal * (math.sqrt(min(stoppable, holdable)) - speed)

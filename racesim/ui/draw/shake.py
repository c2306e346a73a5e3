"""The shudder of a camera that rides with a car: on curbs and rough ground, and after a hit."""

import cmath
import math
from dataclasses import replace

from racesim.drivers.view import View
from racesim.sim.state import STEP
from racesim.ui.draw.camera import Shot

RUMBLE, RUMBLE_SPEED = 0.004, 25.0  # share of the picture's height; from this many m/s on
JOLT, HARDEST_JOLT = 0.003, 0.02  # the same for each m/s of a hit, and at the most
FADING = 0.18  # s
RATES = (97.0, 61.0)  # rad/s of two wobbles, which together do not seem to repeat


class Shake:
    def __init__(self) -> None:
        self._strength = 0.0

    def observe(self, view: View) -> None:
        """Call this after every step."""
        is_rough = not view.in_pit_lane and 2 * abs(view.offset) + view.car.width > view.width
        rumble = RUMBLE * min(1.0, abs(view.speed) / RUMBLE_SPEED) if is_rough else 0.0
        jolt = min(HARDEST_JOLT, JOLT * view.impact)
        self._strength = max(rumble, jolt, self._strength * math.exp(-STEP / FADING))

    def shaken(self, shot: Shot, time: float) -> Shot:
        wobble = (cmath.rect(1, RATES[0] * time) + cmath.rect(1, -RATES[1] * time)) / 2
        return replace(
            shot, center=shot.center + wobble * self._strength * shot.size[1] / shot.scale
        )

"""A brain behind the wheel, with the skills for traffic and recovery that it lacks."""

from collections.abc import Callable, Sequence

import numpy as np

from racesim.drivers.brains import sensor
from racesim.drivers.skills.awareness import Awareness
from racesim.drivers.skills.handling import grip_limit, split_pedal, steer_for
from racesim.drivers.skills.recovery import ASKEW, Recovery
from racesim.race.driver import Controls, Driver, Sketch
from racesim.race.view import View
from racesim.sim.world import make_fan

FOLLOWING_GAIN = 0.4  # pedal for each m/s from the speed that traffic allows


class BrainDriver(Driver):
    """Alone on a clear road, the skills change nothing."""

    def __init__(self, think: Callable[..., complex], genes: Sequence[float]) -> None:
        self._think = think
        self._genes = np.array(genes, dtype=float)

    def new_race(self, view: View) -> None:
        self._fan = make_fan(self.ray_angles)
        self._awareness = Awareness(self._fan)
        self._recovery = Recovery()
        self._dynamic = view.physics == "dynamic"

    def drive(self, view: View) -> Controls:
        if controls := self._recovery.controls(view, abs(view.angle) > ASKEW or not view.on_road):
            return controls
        car, rays = view.car, view.rays
        limit = self._awareness.adapt(view, rays)
        wish = self._think(self._genes, self._fan, rays, view.speed, grip_limit(view, car))
        pedal = min(wish.imag, FOLLOWING_GAIN * (limit - view.speed))
        throttle, brake = split_pedal(view, car, pedal, self._dynamic)
        return Controls(steer_for(view, car, wish.real, self._dynamic), throttle, brake)

    def sketch(self, view: View) -> Sketch:
        return Sketch("recovering" if self._recovery.active else self._awareness.reason or "racing")


class Sensor(BrainDriver):
    name = "sensor"

    def __init__(self, genes: Sequence[float] = sensor.SensorGenes()) -> None:
        super().__init__(sensor.think, genes)

"""A brain behind the wheel, with the skills for traffic and recovery that it lacks."""

import numpy as np

from racesim.drivers.brains.brain import Brain, decide, load_brain, make_neurons
from racesim.drivers.brains.sensor import SensorGenes
from racesim.drivers.skills.awareness import Awareness
from racesim.drivers.skills.handling import split_pedal, steer_for
from racesim.drivers.skills.recovery import ASKEW, Recovery
from racesim.race.driver import Controls, Driver, Sketch
from racesim.race.view import View
from racesim.sim.world import DEFAULT_RAY_ANGLES, make_fan
from racesim.support.files import bundled
from racesim.track.geometry import Floats

FOLLOWING_GAIN = 0.4  # pedal for each m/s from the speed that traffic allows
TRAFFIC_MARGIN = 0.12  # share of the grip left unused while another car keeps it off its line


class BrainDriver(Driver):
    """Alone on a clear road, the skills change nothing."""

    def __init__(self, brain: Brain, margin: float = 0.0) -> None:
        self._margin = margin
        self.ray_angles = brain.ray_angles
        self._genes, self._fan = np.array(brain.genes, float), make_fan(brain.ray_angles)
        self._neurons = make_neurons(brain.kind, len(self._fan), len(self._genes))

    def new_race(self, view: View) -> None:
        self._awareness = Awareness(self._fan)
        self._recovery = Recovery()
        self._dynamic = view.physics == "dynamic"

    def drive(self, view: View) -> Controls:
        if controls := self._recovery.controls(view, abs(view.angle) > ASKEW or not view.on_road):
            return controls
        car, rays = view.car, view.rays
        limit = self._awareness.look(view, rays)
        curvature, pedal = self._decide(view, rays)
        if self._awareness.is_hemmed_in:
            # A brain may mistake a narrowed road, or its own place on the whole one, for a corner.
            curvature, narrow_pedal = self._decide(view, self._awareness.narrowed(rays))
            pedal = max(pedal, narrow_pedal)
        if view.time < 0:
            return Controls()  # so that it starts as it did in training
        pedal = min(pedal, FOLLOWING_GAIN * (limit - view.speed))
        throttle, brake = split_pedal(view, car, pedal, self._dynamic)
        return Controls(steer_for(view, car, curvature, self._dynamic), throttle, brake)

    def sketch(self, view: View) -> Sketch:
        return Sketch("recovering" if self._recovery.active else self._awareness.reason or "racing")

    def _decide(self, view: View, rays: Floats) -> tuple[float, float]:
        margin = max(self._margin, TRAFFIC_MARGIN if self._awareness.reason else 0.0)
        mind = self._genes, self._fan, rays, self._neurons
        return decide(view, view.car, self._dynamic, margin, *mind)


class Sensor(BrainDriver):
    name = "sensor"

    def __init__(self, margin: float = 0.0) -> None:
        super().__init__(Brain("sensor", list(DEFAULT_RAY_ANGLES), list(SensorGenes())), margin)


class Neural(BrainDriver):
    name = "neural"

    def __init__(self, margin: float = 0.0) -> None:
        super().__init__(load_brain(bundled("assets") / "brains" / "neural.json"), margin)

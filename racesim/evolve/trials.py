"""One lap, alone and from the grid, for each of many brains."""

from typing import Any

import numpy as np

from racesim.drivers.brains.brain import Brain
from racesim.drivers.brains.driver import BrainDriver
from racesim.drivers.frame import RaceInfo
from racesim.drivers.skills.recovery import ASKEW
from racesim.drivers.view import View, views_of
from racesim.race.advance import advance
from racesim.race.model import build_model
from racesim.race.setup import Entry, RaceSetup
from racesim.race.state import line_up, new_state, take_frame
from racesim.rules.records import FINISHED, RUNNING
from racesim.rules.retirement import BOT_LIMITS, NEVER
from racesim.sim.car import Car
from racesim.sim.records import Array, changed
from racesim.sim.state import Physics
from racesim.support.arrays import frozen
from racesim.track.geometry import Floats
from racesim.track.model import Track

PAR_SPEED = 40.0  # m/s: a lap at this speed is worth as much again as finishing it

# One wheel off is out, so that a champion has a margin before its center leaves the road.
TRIAL_LIMITS = changed(
    BOT_LIMITS,
    least_headway=25.0,
    headway_steps=250,
    most_wheels_off=0,
    widest_angle=ASKEW,
    coasts=False,
)


class TrialTrack:
    """A race for one brain, which trials copy for any number of others of its shape."""

    def __init__(self, track: Track, car: Car, physics: Physics, brain: Brain) -> None:
        entry = Entry("", brain.kind, car, BrainDriver(brain=brain), TRIAL_LIMITS)
        self.setup = RaceSetup(track, (entry,), 1, physics, contact=False, is_practice=True)
        self.model, self.ray_angles = build_model(self.setup), tuple(brain.ray_angles)


class Trial:
    """A car for each row of `genes`. All start from pole position, and pass through each other."""

    def __init__(self, ground: TrialTrack, genes: Floats) -> None:
        self.track, self.genes, self._ground = ground.setup.track, genes, ground
        copies: dict[str, Any] = {
            name: frozen(getattr(ground.model, name), copies=len(genes))
            for name in ("seats", "specs", "limits", "memories", "fans")
        }
        self._model = ground.model._replace(genes=frozen(genes), **copies)
        self._state = new_state(self._model)
        line_up(self._model, self._state, 0, 0, np.zeros(len(genes), np.int64), NEVER)

    def advance(self, steps: int = NEVER) -> None:
        advance(self._model, self._state, steps)

    @property
    def running(self) -> Array:
        return self._state.timings[0]["status"] == RUNNING

    @property
    def finished(self) -> Array:
        return self._state.timings[0]["status"] == FINISHED

    @property
    def end_times(self) -> Floats:
        """Of the cars that are no longer running."""
        return self._state.timings[0]["end_time"]

    @property
    def progress(self) -> Floats:
        return self._state.cars[0]["progress"]

    def fitness(self) -> Floats:
        """The share of the lap driven, which is negative behind the line; and then its speed."""
        speed = self.track.length / np.where(self.finished, self.end_times, np.inf)
        return np.where(self.finished, 1 + speed / PAR_SPEED, self.progress / self.track.length)

    def neurons(self, index: int) -> Floats:
        """What one car's network made of the last step; nothing, if its brain is no network."""
        brain = self._state.memories[0, index].brain
        return brain.neurons[: brain.neuron_count]

    def views(self) -> list[View]:
        setup, count = self._ground.setup, len(self.genes)
        cars, fans = (setup.field[0].car,) * count, (self._ground.ray_angles,) * count
        info = RaceInfo(self.track, setup.physics, 1, False, count, ("",) * count, cars, fans)
        return views_of(take_frame(info, self._state))
